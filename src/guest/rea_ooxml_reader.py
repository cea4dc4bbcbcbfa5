"""One part of a package, with the parts that it refers to. It follows src/views/office/ooxml-reader.ts."""

import re
from typing import NamedTuple

from rea_office_budget import Budget, Properties, text_cost
from rea_office_elements import (
    attributes_of,
    characters_in,
    departures,
    elements_in,
    first_in,
    holds_content,
    name_of,
    new_element,
    unprefixed,
    without_keys,
)
from rea_office_package import Package
from rea_office_paragraph import Piece, paragraph_departures, runs_of
from rea_ooxml_properties import OOXML_UNSEEN, ParagraphStyles, flattened
from rea_ooxml_relationships import Relationship, relationship_list_of, relationships_of, target_of_kind
from rea_ooxml_sheets import OoxmlSheets
from rea_values import Json

LONGEST_CHAIN_OF_PARTS = 6
# How the document was looked at, proofed, laid out or sorted, and lists of parts that stay entries.
OOXML_LEFT_OUT = (
    "proofErr|lastRenderedPageBreak|endParaRPr|lstStyle|bookViews|calcPr|fileVersion|workbookPr|dimension"
    "|sheetFormatPr|sortState|bookmarkEnd|[a-z]+MasterIdLst|defaultTextStyle|notesSz"
)
# Wrappers that say nothing, whose content takes their place.
OOXML_UNWRAPPED = ("body", "sheets", "sldIdLst", "cSld", "spTree", "txBody")
# The kinds of part that belong to their owner although nothing in it refers to them.
IMPLIED_PARTS = ("notesSlide", "comments")


class SharedByParts(NamedTuple):
    parts: Package
    budget: Budget
    visited: set[str]
    styles: ParagraphStyles
    sheets: OoxmlSheets


def is_flat(node: Json, budget: Budget) -> bool:
    """Whether it has no text and refers to no part, so that dotted names can say all of it."""
    if isinstance(node, str):
        return False
    budget.spend(1 + len(node["attributes"]))
    refers = any(key.startswith("r:") for key in node["attributes"])
    return not refers and all(is_flat(child, budget) for child in node["children"])


