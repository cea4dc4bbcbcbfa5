import type { XmlElement } from "../../view";
import { type Budget, LONGEST_STYLE_CHAIN, textCost } from "./budget";
import { attributesOf, departures, elementsIn, firstIn, localName, type Properties, withoutKeys } from "./elements";
import { paragraphDepartures } from "./paragraph";

/** Editing sessions, proofing and serial numbers. */
const UNSEEN =
  /(?:^|\.)(?:rsid[A-Za-z]*|uid|paraId|textId|lang|altLang|noProof|dirty|err|hint|extLst|cNvPr\.id)(?:\.|$)/;
const OTHER_SCRIPTS = /(?:^|\.)(?:bCs|iCs|szCs|cs|ea|eastAsia)(?:\.|$)/;

export const isOn = (value: string | undefined): boolean => value === "1" || value === "true";

/** As `flattened`, with the twins of a property for other scripts. */
export function flattenedForAllScripts(top: XmlElement | undefined, budget: Budget, topPrefix = ""): Properties {
  const flat = new Map<string, string>();
  const put = (key: string, value: string): void => {
    flat.set(key, flat.has(key) ? `${flat.get(key)} ${value}` : value);
  };
  const visit = (node: XmlElement, prefix: string): void => {
    const [attributes, children] = [Object.entries(attributesOf(node)), elementsIn(node)];
    const below = (name: string): string => (prefix === "" ? name : `${prefix}.${name}`);
    const count = attributes.length + children.length;
    budget.spend(count * textCost(prefix));
    if (prefix !== "" && count === 0 && !/(?:Pr|Lst)$/.test(prefix)) put(prefix, "true");
    for (const [name, value] of attributes)
      put(
        name === "val" && prefix !== "" ? prefix : below(name),
        value === "on" ? "true" : value === "off" ? "false" : value,
      );
    for (const child of children) visit(child, below(localName(child.name)));
  };
  if (top) visit(top, topPrefix);
  return withoutKeys(Object.fromEntries(flat), UNSEEN);
}

/** A tree of properties as dotted names: `<w:pPr><w:spacing w:after="0"/><w:jc w:val="end"/>` has `spacing.after` and `jc`. */
export const flattened = (top: XmlElement | undefined, budget: Budget, topPrefix = ""): Properties =>
  withoutKeys(flattenedForAllScripts(top, budget, topPrefix), OTHER_SCRIPTS);

export const seenAttributes = (node: XmlElement): Properties =>
  withoutKeys(withoutKeys(attributesOf(node), UNSEEN), OTHER_SCRIPTS);

/** A paragraph's own properties, less those of its mark and of its section. */
export function paragraphProperties(properties: XmlElement | undefined): XmlElement | undefined {
  const children = elementsIn(properties).filter(({ name }) => !/^(?:rPr|sectPr)$/.test(localName(name)));
  return properties && { ...properties, children };
}

/** The attributes of a run that has these properties and this text. */
export type RunFormat = (properties: XmlElement | undefined, text: string) => Properties;

export type ParagraphFormat = { attributes: Properties; run: RunFormat };

/** How the properties of paragraphs and runs become attributes. */
export interface Formatting {
  paragraph(properties: XmlElement | undefined): ParagraphFormat;
}

interface Inheritance {
  paragraph: Properties;
  text: Properties;
}

/** Formatting as it is stated: only what departs from the paragraph's style. */
export class StatedFormatting implements Formatting {
  readonly #styles: Map<string, XmlElement>;
  readonly #known = new Map<string, Inheritance>();
  readonly #defaults: Inheritance;

  constructor(
    styles: XmlElement | undefined,
    readonly budget: Budget,
  ) {
    const all = elementsIn(styles, "style").filter((style) => attributesOf(style).type === "paragraph");
    this.#styles = new Map(all.map((style) => [attributesOf(style).styleId ?? "", style]));
    this.#defaults = {
      paragraph: flattened(firstIn(styles, "docDefaults", "pPrDefault", "pPr"), budget),
      text: flattened(firstIn(styles, "docDefaults", "rPrDefault", "rPr"), budget),
    };
  }

  #inheritance(id: string, depth = 0): Inheritance {
    const [known, style] = [this.#known.get(id), this.#styles.get(id)];
    if (known || !style || depth > LONGEST_STYLE_CHAIN) return known ?? this.#defaults;
    // Set first, so that a style which is its own ancestor ends the chain.
    this.#known.set(id, this.#defaults);
    const parent = this.#inheritance(attributesOf(firstIn(style, "basedOn")).val ?? "", depth + 1);
    const over = (under: Properties, name: string) =>
      this.budget.use({ ...under, ...flattened(firstIn(style, name), this.budget) });
    const own = { paragraph: over(parent.paragraph, "pPr"), text: over(parent.text, "rPr") };
    this.#known.set(id, own);
    return own;
  }

  paragraph(properties: XmlElement | undefined): ParagraphFormat {
    const { pStyle = "Normal", ...own } = flattened(paragraphProperties(properties), this.budget);
    const { paragraph, text } = this.#inheritance(pStyle);
    return {
      attributes: { ...paragraphDepartures(own, paragraph), ...(pStyle && pStyle !== "Normal" && { style: pStyle }) },
      run: (run) => departures(flattened(run, this.budget), text),
    };
  }
}
