"""JSON values and numerals, with the meaning that they have in rea's TypeScript."""

import math
import re
from decimal import ROUND_HALF_UP, Context, Decimal
from typing import Any

Json = Any

NUMERAL = re.compile(r"[+-]?(?:(?:0|[1-9][0-9]*)(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][+-]?[0-9]+)?")
WHOLE_NUMERAL = re.compile(r"[+-]?[0-9]+(?:\.0*)?")
PLAIN_INTEGER = re.compile(r"-?[0-9]{1,400}")
ARRAY_INDEX = re.compile(r"0|[1-9][0-9]{0,9}")
MAX_SAFE_INTEGER = 2**53 - 1
FLOAT_NOISE = 1e-12
TOLERANCE_ROUNDING = 1e-15


class Verbatim(str):
    """Text that only the same characters equal, even where it looks like a number."""


def is_element(value: Json) -> bool:
    return (
        isinstance(value, dict)
        and isinstance(value.get("name"), str)
        and isinstance(value.get("children"), list)
        and isinstance(value.get("attributes"), dict)
    )


def is_tagged(value: Json) -> bool:
    """Whether a value is one of the tagged objects, which stand for a single scalar."""
    if not isinstance(value, dict) or len(value) != 1:
        return False
    return any(isinstance(value.get(tag), str) for tag in ("$number", "$blob", "$text"))


def is_number(value: Json) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def values_in_order(record: dict[str, Json]) -> list[Json]:
    """An object's values as JavaScript lists them: those of index-like keys first, ascending."""

    def rank(key: str) -> int:
        return min(int(key), 2**32 - 1) if ARRAY_INDEX.fullmatch(key) else 2**32 - 1

    return [record[key] for key in sorted(record, key=rank)]


def spell_number(value: float) -> str:
    """A finite number as JSON.stringify writes it."""
    if abs(value) <= MAX_SAFE_INTEGER and value == int(value):
        return str(int(value))
    shortest = repr(float(value))
    if 1e-6 <= abs(value) < 1e21:
        return format(Decimal(shortest), "f").removesuffix(".0")
    return shortest.replace("e-0", "e-")


def numeral_of(value: Json) -> str | None:
    """The spelling of a number, a tagged exact number or a string that is a numeral."""
    text = value.get("$number") if isinstance(value, dict) else value
    if isinstance(text, str):
        return text if NUMERAL.fullmatch(text) and not isinstance(text, Verbatim) else None
    return spell_number(value) if is_number(value) else None


def whole_part(integer: str) -> str:
    digits = integer.removeprefix("+").partition(".")[0]
    return "0" if digits == "-0" else digits


def floats_within(first: str, second: str, absolute: float, relative: float) -> bool:
    x, y = float(first), float(second)
    return math.isfinite(x - y) and abs(x - y) <= absolute + relative * max(abs(x), abs(y))


def same_number(left: Json, right: Json) -> bool:
    """Two integers must be exactly equal, however long. Other numerals may differ by the noise of printing a float."""
    first, second = numeral_of(left), numeral_of(right)
    if first is None or second is None:
        return False
    if WHOLE_NUMERAL.fullmatch(first) and WHOLE_NUMERAL.fullmatch(second):
        return whole_part(first) == whole_part(second)
    return first == second or floats_within(first, second, 0, FLOAT_NOISE)


def within_tolerance(left: Json, right: Json, tolerance: float) -> bool:
    if same_number(left, right):
        return True
    first, second = numeral_of(left), numeral_of(right)
    if tolerance == 0 or first is None or second is None:
        return False
    if PLAIN_INTEGER.fullmatch(first) and PLAIN_INTEGER.fullmatch(second):
        return abs(int(first) - int(second)) <= tolerance
    return floats_within(first, second, tolerance, TOLERANCE_ROUNDING)


def canonical_numeral(numeral: str) -> str:
    """One spelling for the ways to write a number, for use as a key."""
    if WHOLE_NUMERAL.fullmatch(numeral):
        return whole_part(numeral)
    value = float(numeral)
    if not math.isfinite(value):
        return numeral
    return spell_number(float(Context(prec=13, rounding=ROUND_HALF_UP).create_decimal_from_float(value)))
