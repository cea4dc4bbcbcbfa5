"""The syntax of pointers, places and selectors. rea has validated them before they come here."""

import json
import re
from typing import NamedTuple

POINTER_ESCAPES = {"~0": "~", "~1": "/", "~2": "*", "~3": "["}
QUOTED_WORD = r'"(?:[^"\\]|\\.)*"'
STEP_NAME = rf'(?:{QUOTED_WORD}|(?:[^"=\]/@*^]|[*^](?!=))(?:[^=\]/@*^]|[*^](?!=))*)'
FIELD_NAME = rf'(?:{QUOTED_WORD}|[^"=\]>@](?:[^=\]*^]|[*^](?!=))*)'
CONDITION_SYNTAX = re.compile(
    rf"\[(?:(?:>({STEP_NAME}(?:/{STEP_NAME})*))?(?:@({STEP_NAME}))?|({FIELD_NAME}))([*^]?=)({QUOTED_WORD}|[^\]]*)\]",
    re.DOTALL,
)


class Condition(NamedTuple):
    """It tests `field` if there is one, and otherwise what `steps` and then `attribute` lead to."""

    operator: str
    value: str
    field: str | None
    steps: list[str]
    attribute: str | None


class Segment(NamedTuple):
    # key, selector, glob or descend
    kind: str
    # For a selector, the key that is spelled like it.
    key: str = ""
    conditions: tuple[Condition, ...] = ()
    # A glob's literal pieces between its stars.
    pieces: tuple[str, ...] = ()


def unescape_key(text: str) -> str:
    return re.sub("~[0-3]", lambda pair: POINTER_ESCAPES[pair[0]], text)


def word_of(text: str) -> str:
    return unescape_key(json.loads(text) if re.fullmatch(QUOTED_WORD, text, re.DOTALL) else text)


def read_conditions(text: str, start: int = 0) -> tuple[tuple[Condition, ...], int]:
    conditions = []
    while match := CONDITION_SYNTAX.match(text, start):
        path, attribute, field, operator, value = match.groups()
        steps = [word_of(step) for step in re.findall(STEP_NAME, path, re.DOTALL)] if path else []
        field = None if field in (None, ".") else word_of(field)
        conditions.append(Condition(operator, word_of(value), field, steps, attribute and word_of(attribute)))
        start = match.end()
    return tuple(conditions), start


def plain_segment(text: str, wildcards: bool) -> Segment:
    if not wildcards or "*" not in text:
        return Segment("key", unescape_key(text))
    return Segment("descend") if text == "**" else Segment("glob", pieces=tuple(map(unescape_key, text.split("*"))))


def parse_pointer(text: str, wildcards: bool = False) -> list[Segment]:
    segments = []
    start = 1
    while start <= len(text):
        conditions, stop = read_conditions(text, start)
        if conditions and text[stop : stop + 1] in ("", "/"):
            segments.append(Segment("selector", unescape_key(text[start:stop]), conditions))
        else:
            stop = f"{text}/".index("/", start)
            segments.append(plain_segment(text[start:stop], wildcards))
        start = stop + 1
    return segments


def parse_place(text: str) -> list[Segment]:
    return parse_pointer(text, wildcards=True)
