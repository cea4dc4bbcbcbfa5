import { isJsonObject, type Json } from "../core/json";
import { localName } from "../views/formats/office/elements";
import { numeralsOf } from "../views/formats/table";
import { joinedText } from "../views/joined-text";
import { type Numerals, numeralOf } from "../views/numerals";
import { findAll } from "../views/pointer/resolve";
import { isParagraph } from "../views/tree/paragraphs";
import { isElement, type Path, type XmlElement } from "../views/view";
import type { Reading } from "./reading";
import { replaced } from "./rewrite";
import { sample } from "./sampling";
import type { AuditedFile } from "./scope";
import type { Trial } from "./trial";
import { placeInWords } from "./wording";

// Alterations that change nothing a person would see, so that a fair grader passes them.

const SPLIT_PARAGRAPHS = 4;

function withDecimalsPadded(node: Json, path: Path, numerals: Numerals): Json {
  if (typeof node === "string") {
    const isDecimal = /^-?\d+\.\d+$/.test(node) && numeralOf(node) !== undefined && numerals(path) !== "text";
    return isDecimal ? node + "0".repeat(15) : node;
  }
  if (Array.isArray(node)) return node.map((member, index) => withDecimalsPadded(member, [...path, index], numerals));
  if (!isJsonObject(node)) return node;
  return Object.fromEntries(
    Object.entries(node).map(([key, member]) => [key, withDecimalsPadded(member, [...path, key], numerals)]),
  );
}

/** An element with one stretch of text in it, as two like elements that share the text. */
function halves(run: XmlElement): XmlElement[] | undefined {
  const texts = findAll(run, [{ type: "descend" }]).filter(
    ({ path, value }) => typeof value === "string" && typeof path.at(-1) === "number",
  );
  const text = joinedText(run);
  if (texts.length !== 1 || text.length < 2 || texts[0]?.value !== text) return undefined;
  return [text.slice(0, text.length >> 1), text.slice(text.length >> 1)].map(
    (half) => replaced(run, texts[0]?.path ?? [], half) as XmlElement,
  );
}

const isRun = (node: Json): node is XmlElement => isElement(node) && /^(?:r|span)$/.test(localName(node.name));

/** A resolved view has its runs joined and its numbers read, so only plain XML and key files can be respelled. */
export function* respellings(file: AuditedFile, { format, view, fileWith }: Reading, cost: number): Generator<Trial> {
  if (format !== "xml" && format !== "keyfile") return;
  const padded = withDecimalsPadded(view, [], numeralsOf(format, view));
  if (!Bun.deepEquals(padded, view)) {
    const when = () => "decimal numbers are written with all the digits of a float";
    yield { kind: "respell_number", file, altered: fileWith(padded), cost, when };
  }
  const paragraphs = findAll(view, [{ type: "descend" }]).filter(
    ({ value }) => isElement(value) && value.children.some(isRun) && isParagraph(value),
  );
  for (const { path, value } of sample(paragraphs, SPLIT_PARAGRAPHS)) {
    const paragraph = value as XmlElement;
    const children = paragraph.children.flatMap((child) => (isRun(child) && halves(child)) || [child]);
    if (children.length === paragraph.children.length) continue;
    const altered = fileWith(replaced(view, path, { ...paragraph, children }));
    yield {
      kind: "split_runs",
      file,
      altered,
      cost,
      when: () => `${placeInWords(view, path)} is split into more runs`,
    };
  }
}
