import type { Json } from "../../core/json";
import { localName } from "../formats/office/elements";
import { joinedText } from "../joined-text";
import { isElement, type XmlElement } from "../view";

/** The question comes once for each change in a long list, and its answer reads the whole list. */
const paragraphs = new WeakMap<XmlElement, boolean>();

/** An element whose text reads as one, however it is split into runs. */
export const isParagraph = (node: Json | undefined): boolean =>
  isElement(node) && paragraphs.getOrInsertComputed(node, readsAsOne);

function readsAsOne(node: XmlElement): boolean {
  if (/^(?:p|h|para|paragraph)$/.test(localName(node.name))) return true;
  const elements = node.children.filter(isElement);
  if (elements.some(({ name }) => /^(?:r|run|t?span)$/.test(localName(name)))) return joinedText(node) !== "";
  // A tree whose nodes have both text and child nodes is not running text.
  const isInline = elements.length > 0 && elements.every(({ name }) => name !== node.name);
  return isInline && node.children.some((child) => typeof child === "string" && child.trim() !== "");
}
