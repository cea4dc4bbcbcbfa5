import type { XmlElement } from "../../view";
import { type Budget, LONGEST_STYLE_CHAIN } from "./budget";
import {
  attributesOf,
  countIn,
  departures,
  element,
  elementsIn,
  firstIn,
  localName,
  onlyKeys,
  type Properties,
  withoutDefaults,
  withoutKeys,
} from "./elements";
import { ADDED_BY_WRITER } from "./named-styles";
import {
  type Formatting,
  flattened,
  flattenedForAllScripts,
  isOn,
  type ParagraphFormat,
  paragraphProperties,
  type RunFormat,
} from "./ooxml-properties";
import { paragraphDepartures } from "./paragraph";
import { seenOn } from "./text-look";
import { familyOf, type Theme } from "./theme";

interface Look {
  paragraph: Properties;
  text: Properties;
}

const SWITCH =
  /^(?:[bi](?:Cs)?|d?strike|caps|smallCaps|vanish|outline|shadow|emboss|imprint|rtl|keepNext|keepLines|pageBreakBefore|widowControl|contextualSpacing|bidi|suppress[A-Za-z]+)$/;
/** The twins of a colour that is also spelled out, and the fine points of typesetting, which each program sets its own way. */
const UNSEEN =
  /\.theme[A-Za-z]+$|^(?:kern|webHidden|cs|snapToGrid|overflowPunct|kinsoku|autoSpaceD[EN]|adjustRightInd|textAlignment|wordWrap|cnfStyle.*|ligatures)$/;
const TEXT_DEFAULTS = "color=000000 w=100 shd=clear shd.color=auto";
const PARAGRAPH_DEFAULTS = "widowControl=true spacing.line=240 outlineLvl=9 shd=clear shd.color=auto";
/** LibreOffice's names for Word's own styles. */
const STYLE_ALIASES: ReadonlyMap<string, string> = new Map([
  ["BodyText", "TextBody"],
  ["Footnote", "FootnoteText"],
  ["Endnote", "EndnoteText"],
]);
const MAIN_PROPERTIES = /^(?:rFonts\.ascii|sz|b|i|u|strike|color|jc|spacing\.(?:before|after))$/;

/** The text of a list's marker, with a bullet from a symbol font as the bullet that it shows. */
const markerOf = (text: string): string => text.replace("\uf0b7", "•");

/** The formatting that a text document's paragraphs and runs show, whether it is their own, a style's or a list's. */
export class WordFormatting implements Formatting {
  readonly #styles: Map<string, XmlElement>;
  readonly #known = new Map<string, Look>();
  readonly #defaults: Look;
  readonly #normal: string;
  readonly #lists: Map<string | undefined, XmlElement>;
  readonly #definitions: Map<string | undefined, XmlElement>;
  readonly #counters = new Set<string>();
  readonly #paragraphs = new Map<string, ParagraphFormat>();
  readonly #runs = new WeakMap<Look, RunFormat>();
  /** The styles that a paragraph or a run names. */
  readonly #used = new Set<string>();

  constructor(
    styles: XmlElement | undefined,
    numbering: XmlElement | undefined,
    readonly theme: Theme,
    readonly hyphenates: boolean,
    readonly budget: Budget,
  ) {
    const by = (key: string, all: XmlElement[]) => new Map(all.map((each) => [attributesOf(each)[key] ?? "", each]));
    this.#styles = by("styleId", elementsIn(styles, "style"));
    this.#lists = by("numId", elementsIn(numbering, "num"));
    this.#definitions = by("abstractNumId", elementsIn(numbering, "abstractNum"));
    const usual = [...this.#styles.values()]
      .map(attributesOf)
      .find((each) => each.type === "paragraph" && isOn(each.default));
    this.#normal = usual?.styleId ?? "Normal";
    this.#defaults = {
      paragraph: this.#ofParagraph(firstIn(styles, "docDefaults", "pPrDefault", "pPr")),
      text: this.#ofText(firstIn(styles, "docDefaults", "rPrDefault", "rPr")),
    };
  }

