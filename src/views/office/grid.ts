import { Unviewable, type XmlElement } from "../view";
import { element, type Properties } from "./elements";

/** Of the cells and rows that a file spells once and asks to have repeated. */
export const MAX_REPEATS = 2_000_000;
/** A longer stretch of like empty cells, rows or columns runs to the sheet's edge, and is not content. */
export const LONGEST_EMPTY_STRETCH = 256;

export const tooManyRepeats = (): Unviewable =>
  new Unviewable("limit_exceeded", `It repeats more than ${MAX_REPEATS / 1e6} million cells.`);

/** 1 is A and 27 is AA. */
export const columnName = (number: number): string =>
  number < 1 ? "" : columnName(Math.floor((number - 1) / 26)) + String.fromCharCode(65 + ((number - 1) % 26));

export const columnNumber = (letters: string): number =>
  [...letters].reduce((number, letter) => number * 26 + letter.charCodeAt(0) - 64, 0);

/** Whether a cell is there to be seen: it holds something, or has a fill, a border or neighbours merged into it. */
export const shows = ({ attributes, children }: XmlElement): boolean =>
  children.length > 0 ||
  Object.keys(attributes).some((key) => /^(?:value$|formula$|background|fill|border)|spanned$/.test(key));

/** One sheet's rows and columns. No row carries its number, so a row that comes or goes changes no other. */
export class Grid {
  readonly #rows: XmlElement[] = [];
  readonly #columns = new Map<number, Properties>();
  #lastRow = 0;
  #lastColumn = 0;

  /** Rows come in order. `cells` are by column number. */
  addRow(number: number, attributes: Properties, cells: readonly (readonly [number, XmlElement])[]): void {
    if (cells.length === 0) return;
    const ownRow = new RegExp(`(?<![A-Za-z0-9_])([A-Z]{1,3})${number}(?![0-9(])`, "g");
    const children = cells.map(([column, cell]) => {
      const formula = cell.attributes.formula?.replace(ownRow, "$1#");
      this.#lastColumn = Math.max(this.#lastColumn, column);
      return element("cell", { r: columnName(column), ...cell.attributes, ...(formula && { formula }) }, cell.children);
    });
    const gap = number - this.#lastRow - 1;
    this.#rows.push(element("row", { ...attributes, ...(gap > 0 && { gap: String(gap) }) }, children));
    this.#lastRow = number;
  }

  addColumns(first: number, count: number, attributes: Properties): void {
    for (let number = first; number < first + Math.min(count, LONGEST_EMPTY_STRETCH); number++)
      this.#columns.set(number, attributes);
  }

  /** The properties of the columns that are in use, such as `B.width`, and then the rows. */
  elements(): XmlElement[] {
    const columns = [...this.#columns]
      .filter(([number]) => number <= this.#lastColumn)
      .flatMap(([number, own]) => Object.entries(own).map(([key, value]) => [`${columnName(number)}.${key}`, value]));
    return [element("columns", Object.fromEntries(columns)), ...this.#rows];
  }
}

/** How many columns and rows stay in sight. */
export const frozenPanes = (columns: number, rows: number): Properties => ({
  ...(columns > 0 && { "frozen-columns": String(columns) }),
  ...(rows > 0 && { "frozen-rows": String(rows) }),
});
