import type { XmlElement, XmlNode } from "../../view";
import { nodesCost } from "./budget";
import {
  attributesOf,
  charactersIn,
  countIn,
  element,
  elementsIn,
  firstIn,
  localName,
  type Properties,
  withoutKeys,
} from "./elements";
import { frozenPanes, Grid, shows } from "./grid";
import { type OdfReader, repeatsOf } from "./odf-reader";

const LAST_COLUMN = 16_384;
const COLUMNS_PER_PART = 32;
/** A longer stretch of like empty cells or rows runs to the sheet's edge, and is not content. */
const LONGEST_EMPTY_STRETCH = 256;
const GROUPS = /^table-(?:header-)?(?:rows|columns|row-group|column-group)$/;
const STORAGE = /value(?:-type)?$|repeated$|^(?:formula|currency|default-cell-style-name|use-optimal-row-height)$/;

/** The style of cells that name none, and the last column that it goes on to. */
type DefaultStyle = readonly [style: string, last: number];

/** A sheet's rows, columns and other members, out of their groups. */
function ungrouped(parent: XmlElement, members: XmlElement[] = []): XmlElement[] {
  for (const child of elementsIn(parent)) {
    if (GROUPS.test(localName(child.name))) ungrouped(child, members);
    else members.push(child);
  }
  return members;
}

/** `of:=SUM([.B2:.B5])` as a person types it. */
const typedFormula = (formula: string): string =>
  formula
    .replace(/^[a-z]+:/, "")
    .replace(/"[^"]*"|\[([^[\]]*)\]/g, (whole, range?: string) => range?.replace(/(^|:)\./g, "$1") ?? whole);

const isEmpty = (cell: XmlElement): boolean =>
  cell.children.length === 0 && !Object.keys(cell.attributes).some((key) => /(?:value|formula)$/.test(key));

const itemOf = (parent: XmlElement | undefined, name: string): XmlElement | undefined =>
  elementsIn(parent).find((child) => attributesOf(child).name === name);

/** The frozen panes of each sheet, by its name. */
function panesIn(settings: XmlElement | undefined): Map<string | undefined, Properties> {
  const views = itemOf(itemOf(firstIn(settings, "settings"), "ooo:view-settings"), "Views");
  return new Map(
    elementsIn(itemOf(elementsIn(views)[0], "Tables")).map((sheet) => {
      const text = (name: string): string => charactersIn(itemOf(sheet, name));
      const split = (way: string) => (text(`${way}SplitMode`) === "2" ? countIn(text(`${way}SplitPosition`), 0) : 0);
      return [attributesOf(sheet).name, frozenPanes(split("Horizontal"), split("Vertical"))];
    }),
  );
}

/** Reads the sheets of one spreadsheet. */
export class OdfSheets {
  readonly #panes: Map<string | undefined, Properties>;

  constructor(
    readonly reader: OdfReader,
    settings: XmlElement | undefined,
  ) {
    this.#panes = panesIn(settings);
  }

  /** A cell's paragraphs as one text. */
  #text(paragraphs: readonly XmlElement[]): XmlNode[] {
    const runs: XmlNode[] = [];
    for (const run of paragraphs.flatMap((each, at) => [...(at > 0 ? ["\n"] : []), ...this.reader.runs(each)])) {
      const last = runs.at(-1);
      if (typeof last === "string" && typeof run === "string") runs[runs.length - 1] = last + run;
      else runs.push(run);
    }
    return runs;
  }

  #cell(cell: XmlElement): XmlElement {
    const given = attributesOf(cell);
    const value = given.value ?? given["date-value"] ?? given["time-value"] ?? given["boolean-value"];
    const attributes = {
      ...withoutKeys(this.reader.attributes(cell, "table-cell"), STORAGE),
      ...(value !== undefined && { value }),
      ...(given.formula !== undefined && { formula: typedFormula(given.formula) }),
    };
    const text = value === undefined ? this.#text(elementsIn(cell, "p")) : [];
    if (text.length === 0 && given["string-value"]) text.push(given["string-value"]);
    const others = elementsIn(cell).filter(({ name }) => localName(name) !== "p");
    return element("cell", attributes, this.reader.nodes(others, text));
  }

  #cells(row: XmlElement, columns: readonly DefaultStyle[]): [number, XmlElement][] {
    const cells: [number, XmlElement][] = [];
    const rowStyle = attributesOf(row)["default-cell-style-name"];
    let end = 1;
    for (const written of elementsIn(row)) {
      const [first, count] = [end, repeatsOf(written, "columns")];
      end += count;
      if (count > LONGEST_EMPTY_STRETCH && isEmpty(written)) continue;
      const own = this.#cell(written);
      const style = attributesOf(written)["style-name"] === undefined ? rowStyle : "";
      for (let at = first; at < end; ) {
        const [name, last] = (style === undefined && columns[at - 1]) || [style ?? "", end];
        const look = withoutKeys(this.reader.look(name, "table-cell"), STORAGE);
        const [cell, until] = [element("cell", { ...look, ...own.attributes }, own.children), Math.min(last + 1, end)];
        const [shown, isCopy] = [shows(cell) ? until - at : 0, at > first];
        const copies = Math.max(shown, 1) - (isCopy ? 0 : 1);
        if (copies > 0) this.reader.budget.spend(copies * nodesCost([cell]));
        for (let step = 0; step < shown; step++) cells.push([at + step, cell]);
        at = until;
      }
    }
    return cells;
  }

  /** Gives the number of the next row. */
  #addRows(grid: Grid, number: number, row: XmlElement, columns: readonly DefaultStyle[]): number {
    const count = repeatsOf(row, "rows");
    const cells = count > LONGEST_EMPTY_STRETCH && elementsIn(row).every(isEmpty) ? [] : this.#cells(row, columns);
    if (cells.length === 0) return number + count;
    const own = this.reader.attributes(row);
    if (own["use-optimal-row-height"] === "true") delete own["row-height"];
    const attributes = withoutKeys(own, STORAGE);
    const children = cells.map(([, cell]) => cell);
    if (count > 1) this.reader.budget.spend((count - 1) * nodesCost([element("row", attributes, children)]));
    for (let at = 0; at < count; at++) grid.addRow(number + at, attributes, cells);
    return number + count;
  }

  #addColumns(grid: Grid, column: XmlElement, columns: DefaultStyle[]): void {
    const last = Math.min(columns.length + repeatsOf(column, "columns"), LAST_COLUMN);
    const style: DefaultStyle = [attributesOf(column)["default-cell-style-name"] ?? "", last];
    grid.addColumns(columns.length + 1, last, withoutKeys(this.reader.attributes(column), STORAGE));
    this.reader.budget.spend(Math.floor((last - columns.length) / COLUMNS_PER_PART));
    while (columns.length < last) columns.push(style);
  }

  sheet(table: XmlElement): XmlElement {
    const [grid, others, columns]: [Grid, XmlNode[], DefaultStyle[]] = [new Grid(this.reader.budget), [], []];
    let number = 1;
    for (const member of ungrouped(table)) {
      const name = localName(member.name);
      if (name === "table-column") this.#addColumns(grid, member, columns);
      else if (name === "table-row") number = this.#addRows(grid, number, member, columns);
      else this.reader.nodes([member], others);
    }
    const attributes = this.reader.attributes(table);
    return element("sheet", { ...attributes, ...this.#panes.get(attributes.name) }, [...grid.elements(), ...others]);
  }
}