  #spelled(properties: XmlElement | undefined): Properties {
    const written = Object.entries(withoutKeys(flattenedForAllScripts(properties, this.budget), UNSEEN));
    const spelled = written.map(([key, value]) => [
      key.replace(/\.start$/, ".left").replace(/\.end$/, ".right"),
      SWITCH.test(key) ? String(isOn(value)) : /color$|fill$/.test(key) ? value.toLowerCase() : value,
    ]);
    return Object.fromEntries(spelled);
  }

  #ofText(properties: XmlElement | undefined): Properties {
    const written = this.#spelled(properties);
    const text = withoutKeys(written, /^rFonts/);
    for (const script of ["ascii", "hAnsi", "eastAsia", "cs"]) {
      const role = written[`rFonts.${script}${script === "cs" ? "theme" : "Theme"}`];
      const font = written[`rFonts.${script}`] || (role && (this.theme.font(role) ?? role));
      if (font) text[`rFonts.${script}`] = familyOf(font);
    }
    return text;
  }

  #ofParagraph(properties: XmlElement | undefined): Properties {
    const written = withoutKeys(this.#spelled(paragraphProperties(properties)), /^tabs/);
    const { "ind.hanging": hanging, ...paragraph } = written;
    if (hanging !== undefined) paragraph["ind.firstLine"] = `-${hanging}`;
    for (const { pos, val = "", leader = "none" } of elementsIn(firstIn(properties, "tabs")).map(attributesOf))
      paragraph[`tab.${pos}`] = val === "clear" || val === "num" ? "none" : `${val} ${leader}`.replace(" none", "");
    return paragraph;
  }

  /** What a style and its ancestors say, without the document's defaults. */
  #look(id: string, depth = 0): Look {
    const [known, style, plain] = [this.#known.get(id), this.#styles.get(id), { paragraph: {}, text: {} }];
    if (known || !style || depth > LONGEST_STYLE_CHAIN) return known ?? plain;
    // Set first, so that a style which is its own ancestor ends the chain.
    this.#known.set(id, plain);
    const parent = this.#look(attributesOf(firstIn(style, "basedOn")).val ?? "", depth + 1);
    const look = {
      paragraph: this.budget.use({ ...parent.paragraph, ...this.#ofParagraph(firstIn(style, "pPr")) }),
      text: this.budget.use({ ...parent.text, ...this.#ofText(firstIn(style, "rPr")) }),
    };
    this.#known.set(id, look);
    return look;
  }

  /** A style's name in one spelling. Its id is translated, and differs between programs. */
  nameOf(id: string): string {
    const written = attributesOf(firstIn(this.#styles.get(id), "name")).val ?? id;
    const name = written.replace(/(?:^| +)(.?)/g, (_, initial: string) => initial.toUpperCase());
    return STYLE_ALIASES.get(name) ?? name;
  }

  /** The marker and the indents of a level of a list. A numbered list that counts afresh after another `restarts`. */
  #listed(id: string | undefined, level = "0"): Properties {
    const list = this.#lists.get(id);
    const definition = attributesOf(firstIn(list, "abstractNumId")).val;
    const at = (parent: XmlElement | undefined, name: string) => {
      this.budget.spend(parent?.children.length ?? 0);
      return elementsIn(parent, name).find((each) => attributesOf(each).ilvl === level);
    };
    const override = at(list, "lvlOverride");
    const own = firstIn(override, "lvl") ?? at(this.#definitions.get(definition), "lvl");
    const value = (name: string, parent = own) => attributesOf(firstIn(parent, name)).val;
    const [format = "decimal", marker = ""] = [value("numFmt"), value("lvlText")];
    if (!own || (format === "none" && marker === "")) return {};
    const [counter, start] = [
      override ? `list ${id}` : `${definition}`,
      value("startOverride", override) ?? value("start") ?? "1",
    ];
    const isCounted = format !== "bullet";
    const restarts = isCounted && this.#counters.size > 0 && !this.#counters.has(counter);
    if (isCounted) this.#counters.add(counter);
    return {
      ...withoutKeys(this.#ofParagraph(firstIn(own, "pPr")), /^tab\./),
      "list.level": String(countIn(level, 0) + 1),
      "list.format": format,
      "list.marker": markerOf(marker),
      ...(isCounted && start !== "1" && { "list.start": `from ${start}` }),
      ...(restarts && { "list.restarts": "true" }),
    };
  }

  #shownText(written: Properties): Properties {
    const { "rFonts.hAnsi": accented, ...text } = departures(withoutDefaults(written, TEXT_DEFAULTS));
    return accented === undefined || accented === text["rFonts.ascii"] ? text : { ...text, "rFonts.hAnsi": accented };
  }

  #runFormat(look: Look): RunFormat {
    const usual = { sz: "20", ...this.#defaults.text, ...look.text };
    const known = new Map<string, Properties>();
    return (properties, text) => {
      const shown = known.getOrInsertComputed(JSON.stringify(properties?.children ?? []), () => {
        const { rStyle = "", ...own } = this.#ofText(properties);
        this.#used.add(rStyle);
        return this.#shownText(this.budget.use({ ...usual, ...this.#look(rStyle).text, ...own }));
      });
      return seenOn(text, shown);
    };
  }

  /** The look of text in the default style. */
  get usualText(): Properties {
    return this.#runFormat(this.#look(this.#normal))(undefined, "");
  }

  paragraph(properties: XmlElement | undefined): ParagraphFormat {
    const key = JSON.stringify(paragraphProperties(properties)?.children ?? []);
    const format = this.#paragraphs.get(key) ?? this.#paragraphFormat(properties);
    // Only the first paragraph of a list restarts it.
    if (!format.attributes["list.restarts"]) this.#paragraphs.set(key, format);
    this.budget.use(format.attributes);
    return format;
  }

  #paragraphFormat(properties: XmlElement | undefined): ParagraphFormat {
    const { pStyle = this.#normal, ...own } = this.#ofParagraph(properties);
    const look = this.#look(pStyle);
    this.#used.add(pStyle);
    const numbering = { ...look.paragraph, ...own };
    const listed = this.#listed(numbering["numPr.numId"], numbering["numPr.ilvl"]);
    // A list's indents win over those of the style, unless it is the style that names the list.
    const inherited = "numPr.numId" in own ? { ...look.paragraph, ...listed } : { ...listed, ...look.paragraph };
    const all = withoutDefaults({ ...this.#defaults.paragraph, ...inherited, ...own }, PARAGRAPH_DEFAULTS);
    const attributes = {
      ...paragraphDepartures(withoutKeys(all, /^(?:numPr|suppressAutoHyphens)/), {}),
      ...(this.hyphenates && all.suppressAutoHyphens !== "true" && { hyphenated: "true" }),
      ...onlyKeys(all, /^(?:widowControl|outlineLvl)$/),
      ...(pStyle !== this.#normal && { style: this.nameOf(pStyle) }),
    };
    return {
      attributes,
      run: this.#runs.getOrInsertComputed(look, () => this.#runFormat(look)),
    };
  }

  /** A table's style, which its cells do not spell out, with the styles that it is based on. */
  #tableStyle(id: string, depth = 0): Properties {
    const style = depth > LONGEST_STYLE_CHAIN ? undefined : this.#styles.get(id);
    if (!style) return {};
    const groups = elementsIn(style).filter(({ name }) => name.endsWith("Pr"));
    const own = groups.flatMap((group) =>
      Object.entries(flattened(group, this.budget, attributesOf(group).type ?? localName(group.name))),
    );
    const under = this.#tableStyle(attributesOf(firstIn(style, "basedOn")).val ?? "", depth + 1);
    return this.budget.use({ ...under, ...departures(withoutKeys(Object.fromEntries(own), UNSEEN)) });
  }

  /** Call it last. A style in use shows in the text, so only the others are spelled out. */
  namedStyles(tableStyles: ReadonlySet<string>): XmlElement[] {
    const usual = { ...this.#defaults.paragraph, ...this.#look(this.#normal).paragraph, ...this.#defaults.text };
    return [...this.#styles].flatMap(([id, style]) => {
      const [{ type = "", customStyle }, name] = [attributesOf(style), this.nameOf(id)];
      if (tableStyles.has(id)) return [element("style", { ...this.#tableStyle(id), name })];
      // Word pairs each paragraph style with a character style, and makes others for the markers of lists.
      const isCustom = isOn(customStyle) && !(type === "character" && /Char$|^ListLabel|^WW/.test(name));
      if (!isCustom && (type !== "paragraph" || ADDED_BY_WRITER.test(name))) return [];
      const own = { ...this.#ofParagraph(firstIn(style, "pPr")), ...this.#ofText(firstIn(style, "rPr")) };
      const shown = this.#used.has(id)
        ? {}
        : this.#shownText(paragraphDepartures(isCustom ? own : onlyKeys(own, MAIN_PROPERTIES), usual));
      return isCustom || Object.keys(shown).length > 0 ? [element("style", { ...seenOn("", shown), name })] : [];
    });
  }
}