class OoxmlReader:
    def __init__(self, shared: SharedByParts, entry: str, depth: int) -> None:
        self.shared, self.entry, self.depth = shared, entry, depth
        self.parts, self.budget = shared.parts, shared.budget
        self.relationships = relationships_of(shared.parts, entry, shared.budget)

    def read(self, root: Json) -> Json:
        """The part's root, followed by the parts that are implied."""
        self.shared.visited.add(self.entry)
        for name in (self.entry, relationship_list_of(self.entry)):
            self.parts.leave_out(name)
        own = self.shared.sheets.sheet(root, self) if name_of(root) == "worksheet" else self.element(root)
        followed = [self.follow(each) for each in self.relationships.values() if each.kind in IMPLIED_PARTS]
        implied = [part for part in followed if part and holds_content(part["children"], self.budget)]
        attributes = without_keys(own["attributes"], "^Ignorable$") | attributes_of(first_in(root, "cSld"))
        layout = self.parts.root(target_of_kind(self.relationships, "slideLayout"))
        if layout and "type" in layout["attributes"]:
            attributes |= self.budget.use({"layout": layout["attributes"]["type"]})
        return new_element(own["name"], attributes, own["children"] + implied)

    def follow(self, relationship: Relationship) -> Json:
        """Each part is read once, and a slide only from the list of slides, since links lead from one to another."""
        kind, target, is_external = relationship
        root = None if is_external or target in self.shared.visited else self.parts.root(target)
        is_in_reach = self.depth < (1 if kind == "slide" else LONGEST_CHAIN_OF_PARTS)
        return OoxmlReader(self.shared, target, self.depth + 1).read(root) if root and is_in_reach else None

    def referred(self, key: str, relationship: Relationship) -> Json:
        """The attributes and children that take the place of a reference."""
        target = relationship.target
        self.budget.spend(text_cost(target))
        if part := self.follow(relationship):
            return part
        if relationship.is_external:
            return new_element("", {"href": target})
        if self.parts.root(target):
            return new_element("", {f"{unprefixed(key)}.part": target})
        self.parts.leave_out(target)
        return new_element("", {f"{unprefixed(key)}.sha256": self.parts.hash_of(target)})

    def pieces(self, parent: Json, usual: Properties, look: Properties, pieces: list[Piece]) -> list[Piece]:
        self.budget.descend()
        for child in elements_in(parent):
            name = name_of(child)
            if name == "r":
                self.pieces(child, usual, departures(flattened(first_in(child, "rPr"), self.budget), usual), pieces)
            elif name != "pPr" and not (name == "rPr" and is_flat(child, self.budget)):
                pieces += [(content, look) for content in self.inline(child, usual)]
        self.budget.ascend()
        return pieces

    def inline(self, node: Json, usual: Properties) -> list[Json]:
        """What stands in a paragraph or a run."""
        name, kind = name_of(node), attributes_of(node).get("type", "")
        if name == "t":
            return [characters_in(node)]
        if name == "tab" or (name == "br" and not kind):
            return ["\t" if name == "tab" else "\n"]
        if name == "fld":
            return [new_element(name, {"type": kind})]
        if not first_in(node, "r"):
            return self.nodes(node)
        return [self.element(node | {"children": []}) | {"children": self.runs(node, usual)}]

    def runs(self, parent: Json, usual: Properties) -> list[Json]:
        """The text of a paragraph or of a cell, in runs."""
        return runs_of(self.pieces(parent, usual, {}, []), self.budget)

    def paragraph(self, node: Json) -> Json:
        properties = first_in(node, "pPr")
        apart = [each for each in elements_in(properties) if name_of(each) not in ("rPr", "sectPr")]
        own = flattened(properties and properties | {"children": apart}, self.budget)
        style = own.pop("pStyle", "Normal")
        paragraph, text = self.shared.styles.inheritance(style)
        attributes = paragraph_departures(own, paragraph) | ({} if style in ("", "Normal") else {"style": style})
        section = [self.element(each) for each in elements_in(properties, "sectPr")]
        return new_element("p", attributes, self.runs(node, text) + section)

    def is_properties(self, node: Json) -> bool:
        """Properties that can become attributes of their owner."""
        name = name_of(node)
        is_candidate = name.endswith("Pr") and name != "sectPr" and not re.fullmatch(OOXML_LEFT_OUT, name)
        return is_candidate and is_flat(node, self.budget)

    def element(self, node: Json) -> Json:
        self.budget.descend()
        name = name_of(node)
        attributes: Properties = {}
        children: list[Json] = []
        for key, value in node["attributes"].items():
            if key.startswith("r:") and value in self.relationships:
                referred = self.referred(key, self.relationships[value])
                attributes |= referred["attributes"]
                children += referred["children"]
        for child in node["children"]:
            if not isinstance(child, str) and self.is_properties(child):
                attributes |= departures(flattened(child, self.budget))
            else:
                children += self.nodes(child)
        # A shape that nobody named is called after its place in the slide.
        if re.fullmatch("[^0-9]* [0-9]+", attributes.get("cNvPr.name", "")):
            del attributes["cNvPr.name"]
        own = without_keys(attributes_of({"attributes": without_keys(node["attributes"], "^r:")}), OOXML_UNSEEN)
        if name in ("sldId", "sheet", "bookmarkStart"):
            own = without_keys(own, "^(?:id|sheetId)$")
        self.budget.ascend()
        return new_element("slide" if name == "sldId" else name, attributes | own, children)

    def nodes(self, node: Json) -> list[Json]:
        if isinstance(node, str):
            return [node]
        name = name_of(node)
        is_last_edit = name == "bookmarkStart" and attributes_of(node).get("name") == "_GoBack"
        if is_last_edit or re.fullmatch(OOXML_LEFT_OUT, name):
            return []
        resolved = self.paragraph(node) if name == "p" else self.element(node)
        if name not in OOXML_UNWRAPPED:
            return [resolved]
        self.budget.spend(len(resolved["children"]))
        return list(resolved["children"])
