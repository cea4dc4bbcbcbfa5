"""One sheet's rows and columns. It follows src/views/office/grid.ts."""

import re

from rea_office_budget import Budget, Properties
from rea_office_elements import new_element
from rea_values import Json

# A quoted text, which is left alone, or a cell's address.
CELL_ADDRESS = r'"[^"]*"|(?<![A-Za-z0-9_])([A-Z]{1,3})([0-9]+)(?![0-9(])'


def column_name(number: int) -> str:
    """1 is A and 27 is AA."""
    return "" if number < 1 else column_name((number - 1) // 26) + chr(65 + (number - 1) % 26)


def column_number(letters: str) -> int:
    return column_number(letters[:-1]) * 26 + ord(letters[-1]) - 64 if letters else 0


def cell_shows(cell: Json) -> bool:
    """Whether a cell is there to be seen: it holds something, or has a fill, a border or neighbours merged into it."""
    return bool(cell["children"]) or any(
        key in ("value", "formula") or key.startswith(("background", "fill", "border")) or key.endswith("spanned")
        for key in cell["attributes"]
    )


def formula_in_row(formula: str, number: int) -> str:
    """With `#` for the number of its own row."""
    return re.sub(CELL_ADDRESS, lambda match: f"{match[1]}#" if match[2] == str(number) else match[0], formula)


def frozen_panes(columns: int, rows: int) -> Properties:
    return {key: str(count) for key, count in (("frozen-columns", columns), ("frozen-rows", rows)) if count > 0}


class Grid:
    """No row carries its number, so a row that comes or goes changes no other."""

    def __init__(self, budget: Budget) -> None:
        self.budget = budget
        self.rows: list[Json] = []
        self.columns: list[tuple[int, int, Properties]] = []
        self.last_row = self.last_column = 0

    def add_row(self, number: int, attributes: Properties, cells: list[tuple[int, Json]]) -> None:
        if not cells:
            return
        children = []
        for column, cell in cells:
            own = {"r": column_name(column)} | cell["attributes"]
            if "formula" in own:
                own["formula"] = formula_in_row(own["formula"], number)
            self.last_column = max(self.last_column, column)
            children.append(new_element("cell", own, cell["children"]))
        gap = number - self.last_row - 1
        self.rows.append(new_element("row", attributes | {"gap": str(gap)} if gap else attributes, children))
        self.last_row = number

    def add_columns(self, first: int, last: int, attributes: Properties) -> None:
        if attributes:
            self.columns.append((first, last, attributes))

    def elements(self) -> list[Json]:
        """The properties of the columns that are in use, such as `B.width`, and then the rows."""
        columns: Properties = {}
        for first, last, own in self.columns:
            for number in range(first, min(last, self.last_column) + 1):
                columns |= self.budget.use({f"{column_name(number)}.{key}": value for key, value in own.items()})
        return [new_element("columns", columns), *self.rows]
