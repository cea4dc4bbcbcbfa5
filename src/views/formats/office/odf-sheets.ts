import type { XmlElement, XmlNode } from "../../view";
import { millimetresIn } from "./alike";
import { nodesCost, propertiesCost, textCost } from "./budget";
import {
  append,
  attributesOf,
  charactersIn,
  countIn,
  element,
  elementsIn,
  firstIn,
  localName,
  type Properties,
  withoutDefaults,
  withoutKeys,
} from "./elements";
import { spelledFormula, typedFormula } from "./formulas";
import { frozenPanes, Grid, LAST_COLUMN, shows } from "./grid";
import { sectionsOf, shownFormat } from "./number-formats";
import { type OdfReader, relative, repeatsOf } from "./odf-reader";
import { OdfRules } from "./odf-rules";
import { pushJoined } from "./text-look";

/** In millimetres, of a column that nobody has set. */
const USUAL_WIDTH = 22.58;
const CELL_DEFAULTS = "style-name=* content-validation-name=* id=*";
const COLUMNS_PER_PART = 32;
/** A longer stretch of like empty cells or rows is one cell or row, which says how often it is `repeated`. */
const LONGEST_EMPTY_STRETCH = 256;
const GROUPS = /^table-(?:header-)?(?:rows|columns|row-group|column-group)$/;
const STORAGE = /value(?:-type)?$|repeated$|^(?:formula|currency|default-cell-style-name|use-optimal-row-height)$/;

/** The style of cells that name none, and the last column that it goes on to. */
type DefaultStyle = readonly [style: string, last: number];

/** A sheet's rows, columns and other members, each with what its groups say of it. */
function ungrouped(
  parent: XmlElement,
  marks: Properties = {},
  members: [XmlElement, Properties][] = [],
): [XmlElement, Properties][] {
  for (const child of elementsIn(parent)) {
    const name = localName(child.name);
    const level = name.endsWith("group") && { group: String(Number(marks.group ?? 0) + 1) };
    if (GROUPS.test(name))
      ungrouped(child, { ...marks, ...level, ...(name.includes("header") && { header: "true" }) }, members);
    else members.push([child, marks]);
  }
  return members;
}

const isEmpty = (cell: XmlElement): boolean =>
  cell.children.length === 0 && !Object.keys(cell.attributes).some((key) => /(?:value|formula)$/.test(key));

const itemOf = (parent: XmlElement | undefined, name: string): XmlElement | undefined =>
  elementsIn(parent).find((child) => attributesOf(child).name === name);

/** What the window shows of each sheet, by its name: its frozen panes, and in `more` a split and a hidden grid. */
function panesIn(settings: XmlElement | undefined): Map<string | undefined, { frozen: Properties; more: Properties }> {
  const views = itemOf(itemOf(firstIn(settings, "settings"), "ooo:view-settings"), "Views");
  return new Map(
    elementsIn(itemOf(elementsIn(views)[0], "Tables")).map((sheet) => {
      const text = (name: string): string => charactersIn(itemOf(sheet, name));
      const split = (way: string) => (text(`${way}SplitMode`) === "2" ? countIn(text(`${way}SplitPosition`), 0) : 0);
      const more = {
        ...([text("HorizontalSplitMode"), text("VerticalSplitMode")].includes("1") && { split: "true" }),
        ...(text("ShowGrid") === "false" && { showGridLines: "false" }),
      };
      return [attributesOf(sheet).name, { frozen: frozenPanes(split("Horizontal"), split("Vertical")), more }];
    }),
  );
}

/** The setting is one for all sheets. A file that was converted without a window has it only in its configuration. */
function zerosIn(settings: XmlElement | undefined): Properties {
  const part = (name: string) => itemOf(firstIn(settings, "settings"), name);
  const holders = [elementsIn(itemOf(part("ooo:view-settings"), "Views"))[0], part("ooo:configuration-settings")];
  const shown = holders.map((holder) => charactersIn(itemOf(holder, "ShowZeroValues"))).find(Boolean);
  return shown === "false" ? { showZeros: "false" } : {};
}

