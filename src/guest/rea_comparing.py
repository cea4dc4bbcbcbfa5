"""What every kind of check shares: its outcome, its parsed files, and how it compares values."""

import json
import re
from typing import Any, NamedTuple

from rea_resolve import joined_text
from rea_text import split_lines
from rea_trees import Tree
from rea_values import Json, is_element, is_number, same_number, within_tolerance
from rea_view_file import Document, view_file

Check = dict[str, Any]

# JavaScript's \s, which is not Python's.
WHITESPACE_RUN = re.compile("[\t-\r \xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000\ufeff]+")
MAX_SHOWN_CHARACTERS = 200
NON_FILE_NAMES = {
    "absent": "no such file",
    "directory": "a folder",
    "symlink": "a link that leads out of the home",
    "other": "a special file",
}


class Outcome(NamedTuple):
    verdict: str
    found: str


class Obstacle(Exception):
    """Ends a check early, because there is nothing to compare."""

    def __init__(self, verdict: str, found: str) -> None:
        super().__init__(found)
        self.outcome = Outcome(verdict, found)


class Views:
    """Parses each file of a tree once, however many checks read it."""

    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self.parsed: dict[str, Document | str] = {}

    def view(self, path: str) -> Document | str:
        if path not in self.parsed:
            self.parsed[path] = view_file(self.tree, path)
        return self.parsed[path]


def outcome_of(passes: bool, found: str) -> Outcome:
    return Outcome("pass" if passes else "fail", found)


def obstacle_of(error: dict[str, str]) -> Obstacle:
    return Obstacle("undecided" if error["code"] == "unknown" else "fail", error["message"])


def require_known(file: Document | str) -> None:
    if isinstance(file, Document) and file.error and file.error["code"] == "unknown":
        raise obstacle_of(file.error)


def describe_file(file: Document | str) -> str:
    return NON_FILE_NAMES[file] if isinstance(file, str) else f"a file in the format {file.format}"


def tree_path_of(file: str) -> str:
    return "/".join(name for name in file.split("/") if name not in ("", "."))


def lines_of(document: Document) -> list[str] | None:
    return None if document.text is None else split_lines(document.text)


def outline(value: Json, depth: int) -> Json:
    if is_element(value):
        return f"<{value['name']}>{joined_text(value)}"
    if isinstance(value, list):
        return [outline(member, depth - 1) for member in value[:20]] if depth else "…"
    if isinstance(value, dict):
        return {key: outline(member, depth - 1) for key, member in value.items()} if depth else "…"
    return value


def show(value: Json) -> str:
    """A value on one short line."""
    text = json.dumps(outline(value, 3), ensure_ascii=False)
    return text if len(text) <= MAX_SHOWN_CHARACTERS else f"{text[:MAX_SHOWN_CHARACTERS]}…"


def collapse_whitespace(text: str) -> str:
    return WHITESPACE_RUN.sub(" ", text).strip(" ")


def folded(text: str, check: Check) -> str:
    """The form in which two texts are compared."""
    spaced = collapse_whitespace(text) if check.get("normalize_whitespace") else text
    return spaced.lower() if check.get("ignore_case") else spaced


def equal_scalars(left: Json, right: Json) -> bool:
    """As in JavaScript, every number is a float, and true is not 1."""
    if is_number(left) and is_number(right):
        return float(left) == float(right)
    return left == right if isinstance(left, str) else left is right


def equal_values(found: Json, expected: Json, check: Check) -> bool:
    """Equality of JSON values. A numeral in a string is a number only where there is a tolerance."""
    if "tolerance" in check and within_tolerance(found, expected, check["tolerance"]):
        return True
    if isinstance(found, str) or isinstance(expected, str):
        return isinstance(found, str) and isinstance(expected, str) and folded(found, check) == folded(expected, check)
    if (isinstance(found, dict) or isinstance(expected, dict)) and same_number(found, expected):
        return True
    if isinstance(found, list) and isinstance(expected, list):
        pairs = zip(found, expected, strict=False)
        return len(found) == len(expected) and all(equal_values(left, right, check) for left, right in pairs)
    if isinstance(found, dict) and isinstance(expected, dict):
        return found.keys() == expected.keys() and all(equal_values(found[key], expected[key], check) for key in found)
    return equal_scalars(found, expected)


def count_outcome(count: int, noun: str, check: Check) -> Outcome:
    fits = count == check.get("equals", count) and check.get("at_least", count) <= count <= check.get("at_most", count)
    return outcome_of(fits, f"{count} such {noun}{'' if count == 1 else 's'}")
