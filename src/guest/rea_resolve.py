"""What selectors match, and where pointers and places lead."""

import json
from collections.abc import Sequence

from rea_pointer import Condition, Segment
from rea_values import ARRAY_INDEX, Json, is_element, is_number, is_tagged, spell_number, within_tolerance

Step = str | int
MAX_SPACES = 10_000


def stands_for(element: Json) -> str:
    """The text that ODF and OOXML write as an empty element."""
    name, attributes = element["name"], element["attributes"]
    if name == "text:s":
        count = str(attributes.get("text:c", "1"))
        return " " * (int(min(float(count), MAX_SPACES)) if count.isascii() and count.isdigit() else 1)
    if name == "text:tab" or (name == "w:tab" and "w:pos" not in attributes):
        return "\t"
    return "\n" if name in ("text:line-break", "w:br") else ""


def joined_text(node: Json, attribute: str | None = None) -> str:
    """All the text in an element, at any depth, in order. Each element's `attribute` counts as text too."""
    if not is_element(node):
        return node if isinstance(node, str) else ""
    held = node["attributes"].get(attribute)
    own = held if isinstance(held, str) else ""
    if not node["children"]:
        return own or stands_for(node)
    return own + "".join([joined_text(child, attribute) for child in node["children"]])


def text_of(value: Json) -> str | None:
    """A string itself, an element's joined text, or another scalar's JSON spelling."""
    if isinstance(value, str) or is_element(value):
        return joined_text(value)
    if is_tagged(value):
        return str(*value.values())
    if isinstance(value, dict | list):
        return None
    return spell_number(value) if is_number(value) else json.dumps(value)


def field_of(value: Json, key: str) -> list[Json]:
    return [value[key]] if isinstance(value, dict) and key in value else []


def step_into(value: Json, name: str) -> list[Json]:
    if is_element(value):
        return [child for child in value["children"] if is_element(child) and child["name"] == name]
    field = field_of(value, name)
    return field[0] if field and isinstance(field[0], list) else field


def satisfies(subject: Json, condition: Condition, tolerance: float | None) -> bool:
    text = text_of(subject)
    if text is None:
        return False
    if condition.operator != "=":
        return condition.value in text if condition.operator == "*=" else text.startswith(condition.value)
    return text == condition.value or (tolerance is not None and within_tolerance(text, condition.value, tolerance))


def matches_selector(member: Json, conditions: Sequence[Condition], tolerance: float | None) -> bool:
    for condition in conditions:
        reached = [member] if condition.field is None else field_of(member, condition.field)
        for name in condition.steps:
            reached = [child for node in reached for child in step_into(node, name)]
        if condition.attribute is not None:
            elements = filter(is_element, reached)
            reached = [value for node in elements for value in field_of(node["attributes"], condition.attribute)]
        if not any(satisfies(subject, condition, tolerance) for subject in reached):
            return False
    return True


def matches_glob(text: str, pieces: Sequence[str]) -> bool:
    """Whether `text` is the `pieces` in order, with anything between them."""
    if len(pieces) == 1 or not text.startswith(pieces[0]):
        return len(pieces) == 1 and text == pieces[0]
    at = len(pieces[0])
    for piece in pieces[1:-1]:
        at = text.find(piece, at)
        if at < 0:
            return False
        at += len(piece)
    return text[at:].endswith(pieces[-1])


def steps_of(node: Json, segment: Segment, tolerance: float | None) -> Sequence[Step]:
    """The keys or indexes of `node` that one segment names. `**` names them all."""
    kind, key, conditions, pieces = segment
    if isinstance(node, list):
        if kind == "key":
            return [int(key)] if ARRAY_INDEX.fullmatch(key) and int(key) < len(node) else []
        if kind == "selector":
            return [index for index, member in enumerate(node) if matches_selector(member, conditions, tolerance)]
        return [] if any(pieces) else range(len(node))
    if not isinstance(node, dict):
        return []
    if kind in ("key", "selector") and key in node:
        return [key]
    if kind == "key" or is_tagged(node) or (kind == "selector" and is_element(node)):
        return []
    if kind == "selector":
        return [name for name, member in node.items() if matches_selector(member, conditions, tolerance)]
    return [name for name in node if kind == "descend" or matches_glob(name, pieces)]


def find_all(view: Json, segments: Sequence[Segment], tolerance: float | None) -> list[tuple[tuple[Step, ...], Json]]:
    """The path and value of every node that the segments reach, each once."""
    reached: list[tuple[tuple[Step, ...], Json]] = [((), view)]
    for segment in segments:
        if segment.kind != "descend":
            reached = [
                ((*path, step), node[step]) for path, node in reached for step in steps_of(node, segment, tolerance)
            ]
            continue
        seen: dict[tuple[Step, ...], Json] = {}
        while reached:
            path, node = reached.pop()
            if path not in seen:
                seen[path] = node
                if not isinstance(node, str):
                    reached.extend([((*path, step), node[step]) for step in steps_of(node, segment, tolerance)])
        reached = list(seen.items())
    return reached
