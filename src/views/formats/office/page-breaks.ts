import type { XmlElement, XmlNode } from "../../view";
import { withoutKeys } from "./elements";

const isParagraph = (node: XmlNode | undefined): node is XmlElement =>
  typeof node === "object" && (node.name === "p" || node.name === "h");

const isBreak = (node: XmlNode | undefined): boolean =>
  typeof node === "object" && node.name === "br" && node.attributes.type === "page";

/** A block whose last paragraph has a break after it, without that break. */
function withoutBreakAfter(node: XmlNode | undefined): XmlElement | undefined {
  if (typeof node !== "object") return undefined;
  if (node.attributes["break-after"] === "page")
    return { ...node, attributes: withoutKeys(node.attributes, /^break-after$/) };
  const last = /^list(?:-item)?$/.test(node.name) ? withoutBreakAfter(node.children.at(-1)) : undefined;
  return last && { ...node, children: node.children.with(-1, last) };
}

/**
 * A page break may end the paragraph before it, be a paragraph of its own, or belong to the paragraph after it. It
 * becomes the last: that paragraph has `key` set to `value`. Two breaks in a row leave a blank page, and both stay.
 */
export function withBreaksBefore(nodes: readonly XmlNode[], key: string, value: string): XmlNode[] {
  const hasBreak = (node: XmlElement): boolean => node.attributes[key] === value;
  const broken = (node: XmlElement): XmlElement => ({ ...node, attributes: { ...node.attributes, [key]: value } });
  const [settled, stored]: [XmlNode[], Set<XmlNode>] = [[], new Set(nodes)];
  for (let node of nodes) {
    if (isParagraph(node) && isBreak(node.children[0]) && node.children.length > 1 && !hasBreak(node))
      node = broken({ ...node, children: node.children.slice(1) });
    const last = settled.at(-1);
    if (isParagraph(node) && !hasBreak(node)) {
      const unbroken = withoutBreakAfter(last);
      if (unbroken) [settled[settled.length - 1], node] = [unbroken, broken(node)];
      else if (isParagraph(last) && isBreak(last.children.at(-1))) {
        settled.pop();
        if (last.children.length > 1 || hasBreak(last)) settled.push({ ...last, children: last.children.slice(0, -1) });
        node = broken(node);
      }
    }
    settled.push(node);
  }
  const isBlank = (node: XmlNode | undefined): node is XmlElement => isParagraph(node) && node.children.length === 0;
  // Ctrl+Enter splits a paragraph. At its end or its start, that leaves a blank half after the break or before it.
  for (const [at, node] of settled.entries()) {
    const [previous, next] = [settled[at - 1], settled[at + 1]];
    if (!isParagraph(node) || !hasBreak(node)) continue;
    if (isBlank(node) && isParagraph(next) && next.children.length > 0 && !hasBreak(next))
      settled.splice(at, 2, "", broken(next));
    else if (
      isBlank(previous) &&
      !hasBreak(previous) &&
      node.attributes.style === previous.attributes.style &&
      stored.has(node)
    )
      settled[at - 1] = "";
  }
  return settled.filter((node) => node !== "");
}
