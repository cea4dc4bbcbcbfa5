"""An office file with its references resolved. It follows src/views/office/resolved-view.ts."""

from rea_content_lines import resolve_content_lines
from rea_limits import Unviewable
from rea_odf import resolve_odf
from rea_office_budget import Budget
from rea_office_package import Package
from rea_ooxml import resolve_ooxml
from rea_view_file import Document

# The keys that a resolved view has beside a zip view's, whose `entries` are then only those that it did not take in.
RESOLVED_KEYS = ("document", "page_styles")


def resolve_within(budget: Budget, document: Document) -> Document:
    if root := document.format == "text" and not document.error and resolve_content_lines(document.text or ""):
        view = {"document": {"root": root, "truncated": False}, "entries": [], "entry_count": 0, "truncated": False}
        records = Document("zip", view)
        records.content, records.text = document.content, document.text
        return records
    if document.format != "zip" or document.error:
        return document
    parts = Package(document.view["entries"])
    try:
        roots = resolve_odf(parts, budget) or resolve_ooxml(parts, budget)
    except Unviewable as error:
        resolved = Document("zip", error=error)
    else:
        if not roots:
            return document
        views = {key: {"root": root, "truncated": False} for key, root in roots.items()}
        resolved = Document("zip", views | document.view | {"entries": parts.rest()})
    resolved.content = document.content
    return resolved


def resolved_document(document: Document) -> Document:
    """An office document, a calendar or an address book with its resolved view. Any other file is returned as it is."""
    if document.resolved is None:
        document.resolved = resolve_within(Budget(), document)
    return document.resolved
