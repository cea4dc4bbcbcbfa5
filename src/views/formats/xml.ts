import { messageOf } from "../../core/errors";
import { MAX_DEPTH, tooDeep } from "../limits";
import { Unviewable, type XmlElement, type XmlView } from "../view";
import type { Source } from "./reader";

const ODF_TEXT = "urn:oasis:names:tc:opendocument:xmlns:text:1.0";

/** In an ODF paragraph, a space between two runs is part of the sentence. */
function runningTextIn({ attributes }: Bun.XML.Node): Set<string> {
  const declared = Object.keys(attributes).filter((key) => /^xmlns/.test(key) && attributes[key] === ODF_TEXT);
  const prefixes = ["text:", ...declared.map((key) => (key === "xmlns" ? "" : `${key.slice("xmlns:".length)}:`))];
  return new Set(prefixes.flatMap((prefix) => ["p", "h", "span", "a"].map((name) => prefix + name)));
}

const NOT_SPACE = /[^ \t\r\n]/;

/** The DOCTYPE among the comments and processing instructions that open a document. */
function findDoctype(text: string): { declared: string; hasSubset: boolean } | undefined {
  let at = text.indexOf("<");
  while (at >= 0 && !text.startsWith("<!DOCTYPE", at)) {
    const closing = text.startsWith("<?", at) ? "?>" : text.startsWith("<!--", at) ? "-->" : undefined;
    const end = closing ? text.indexOf(closing, at + closing.length + (closing === "-->" ? 1 : 0)) : -1;
    at = end < 0 ? -1 : text.indexOf("<", end);
  }
  if (at < 0) return undefined;
  const start = at + "<!DOCTYPE".length;
  for (at = start; at >= start && at < text.length; at++) {
    const character = text.charAt(at);
    if (character === '"' || character === "'") at = text.indexOf(character, at + 1);
    else if (character === "[" || character === ">") {
      const words = text.slice(start, at).split(/[ \t\r\n]+/);
      return { declared: words.filter(Boolean).join(" "), hasSubset: character === "[" };
    }
  }
  return undefined;
}

/** Turns the parser's tree into a view, in place. */
function tidy(element: Bun.XML.Node, depth: number, preservedAbove: boolean, runningText: ReadonlySet<string>): void {
  if (depth > MAX_DEPTH) throw tooDeep();
  const { children } = element;
  if (children.length === 0) return;
  const space = element.attributes["xml:space"];
  const preserved = space === "preserve" || (preservedAbove && space !== "default");
  let [kept, hasElement, hasText] = [0, false, false];
  for (const child of children) {
    if (typeof child === "string") {
      if (child === "") continue;
      hasText ||= NOT_SPACE.test(child);
      const previous = kept > 0 ? children[kept - 1] : undefined;
      if (typeof previous === "string") children[kept - 1] = previous + child;
      else children[kept++] = child;
    } else if ("name" in child) {
      tidy(child, depth + 1, preserved, runningText);
      hasElement = true;
      children[kept++] = child;
    }
  }
  if (kept < children.length) children.length = kept;
  if (!hasElement || hasText || preserved || runningText.has(element.name)) return;
  kept = 0;
  for (const child of children) if (typeof child !== "string") children[kept++] = child;
  if (kept < children.length) children.length = kept;
}

/** Undefined for a document with an internal subset: its entities are never expanded. Nothing is ever fetched. */
export function readXml(text: string): XmlView | undefined {
  const doctype = findDoctype(text);
  if (doctype?.hasSubset) return undefined;
  let root: Bun.XML.Node;
  try {
    root = Bun.XML.parse(text, { compact: false });
  } catch (error) {
    if (error instanceof RangeError) throw tooDeep();
    throw new Unviewable(
      "malformed",
      `It is not well-formed XML: ${messageOf(error).replace("XML Parse error: ", "")}.`,
    );
  }
  tidy(root, 1, false, runningTextIn(root));
  return { root: root as XmlElement, truncated: false, ...(doctype && { doctype: doctype.declared }) };
}

/** A text that only starts like XML is declined, unless its declaration or its name says that it is meant as XML. */
export function readXmlFile({ text, name, doubts }: Source): XmlView | undefined {
  try {
    const view = readXml(text);
    if (view) return view;
    doubts.push("Read as text: its DOCTYPE has an internal subset, and entities are never expanded.");
  } catch (error) {
    const meantAsXml = /^[ \t\r\n]*<\?xml/.test(text) || /\.(?:xml|svg)$/i.test(name);
    if (meantAsXml || !(error instanceof Unviewable) || error.code !== "malformed") throw error;
    doubts.push(`Read as text. ${error.message}`);
  }
  return undefined;
}

const COMMENT_OR_QUOTED = /<!--(.*?)(?:-->|$)|<!\[CDATA\[.*?(?:\]\]>|$)|<\?.*?(?:\?>|$)/gs;
/** Such as `Generated with glade 3.40.0`, which the next version rewrites. */
const WRITERS_STAMP = /^(?:created|generated|written|saved|exported) (?:with|by)\b|^generator:/i;

/** Any but the XML declaration and the padding of XMP metadata. */
const INSTRUCTION = /^<\?(?!xml\s|xpacket\s)/;

/**
 * The comments and processing instructions of a well-formed document, without their indentation. The writer's stamp
 * before the root is none.
 */
export function xmlComments(text: string): string[] {
  const comments: string[] = [];
  let [end, isInProlog] = [0, true];
  for (const { 0: whole, 1: inside, index } of text.matchAll(COMMENT_OR_QUOTED)) {
    isInProlog &&= !/<[^!]/.test(text.slice(end, index));
    end = index + whole.length;
    const words = inside?.trim().replace(/\s+/g, " ");
    if (words !== undefined && !(isInProlog && WRITERS_STAMP.test(words))) comments.push(`<!-- ${words} -->`);
    else if (INSTRUCTION.test(whole)) comments.push(whole.replace(/\s+/g, " "));
  }
  return comments;
}
