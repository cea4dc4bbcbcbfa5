"""The sheets of an Office Open XML workbook. It follows src/views/office/ooxml-sheets.ts."""

import re
from typing import Protocol

from rea_office_budget import Budget, Properties, nodes_cost
from rea_office_elements import attributes_of, characters_in, count_in, elements_in, first_in, name_of, new_element
from rea_office_grid import Grid, cell_shows, column_number, frozen_panes
from rea_ooxml_cell_formats import CellFormats
from rea_ooxml_properties import is_on
from rea_values import Json


class PartReader(Protocol):
    """What a sheet needs of the reader of its part."""

    def runs(self, parent: Json, usual: Properties) -> list[Json]: ...

    def nodes(self, node: Json) -> list[Json]: ...


def hiding(given: Properties) -> Properties:
    return {"hidden": "true"} if is_on(given.get("hidden")) else {}


def listed_in(root: Json, name: str) -> list[Json]:
    return [member for each in elements_in(root, name) for member in elements_in(each)]


class OoxmlSheets:
    def __init__(self, formats: CellFormats, strings: Json, budget: Budget) -> None:
        self.formats, self.strings, self.budget = formats, elements_in(strings, "si"), budget
        self.texts: dict[int, list[Json]] = {}

    def shared_text(self, index: int, reader: PartReader) -> list[Json] | None:
        if not 0 <= index < len(self.strings):
            return None
        if index not in self.texts:
            self.texts[index] = reader.runs(self.strings[index], {})
        self.budget.spend(nodes_cost(self.texts[index]))
        return self.texts[index]

    def cell(self, cell: Json, given: Properties, reader: PartReader) -> Json:
        stored, formula, inline = characters_in(first_in(cell, "v")), first_in(cell, "f"), first_in(cell, "is")
        is_text = given.get("t") in ("s", "str", "e", "inlineStr")
        attributes = dict(self.formats.of_cell(count_in(given.get("s"), 0)))
        if stored and not is_text:
            attributes["value"] = stored
        if formula:
            attributes["formula"] = f"={characters_in(formula)}"
        if given.get("t") == "s":
            rich = self.shared_text(count_in(stored, -1), reader)
        else:
            rich = reader.runs(inline, {}) if inline else None
        return new_element("cell", attributes, [stored] if rich is None and is_text and stored else rich)

    def with_formats(self, node: Json) -> Json:
        """A rule of conditional formatting refers to its format by index too."""
        attributes = dict(node["attributes"])
        rule = self.formats.of_rule(count_in(attributes.pop("dxfId", None), -1))
        children = [child if isinstance(child, str) else self.with_formats(child) for child in node["children"]]
        return new_element(node["name"], attributes | rule, children)

    def cells(self, row: Json, reader: PartReader) -> list[tuple[int, Json]]:
        cells, column = [], 0
        for written in elements_in(row, "c"):
            given = attributes_of(written)
            letters = re.match("[A-Z]{1,3}", given.get("r", ""))
            column = column_number(letters[0]) if letters else column + 1
            cell = self.cell(written, given, reader)
            if cell_shows(cell):
                cells.append((column, cell))
        return cells

    def grid(self, root: Json, reader: PartReader) -> Grid:
        grid, number = Grid(self.budget), 0
        for given in map(attributes_of, listed_in(root, "cols")):
            first, width = count_in(given.get("min"), 1), {"width": given["width"]} if given.get("width") else {}
            grid.add_columns(first, count_in(given.get("max"), first), width | hiding(given))
        for row in listed_in(root, "sheetData"):
            given = attributes_of(row)
            number = count_in(given.get("r"), number + 1)
            height = {"height": given.get("ht", "")} if is_on(given.get("customHeight")) else {}
            grid.add_row(number, height | hiding(given), self.cells(row, reader))
        return grid

    def sheet(self, root: Json, reader: PartReader) -> Json:
        children = self.grid(root, reader).elements()
        pane = attributes_of(first_in(root, "sheetViews", "sheetView", "pane"))
        frozen = frozen_panes(count_in(pane.get("xSplit"), 0), count_in(pane.get("ySplit"), 0))
        for other in elements_in(root):
            if name_of(other) not in ("cols", "sheetData", "sheetViews"):
                children += reader.nodes(self.with_formats(other))
        return new_element("sheet", frozen if pane.get("state", "").startswith("frozen") else {}, children)
