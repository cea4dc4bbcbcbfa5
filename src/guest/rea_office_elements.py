"""Elements and their properties by local name. It follows src/views/office/elements.ts."""

import re

from rea_office_budget import Budget, Properties
from rea_values import Json

# The patterns of the office modules are compiled on first use, so a task without an office file pays nothing for them.
NEUTRAL = r"|none|normal|false|auto|transparent|general|baseline|noStrike|-?0(?:\.0{0,20})?(?:[a-z]{2}|%)?"


def unprefixed(name: str) -> str:
    return name[name.find(":") + 1 :]


def name_of(node: Json) -> str:
    return unprefixed(node["name"]) if node else ""


def new_element(name: str, attributes: Properties | None = None, children: list[Json] | None = None) -> Json:
    return {"name": name, "attributes": attributes or {}, "children": children or []}


def elements_in(parent: Json, name: str | None = None) -> list[Json]:
    """The child elements, or those of one local name."""
    children = parent["children"] if parent else ()
    return [each for each in children if not isinstance(each, str) and (name is None or name_of(each) == name)]


def first_in(parent: Json, *names: str | None) -> Json:
    """The first element down a path of local names, in which None is any name."""
    for name in names:
        found = elements_in(parent, name)
        parent = found[0] if found else None
    return parent


def attributes_of(node: Json) -> Properties:
    """An element's attributes under their local names, without namespace declarations and `xml:` attributes."""
    pairs = node["attributes"].items() if node else ()
    return {unprefixed(key): value for key, value in pairs if key.partition(":")[0] not in ("xml", "xmlns")}


def without_keys(properties: Properties, pattern: str) -> Properties:
    if not properties:
        return {}
    matches = re.compile(pattern).search
    return {key: value for key, value in properties.items() if not matches(key)}


def count_in(text: str | None, otherwise: int) -> int:
    """A whole number that an attribute holds."""
    return int(text) if text and len(text) <= 9 and text.isascii() and text.isdigit() else otherwise


def characters_in(node: Json) -> str:
    """The characters in an element, at any depth."""
    texts, waiting = [], [node] if node else []
    while waiting:
        each = waiting.pop()
        if isinstance(each, str):
            texts.append(each)
        else:
            waiting += reversed(each["children"])
    return "".join(texts)


def holds_content(nodes: list[Json], budget: Budget) -> bool:
    """Whether there is text or a picture."""
    budget.spend(len(nodes))
    return any(
        isinstance(node, str) or node["name"] in ("image", "pic") or holds_content(node["children"], budget)
        for node in nodes
    )


def departures(own: Properties, inherited: Properties | None = None) -> Properties:
    """The properties that change something. Switching bold on and off again leaves one that does not."""
    changed = {}
    for key, value in own.items():
        usual = inherited.get(key, "") if inherited else ""
        if value != usual and not (re.fullmatch(NEUTRAL, value) and re.fullmatch(NEUTRAL, usual)):
            changed[key] = value
    return changed
