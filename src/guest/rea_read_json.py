"""JSON, with the numbers that JavaScript would round kept as tagged objects."""

import json
import math
import re
from itertools import accumulate, takewhile

from rea_limits import MAX_DEPTH, too_deep
from rea_values import MAX_SAFE_INTEGER, Json

JSON_BETWEEN_BRACKETS = re.compile(r'"[^"\\]*(?:\\.[^"\\]*)*"?|[\0- 0-9.,:+\-Etruefalsn]+', re.DOTALL)


def significant_digits(numeral: str) -> str:
    return re.sub(r"[eE].*|[-.]", "", numeral).strip("0")


def json_integer(source: str) -> Json:
    return int(source) if len(source) < 18 and abs(int(source)) <= MAX_SAFE_INTEGER else {"$number": source}


def json_fraction(source: str) -> Json:
    value = float(source)
    is_exact = repr(value) == source or significant_digits(repr(value)) == significant_digits(source)
    return value if is_exact and math.isfinite(value) else {"$number": source}


def refuse_constant(name: str) -> Json:
    raise ValueError(f"{name} is not JSON")


def read_json(text: str) -> Json:
    """Raises ValueError for anything but one JSON document."""
    if text.count("[") + text.count("{") > MAX_DEPTH:
        # A log can start with a bracket and never close it. Any other character here shows that it is no JSON at all.
        brackets = takewhile(lambda character: character in "[]{}", JSON_BETWEEN_BRACKETS.sub("", text))
        steps = (1 if bracket in "[{" else -1 for bracket in brackets)
        if any(depth > MAX_DEPTH for depth in accumulate(steps)):
            raise too_deep()
    return json.loads(text, parse_int=json_integer, parse_float=json_fraction, parse_constant=refuse_constant)
