import { canonicalJson } from "../../core/json";
import { joinedText } from "../joined-text";
import type { XmlElement, XmlNode } from "../view";

const PARAGRAPHS = new Set(["text:p", "text:h", "w:p", "a:p", "si", "is"]);
const RUN_PROPERTIES = /^(?:\w+:)?rPr$/;
/** What word processors leave between runs, and on them, with no effect on the text. */
const MARKERS = new Set(["w:proofErr", "w:lastRenderedPageBreak", "text:soft-page-break"]);
const BOOKKEEPING = /^(?:xml:space|w:rsid\w*)$/;

/** Whether an element's children are runs of one text, as against separate things. */
export function isRunningText(element: XmlElement): boolean {
  return PARAGRAPHS.has(element.name) || element.children.some((child) => typeof child === "string");
}

export interface StyledText {
  style: string;
  text: string;
}

/** The text of an element as its longest stretches in one style. An element without text is a run of its own. */
export function mergedRuns(element: XmlElement): StyledText[] {
  const runs: StyledText[] = [];
  const visit = (node: XmlNode, style: string): void => {
    if (typeof node === "string" || (node.children.length === 0 && joinedText(node) !== "")) {
      const last = runs.at(-1);
      if (last?.style === style && last.text !== "") last.text += joinedText(node);
      else runs.push({ style, text: joinedText(node) });
      return;
    }
    if (MARKERS.has(node.name)) return;
    const isProperties = (child: XmlNode): boolean => typeof child !== "string" && RUN_PROPERTIES.test(child.name);
    const attributes = Object.entries(node.attributes).filter(([name]) => !BOOKKEEPING.test(name));
    const inner =
      style + canonicalJson([node.name, Object.fromEntries(attributes), node.children.filter(isProperties)]);
    if (node.children.length === 0) runs.push({ style: inner, text: "" });
    for (const child of node.children) if (!isProperties(child)) visit(child, inner);
  };
  for (const child of element.children) visit(child, "");
  return runs;
}