/** Reads the sheets of one spreadsheet. */
export class OdfSheets {
  readonly #panes: ReturnType<typeof panesIn>;
  readonly #zeros: Properties;
  readonly #rules: OdfRules;
  readonly #looks = new Map<string, { look: Properties; sections: string[] }>();
  /** The look of the default cell style, from which cells say how they differ. */
  readonly usual: Properties;

  constructor(
    readonly reader: OdfReader,
    body: XmlElement,
    settings: XmlElement | undefined,
  ) {
    this.#panes = panesIn(settings);
    this.#zeros = zerosIn(settings);
    this.usual = withoutKeys(reader.look("Default", "table-cell"), /^number-format$/);
    this.#rules = new OdfRules(reader, body, this.usual);
  }

  get stylesOfRules(): ReadonlySet<string> {
    return this.#rules.styles;
  }

  /** A cell's paragraphs as one text. */
  #text(paragraphs: readonly XmlElement[], style: string): XmlNode[] {
    const runs: XmlNode[] = [];
    for (const run of paragraphs.flatMap((each, at) => [...(at > 0 ? ["\n"] : []), ...this.reader.runs(each, style)]))
      pushJoined(runs, run);
    return runs;
  }

  /** What a style shows of a value, where that is not the default. */
  #shown(style: string, { value, formula }: Properties, hasText: boolean): Properties {
    const { look, sections } = this.#looks.getOrInsertComputed(style, () => {
      const { "number-format": code = "General", ...own } = this.reader.look(style, "table-cell");
      return { look: relative(own, this.usual), sections: sectionsOf(code) };
    });
    this.reader.budget.spend(1 + propertiesCost(look) + textCost(sections.join()));
    const code = shownFormat(sections, value, hasText && formula === undefined);
    return code === undefined ? look : { ...look, "number-format": code };
  }

  #cell(cell: XmlElement, style: string): XmlElement {
    const [given, { isWhole }] = [attributesOf(cell), this.reader];
    const value = given.value ?? given["date-value"] ?? given["time-value"] ?? given["boolean-value"];
    const own = isWhole ? withoutDefaults(given, CELL_DEFAULTS) : this.reader.attributes(cell, "table-cell");
    const formula = given.formula === undefined ? undefined : typedFormula(given.formula);
    const attributes = {
      ...withoutKeys(own, STORAGE),
      ...(value !== undefined && { value }),
      ...(formula !== undefined && { formula: isWhole ? spelledFormula(formula) : formula }),
    };
    const text = value === undefined ? this.#text(elementsIn(cell, "p"), style) : [];
    if (text.length === 0 && given["string-value"]) text.push(given["string-value"]);
    const [only] = text;
    // Formatting all of a cell's text comes to the same as formatting the cell.
    const isOneRun = isWhole && text.length === 1 && typeof only === "object" && only.name === "span";
    const others = elementsIn(cell).filter(({ name }) => localName(name) !== "p");
    return element(
      "cell",
      isOneRun ? { ...only.attributes, ...attributes } : attributes,
      this.reader.nodes(others, isOneRun ? [...only.children] : text),
    );
  }

  #cells(row: XmlElement, columns: readonly DefaultStyle[]): [number, XmlElement][] {
    const [cells, { isWhole, budget }]: [[number, XmlElement][], OdfReader] = [[], this.reader];
    const rowStyle = attributesOf(row)["default-cell-style-name"];
    let end = 1;
    for (const written of elementsIn(row)) {
      const [first, count] = [end, repeatsOf(written, "columns")];
      end += count;
      const isLong = count > LONGEST_EMPTY_STRETCH && isEmpty(written);
      if (isLong && !isWhole) continue;
      const stated = attributesOf(written)["style-name"];
      const own = this.#cell(written, stated ?? rowStyle ?? columns[first - 1]?.[0] ?? "");
      const style = stated === undefined ? rowStyle : isWhole ? stated : "";
      for (let at = first; at < end; ) {
        const [name, last] = (style === undefined && columns[at - 1]) || [style ?? "", end];
        const look = isWhole
          ? this.#shown(name, own.attributes, own.children.length > 0)
          : withoutKeys(this.reader.look(name, "table-cell"), STORAGE);
        const until = Math.min(last + 1, end);
        const isFolded = isLong && until - at > LONGEST_EMPTY_STRETCH;
        const cell = element(
          "cell",
          { ...look, ...own.attributes, ...(isFolded && { repeated: String(until - at) }) },
          own.children,
        );
        const [shown, isCopy] = [shows(cell) ? (isFolded ? 1 : until - at) : 0, at > first];
        const copies = Math.max(shown, 1) - (isCopy && (shown > 0 || !isWhole) ? 0 : 1);
        if (copies > 0) budget.spend(copies * nodesCost([cell]));
        for (let step = 0; step < shown; step++) cells.push([at + step, cell]);
        at = until;
      }
    }
    return cells;
  }

  /** Gives the number of the next row. */
  #addRows(grid: Grid, number: number, row: XmlElement, marks: Properties, columns: readonly DefaultStyle[]): number {
    const [count, { isWhole, budget }] = [repeatsOf(row, "rows"), this.reader];
    const isLong = count > LONGEST_EMPTY_STRETCH && elementsIn(row).every(isEmpty);
    const cells = isLong && !isWhole ? [] : this.#cells(row, columns);
    const own = this.reader.attributes(row);
    if (own["use-optimal-row-height"] === "true") delete own["row-height"];
    const attributes = { ...withoutKeys(own, STORAGE), ...marks };
    if (cells.length === 0 && (!isWhole || Object.keys(attributes).length === 0)) return number + count;
    if (isLong) grid.addRow(number, attributes, cells, count);
    else {
      const children = cells.map(([, cell]) => cell);
      if (count > 1) budget.spend((count - 1) * nodesCost([element("row", attributes, children)]));
      for (let at = 0; at < count; at++) grid.addRow(number + at, attributes, cells);
    }
    return number + count;
  }

  #addColumns(grid: Grid, column: XmlElement, marks: Properties, columns: DefaultStyle[]): void {
    const last = Math.min(columns.length + repeatsOf(column, "columns"), LAST_COLUMN);
    const style: DefaultStyle = [attributesOf(column)["default-cell-style-name"] ?? "", last];
    const own = withoutKeys(this.reader.attributes(column), STORAGE);
    if (this.reader.isWhole && Math.abs(millimetresIn(own["column-width"] ?? "") - USUAL_WIDTH) < 0.2)
      delete own["column-width"];
    grid.addColumns(columns.length + 1, last, { ...own, ...marks });
    this.reader.budget.spend(Math.floor((last - columns.length) / COLUMNS_PER_PART));
    while (columns.length < last) columns.push(style);
  }

  sheet(table: XmlElement): XmlElement {
    const { budget, isWhole } = this.reader;
    const [grid, others, columns]: [Grid, XmlNode[], DefaultStyle[]] = [new Grid(budget, isWhole), [], []];
    let number = 1;
    for (const [member, ofGroups] of ungrouped(table)) {
      const [name, marks] = [localName(member.name), isWhole ? ofGroups : {}];
      if (name === "table-column") this.#addColumns(grid, member, marks, columns);
      else if (name === "table-row") {
        if (isWhole) this.#rules.noteValidations(member, number);
        number = this.#addRows(grid, number, member, marks, columns);
      } else if (isWhole && name === "conditional-formats") append(others, this.#rules.conditionalFormats(member));
      else this.reader.nodes([member], others);
    }
    const attributes = this.reader.attributes(table);
    const { frozen, more } = this.#panes.get(attributes.name) ?? {};
    return element("sheet", { ...attributes, ...frozen, ...(isWhole && { ...more, ...this.#zeros }) }, [
      ...grid.elements(),
      ...others,
      ...this.#rules.takeValidations(),
    ]);
  }
}
