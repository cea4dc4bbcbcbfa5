"""The resolved view of an Office Open XML package. It follows src/views/office/ooxml.ts."""

from rea_office_budget import Budget
from rea_office_elements import attributes_of, elements_in, first_in, name_of
from rea_office_package import Package
from rea_ooxml_cell_formats import CellFormats
from rea_ooxml_properties import ParagraphStyles, is_on
from rea_ooxml_reader import OoxmlReader, SharedByParts
from rea_ooxml_relationships import relationships_of, target_of_kind
from rea_ooxml_sheets import OoxmlSheets
from rea_values import Json


def leave_out_lists(parts: Package) -> None:
    """The lists of a package's parts say nothing themselves, unless one holds the link of a part that stays."""
    parts.leave_out("[Content_Types].xml")
    for name in {entry["name"] for entry in parts.rest() if entry["name"].endswith(".rels")}:
        if all(attributes_of(each).get("TargetMode") != "External" for each in elements_in(parts.root(name))):
            parts.leave_out(name)


def resolve_ooxml(parts: Package, budget: Budget) -> dict[str, Json] | None:
    """The root under each key of the view. None for an archive that is not an Office Open XML package."""
    main = target_of_kind(relationships_of(parts, "", budget), "officeDocument")
    root = parts.root(main)
    if not root:
        return None
    relationships = relationships_of(parts, main, budget)
    tables = [target_of_kind(relationships, kind) for kind in ("styles", "sharedStrings", "calcChain")]
    styles, strings = parts.root(tables[0]), parts.root(tables[1])
    formats = CellFormats(styles, budget)
    sheets = OoxmlSheets(formats, strings, budget)
    shared = SharedByParts(parts, budget, set(), ParagraphStyles(styles, budget), sheets)
    document = OoxmlReader(shared, main, 0).read(root)
    leave_out_lists(parts)
    if name_of(root) != "workbook":
        return {"document": document}
    # A sheet that stays an entry means nothing without the tables.
    if all(name_of(parts.root(entry["name"])) != "worksheet" for entry in parts.rest()):
        for name in tables:
            parts.leave_out(name)
    epoch = {"date1904": "true"} if is_on(attributes_of(first_in(root, "workbookPr")).get("date1904")) else {}
    return {"document": document | {"attributes": document["attributes"] | formats.default_font() | epoch}}
