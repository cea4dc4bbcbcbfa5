import { joinedText } from "../joined-text";
import type { XmlElement, XmlNode } from "../view";
import {
  attributesOf,
  countIn,
  departures,
  element,
  elementsIn,
  firstIn,
  localName,
  type Properties,
  withoutKeys,
} from "./elements";
import { columnNumber, frozenPanes, Grid, shows } from "./grid";
import type { OoxmlReader } from "./ooxml";
import { flattened } from "./ooxml-properties";

const isOn = (value: string | undefined): boolean => value === "1" || value === "true";
const hiding = ({ hidden }: Properties): Properties => (isOn(hidden) ? { hidden: "true" } : {});

/** Reads the sheets of one workbook, whose cells refer by index to its tables of styles and strings. */
export class OoxmlSheets {
  readonly #tables = new Map<string, XmlElement[]>();
  readonly #looks = new Map<number, Properties>();
  readonly #strings: XmlElement[];
  readonly #texts = new Map<XmlElement, XmlNode[]>();

  constructor(
    readonly styles: XmlElement | undefined,
    strings: XmlElement | undefined,
  ) {
    this.#strings = elementsIn(strings, "si");
  }

  #table(name: string): XmlElement[] {
    return this.#tables.getOrInsertComputed(name, () => elementsIn(firstIn(this.styles, name)));
  }

  #written(index: number): Properties {
    const format = this.#table("cellXfs")[index];
    const { fontId, fillId, borderId } = attributesOf(format);
    const written = {
      ...flattened(this.#table("fonts")[countIn(fontId, 0)], "font"),
      ...flattened(firstIn(this.#table("fills")[countIn(fillId, 0)], "patternFill"), "fill"),
      ...flattened(this.#table("borders")[countIn(borderId, 0)], "border"),
      ...flattened(firstIn(format, "alignment"), "alignment"),
      ...flattened(firstIn(format, "protection"), "protection"),
    };
    // A solid fill shows no background colour, and an empty element stands for a side without a border.
    const unseen = /^(?:font\.(?:charset|family|scheme)|fill\.bgColor\..*|border(?:\.[a-z]+)?)$/;
    return withoutKeys(written, unseen);
  }

  /** A format's code, or the number of one that is built in. */
  #numberFormat(index: number): Properties {
    const { numFmtId = "0" } = attributesOf(this.#table("cellXfs")[index]);
    const code = this.#table("numFmts")
      .map(attributesOf)
      .find((each) => each.numFmtId === numFmtId)?.formatCode;
    if (code === "General" || (code === undefined && numFmtId === "0")) return {};
    // In brackets, so that the codes 0.0 and 0.00 are not taken for one number.
    return { "number-format": `(${code ?? `built in: ${numFmtId}`})` };
  }

  /** How a cell format differs from the workbook's first, which is its default. */
  #look(index: number): Properties {
    const usual = { "alignment.vertical": "bottom", "protection.locked": "true" };
    return this.#looks.getOrInsertComputed(index, () => ({
      ...departures(this.#written(index), { ...usual, ...this.#written(0) }),
      ...this.#numberFormat(index),
    }));
  }

  #cell(cell: XmlElement, reader: OoxmlReader): XmlElement {
    const { s, t } = attributesOf(cell);
    const [stored, formula] = [joinedText(firstIn(cell, "v") ?? ""), firstIn(cell, "f")];
    const rich = t === "s" ? this.#strings[countIn(stored, -1)] : firstIn(cell, "is");
    const isText = t === "s" || t === "str" || t === "e" || t === "inlineStr";
    const attributes = {
      ...this.#look(countIn(s, 0)),
      ...(!isText && stored !== "" && { value: stored }),
      ...(formula && { formula: `=${joinedText(formula)}` }),
    };
    const plain = isText && stored !== "" ? [stored] : [];
    return element("cell", attributes, rich ? this.#texts.getOrInsertComputed(rich, () => reader.runs(rich)) : plain);
  }

  /** A rule of conditional formatting refers to its format by index too. */
  #withFormats(node: XmlElement): XmlElement {
    const { dxfId, ...attributes } = node.attributes;
    const format = dxfId === undefined ? {} : flattened(this.#table("dxfs")[countIn(dxfId, -1)]);
    const children = node.children.map((child) => (typeof child === "string" ? child : this.#withFormats(child)));
    return element(node.name, { ...attributes, ...format }, children);
  }

  sheet(root: XmlElement, reader: OoxmlReader): XmlElement {
    const grid = new Grid();
    for (const given of elementsIn(firstIn(root, "cols")).map(attributesOf)) {
      const first = countIn(given.min, 1);
      grid.addColumns(first, countIn(given.max, first) - first + 1, {
        ...(given.width && { width: given.width }),
        ...hiding(given),
      });
    }
    let number = 0;
    for (const row of elementsIn(firstIn(root, "sheetData"))) {
      const given = attributesOf(row);
      let column = 0;
      const cells = elementsIn(row, "c").map((cell): [number, XmlElement] => {
        column = columnNumber(/^[A-Z]{1,3}/.exec(attributesOf(cell).r ?? "")?.[0] ?? "") || column + 1;
        return [column, this.#cell(cell, reader)];
      });
      number = countIn(given.r, number + 1);
      const attributes = { ...(isOn(given.customHeight) && { height: given.ht ?? "" }), ...hiding(given) };
      grid.addRow(
        number,
        attributes,
        cells.filter(([, cell]) => shows(cell)),
      );
    }
    const pane = attributesOf(firstIn(root, "sheetViews", "sheetView", "pane"));
    const frozen = pane.state?.startsWith("frozen")
      ? frozenPanes(countIn(pane.xSplit, 0), countIn(pane.ySplit, 0))
      : {};
    const others = elementsIn(root)
      .filter(({ name }) => !/^(?:cols|sheetData|sheetViews)$/.test(localName(name)))
      .flatMap((other) => reader.nodes(this.#withFormats(other)));
    return element("sheet", frozen, [...grid.elements(), ...others]);
  }
}
