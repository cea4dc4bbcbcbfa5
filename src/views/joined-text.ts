import { isElement, type XmlElement, type XmlNode } from "./view";

const MAX_SPACES = 10_000;

/** The text that ODF and OOXML write as an empty element. */
function standsFor({ name, attributes }: XmlElement): string {
  if (name === "text:s") {
    const count = attributes["text:c"] ?? "1";
    return " ".repeat(/^[0-9]+$/.test(count) ? Math.min(Number(count), MAX_SPACES) : 1);
  }
  if (name === "text:tab" || (name === "w:tab" && !Object.hasOwn(attributes, "w:pos"))) return "\t";
  return name === "text:line-break" || name === "w:br" ? "\n" : "";
}

/** All the text in an element, at any depth, in order. */
export function joinedText(node: XmlNode): string {
  if (typeof node === "string") return node;
  if (!isElement(node)) return "";
  if (node.children.length === 0) return standsFor(node);
  let text = "";
  for (const child of node.children) text += joinedText(child);
  return text;
}
