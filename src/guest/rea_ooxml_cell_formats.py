"""The tables of a workbook's styles. It follows src/views/office/ooxml-cell-formats.ts."""

from rea_office_budget import Budget, Properties
from rea_office_elements import attributes_of, count_in, departures, elements_in, first_in, without_keys
from rea_ooxml_properties import flattened
from rea_values import Json

# A solid fill shows no background colour, and an empty element stands for a side without a border.
UNSEEN_IN_CELLS = r"^(?:font\.(?:charset|family|scheme)|fill\.bgColor\..*|border(?:\.[a-z]+)?)$"


def member_at(table: list[Json], index: int) -> Json:
    return table[index] if 0 <= index < len(table) else None


class CellFormats:
    def __init__(self, styles: Json, budget: Budget) -> None:
        def table(name: str) -> list[Json]:
            return elements_in(first_in(styles, name))

        self.budget, self.formats = budget, table("cellXfs")
        self.tables = {
            "fontId": [flattened(font, budget, "font") for font in table("fonts")],
            "fillId": [flattened(first_in(fill, None), budget, "fill") for fill in table("fills")],
            "borderId": [flattened(border, budget, "border") for border in table("borders")],
        }
        self.rules = [flattened(rule, budget) for rule in table("dxfs")]
        self.codes = {given.get("numFmtId"): given.get("formatCode") for given in map(attributes_of, table("numFmts"))}
        self.usual = {"alignment.vertical": "bottom", "protection.locked": "true"}
        self.usual |= self.written(member_at(self.formats, 0))
        self.looks: dict[int, Properties] = {}

    def written(self, cell_format: Json) -> Properties:
        given = attributes_of(cell_format)
        written: Properties = {}
        for key, table in self.tables.items():
            written |= member_at(table, count_in(given.get(key), 0)) or {}
        for name in ("alignment", "protection"):
            written |= flattened(first_in(cell_format, name), self.budget, name)
        return without_keys(self.budget.use(written), UNSEEN_IN_CELLS)

    def number_format(self, cell_format: Json) -> Properties:
        """A format's code, or the number of one that is built in."""
        number = attributes_of(cell_format).get("numFmtId", "0")
        code = self.codes.get(number)
        if code == "General" or (code is None and number == "0"):
            return {}
        # In brackets, so that the codes 0.0 and 0.00 are not taken for one number.
        return {"number-format": f"(built in: {number})" if code is None else f"({code})"}

    def default_font(self) -> Properties:
        """The font of the first format, which is the workbook's default and so shows in no cell."""
        return departures(without_keys(self.usual, r"^(?!font\.(?:name|sz|b|i|strike)$)"))

    def of_cell(self, index: int) -> Properties:
        """How a cell format differs from the default."""
        if index not in self.looks:
            cell_format = member_at(self.formats, index)
            self.looks[index] = departures(self.written(cell_format), self.usual) | self.number_format(cell_format)
        return self.budget.use(self.looks[index])

    def of_rule(self, index: int) -> Properties:
        """What a rule of conditional formatting applies."""
        return self.budget.use(member_at(self.rules, index) or {})
