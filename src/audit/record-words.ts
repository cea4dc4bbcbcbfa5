import { isJsonObject, type Json } from "../core/json";
import { joinedText } from "../views/joined-text";
import { textOf } from "../views/pointer/match";
import { isScalar } from "../views/tree/leaves";
import { isParagraph } from "../views/tree/paragraphs";
import { isElement } from "../views/view";

const MOST_VALUES = 12;
const MOST_NODES = 48;

/** `isOwn` is set for an attribute of the record itself. */
type Value = { text: string; isText?: true; isOwn?: boolean };

/** The values in a record, nearest first. A paragraph gives its joined text. */
function* valuesIn(record: Json): Generator<Value> {
  const queue = [record];
  const enter = (nodes: Json[]) => queue.push(...nodes.slice(0, MOST_NODES - queue.length));
  for (const node of queue) {
    if (isElement(node)) {
      for (const [name, text] of Object.entries(node.attributes))
        if (!/^xmlns\b|^xml:space$/.test(name)) yield { text, isOwn: node === record };
      const isLeaf = isParagraph(node) || !node.children.some(isElement);
      const text = isLeaf ? joinedText(node) : node.children.find((child) => typeof child === "string" && child.trim());
      if (text) yield { text: String(text), isText: true };
      if (!isLeaf) enter(node.children.filter(isElement));
    } else if (isScalar(node)) {
      if (node !== null) yield { text: textOf(node) ?? "" };
    } else enter(isJsonObject(node) ? Object.values(node) : (node as Json[]));
  }
}

/** The first words in a record, by which a person would find it. */
export function wordsOf(record: Json): string | undefined {
  const worded = valuesIn(record)
    .take(MOST_VALUES)
    .filter(({ text }) => /\p{L}{2}/u.test(text));
  if (!isElement(record)) return worded.next().value?.text;
  // An element's other attributes are mostly keywords, such as a unit.
  const telling = worded.find(({ text, isText, isOwn }) => isText || (isOwn && /[ /]/.test(text)));
  return record.attributes.name ?? record.attributes.r ?? telling?.text;
}
