import type { XmlElement } from "../../view";
import type { Budget } from "./budget";
import { attributesOf, countIn, departures, elementsIn, firstIn, type Properties, withoutKeys } from "./elements";
import { flattened } from "./ooxml-properties";

/** A solid fill shows no background colour, and an empty element stands for a side without a border. */
const UNSEEN = /^(?:font\.(?:charset|family|scheme)|fill\.bgColor\..*|border(?:\.[a-z]+)?)$/;

/** The tables of a workbook's styles, which cells and rules refer to by index. */
export class CellFormats {
  readonly #formats: XmlElement[];
  readonly #tables: Record<"fonts" | "fills" | "borders" | "rules", Properties[]>;
  readonly #codes: Map<string | undefined, string | undefined>;
  readonly #usual: Properties;
  readonly #looks = new Map<number, Properties>();

  constructor(
    styles: XmlElement | undefined,
    readonly budget: Budget,
  ) {
    const table = (name: string) => elementsIn(firstIn(styles, name));
    this.#formats = table("cellXfs");
    this.#tables = {
      fonts: table("fonts").map((font) => flattened(font, budget, "font")),
      fills: table("fills").map((fill) => flattened(elementsIn(fill)[0], budget, "fill")),
      borders: table("borders").map((border) => flattened(border, budget, "border")),
      rules: table("dxfs").map((format) => flattened(format, budget)),
    };
    const codes = table("numFmts").map(attributesOf);
    this.#codes = new Map(codes.map(({ numFmtId, formatCode }) => [numFmtId, formatCode]));
    this.#usual = { "alignment.vertical": "bottom", "protection.locked": "true", ...this.#written(this.#formats[0]) };
  }

  #written(format: XmlElement | undefined): Properties {
    const { fontId, fillId, borderId } = attributesOf(format);
    const written = {
      ...this.#tables.fonts[countIn(fontId, 0)],
      ...this.#tables.fills[countIn(fillId, 0)],
      ...this.#tables.borders[countIn(borderId, 0)],
      ...flattened(firstIn(format, "alignment"), this.budget, "alignment"),
      ...flattened(firstIn(format, "protection"), this.budget, "protection"),
    };
    return withoutKeys(this.budget.use(written), UNSEEN);
  }

  /** A format's code, or the number of one that is built in. */
  #numberFormat(format: XmlElement | undefined): Properties {
    const { numFmtId = "0" } = attributesOf(format);
    const code = this.#codes.get(numFmtId);
    if (code === "General" || (code === undefined && numFmtId === "0")) return {};
    // In brackets, so that the codes 0.0 and 0.00 are not taken for one number.
    return { "number-format": `(${code ?? `built in: ${numFmtId}`})` };
  }

  /** The font of the first format, which is the workbook's default and so shows in no cell. */
  get defaultFont(): Properties {
    return departures(withoutKeys(this.#usual, /^(?!font\.(?:name|sz|b|i|strike)$)/));
  }

  /** How a cell format differs from the default. */
  ofCell(index: number): Properties {
    const format = this.#formats[index];
    const look = () => ({ ...departures(this.#written(format), this.#usual), ...this.#numberFormat(format) });
    return this.budget.use(this.#looks.getOrInsertComputed(index, look));
  }

  /** What a rule of conditional formatting applies. */
  ofRule(index: number): Properties {
    return this.budget.use(this.#tables.rules[index] ?? {});
  }
}
