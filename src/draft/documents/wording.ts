import type { Json } from "../../core/json";
import { kindOf } from "../../views/diff/members";
import { likenessOf } from "../../views/formats/table";
import { joinedText } from "../../views/joined-text";
import { textOf } from "../../views/pointer/match";
import { isScalar, type Leaf, labelOf, leavesAt, namingAt, ownName } from "../../views/tree/leaves";
import { holdsRandomId } from "../../views/tree/values";
import { type Document, isElement, type Path, valueAt } from "../../views/view";
import { type Edit, isOfMember } from "./edits";

const MOST_CHARACTERS = 60;

export function quoted(value: Json | undefined): string {
  const text = (likenessOf(value)?.inWords(String(value)) ?? textOf(value) ?? JSON.stringify(value))
    .replace(/\s+/g, " ")
    .trim();
  const cut = text.length > MOST_CHARACTERS ? `${text.slice(0, MOST_CHARACTERS).toWellFormed()}…` : text;
  return /^(?:-?[\d.]+|true|false|'.*')$/.test(cut) ? cut : `"${cut}"`;
}

const NOUNS: Readonly<Record<string, string>> = {
  p: "paragraph",
  h: "heading",
  sp: "shape",
  pic: "picture",
  tbl: "table",
  span: "text",
};

const MOST_LEAVES_READ = 40;
const TITLE = /(?:^|[:_])(?:cn|name|title|summary|subject|description|wording|label)$/i;

/** The text by which a person would know a record. */
function tellingText({ format, view }: Document, path: Path): Json | undefined {
  const node = valueAt(view, path);
  const label =
    isElement(node) && (node.attributes[labelOf(node) ?? "r"] ?? (node.name in NOUNS ? joinedText(node) : ""));
  const leaves = Iterator.from(leavesAt(format, view, path))
    .take(MOST_LEAVES_READ)
    .filter(({ value }) => /\p{L}{2}/u.test(textOf(value) ?? "") && !holdsRandomId(String(value)))
    .toArray();
  const isText = (leaf: Leaf): boolean => typeof leaf.path.at(-1) === "number" || !isElement(node);
  return (
    label ||
    (leaves.find(({ names }) => TITLE.test(ownName(names))) ?? leaves.find(isText))?.value ||
    (isElement(node) ? node.attributes.id : undefined)
  );
}

/** A record by its kind and its most telling text, such as `row "Hinges"`. */
export function nodeInWords(document: Document, path: Path): string {
  const node = valueAt(document.view, path);
  if (isScalar(node)) return `${document.format === "text" ? "the line " : ""}${quoted(node)}`;
  const tag = isElement(node) ? node.name.replace(/^\w+:/, "") : path.at(-2) === "rows" ? "row" : "entry";
  const telling = typeof path.at(-1) === "string" ? path.at(-1) : tellingText(document, path);
  return `${Object.hasOwn(NOUNS, tag) ? NOUNS[tag] : tag}${telling ? ` ${quoted(telling)}` : ""}`;
}

/** The nearest records around a path that have others like them, innermost first. */
function recordsAround({ view }: Document, path: Path): Path[] {
  const isRecord = (record: Path): boolean => {
    const members = valueAt(view, record.slice(0, -1));
    const kind = kindOf(valueAt(view, record));
    return Array.isArray(members) && members.some((member, at) => at !== record.at(-1) && kindOf(member) === kind);
  };
  return path
    .slice(1)
    .map((_, depth) => path.slice(0, depth + 1))
    .filter(isRecord)
    .slice(-2)
    .toReversed();
}

/** A value by its name and the records around it, such as `value of cell "B" of row "Hinges"`. */
export function placeInWords(document: Document, path: Path): string {
  const { format, view } = document;
  if (format === "text") return `line ${Number(path[1]) + 1}`;
  const [records, { names }] = [recordsAround(document, path), namingAt(format, view, path)];
  const isOfRecord = records[0]?.length === path.length - 2;
  const own = isOfRecord ? (typeof path.at(-1) === "string" ? String(path.at(-1)) : "the text") : ownName(names);
  return [own, ...records.map((record) => nodeInWords(document, record))].filter(Boolean).join(" of ") || "the content";
}

/** Where a member stands among its neighbours. */
export function positionInWords(document: Document, path: Path): string {
  const members = valueAt(document.view, path.slice(0, -1)) as Json[];
  const previous = members
    .slice(0, Number(path.at(-1)))
    .findLastIndex((member) => !isScalar(member) || String(member).trim() !== "");
  return previous < 0 ? "first" : `directly after ${nodeInWords(document, [...path.slice(0, -1), previous])}`;
}

export function editInWords(edit: Edit, base: Document | undefined, end: Document): string {
  if (!base) {
    const telling = tellingText(end, []);
    return `it holds what the demonstration wrote${telling && end.text !== undefined ? `, such as ${quoted(telling)}` : ""}`;
  }
  if (edit.op === "insert") {
    const [around] = recordsAround(end, edit.newPath);
    return `${nodeInWords(end, edit.newPath)} is added${around ? ` to ${nodeInWords(end, around)}` : ""}`;
  }
  if (edit.op === "move") return `${nodeInWords(end, edit.newPath)} comes ${positionInWords(end, edit.newPath)}`;
  if (edit.op === "remove")
    return `${isOfMember(edit) ? nodeInWords(base, edit.path) : placeInWords(base, edit.path)} is removed`;
  if (!isScalar(edit.value)) return `${nodeInWords(end, edit.newPath)} is added`;
  const isText = typeof edit.path.at(-1) === "number" && /\p{L}/u.test(String(edit.was));
  return isText
    ? `${quoted(edit.was)} becomes ${quoted(edit.value)}`
    : `${placeInWords(base, edit.path)} becomes ${quoted(edit.value)}`;
}
