import { joinedText } from "../joined-text";
import type { XmlElement, XmlNode } from "../view";
import {
  attributesOf,
  countIn,
  element,
  elementsIn,
  firstIn,
  localName,
  type Properties,
  withoutKeys,
} from "./elements";
import { frozenPanes, Grid, LONGEST_EMPTY_STRETCH, MAX_REPEATS, shows, tooManyRepeats } from "./grid";
import type { OdfReader } from "./odf";

const LAST_COLUMN = 16_384;
const GROUPS = /^table-(?:header-)?(?:rows|columns|row-group|column-group)$/;
const STORAGE = /value(?:-type)?$|repeated$|^(?:formula|currency|default-cell-style-name|use-optimal-row-height)$/;

/** A sheet's rows, columns and other members, out of their groups. */
const ungrouped = (parent: XmlElement): XmlElement[] =>
  elementsIn(parent).flatMap((child) => (GROUPS.test(localName(child.name)) ? ungrouped(child) : [child]));

/** `of:=SUM([.B2:.B5])` as a person types it. */
const typedFormula = (formula: string): string =>
  formula.replace(/^[a-z]+:/, "").replace(/\[([^[\]]*)\]/g, (_, range: string) => range.replace(/(^|:)\./g, "$1"));

/** Reads the sheets of one spreadsheet. */
export class OdfSheets {
  #repeats = 0;

  constructor(
    readonly reader: OdfReader,
    readonly settings: XmlElement | undefined,
  ) {}

  #spend(repeats: number): void {
    this.#repeats += repeats;
    if (this.#repeats > MAX_REPEATS) throw tooManyRepeats();
  }

  #cell(cell: XmlElement, defaultStyle: string): XmlElement {
    const given = attributesOf(cell);
    const styled = { ...cell, attributes: { "table:style-name": defaultStyle, ...cell.attributes } };
    const value = given.value ?? given["date-value"] ?? given["time-value"] ?? given["boolean-value"];
    const paragraphs = value === undefined ? elementsIn(cell, "p") : [];
    const children: XmlNode[] = [];
    for (const run of paragraphs.flatMap((each, at) => [...(at > 0 ? ["\n"] : []), ...this.reader.runs(each)])) {
      const last = children.at(-1);
      if (typeof last === "string" && typeof run === "string") children[children.length - 1] = last + run;
      else children.push(run);
    }
    const others = elementsIn(cell).filter(({ name }) => localName(name) !== "p");
    const attributes = {
      ...withoutKeys(this.reader.attributes(styled, "table-cell"), STORAGE),
      ...(value !== undefined && { value }),
      ...(given.formula !== undefined && { formula: typedFormula(given.formula) }),
    };
    return element("cell", attributes, [...children, ...others.flatMap((other) => this.reader.nodes(other))]);
  }

  #cells(row: XmlElement, columnStyles: readonly string[]): [number, XmlElement][] {
    const cells: [number, XmlElement][] = [];
    const rowStyle = attributesOf(row)["default-cell-style-name"];
    let column = 1;
    for (const cell of elementsIn(row)) {
      const count = countIn(attributesOf(cell)["number-columns-repeated"], 1);
      const isFiller = count > LONGEST_EMPTY_STRETCH && cell.children.length === 0;
      if (!isFiller) this.#spend(Math.max(0, count - 1));
      for (let at = column; !isFiller && at < column + count; at++) {
        const resolved = this.#cell(cell, rowStyle ?? columnStyles[at - 1] ?? "");
        if (shows(resolved)) cells.push([at, resolved]);
      }
      column += count;
    }
    return cells;
  }

  #frozen(name: string | undefined): Properties {
    const item = (parent: XmlElement | undefined, wanted: string | undefined) =>
      elementsIn(parent).find((child) => attributesOf(child).name === wanted);
    const views = item(item(firstIn(this.settings, "settings"), "ooo:view-settings"), "Views");
    const sheet = item(item(elementsIn(views)[0], "Tables"), name);
    const text = (wanted: string): string => joinedText(item(sheet, wanted) ?? "");
    const split = (way: string): number =>
      text(`${way}SplitMode`) === "2" ? countIn(text(`${way}SplitPosition`), 0) : 0;
    return frozenPanes(split("Horizontal"), split("Vertical"));
  }

  sheet(table: XmlElement): XmlElement {
    const [grid, others, columnStyles]: [Grid, XmlNode[], string[]] = [new Grid(), [], []];
    let number = 1;
    for (const member of ungrouped(table)) {
      const [name, given] = [localName(member.name), attributesOf(member)];
      const own = this.reader.attributes(member);
      if (name === "table-column") {
        const count = Math.min(countIn(given["number-columns-repeated"], 1), LAST_COLUMN - columnStyles.length);
        grid.addColumns(columnStyles.length + 1, count, withoutKeys(own, STORAGE));
        columnStyles.push(...Array<string>(count).fill(given["default-cell-style-name"] ?? ""));
      } else if (name === "table-row") {
        const count = countIn(given["number-rows-repeated"], 1);
        const isFiller =
          count > LONGEST_EMPTY_STRETCH && elementsIn(member).every(({ children }) => children.length === 0);
        const cells = isFiller ? [] : this.#cells(member, columnStyles);
        if (own["use-optimal-row-height"] === "true") delete own["row-height"];
        this.#spend(Math.max(0, count - 1) * cells.length);
        for (let at = 0; cells.length > 0 && at < count; at++)
          grid.addRow(number + at, withoutKeys(own, STORAGE), cells);
        number += count;
      } else others.push(...this.reader.nodes(member));
    }
    const attributes = this.reader.attributes(table);
    return element("sheet", { ...attributes, ...this.#frozen(attributes.name) }, [...grid.elements(), ...others]);
  }
}
