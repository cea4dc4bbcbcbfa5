"""The styles of an OpenDocument part. It follows src/views/office/odf-styles.ts."""

from typing import NamedTuple

from rea_office_budget import Budget, Properties, properties_cost, text_cost
from rea_office_elements import attributes_of, departures, elements_in, first_in, name_of, without_keys
from rea_office_paragraph import paragraph_departures
from rea_values import Json

LONGEST_ODF_STYLE_CHAIN = 20
# Editing sessions, proofing, and the twins of a property for other scripts, which some commands set and some do not.
ODF_UNSEEN = (
    r"rsid$|-(?:asian|complex)$|^(?:language|country|text-align-source|font-style-name|font-family-generic|font-pitch)$"
)
GENERAL_NUMBERS = "number-style(number(min-integer-digits=1))"

# What a style makes of a thing, and of the text in it.
Look = tuple[Properties, Properties]


class ResolvedStyle(NamedTuple):
    """`own` holds only what departs from the named style. `text` is as written; `usual_text` is the named style's."""

    own: Properties
    text: Properties
    usual_text: Properties
    cost: int


def unless_plain(name: str) -> str:
    return "" if name in ("Standard", "Default", "standard") else name


class OdfStyles:
    """A named style is referred to by name; an automatic one is replaced by what it says."""

    def __init__(self, part: Json, named: Json, budget: Budget) -> None:
        self.budget = budget
        automatic = elements_in(first_in(part, "automatic-styles"))
        self.automatic = {attributes_of(style).get("name", ""): style for style in automatic}
        described = [(attributes_of(style), style) for style in elements_in(named)]
        self.named = {f"{given.get('family', '')} {given.get('name', '')}": style for given, style in described}
        self.inherited: dict[str, Look] = {}
        self.resolved: dict[tuple[str, str], ResolvedStyle] = {}
        self.number_formats: dict[str, str] = {"": ""}

    def summary(self, node: Json) -> str:
        """A definition in one line, without its made-up names."""
        attributes = without_keys(departures(attributes_of(node)), r"name$|^(?:volatile|language|country)$")
        # In the order of JavaScript's strings.
        parts = sorted(map("=".join, attributes.items()), key=lambda pair: pair.encode("utf-16-be"))
        parts += [each if isinstance(each, str) else self.summary(each) for each in node["children"]]
        summary = f"{name_of(node)}({' '.join(parts)})" if parts else ""
        self.budget.spend(text_cost(summary))
        return summary

    def look(self, style: Json) -> Look:
        own: Properties = {}
        text: Properties = {}
        for group in elements_in(style):
            if group["name"].endswith("-properties"):
                nested = {name_of(child): self.summary(child) for child in elements_in(group)}
                (text if name_of(group) == "text-properties" else own).update(attributes_of(group) | nested)
        return without_keys(own, ODF_UNSEEN), without_keys(text, ODF_UNSEEN)

    def inheritance(self, family: str, name: str, depth: int = 0) -> Look:
        """What a named style gives, through its parents and its family's default, whose name is empty."""
        key = f"{family} {name}"
        if key not in self.inherited:
            style = self.named.get(key)
            # Set first, so that a style which is its own ancestor ends the chain.
            own, text = self.inherited[key] = self.look(style)
            if name and depth <= LONGEST_ODF_STYLE_CHAIN:
                under = self.inheritance(family, attributes_of(style).get("parent-style-name", ""), depth + 1)
                self.inherited[key] = self.budget.use(under[0] | own), self.budget.use(under[1] | text)
        return self.inherited[key]

    def number_format(self, name: str) -> str:
        if name not in self.number_formats:
            style = self.automatic.get(name) or self.named.get(f" {name}")
            self.number_formats[name] = self.summary(style).replace(GENERAL_NUMBERS, "", 1) if style else ""
        return self.number_formats[name]

    def resolve(self, name: str, family: str) -> ResolvedStyle:
        style = self.automatic.get(name)
        given = attributes_of(style)
        parent = given.get("parent-style-name", "") if style else name
        (own, text), (usual, usual_text) = self.look(style), self.inheritance(given.get("family", family), parent)
        references = {
            "style": unless_plain(parent),
            "master-page": unless_plain(given.get("master-page-name", "")),
            "number-format": self.number_format(given.get("data-style-name", "")),
            "marker": name_of(first_in(style, None)) if name_of(style) == "list-style" else "",
        }
        own = paragraph_departures(own, usual) if family == "paragraph" else departures(own, usual)
        own |= departures(references)
        return ResolvedStyle(own, text, usual_text, text_cost(name) + properties_cost(own) + properties_cost(text))

    def use(self, name: str, family: str) -> ResolvedStyle:
        style = self.resolved.get((name, family))
        if style is None:
            style = self.resolved[name, family] = self.resolve(name, family)
        self.budget.spend(style.cost)
        return style
