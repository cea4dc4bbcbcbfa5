import type { XmlElement } from "../../view";
import { type Budget, textCost } from "./budget";
import {
  attributesOf,
  countIn,
  departures,
  element,
  elementsIn,
  firstIn,
  onlyKeys,
  type Properties,
  withoutDefaults,
  withoutKeys,
} from "./elements";
import { BUILT_IN_CELL_STYLE } from "./named-styles";
import { builtInCode, sectionsOf, shownFormat } from "./number-formats";
import { flattened, isOn } from "./ooxml-properties";
import { familyOf, relit, type Theme } from "./theme";

/** A solid fill shows no background colour, and an empty element stands for a side without a border. */
const UNSEEN = /^(?:font\.(?:charset|family|scheme)|fill\.bgColor\..*|border(?:\.[a-z]+)?)$/;

const UNSEEN_IN_RULES = /^(?:font\.(?:name|sz|charset|family|scheme)|numFmt\.numFmtId|border(?:\.[a-z]+)?)$/;
const SWITCH = /\.(?:b|i|strike|outline|shadow|wrapText|shrinkToFit|locked|hidden|diagonal(?:Up|Down))$/;
const THEME_SLOTS = "lt1 dk1 lt2 dk2 accent1 accent2 accent3 accent4 accent5 accent6 hlink folHlink".split(" ");
const THEME_FALLBACK = ["ffffff", "000000"];
/** The numbered colours begin with these eight, twice. */
const PALETTE = "000000 ffffff ff0000 00ff00 0000ff ffff00 ff00ff 00ffff ".repeat(2).trim().split(" ");

function spelledValue(key: string, value: string): string {
  if (SWITCH.test(key)) return String(isOn(value));
  if (key === "font.u") return value === "true" ? "single" : value;
  return /^font\.(?:name|rFont)$/.test(key) ? familyOf(value) : value;
}

/** The tables of a workbook's styles, which cells and rules refer to by index. */
export class CellFormats {
  readonly #formats: XmlElement[];
  readonly #tables: Record<"fonts" | "fills" | "borders" | "rules", Properties[]>;
  readonly #codes: Map<string | undefined, string | undefined>;
  readonly #usual: Properties;
  readonly #looks = new Map<number, Properties>();
  readonly #sections = new Map<number, string[]>();
  readonly #palette: (string | undefined)[];
  #defaultFont: Properties | undefined;

  /** Without a `theme`, formats are given as they are written. */
  constructor(
    styles: XmlElement | undefined,
    readonly theme: Theme | undefined,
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
    this.#palette = elementsIn(firstIn(styles, "colors", "indexedColors"))
      .slice(0, 64)
      .map((each) => attributesOf(each).rgb);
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
    this.#defaultFont ??= departures(
      onlyKeys(this.#usual, this.theme ? /^font\.(?:name|sz)$/ : /^font\.(?:name|sz|b|i|strike)$/),
    );
    return this.#defaultFont;
  }

