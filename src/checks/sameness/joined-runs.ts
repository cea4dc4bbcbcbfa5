import { canonicalJson } from "../../core/json";
import { joinedText } from "../../views/joined-text";
import { isElement, type XmlElement, type XmlNode } from "../../views/view";
import { rejoined } from "./verbatim";

const localName = (node: XmlNode): string => (isElement(node) ? node.name.slice(node.name.indexOf(":") + 1) : "");

/** An OOXML run that holds only text: `<r><rPr>…</rPr><t>…</t></r>`, with or without the properties. */
function officeRun(node: XmlElement): { properties: XmlNode[]; texts: XmlElement[] } | undefined {
  if (localName(node) !== "r") return undefined;
  const properties = node.children.filter((child) => localName(child) === "rPr");
  const texts = node.children.filter((child): child is XmlElement => localName(child) === "t");
  return texts.length > 0 && properties.length + texts.length === node.children.length
    ? { properties, texts }
    : undefined;
}

/** The one run that two neighbours amount to, if they look alike. An empty element is a mark, and never a run. */
function joinedRun(left: XmlElement, right: XmlElement, isMixed: boolean): XmlElement | undefined {
  const name = localName(left);
  if (left.name !== right.name || !(isMixed || name === "r" || name === "span" || name === "tspan")) return undefined;
  if (left.children.length === 0 || right.children.length === 0) return undefined;
  if (canonicalJson(left.attributes) !== canonicalJson(right.attributes)) return undefined;
  if (name !== "r") return { ...left, children: mergeRuns([...left.children, ...right.children])[0] };
  const [first, second] = [officeRun(left), officeRun(right)];
  if (!first?.texts[0] || !second || canonicalJson(first.properties) !== canonicalJson(second.properties))
    return undefined;
  const text = [...first.texts, ...second.texts].map(joinedText).join("");
  return { ...left, children: [...first.properties, { ...first.texts[0], children: [rejoined(text)] }] };
}

/** Merges adjacent text, and adjacent runs that look alike. `origins` runs parallel to the children. */
export function mergeRuns(
  children: readonly XmlNode[],
  origins: readonly number[] = [],
  onMerged = (run: XmlElement) => run,
): [XmlNode[], number[]] {
  const isMixed = children.some((child) => typeof child === "string");
  const merged: XmlNode[] = [];
  const mergedOrigins: number[] = [];
  for (const [index, child] of children.entries()) {
    const last = merged.at(-1);
    const run = isElement(last) && isElement(child) ? joinedRun(last, child, isMixed) : undefined;
    if (run) merged[merged.length - 1] = onMerged(run);
    else if (typeof last === "string" && typeof child === "string") merged[merged.length - 1] = rejoined(last + child);
    else {
      merged.push(child);
      mergedOrigins.push(origins[index] ?? index);
    }
  }
  return [merged, mergedOrigins];
}
