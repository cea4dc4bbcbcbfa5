import type { XmlElement } from "../../view";
import { type Budget, textCost } from "./budget";
import { attributesOf, elementsIn, firstIn, localName, type Properties, withoutKeys } from "./elements";

const LONGEST_STYLE_CHAIN = 20;
/** Editing sessions, proofing, serial numbers, and the twins of a property for other scripts. */
const UNSEEN =
  /(?:^|\.)(?:rsid[A-Za-z]*|paraId|textId|lang|altLang|noProof|dirty|err|bCs|iCs|szCs|cs|ea|eastAsia|hint|extLst|cNvPr\.id)(?:\.|$)/;

export const isOn = (value: string | undefined): boolean => value === "1" || value === "true";

/** A tree of properties as dotted names: `<w:pPr><w:spacing w:after="0"/><w:jc w:val="end"/>` has `spacing.after` and `jc`. */
export function flattened(top: XmlElement | undefined, budget: Budget, topPrefix = ""): Properties {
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

export const seenAttributes = (node: XmlElement): Properties => withoutKeys(attributesOf(node), UNSEEN);

interface Inheritance {
  paragraph: Properties;
  text: Properties;
}

/** What each paragraph style of a text document gives, through its parents and the document's defaults. */
export class ParagraphStyles {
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

  inheritance(id: string, depth = 0): Inheritance {
    const [known, style] = [this.#known.get(id), this.#styles.get(id)];
    if (known || !style || depth > LONGEST_STYLE_CHAIN) return known ?? this.#defaults;
    // Set first, so that a style which is its own ancestor ends the chain.
    this.#known.set(id, this.#defaults);
    const parent = this.inheritance(attributesOf(firstIn(style, "basedOn")).val ?? "", depth + 1);
    const over = (under: Properties, name: string) =>
      this.budget.use({ ...under, ...flattened(firstIn(style, name), this.budget) });
    const own = { paragraph: over(parent.paragraph, "pPr"), text: over(parent.text, "rPr") };
    this.#known.set(id, own);
    return own;
  }
}
