"""The elements of an OpenDocument part. It follows src/views/office/odf-reader.ts."""

import re

from rea_odf_styles import OdfStyles
from rea_office_budget import Budget, Properties, nodes_cost, text_cost
from rea_office_elements import (
    attributes_of,
    count_in,
    departures,
    holds_content,
    name_of,
    new_element,
    unprefixed,
    without_keys,
)
from rea_office_paragraph import Piece, runs_of
from rea_resolve import stands_for
from rea_values import Json

# What is laid out or declared afresh on each save, and what a sort remembers of itself.
ODF_LEFT_OUT = r"soft-page-break|sequence-decls|page-thumbnail|calculation-settings|sort|settings|layer-set"
ODF_LEFT_OUT_ATTRIBUTES = r"^(?:id|text-style-name|user-transformed|continue-list|use-soft-page-breaks|page-number)$"
# Wrappers that say nothing, whose content takes their place.
ODF_UNWRAPPED = ("text-box", "named-expressions", "database-ranges", "forms", "table-header-rows", "table-rows")
STYLE_REFERENCES = ("style-name", "page-layout-name")
MOST_REPEATS = 100_000_000


def repeats_of(node: Json, what: str) -> int:
    """How many columns or rows an element stands for."""
    return min(count_in(attributes_of(node).get(f"number-{what}-repeated"), 1) or 1, MOST_REPEATS)


def is_left_out_of_odf(name: str, given: Properties) -> bool:
    if name == "database-range":
        return given.get("name", "").startswith("__Anonymous") and not given.get("display-filter-buttons")
    return bool(re.fullmatch(ODF_LEFT_OUT, name))


class OdfReader:
    def __init__(self, styles: OdfStyles, budget: Budget) -> None:
        self.styles, self.budget = styles, budget

    def look(self, name: str, family: str) -> Properties:
        """The properties that a style stands for. A paragraph's text properties go to its runs instead."""
        style = self.styles.use(name, family)
        return style.own if family == "paragraph" else style.own | departures(style.text, style.usual_text)

    def attributes(self, node: Json, family: str = "") -> Properties:
        """The element's attributes, with each automatic style replaced by its properties."""
        resolved: Properties = {}
        for key, value in node["attributes"].items():
            if unprefixed(key) in STYLE_REFERENCES:
                resolved |= self.look(value, family)
        own = without_keys(attributes_of(node), ODF_LEFT_OUT_ATTRIBUTES)
        for key in STYLE_REFERENCES:
            own.pop(key, None)
        # These are numbered by position.
        if name_of(node) == "page" and re.fullmatch("page[0-9]+", own.get("name", "")):
            del own["name"]
        if layout := own.get("presentation-page-layout-name"):
            own["presentation-page-layout-name"] = re.sub("^AL[0-9]+", "", layout)
        return resolved | own

    def pieces(self, parent: Json, written: Properties, usual: Properties, pieces: list[Piece]) -> list[Piece]:
        look = departures(self.budget.use(written), usual)
        for child in parent["children"]:
            if isinstance(child, str):
                pieces.append((child, look))
                continue
            name, given = name_of(child), attributes_of(child)
            if name in ("s", "tab", "line-break") and not child["children"]:
                text = stands_for(new_element(f"text:{name}", {"text:c": given.get("c", "1")}))
                self.budget.spend(text_cost(text))
                pieces.append((text, look))
            elif name == "span":
                style = self.styles.use(given.get("style-name", ""), "text")
                self.pieces(child, written | style.own | style.text, usual, pieces)
            elif name == "a":
                runs = runs_of(self.pieces(child, written, usual, []), self.budget)
                pieces.append((new_element("a", {"href": given.get("href", "")}, runs), look))
            elif name in ("date", "time") and given.get("fixed") != "true":
                # A field that shows the present moment is filled in on each save.
                pieces.append((new_element(name), look))
            else:
                pieces += [(node, look) for node in self.nodes([child], [])]
        return pieces

    def runs(self, paragraph: Json) -> list[Json]:
        """A paragraph's text in runs, each with all the formatting that it has, from the paragraph or its own."""
        style = self.styles.use(attributes_of(paragraph).get("style-name", ""), "paragraph")
        return runs_of(self.pieces(paragraph, style.text, style.usual_text, []), self.budget)

    def add(self, node: Json, into: list[Json]) -> None:
        name, given = name_of(node), attributes_of(node)
        if is_left_out_of_odf(name, given):
            return
        if name in ("p", "h"):
            into.append(new_element(name, self.attributes(node, "paragraph"), self.runs(node)))
        elif name == "table-column":
            column = new_element(name, without_keys(self.attributes(node), "repeated$|^rel-"))
            count = repeats_of(node, "columns")
            self.budget.spend((count - 1) * nodes_cost([column]))
            into += [column] * count
        elif name in ODF_UNWRAPPED:
            self.nodes(node["children"], into)
        else:
            children = self.nodes(node["children"], [])
            may_be_vacant = name == "notes" or given.get("placeholder") == "true"
            if not may_be_vacant or holds_content(children, self.budget):
                into.append(new_element(name, self.attributes(node), children))

    def nodes(self, nodes: list[Json], into: list[Json]) -> list[Json]:
        for node in nodes:
            if isinstance(node, str):
                into.append(node)
            else:
                self.add(node, into)
        return into
