"""Checks on what a pointer leads to."""

import re
from collections.abc import Sequence
from functools import reduce

from rea_comparing import (
    Check,
    Obstacle,
    Outcome,
    collapse_whitespace,
    count_outcome,
    equal_values,
    folded,
    lines_of,
    obstacle_of,
    outcome_of,
    show,
)
from rea_office import RESOLVED_KEYS, resolved_document
from rea_pointer import Segment, parse_place, parse_pointer, read_conditions
from rea_resolve import Step, field_of, find_all, joined_text, matches_selector, steps_of, text_of
from rea_runs import merge_runs
from rea_values import Json, is_element, is_tagged, numeral_of, values_in_order, within_tolerance
from rea_view_file import Document

TOP_KEYS_OF_FORMATS = ("lines", "root", "groups", "tables", "entries")
OFFICE_NAME = r"(?ai)\.(?:o[dt][tspg]|(?:doc|xls|ppt)[xm]|ics|vcf)\Z"
OPTIONAL_TOP_KEYS = {"xml": "doctype", "sqlite": "schema"}


def has_wildcard(segments: Sequence[Segment]) -> bool:
    return any(segment.kind in ("glob", "descend") for segment in segments)


def addresses_lines(document: Document, segments: list[Segment]) -> bool:
    """Whether a pointer asks for the lines of a file that is textual but has a view of another format."""
    is_textual = document.text is not None
    return segments[:1] == [Segment("key", "lines")] and is_textual and not field_of(document.view, "lines")


def addresses_resolved(segments: list[Segment]) -> bool:
    """Whether a pointer asks for the resolved view of an office file."""
    return any(segments[:1] == [Segment("key", key)] for key in RESOLVED_KEYS)


def require_addressable(content: Json, segments: list[Segment], tolerance: float | None) -> None:
    """Raises unless "nothing is there" would be a true answer. `content` is shaped like a zip entry."""
    format_name, view = content["format"], content["view"]
    if content["error"]:
        raise obstacle_of(content["error"])
    is_wrong = format_name == "binary"
    if segments and not has_wildcard(segments[:1]):
        top = segments[0].key if segments[0].kind == "key" else ""
        if not field_of(view, top) and top != OPTIONAL_TOP_KEYS.get(format_name):
            # JSON may have any key, but `{}` written over a document must not pass for that document without the value.
            is_other = top in TOP_KEYS_OF_FORMATS and not content["name"].lower().endswith(".json")
            is_office = addresses_resolved(segments) and re.search(OFFICE_NAME, content["name"]) is not None
            is_wrong = format_name != "json" or is_other or is_office
    if is_wrong:
        raise Obstacle("fail", f"a file in the format {format_name}, which the pointer does not fit")
    parts = segments[:2]
    if format_name == "zip" and segments[2:3] == [Segment("key", "view")] and not has_wildcard(parts):
        for _, entry in find_all(view, parts, tolerance):
            require_addressable(entry, segments[3:], tolerance)
    if format_name == "sqlite" and len(segments) > 2:
        for _, error in find_all(view, [*parts, Segment("key", "error")], tolerance):
            raise Obstacle("fail", f"the table cannot be read: {error}")


def addressed_view(check: Check, document: Document, segments: list[Segment]) -> Json:
    is_json_by_name = document.format == "json" and check["file"].lower().endswith(".json")
    if addresses_lines(document, segments) and not is_json_by_name:
        return {"lines": lines_of(document)}
    if addresses_resolved(segments):
        document = resolved_document(document)
    content = {"name": check["file"], "format": document.format, "view": document.view, "error": document.error}
    require_addressable(content, segments, check.get("tolerance"))
    return document.view


def is_misfit(node: Json, step: Segment, format_name: str) -> bool:
    """Whether no content could ever be at this step below the node. Such a pointer would prove any absence."""
    if not isinstance(node, list) or step.kind != "key":
        return format_name != "json" and is_element(node)
    # In JSON the array may have been an object, so only a would-be wildcard is surely a mistake.
    return set(step.key) == {"*"} if format_name == "json" else not re.fullmatch("[0-9]+|-", step.key)


