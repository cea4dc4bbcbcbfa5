import type { XmlElement, XmlNode } from "../../view";
import { charactersIn, element, onlyKeys, type Properties, rewritten, withoutKeys } from "./elements";

const ASIAN_KEYS = /-asian$|^ea\.|\.eastAsia$/;
const COMPLEX_KEYS = /-complex$|^cs\.|\.cs$|Cs$/;
const ASIAN_TEXT = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}]/u;
/** From Hebrew and Arabic through the scripts of India to Thai, Tibetan and Burmese; Khmer; presentation forms. */
const COMPLEX_TEXT = /[\u0590-\u109f\u1780-\u17ff\ufb1d-\ufdff\ufe70-\ufefc]/;
const forScripts = new WeakMap<Properties, Properties[]>();

/** Without the fonts, sizes and weights of the scripts that the text is not written in. */
export function seenOn(text: string, format: Properties): Properties {
  const [isAsian, isComplex] = [ASIAN_TEXT.test(text), COMPLEX_TEXT.test(text)];
  const [known, at] = [forScripts.getOrInsert(format, []), Number(isAsian) + 2 * Number(isComplex)];
  const seen = (key: string) => (isAsian || !ASIAN_KEYS.test(key)) && (isComplex || !COMPLEX_KEYS.test(key));
  known[at] ??= Object.fromEntries(Object.entries(format).filter(([key]) => seen(key)));
  return known[at];
}

/** Adds a node, and joins it to the text before it. */
export function pushJoined(nodes: XmlNode[], node: XmlNode): void {
  const last = nodes.at(-1);
  if (typeof last === "string" && typeof node === "string") nodes[nodes.length - 1] = last + node;
  else nodes.push(node);
}

/** How many characters show each value of a property. Body text counts first. */
function tally(node: XmlElement, key: string, counts: Map<string, number>, weight = 1): void {
  for (const child of node.children) {
    if (typeof child === "string") continue;
    const value = child.name === "span" ? child.attributes[key] : undefined;
    if (value !== undefined) counts.set(value, (counts.get(value) ?? 0) + weight * charactersIn(child).length);
    else
      tally(
        child,
        key,
        counts,
        child.name === "h" || /^(?:Heading|Title)/.test(child.attributes.style ?? "") ? 1e-6 : weight,
      );
  }
}

/**
 * The font and size that a text document's spans need not repeat: those of its default style, unless no text shows
 * them. Then they are the commonest, so that formatting all the text comes to the same as changing that style.
 */
export function baseOf(root: XmlElement, usual: Properties, keys: RegExp): Properties {
  const base = Object.entries(onlyKeys(usual, keys)).map(([key, value]) => {
    const counts = new Map<string, number>();
    tally(root, key, counts);
    const [commonest = [value]] = [...counts].sort((one, other) => other[1] - one[1]);
    return [key, counts.has(value) ? value : commonest[0]];
  });
  return Object.fromEntries(base);
}

/** A tree whose spans say only how they differ from the base. */
export const relativeTo = (base: Properties, root: XmlElement): XmlElement =>
  rewritten(root, (node) => {
    if (node.name === "span") {
      const own = Object.entries(node.attributes).filter(([key, value]) => base[key] !== value);
      return own.length > 0 ? element("span", Object.fromEntries(own), node.children) : node.children;
    }
    if (!node.children.some((child, at) => typeof child === "string" && typeof node.children[at + 1] === "string"))
      return node;
    const children: XmlNode[] = [];
    for (const child of node.children) pushJoined(children, child);
    return { ...node, children };
  });

/** Whether a program counted the name out, as `Image1` and `Table 2`. */
export const isCountedName = (name: string | undefined): boolean =>
  name !== undefined && /^(?:|(?:Image|Picture|Object|Chart|Shape|Frame|Graphic|Table)s? ?[0-9]+)$/.test(name);

export const withoutCountedName = (attributes: Properties): Properties =>
  isCountedName(attributes.name) ? withoutKeys(attributes, /^name$/) : attributes;
