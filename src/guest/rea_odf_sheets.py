"""The sheets of an OpenDocument spreadsheet. It follows src/views/office/odf-sheets.ts."""

import re

from rea_odf_reader import OdfReader, repeats_of
from rea_office_budget import Properties, nodes_cost
from rea_office_elements import (
    attributes_of,
    characters_in,
    count_in,
    elements_in,
    first_in,
    name_of,
    new_element,
    without_keys,
)
from rea_office_grid import Grid, cell_shows, frozen_panes
from rea_office_paragraph import Piece, joined_pieces
from rea_values import Json

LAST_COLUMN = 16_384
COLUMNS_PER_PART = 32
# A longer stretch of like empty cells or rows runs to the sheet's edge, and is not content.
LONGEST_EMPTY_STRETCH = 256
SHEET_GROUPS = r"table-(?:header-)?(?:rows|columns|row-group|column-group)"
CELL_STORAGE = r"value(?:-type)?$|repeated$|^(?:formula|currency|default-cell-style-name|use-optimal-row-height)$"
CELL_VALUE_KEYS = ("value", "date-value", "time-value", "boolean-value")

# The style of cells that name none, and the last column that it goes on to.
DefaultStyle = tuple[str, int]


def ungrouped(parent: Json, members: list[Json]) -> list[Json]:
    """A sheet's rows, columns and other members, out of their groups."""
    for child in elements_in(parent):
        if re.fullmatch(SHEET_GROUPS, name_of(child)):
            ungrouped(child, members)
        else:
            members.append(child)
    return members


def typed_formula(formula: str) -> str:
    """`of:=SUM([.B2:.B5])` as a person types it."""
    return re.sub(
        r'"[^"]*"|\[([^\[\]]*)\]',
        lambda match: match[0] if match[1] is None else match[1].removeprefix(".").replace(":.", ":"),
        re.sub("^[a-z]+:", "", formula),
    )


def is_empty_cell(cell: Json) -> bool:
    return not cell["children"] and not any(key.endswith(("value", "formula")) for key in cell["attributes"])


def setting_of(parent: Json, name: str) -> Json:
    return next((child for child in elements_in(parent) if attributes_of(child).get("name") == name), None)


def panes_in(settings: Json) -> dict[str | None, Properties]:
    """The frozen panes of each sheet, by its name."""

    def split(sheet: Json, way: str) -> int:
        mode, position = (characters_in(setting_of(sheet, f"{way}Split{what}")) for what in ("Mode", "Position"))
        return count_in(position, 0) if mode == "2" else 0

    views = setting_of(setting_of(first_in(settings, "settings"), "ooo:view-settings"), "Views")
    return {
        attributes_of(sheet).get("name"): frozen_panes(split(sheet, "Horizontal"), split(sheet, "Vertical"))
        for sheet in elements_in(setting_of(first_in(views, None), "Tables"))
    }


class OdfSheets:
    def __init__(self, reader: OdfReader, settings: Json) -> None:
        self.reader, self.budget, self.panes = reader, reader.budget, panes_in(settings)

    def text(self, paragraphs: list[Json]) -> list[Json]:
        """A cell's paragraphs as one text."""
        pieces: list[Piece] = [(run, {}) for each in paragraphs for run in ("\n", *self.reader.runs(each))]
        return joined_pieces(pieces[1:])

    def cell(self, cell: Json) -> Json:
        given = attributes_of(cell)
        value = next((given[key] for key in CELL_VALUE_KEYS if key in given), None)
        attributes = without_keys(self.reader.attributes(cell, "table-cell"), CELL_STORAGE)
        if value is not None:
            attributes["value"] = value
        if "formula" in given:
            attributes["formula"] = typed_formula(given["formula"])
        text = self.text(elements_in(cell, "p")) if value is None else []
        if not text and given.get("string-value"):
            text.append(given["string-value"])
        others = [child for child in elements_in(cell) if name_of(child) != "p"]
        return new_element("cell", attributes, self.reader.nodes(others, text))

    def cells(self, row: Json, columns: list[DefaultStyle]) -> list[tuple[int, Json]]:
        cells: list[tuple[int, Json]] = []
        row_style, end = attributes_of(row).get("default-cell-style-name"), 1
        for written in elements_in(row):
            first, end = end, end + repeats_of(written, "columns")
            if end - first > LONGEST_EMPTY_STRETCH and is_empty_cell(written):
                continue
            own, at = self.cell(written), first
            style = "" if "style-name" in attributes_of(written) else row_style
            while at < end:
                name, last = columns[at - 1] if style is None and at <= len(columns) else (style or "", end)
                look = without_keys(self.reader.look(name, "table-cell"), CELL_STORAGE)
                cell, until = new_element("cell", look | own["attributes"], own["children"]), min(last + 1, end)
                shown = until - at if cell_shows(cell) else 0
                if copies := max(shown, 1) - (0 if at > first else 1):
                    self.budget.spend(copies * nodes_cost([cell]))
                cells += [(at + step, cell) for step in range(shown)]
                at = until
        return cells

    def add_rows(self, grid: Grid, number: int, row: Json, columns: list[DefaultStyle]) -> int:
        """Gives the number of the next row."""
        count = repeats_of(row, "rows")
        is_filler = count > LONGEST_EMPTY_STRETCH and all(map(is_empty_cell, elements_in(row)))
        cells = [] if is_filler else self.cells(row, columns)
        if not cells:
            return number + count
        own = self.reader.attributes(row)
        if own.get("use-optimal-row-height") == "true":
            own.pop("row-height", None)
        attributes = without_keys(own, CELL_STORAGE)
        if count > 1:
            self.budget.spend((count - 1) * nodes_cost([new_element("row", attributes, [cell for _, cell in cells])]))
        for at in range(count):
            grid.add_row(number + at, attributes, cells)
        return number + count

    def add_columns(self, grid: Grid, column: Json, columns: list[DefaultStyle]) -> None:
        last = min(len(columns) + repeats_of(column, "columns"), LAST_COLUMN)
        grid.add_columns(len(columns) + 1, last, without_keys(self.reader.attributes(column), CELL_STORAGE))
        self.budget.spend((last - len(columns)) // COLUMNS_PER_PART)
        columns += [(attributes_of(column).get("default-cell-style-name", ""), last)] * (last - len(columns))

    def sheet(self, table: Json) -> Json:
        grid, number = Grid(self.budget), 1
        others: list[Json] = []
        columns: list[DefaultStyle] = []
        for member in ungrouped(table, []):
            if name_of(member) == "table-column":
                self.add_columns(grid, member, columns)
            elif name_of(member) == "table-row":
                number = self.add_rows(grid, number, member, columns)
            else:
                self.reader.nodes([member], others)
        attributes = self.reader.attributes(table)
        return new_element("sheet", attributes | self.panes.get(attributes.get("name"), {}), grid.elements() + others)