  /** How a cell format differs from the default, as it is written. */
  stated(index: number): Properties {
    const format = this.#formats[index];
    const look = () => ({ ...departures(this.#written(format), this.#usual), ...this.#numberFormat(format) });
    return this.budget.use(this.#looks.getOrInsertComputed(index, look));
  }

  #colour({ rgb, theme, indexed, tint = "0" }: Properties): string | undefined {
    const palette = this.#palette[Number(indexed)] ?? PALETTE[Number(indexed)];
    const base =
      rgb ??
      (theme === undefined
        ? palette
        : (this.theme?.colour(THEME_SLOTS[Number(theme)] ?? "") ?? THEME_FALLBACK[Number(theme)]));
    if (base === undefined)
      return theme === undefined && (indexed === undefined || Number(indexed) >= 64)
        ? undefined
        : `theme ${theme} ${indexed} ${tint}`;
    const share = Number(tint);
    return `FF${relit(base.slice(-6), 1 - Math.abs(share), Math.max(share, 0)).toUpperCase()}`;
  }

  /** With each colour as `rgb`, each switch as `true` or `false`, and black as no colour unless it fills. */
  #spelled(written: Properties, isRule = false): Properties {
    const colours = new Map<string, Properties>();
    const plain = Object.entries(written).flatMap(([key, value]) => {
      const [, owner, part = ""] = /^(.*[cC]olor)\.(rgb|theme|indexed|tint|auto)$/.exec(key) ?? [];
      if (owner === undefined) return [[key.replace("font.rFont", "font.name"), spelledValue(key, value)]];
      colours.getOrInsert(owner, {})[part] = value;
      return [];
    });
    const rgbs = [...colours].flatMap(([owner, parts]) => {
      const rgb = this.#colour(parts);
      return rgb === undefined || (rgb === "FF000000" && !isRule && !owner.startsWith("fill"))
        ? []
        : [[`${owner}.rgb`, rgb]];
    });
    return Object.fromEntries([...plain, ...rgbs]);
  }

  #look(format: XmlElement | undefined): Properties {
    const { "protection.locked": locked, ...own } = this.#spelled(
      withoutKeys(this.#written(format), /^(?:font|fill|alignment|protection)$/),
    );
    const isFilled =
      (own["fill.patternType"] ?? "none") !== "none" || "fill.degree" in own || "fill.stop.position" in own;
    const look = withoutDefaults(isFilled ? own : withoutKeys(own, /^fill/), "alignment.vertical=bottom");
    return { ...departures(look, this.defaultFont), ...(locked === "false" && { unlocked: "true" }) };
  }

  /** All that a cell format shows of a value, but for the default font. The caller owns the result. */
  shown(index: number, value: string | undefined, isText: boolean): Properties {
    const format = this.#formats[index];
    const look = this.budget.use(this.#looks.getOrInsertComputed(index, () => this.#look(format)));
    const sections = this.#sections.getOrInsertComputed(index, () => {
      const { numFmtId = "0" } = attributesOf(format);
      return sectionsOf(
        this.#codes.get(numFmtId) ?? builtInCode(numFmtId) ?? (numFmtId === "0" ? "General" : `[built in ${numFmtId}]`),
      );
    });
    this.budget.spend(textCost(sections.join()));
    const code = shownFormat(sections, value, isText);
    return code === undefined ? { ...look } : { ...look, "number-format": code };
  }

  /** The font of a run in a cell's text. */
  ofRun(properties: XmlElement | undefined): Properties {
    if (!this.theme) return departures(flattened(properties, this.budget));
    return properties ? departures(this.#spelled(withoutKeys(flattened(properties, this.budget, "font"), UNSEEN))) : {};
  }

  /** What a rule of conditional formatting applies. Calc repeats the default font in it, which a rule cannot change. */
  ofRule(index: number): Properties {
    const written = this.budget.use(this.#tables.rules[index] ?? {});
    if (!this.theme) return written;
    const { "numFmt.formatCode": code, ...own } = this.#spelled(withoutKeys(written, UNSEEN_IN_RULES), true);
    const sections = sectionsOf(code ?? "General").join(";");
    const look = departures(withoutDefaults(own, "fill.patternFill.patternType=solid font.color.rgb=FF000000"));
    return sections === "general" ? look : { ...look, "number-format": `(${sections})` };
  }

  /** The cell styles that somebody made. Calc needs one for each rule of conditional formatting, whose name is not seen. */
  namedStyles(styles: XmlElement | undefined): XmlElement[] {
    const formats = elementsIn(firstIn(styles, "cellStyleXfs"));
    const paint = (look: Properties) =>
      Object.entries(look)
        .filter(([key]) => key.endsWith(".rgb") || key === "font.b")
        .map(([, value]) => value)
        .sort()
        .join();
    const ofRules = new Set(this.#tables.rules.map((_, index) => paint(this.ofRule(index))));
    return elementsIn(firstIn(styles, "cellStyles"))
      .map(attributesOf)
      .flatMap(({ name = "", xfId, builtinId }) => {
        const look = this.#look(formats[countIn(xfId, 0)]);
        const isOwn = builtinId === undefined && !BUILT_IN_CELL_STYLE.test(name) && !ofRules.has(paint(look));
        return isOwn ? [element("style", { ...look, name })] : [];
      });
  }
}
