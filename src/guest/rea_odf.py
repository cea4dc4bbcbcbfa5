"""The resolved view of an OpenDocument package. It follows src/views/office/odf.ts."""

from rea_odf_reader import OdfReader
from rea_odf_sheets import OdfSheets
from rea_odf_styles import OdfStyles
from rea_office_budget import Budget
from rea_office_elements import elements_in, first_in, name_of, new_element
from rea_office_package import Package
from rea_values import Json


def resolve_odf(parts: Package, budget: Budget) -> dict[str, Json] | None:
    """The root under each key of the view. None for an archive that is not an OpenDocument package."""
    content, styles = parts.root("content.xml"), parts.root("styles.xml")
    bodies = elements_in(first_in(content, "body"))
    if not bodies or name_of(content) != "document-content":
        return None
    body, named = bodies[0], first_in(styles, "styles")
    reader = OdfReader(OdfStyles(content, named, budget), budget)
    sheets = OdfSheets(reader, parts.root("settings.xml")) if name_of(body) == "spreadsheet" else None
    children: list[Json] = []
    for child in elements_in(body) + bodies[1:]:
        if sheets and name_of(child) == "table":
            children.append(sheets.sheet(child))
        else:
            reader.nodes([child], children)
    parts.leave_out("content.xml")
    parts.keep_only("styles.xml", "styles")
    pages = OdfReader(OdfStyles(styles, named, budget), budget)
    masters = elements_in(first_in(styles, "master-styles"), "master-page")
    return {
        "document": new_element(name_of(body), reader.attributes(body), children),
        "page_styles": new_element("page-styles", {}, pages.nodes(masters, [])),
    }
