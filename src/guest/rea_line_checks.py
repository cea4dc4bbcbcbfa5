"""Checks on the lines of a text and on the rows of a table."""

from collections import Counter

from rea_comparing import (
    Check,
    Obstacle,
    Outcome,
    count_outcome,
    describe_file,
    equal_values,
    folded,
    lines_of,
    outcome_of,
    show,
)
from rea_view_file import Document


def lines_are_placed(check: Check, lines: list[str]) -> bool:
    """`lines` are folded, and hold every line that the check names."""
    wanted = [folded(line, check) for line in check["lines"]]
    after, before = (folded(check[anchor], check) if anchor in check else None for anchor in ("after", "before"))
    start = 0 if after is None else lines.index(after) + 1
    end = len(lines) if before is None else len(lines) - 1 - lines[::-1].index(before)
    adjacent = check.get("adjacent")
    if not adjacent and not check.get("consecutive"):
        return Counter(wanted) <= Counter(lines[start:end])
    return any(
        lines[at : at + len(wanted)] == wanted
        and not (adjacent and after is not None and lines[at - 1] != after)
        and not (adjacent and before is not None and lines[at + len(wanted)] != before)
        for at in range(start, end - len(wanted) + 1)
    )


def check_lines(check: Check, document: Document) -> Outcome:
    original = lines_of(document)
    if original is None:
        raise Obstacle("fail", f"{describe_file(document)}, not text")
    lines = [folded(line, check) for line in original]
    if check["kind"] == "line_count":
        part = folded(check.get("exact") or check.get("contains") or "", check)
        return count_outcome(
            lines.count(part) if "exact" in check else sum(part in line for line in lines), "line", check
        )
    distinct = set(lines)
    if check["kind"] == "lines_absent":
        present = [line for line in check["lines"] if folded(line, check) in distinct]
        return outcome_of(not present, f"the line {show(present[0])}" if present else "none")
    for line in [*check["lines"], *(check[anchor] for anchor in ("after", "before") if anchor in check)]:
        if folded(line, check) not in distinct:
            return Outcome("fail", f"no line {show(line)}")
    placed = lines_are_placed(check, lines)
    return outcome_of(placed, "every line" if placed else "every line, but not in that place")


def check_rows(check: Check, document: Document) -> Outcome:
    if document.format != "sqlite":
        raise Obstacle("fail", f"{describe_file(document)}, not an SQLite database")
    table = document.view["tables"].get(check["table"])
    if table is None or "error" in table:
        raise Obstacle("fail", table["error"] if table else f"no table {check['table']}")
    # SQLite stores true and false as 1 and 0.
    where = {key: int(value) if isinstance(value, bool) else value for key, value in check.get("where", {}).items()}
    for column in where:
        if column not in table["columns"]:
            raise Obstacle("fail", f"no column {column}")
    count = sum(all(equal_values(row[key], value, check) for key, value in where.items()) for row in table["rows"])
    bounds: dict[str, Check] = {"row_present": {"at_least": 1}, "row_absent": {"equals": 0}}
    return count_outcome(count, "row", bounds.get(check["kind"], check))
