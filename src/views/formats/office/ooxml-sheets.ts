import type { XmlElement, XmlNode } from "../../view";
import { type Budget, nodesCost } from "./budget";
import {
  attributesOf,
  charactersIn,
  countIn,
  element,
  elementsIn,
  firstIn,
  localName,
  type Properties,
} from "./elements";
import { columnNumber, frozenPanes, Grid, shows } from "./grid";
import type { CellFormats } from "./ooxml-cell-formats";
import { isOn } from "./ooxml-properties";

/** What a sheet needs of the reader of its part. */
interface PartReader {
  runs(parent: XmlElement): XmlNode[];
  nodes(node: XmlNode): XmlNode[];
}

const hiding = ({ hidden }: Properties): Properties => (isOn(hidden) ? { hidden: "true" } : {});

const membersOf = (root: XmlElement, name: string): XmlElement[] =>
  elementsIn(root, name).flatMap((list) => elementsIn(list));

/** Reads the sheets of one workbook, whose cells refer by index to its tables of styles and strings. */
export class OoxmlSheets {
  readonly #strings: XmlElement[];
  readonly #texts = new Map<number, XmlNode[]>();

  constructor(
    readonly formats: CellFormats,
    strings: XmlElement | undefined,
    readonly budget: Budget,
  ) {
    this.#strings = elementsIn(strings, "si");
  }

  #sharedText(index: number, reader: PartReader): XmlNode[] | undefined {
    const string = this.#strings[index];
    const runs = string && this.#texts.getOrInsertComputed(index, () => reader.runs(string));
    this.budget.spend(nodesCost(runs ?? []));
    return runs;
  }

  #cell(cell: XmlElement, reader: PartReader): XmlElement {
    const { s, t } = attributesOf(cell);
    const [stored, formula, inline] = [charactersIn(firstIn(cell, "v")), firstIn(cell, "f"), firstIn(cell, "is")];
    const isText = t === "s" || t === "str" || t === "e" || t === "inlineStr";
    const attributes = {
      ...this.formats.ofCell(countIn(s, 0)),
      ...(!isText && stored !== "" && { value: stored }),
      ...(formula && { formula: `=${charactersIn(formula)}` }),
    };
    const rich = t === "s" ? this.#sharedText(countIn(stored, -1), reader) : inline && reader.runs(inline);
    return element("cell", attributes, rich ?? (isText && stored !== "" ? [stored] : []));
  }

  /** A rule of conditional formatting refers to its format by index too. */
  #withFormats(node: XmlElement): XmlElement {
    const { dxfId, ...attributes } = node.attributes;
    const children = node.children.map((child) => (typeof child === "string" ? child : this.#withFormats(child)));
    return element(node.name, { ...attributes, ...this.formats.ofRule(countIn(dxfId, -1)) }, children);
  }

  #grid(root: XmlElement, reader: PartReader): Grid {
    const grid = new Grid(this.budget);
    for (const given of membersOf(root, "cols").map(attributesOf)) {
      const first = countIn(given.min, 1);
      grid.addColumns(first, countIn(given.max, first), {
        ...(given.width && { width: given.width }),
        ...hiding(given),
      });
    }
    let number = 0;
    for (const row of membersOf(root, "sheetData")) {
      const [given, cells]: [Properties, [number, XmlElement][]] = [attributesOf(row), []];
      let column = 0;
      for (const written of elementsIn(row, "c")) {
        column = columnNumber(/^[A-Z]{1,3}/.exec(attributesOf(written).r ?? "")?.[0] ?? "") || column + 1;
        const cell = this.#cell(written, reader);
        if (shows(cell)) cells.push([column, cell]);
      }
      number = countIn(given.r, number + 1);
      grid.addRow(number, { ...(isOn(given.customHeight) && { height: given.ht ?? "" }), ...hiding(given) }, cells);
    }
    return grid;
  }

  sheet(root: XmlElement, reader: PartReader): XmlElement {
    const rows = this.#grid(root, reader).elements();
    const pane = attributesOf(firstIn(root, "sheetViews", "sheetView", "pane"));
    const frozen = pane.state?.startsWith("frozen")
      ? frozenPanes(countIn(pane.xSplit, 0), countIn(pane.ySplit, 0))
      : {};
    const others = elementsIn(root)
      .filter(({ name }) => !/^(?:cols|sheetData|sheetViews)$/.test(localName(name)))
      .flatMap((other) => reader.nodes(this.#withFormats(other)));
    return element("sheet", frozen, [...rows, ...others]);
  }
}
