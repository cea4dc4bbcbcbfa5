import { Unviewable, type XmlElement, type XmlNode } from "../../view";
import { columnNumber } from "../columns";
import { type Budget, nodesCost, textCost } from "./budget";
import {
  attributesOf,
  charactersIn,
  countIn,
  element,
  elementsIn,
  firstIn,
  localName,
  onlyKeys,
  type Properties,
  rewritten,
  withoutDefaults,
  withoutKeys,
} from "./elements";
import { shifted, spelledFormula } from "./formulas";
import { frozenPanes, Grid, shows } from "./grid";
import type { CellFormats } from "./ooxml-cell-formats";
import { isOn, type RunFormat } from "./ooxml-properties";
import { relativeTo } from "./text-look";

/** What a sheet needs of the reader of its part. */
interface PartReader {
  runs(parent: XmlElement, formatOf: RunFormat): XmlNode[];
  nodes(node: XmlNode): XmlNode[];
}

/** The formulas that are written once for several cells, each with the cell that it is written for. */
type SharedFormulas = Map<string, [formula: string, column: number, row: number]>;

const VIEW_DEFAULTS = "showGridLines=true showRowColHeaders=true showZeros=true showFormulas=false rightToLeft=false";
/** The widths, in digits, that Excel and Calc give a column which nobody has set. */
const USUAL_WIDTH = /^(?:8\.[3-9]|9\.14|11\.5)/;
const DAYS_BEFORE_1970 = 25_569;

const hiding = ({ hidden }: Properties): Properties => (isOn(hidden) ? { hidden: "true" } : {});

const grouping = ({ outlineLevel = "0" }: Properties): Properties =>
  outlineLevel === "0" ? {} : { group: outlineLevel };

const membersOf = (root: XmlElement, name: string): XmlElement[] =>
  elementsIn(root, name).flatMap((list) => elementsIn(list));

/** `_x000D_` stands for a character that XML cannot hold. A cell breaks its lines at a line feed alone. */
const unescaped = (text: string): string =>
  text
    .replace(/_x([0-9A-Fa-f]{4})_/g, (_, code: string) => String.fromCharCode(Number.parseInt(code, 16)))
    .replaceAll("\r\n", "\n");

/** A Strict workbook writes a date in ISO 8601, and others as a count of days. */
function daysOf(date: string): string {
  const days =
    Date.parse(date.includes("T") && !date.endsWith("Z") ? `${date}Z` : date) / 86_400_000 + DAYS_BEFORE_1970;
  return Number.isFinite(days) ? String(days) : date;
}

function formulaOf(written: XmlElement, column: number, row: number, shared: SharedFormulas): string {
  const [{ t, si = "" }, text] = [attributesOf(written), charactersIn(written)];
  if (t !== "shared") return text;
  if (text !== "") {
    shared.set(si, [text, column, row]);
    return text;
  }
  const first = shared.get(si);
  if (!first) throw new Unviewable("malformed", `A cell in row ${row} shares a formula that no cell before it has.`);
  return shifted(first[0], column - first[1], row - first[2]);
}

/** Reads the sheets of one workbook, whose cells refer by index to its tables of styles and strings. */
export class OoxmlSheets {
  readonly #strings: XmlElement[];
  readonly #texts = new Map<XmlElement, XmlNode[]>();

  constructor(
    readonly formats: CellFormats,
    strings: XmlElement | undefined,
    readonly isWhole: boolean,
    readonly budget: Budget,
  ) {
    this.#strings = elementsIn(strings, "si");
  }

