import type { XmlElement } from "../view";
import { attributesOf, elementsIn, firstIn, localName, type Properties, withoutKeys } from "./elements";

const LONGEST_STYLE_CHAIN = 20;
/** Editing sessions, proofing, serial numbers, and the twins of a property for other scripts. */
const UNSEEN =
  /(?:^|\.)(?:rsid[A-Za-z]*|paraId|textId|lang|altLang|noProof|dirty|err|bCs|iCs|szCs|cs|ea|eastAsia|hint|extLst|cNvPr\.id)(?:\.|$)/;
const SWITCHED = new Map([
  ["on", "true"],
  ["off", "false"],
]);

function flattenInto(flat: Map<string, string>, node: XmlElement, prefix: string): void {
  const [attributes, children] = [Object.entries(attributesOf(node)), elementsIn(node)];
  const put = (key: string, value: string): void => {
    flat.set(key, flat.has(key) ? `${flat.get(key)} ${value}` : value);
  };
  const below = (name: string): string => (prefix === "" ? name : `${prefix}.${name}`);
  if (prefix !== "" && attributes.length + children.length === 0 && !/(?:Pr|Lst)$/.test(prefix)) put(prefix, "true");
  for (const [name, value] of attributes)
    put(name === "val" && prefix !== "" ? prefix : below(name), SWITCHED.get(value) ?? value);
  for (const child of children) flattenInto(flat, child, below(localName(child.name)));
}

/** A tree of properties as dotted names: `<w:pPr><w:spacing w:after="0"/><w:jc w:val="end"/>` has `spacing.after` and `jc`. */
export function flattened(node: XmlElement | undefined, prefix = ""): Properties {
  const flat = new Map<string, string>();
  if (node) flattenInto(flat, node, prefix);
  return withoutKeys(Object.fromEntries(flat), UNSEEN);
}

export const seenAttributes = (node: XmlElement): Properties => withoutKeys(attributesOf(node), UNSEEN);

export interface Inheritance {
  paragraph: Properties;
  text: Properties;
}

/** What each paragraph style of a text document gives, through its parents and the document's defaults. */
export function inheritanceIn(styles: XmlElement | undefined): (style: string | undefined) => Inheritance {
  const all = elementsIn(styles, "style").filter((style) => attributesOf(style).type === "paragraph");
  const byId = new Map(all.map((style) => [attributesOf(style).styleId ?? "", style]));
  const known = new Map<string, Inheritance>();
  const defaults = {
    paragraph: flattened(firstIn(styles, "docDefaults", "pPrDefault", "pPr")),
    text: flattened(firstIn(styles, "docDefaults", "rPrDefault", "rPr")),
  };
  const inherit = (id: string, depth: number): Inheritance => {
    const style = byId.get(id);
    if (!style || depth > LONGEST_STYLE_CHAIN) return defaults;
    const parent = inherit(attributesOf(firstIn(style, "basedOn")).val ?? "", depth + 1);
    return {
      paragraph: { ...parent.paragraph, ...flattened(firstIn(style, "pPr")) },
      text: { ...parent.text, ...flattened(firstIn(style, "rPr")) },
    };
  };
  return (id = "Normal") => known.getOrInsertComputed(id, () => inherit(id, 0));
}