def look_up(
    value: Json, format_name: str, segments: list[Segment], tolerance: float | None
) -> list[tuple[tuple[Step, ...], Json]]:
    """The path and value of the one node at a pointer, or none."""
    path: tuple[Step, ...] = ()
    for segment in segments:
        steps = steps_of(value, segment, tolerance)
        if len(steps) > 1:
            raise Obstacle("fail", f"{len(steps)} members match {segment.key}, where one at most may")
        if not steps and is_misfit(value, segment, format_name):
            raise Obstacle("fail", f"nothing can be at the step {segment.key}, which does not fit the view")
        if not steps:
            return []
        path, value = (*path, steps[0]), value[steps[0]]
    return [(path, value)]


def check_text(check: Check, value: Json) -> Outcome:
    text = joined_text(value, check.get("text_attribute") or None) if is_element(value) else text_of(value)
    if text is None:
        return Outcome("fail", f"{show(value)}, which has no text")
    found, wanted = folded(text, check), folded(check["value"], check)
    if check["kind"] == "text_contains":
        return outcome_of(wanted in found, show(text))
    is_near = "tolerance" in check and within_tolerance(collapse_whitespace(text), check["value"], check["tolerance"])
    return outcome_of(found == wanted or is_near, show(text))


def check_pointer(check: Check, document: Document) -> Outcome:
    segments = parse_pointer(check["pointer"])
    reached = look_up(addressed_view(check, document, segments), document.format, segments, check.get("tolerance"))
    if not reached:
        return outcome_of(check["kind"] == "value_absent", "nothing there")
    _, value = reached[0]
    if check["kind"] == "value_absent":
        return Outcome("fail", show(value))
    if check["kind"] != "value_equals":
        return check_text(check, value)
    if "tolerance" in check and is_element(value) and numeral_of(check["value"]) is not None:
        value = collapse_whitespace(joined_text(value))
    return outcome_of(equal_values(value, check["value"], check), show(value))


def members_of(view: Json, path: tuple[Step, ...], value: Json) -> list[Json] | None:
    """An element's children count as they would had the application not split its runs."""
    if isinstance(value, list):
        is_runs = path[-1:] == ("children",) and is_element(reduce(lambda node, step: node[step], path[:-1], view))
        return merge_runs(value) if is_runs else value
    if isinstance(value, dict) and not is_element(value) and not is_tagged(value):
        return values_in_order(value)
    return None


def collections_reached(
    view: Json, format_name: str, segments: list[Segment], tolerance: float | None
) -> list[list[Json]]:
    if has_wildcard(segments):
        return [members_of(view, path, value) or [] for path, value in find_all(view, segments, tolerance)]
    for path, value in look_up(view, format_name, segments, tolerance):
        members = merge_runs(value["children"]) if is_element(value) else members_of(view, path, value)
        if members is None:
            raise Obstacle("fail", f"{show(value)}, which has no members")
        return [members]
    return []


def check_member_count(check: Check, document: Document) -> Outcome:
    segments, tolerance = parse_place(check["pointer"]), check.get("tolerance")
    selectors = {field: read_conditions(check.get(field, ""))[0] for field in ("matching", "after", "before")}

    def matching(members: list[Json], field: str) -> list[int]:
        return [at for at, member in enumerate(members) if matches_selector(member, selectors[field], tolerance)]

    collections = collections_reached(addressed_view(check, document, segments), document.format, segments, tolerance)
    for anchor in ("after", "before"):
        if anchor in check and not any(matching(members, anchor) for members in collections):
            return Outcome("fail", f"no member matches {check[anchor]}")
    count = 0
    for members in collections:
        start = min(matching(members, "after"), default=len(members)) + 1 if "after" in check else 0
        end = max(matching(members, "before"), default=0) if "before" in check else len(members)
        count += len(matching(members[start:end], "matching"))
    return count_outcome(count, "member", check)
