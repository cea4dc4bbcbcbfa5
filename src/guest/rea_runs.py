"""Text that an application has split into runs, put together again."""

from rea_resolve import joined_text
from rea_values import Json, is_element


def local_name(node: Json) -> str:
    return node["name"].split(":", 1)[-1] if is_element(node) else ""


def office_run(node: Json) -> tuple[list[Json], list[Json]] | None:
    """The properties and texts of an OOXML run that holds nothing else."""
    properties, texts = ([child for child in node["children"] if local_name(child) == name] for name in ("rPr", "t"))
    return (properties, texts) if texts and len(properties) + len(texts) == len(node["children"]) else None


def joined_run(left: Json, right: Json, is_mixed: bool) -> Json:
    """The one run that two neighbours amount to, if they look alike. An empty element is a mark, and never a run."""
    if left["name"] != right["name"] or not (is_mixed or local_name(left) in ("r", "span", "tspan")):
        return None
    if not left["children"] or not right["children"] or left["attributes"] != right["attributes"]:
        return None
    if local_name(left) != "r":
        return left | {"children": merge_runs(left["children"] + right["children"])}
    first, second = office_run(left), office_run(right)
    if not first or not second or first[0] != second[0]:
        return None
    text = "".join(map(joined_text, first[1] + second[1]))
    return left | {"children": [*first[0], first[1][0] | {"children": [text]}]}


def merge_runs(children: list[Json]) -> list[Json]:
    """Merges adjacent text, and adjacent runs that look alike."""
    is_mixed = any(isinstance(child, str) for child in children)
    merged: list[Json] = []
    for child in children:
        last = merged[-1] if merged else None
        if isinstance(last, str) and isinstance(child, str):
            merged[-1] = last + child
        elif is_element(last) and is_element(child) and (run := joined_run(last, child, is_mixed)):
            merged[-1] = run
        else:
            merged.append(child)
    return merged
