"""JSON, with the numbers that JavaScript would round kept as tagged objects."""

import json
import math
import re
from itertools import accumulate

from rea_limits import MAX_DEPTH, too_deep
from rea_values import MAX_SAFE_INTEGER, Json

ALL_BUT_BRACKETS = re.compile(r'"[^"\\]*(?:\\.[^"\\]*)*"?|[^"\[\]{}]+', re.DOTALL)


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
        steps = (1 if bracket in "[{" else -1 for bracket in ALL_BUT_BRACKETS.sub("", text))
        if any(depth > MAX_DEPTH for depth in accumulate(steps)):
            raise too_deep()
    return json.loads(text, parse_int=json_integer, parse_float=json_fraction, parse_constant=refuse_constant)