  #runs(string: XmlElement, reader: PartReader): XmlNode[] {
    const formatOf: RunFormat = (properties) => this.formats.ofRun(properties);
    if (!this.isWhole) return reader.runs(string, formatOf);
    const shown = rewritten(string, (node) => {
      const name = localName(node.name);
      // The reading of a Japanese text is kept for sorting.
      if (name === "rPh" || name === "phoneticPr") return [];
      return name === "t" ? element(name, {}, [unescaped(charactersIn(node))]) : node;
    });
    return reader.runs(shown, formatOf);
  }

  #sharedText(index: string, reader: PartReader): XmlNode[] {
    const string = this.#strings[countIn(index.trim(), -1)];
    if (!string) throw new Unviewable("malformed", "A cell refers to a text that the workbook does not hold.");
    const runs = this.#texts.getOrInsertComputed(string, () => this.#runs(string, reader));
    this.budget.spend(nodesCost(runs));
    return runs;
  }

  #cell(cell: XmlElement, formula: string | undefined, reader: PartReader): XmlElement {
    const { s, t } = attributesOf(cell);
    const [stored, inline] = [charactersIn(firstIn(cell, "v")), firstIn(cell, "is")];
    const isText = t === "s" || t === "str" || t === "e" || t === "inlineStr";
    const rich = t === "s" && stored !== "" ? this.#sharedText(stored, reader) : inline && this.#runs(inline, reader);
    let children = rich ?? (isText && stored !== "" ? [this.isWhole ? unescaped(stored) : stored] : []);
    let value = isText || stored === "" ? undefined : stored;
    if (!this.isWhole) {
      const own = { ...(value !== undefined && { value }), ...(formula !== undefined && { formula: `=${formula}` }) };
      return element("cell", { ...this.formats.stated(countIn(s, 0)), ...own }, children);
    }
    if (value !== undefined) value = t === "b" ? String(isOn(value)) : t === "d" ? daysOf(value) : value;
    const attributes = this.formats.shown(countIn(s, 0), value, (isText && formula === undefined) || t === "b");
    if (value !== undefined) attributes.value = value;
    if (t === "e") attributes.error = "true";
    // Calc saves a typed TRUE as a formula.
    if (formula !== undefined && !(t === "b" && /^(?:TRUE|FALSE)(?:\(\))?$/.test(formula))) {
      const { t: kind, ref = "", ...table } = attributesOf(firstIn(cell, "f"));
      attributes.formula = `=${spelledFormula(formula)}`;
      if (kind === "array") attributes.array = ref.includes(":") ? ref : "true";
      if (kind === "dataTable")
        attributes.array = `${ref} ${Object.entries(withoutKeys(table, /^a?ca$/))
          .sort()
          .join(" ")}`;
    }
    if (children.some((child) => typeof child !== "string")) children = this.#withinCell(children, attributes);
    return element("cell", attributes, children);
  }

  /** A run states its whole font. It shows only where that is not the cell's, and a text of one run is the cell's font. */
  #withinCell(runs: XmlNode[], attributes: Properties): XmlNode[] {
    const font = { ...this.formats.defaultFont, ...onlyKeys(attributes, /^font\./) };
    const [only] = runs;
    if (runs.length === 1 && typeof only === "object") {
      for (const key of Object.keys(font)) delete attributes[key];
      const own = Object.entries(only.attributes).filter(([key, value]) => this.formats.defaultFont[key] !== value);
      Object.assign(attributes, Object.fromEntries(own));
      return only.children;
    }
    const switchedOff = Object.fromEntries(
      Object.keys(withoutKeys(font, /^font\.(?:name|sz)$/)).map((key) => [key, "false"]),
    );
    const whole = runs.map((run) =>
      typeof run === "string" ? run : { ...run, attributes: { ...switchedOff, ...run.attributes } },
    );
    return relativeTo(font, element("", {}, [element("cell", {}, whole)])).children.flatMap((cell) =>
      typeof cell === "string" ? [] : cell.children,
    );
  }

  /** A rule of conditional formatting refers to its format by index too. */
  #withFormats(node: XmlElement): XmlElement {
    const { dxfId, ...attributes } = node.attributes;
    const children = node.children.map((child) => (typeof child === "string" ? child : this.#withFormats(child)));
    return element(node.name, { ...attributes, ...this.formats.ofRule(countIn(dxfId, -1)) }, children);
  }

  /** What shows of a row's or a column's format where it has no cells. */
  #ofEmpty(index: string | undefined): Properties {
    return onlyKeys(this.formats.shown(countIn(index, 0), undefined, true), /^(?:fill|border|unlocked)/);
  }

  #grid(root: XmlElement, reader: PartReader, usualWidth: string): Grid {
    const [grid, shared]: [Grid, SharedFormulas] = [new Grid(this.budget, this.isWhole), new Map()];
    for (const given of membersOf(root, "cols").map(attributesOf)) {
      const first = countIn(given.min, 1);
      const isUsual = this.isWhole && Math.abs(Number(given.width) - Number(usualWidth)) < 0.1;
      grid.addColumns(first, countIn(given.max, first), {
        ...(given.width && !isUsual && { width: given.width }),
        ...hiding(given),
        ...(this.isWhole && { ...grouping(given), ...this.#ofEmpty(given.style) }),
      });
    }
    let number = 0;
    for (const row of membersOf(root, "sheetData")) {
      const [given, cells]: [Properties, [number, XmlElement][]] = [attributesOf(row), []];
      let column = 0;
      number = countIn(given.r, number + 1);
      for (const written of elementsIn(row, "c")) {
        column = columnNumber(/^[A-Z]{1,3}/.exec(attributesOf(written).r ?? "")?.[0] ?? "") || column + 1;
        const stored = firstIn(written, "f");
        const formula = stored && formulaOf(stored, column, number, shared);
        this.budget.spend(textCost(formula ?? ""));
        const cell = this.#cell(written, formula, reader);
        if (shows(cell)) cells.push([column, cell]);
      }
      const own = { ...(isOn(given.customHeight) && { height: given.ht ?? "" }), ...hiding(given) };
      const more = this.isWhole && { ...grouping(given), ...(isOn(given.customFormat) && this.#ofEmpty(given.s)) };
      grid.addRow(number, { ...own, ...more }, cells);
    }
    return grid;
  }

  sheet(root: XmlElement, reader: PartReader): XmlElement {
    const {
      defaultColWidth = "8.43",
      defaultRowHeight = "",
      customHeight,
    } = attributesOf(firstIn(root, "sheetFormatPr"));
    const rows = this.#grid(root, reader, defaultColWidth).elements();
    const view = firstIn(root, "sheetViews", "sheetView");
    const pane = attributesOf(firstIn(view, "pane"));
    const isFrozen = pane.state?.startsWith("frozen");
    const frozen = isFrozen ? frozenPanes(countIn(pane.xSplit, 0), countIn(pane.ySplit, 0)) : {};
    const shown = this.isWhole && {
      ...withoutDefaults(
        onlyKeys(attributesOf(view), /^(?:show(?:GridLines|RowColHeaders|Zeros|Formulas)|rightToLeft)$/),
        VIEW_DEFAULTS,
      ),
      ...(!isFrozen && Number(pane.xSplit ?? 0) + Number(pane.ySplit ?? 0) > 0 && { split: "true" }),
      ...(!USUAL_WIDTH.test(defaultColWidth) && { "default-width": defaultColWidth }),
      ...(isOn(customHeight) && { "default-height": defaultRowHeight }),
    };
    const others = elementsIn(root)
      .filter(({ name }) => !/^(?:cols|sheetData|sheetViews)$/.test(localName(name)))
      .flatMap((other) => reader.nodes(this.#withFormats(other)));
    return element("sheet", { ...frozen, ...shown }, [...rows, ...others]);
  }
}
