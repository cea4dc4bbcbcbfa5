import type { XmlElement } from "../../view";
import { columnName } from "../columns";
import { type Budget, textCost } from "./budget";
import { element, merged, type Properties } from "./elements";

/** A quoted text, which is left alone, or a cell's address. */
const ADDRESS = /"[^"]*"|(?<![A-Za-z0-9_])([A-Z]{1,3})([0-9]+)(?![0-9(])/g;

export const LAST_COLUMN = 16_384;
export const LAST_ROW = 1_048_576;
/** More like columns than this are named together, as `H:XFD`. */
const MOST_COLUMNS_NAMED_APART = 64;

/** Whether a cell is there to be seen: it holds something, or has a fill, a border or neighbours merged into it. */
export const shows = ({ attributes, children }: XmlElement): boolean =>
  children.length > 0 ||
  Object.keys(attributes).some((key) =>
    /^(?:value$|formula$|background|fill|border|diagonal|unlocked$)|spanned$/.test(key),
  );

/** With `#` for the number of its own row. */
const inRow = (formula: string, number: number): string =>
  formula.replace(ADDRESS, (whole, column, row) => (row === String(number) ? `${column}#` : whole));

/** One sheet's rows and columns. No row carries its number, so a row that comes or goes changes no other. */
export class Grid {
  readonly #rows: XmlElement[] = [];
  readonly #columns: [first: number, last: number, Properties][] = [];
  #lastRow = 0;
  #lastColumn = 0;

  /** `isWhole`: it also has the rows and columns without cells whose look is their own. */
  constructor(
    readonly budget: Budget,
    readonly isWhole: boolean,
  ) {}

  /** `cells` are by column number. A row that comes out of order has a negative `gap`. */
  addRow(number: number, attributes: Properties, cells: readonly (readonly [number, XmlElement])[], count = 1): void {
    if (cells.length === 0 && !(this.isWhole && Object.keys(attributes).length > 0)) return;
    const children = cells.map(([column, cell]) => {
      const formula = cell.attributes.formula && inRow(cell.attributes.formula, number);
      this.#lastColumn = Math.max(this.#lastColumn, column);
      return element("cell", { r: columnName(column), ...cell.attributes, ...(formula && { formula }) }, cell.children);
    });
    const gap = number - this.#lastRow - 1;
    const placed = { ...(gap !== 0 && { gap: String(gap) }), ...(count > 1 && { repeated: String(count) }) };
    this.#rows.push(element("row", { ...attributes, ...placed }, children));
    this.#lastRow = number + count - 1;
  }

  addColumns(first: number, last: number, attributes: Properties): void {
    if (Object.keys(attributes).length > 0) this.#columns.push([first, last, attributes]);
  }

  #allColumns(): Properties {
    const stretches = new Map<string, [first: number, last: number, value: string][]>();
    for (const [first, last, own] of this.#columns.toSorted(([one], [other]) => one - other)) {
      for (const [key, value] of Object.entries(this.budget.use(own))) {
        const known = stretches.getOrInsert(key, []);
        const previous = known.at(-1);
        if (previous?.[2] === value && previous[1] + 1 === first) previous[1] = last;
        else known.push([first, last, value]);
      }
    }
    const named: [string, string][] = [];
    for (const [key, known] of stretches) {
      for (const [first, last, value] of known) {
        const isLong = last - first >= MOST_COLUMNS_NAMED_APART;
        const names = isLong
          ? [`${columnName(first)}:${columnName(Math.min(last, LAST_COLUMN))}`]
          : Array.from({ length: last - first + 1 }, (_, at) => columnName(first + at));
        this.budget.spend(names.length * (1 + textCost(key + value)));
        for (const name of names) named.push([`${name}.${key}`, value]);
      }
    }
    return Object.fromEntries(named);
  }

  /** The properties of the columns, such as `B.width`, and then the rows. */
  elements(): XmlElement[] {
    if (this.isWhole) return [element("columns", this.#allColumns()), ...this.#rows];
    const columns: Properties[] = [];
    for (const [first, last, own] of this.#columns) {
      for (let number = first; number <= Math.min(last, this.#lastColumn); number++) {
        const named = Object.entries(own).map(([key, value]) => [`${columnName(number)}.${key}`, value]);
        columns.push(this.budget.use(Object.fromEntries(named)));
      }
    }
    return [element("columns", merged(columns)), ...this.#rows];
  }
}

/** How many columns and rows stay in sight. */
export const frozenPanes = (columns: number, rows: number): Properties => ({
  ...(columns > 0 && { "frozen-columns": String(columns) }),
  ...(rows > 0 && { "frozen-rows": String(rows) }),
});
