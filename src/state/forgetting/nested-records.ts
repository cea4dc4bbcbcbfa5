import { HISTORY, type Judge, LOCATOR } from "./labels";

// XML and JSON, edited as text so that everything else keeps its spelling. The views' parsers give no positions.

interface Node {
  kind: "element" | "attribute" | "member" | "item";
  start: number;
  end: number;
  /** The tag or key. */
  name: string;
  /** Its text apart from its children's. */
  text: string;
  parent: Node | undefined;
  children: Node[];
}

const XML_TOKEN =
  /<!--.*?-->|<!\[CDATA\[.*?\]\]>|<[?!][^>]*>|<(?<closing>\/)?(?<tag>[^\s<>/]+)(?:"[^"]*"|'[^']*'|[^"'<>])*>|[^<]+/gs;
const XML_ATTRIBUTE = /\s+([^\s=]+)\s*=\s*("[^"]*"|'[^']*')/g;
const JSON_TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|\/\/.*|\/\*[\s\S]*?\*\/|[[\]{},:]|[^\s"[\]{},:]+/g;
/** Such a field says where its record keeps files, as a category's `save_path` does. The record is about something else. */
const FOLDER_PREFERENCE = /(?:save|download|output|export|default|working)[_-]?(?:path|dir|directory|folder)$/i;
const NAMING_ATTRIBUTE = /(?:^|:)(?:name|key|id|path)$/;

function add(parent: Node | undefined, kind: Node["kind"], start: number, end: number, name = "", text = ""): Node {
  const node: Node = { kind, start, end, name, text, parent, children: [] };
  parent?.children.push(node);
  return node;
}

function xmlTree(text: string): Node | undefined {
  let [root, open]: (Node | undefined)[] = [];
  for (const { 0: token, index, groups = {} } of text.matchAll(XML_TOKEN)) {
    const end = index + token.length;
    if (!groups.tag) {
      if (open && token.startsWith("<!--")) add(open, "attribute", index, end, "#comment", token);
      else if (open) open.text += token;
    } else if (groups.closing) {
      if (open?.name !== groups.tag) return undefined;
      open.end = end;
      open = open.parent;
    } else {
      if (root && !open) return undefined;
      const element = add(open, "element", index, end, groups.tag);
      for (const { 0: whole, 1: name, 2: value, index: at } of token.matchAll(XML_ATTRIBUTE))
        add(element, "attribute", index + at, index + at + whole.length, name, value);
      root ??= element;
      if (!token.endsWith("/>")) open = element;
    }
  }
  return open ? undefined : root;
}

/** Comments and trailing commas are allowed, as in many settings files. */
function jsonTree(text: string): Node | undefined {
  const top = add(undefined, "item", 0, 0);
  let [open, current]: [Node, Node | undefined] = [top, undefined];
  let afterKey = false;
  for (const { 0: token, index } of text.matchAll(JSON_TOKEN)) {
    if (/^\/[/*]/.test(token)) continue;
    if (token === ",") current = undefined;
    else if (token === "]" || token === "}") {
      if (!open.parent) return undefined;
      [current, open] = [open, open.parent];
    } else if (token === ":") {
      if (current?.kind !== "item") return undefined;
      Object.assign(current, { kind: "member", name: current.text.slice(1, -1) });
    } else {
      if (current && !afterKey) return undefined;
      current ??= add(open, "item", index, index);
      if (token === "[" || token === "{") [open, current] = [current, undefined];
      else current.text += token;
    }
    afterKey = token === ":";
    if (current) current.end = index + token.length;
  }
  const [root, ...more] = top.children;
  if (root) root.parent = undefined;
  return open === top && more.length === 0 ? root : undefined;
}

/** In `<prop name="URL">` the attribute is the label. */
function labelOf(node: Node | undefined): string {
  const naming = node?.children.find(({ kind, name }) => kind !== "attribute" || NAMING_ATTRIBUTE.test(name));
  return naming?.kind === "attribute" ? naming.text.slice(1, -1) : (node?.name ?? "");
}

const fieldCounts = new WeakMap<Node, Map<string, number>>();

/** Whether another child of the same parent has the same tag and the same field, as the records of a list do. */
function hasTwin(record: Node, field: Node): boolean {
  const shape = (each: Node, its: Node): string => `${each.kind === "element" ? each.name : ""} ${labelOf(its)}`;
  if (!record.parent) return false;
  const counts = fieldCounts.getOrInsertComputed(record.parent, ({ children }) => {
    const shapes = children.flatMap((each) => [...new Set(each.children.map((its) => shape(each, its)))]);
    return new Map([...Map.groupBy(shapes, (each) => each)].map(([each, all]) => [each, all.length]));
  });
  return (counts.get(shape(record, field)) ?? 0) > 1;
}

/** The whole record that a node belongs to: a recent file's entry with its title and picture, but not a group of preferences. */
function recordOf(node: Node): Node {
  const { parent } = node;
  if (!parent || node.name === "#comment") return node;
  const isListed = node.kind === "item" || (node.kind === "element" && HISTORY.test(labelOf(parent)));
  if (isListed) return node.kind === "item" && parent.kind === "item" && parent.parent ? parent : node;
  const isField = LOCATOR.test(labelOf(node)) && !isRepeated(node);
  if (!parent.parent) return isField ? parent : node;
  const inRecord = parent.kind === "item" || HISTORY.test(labelOf(parent.parent)) || hasTwin(parent, node);
  const isPreference = FOLDER_PREFERENCE.test(labelOf(node)) && !HISTORY.test(labelOf(parent.parent));
  if (!isField && (!inRecord || isRepeated(node) || isPreference)) return node;
  // `<prop name="URL"><value>…` is itself only a field.
  return /^(?:value|string)$/.test(node.name) ? recordOf(parent) : parent;
}

const repeatedLabels = new WeakMap<Node, Map<string, Node[]>>();

function isRepeated(node: Node): boolean {
  const groups =
    node.parent && repeatedLabels.getOrInsertComputed(node.parent, ({ children }) => Map.groupBy(children, labelOf));
  return (groups?.get(labelOf(node))?.length ?? 0) > 1;
}

function recordsNaming(root: Node, judge: Judge, fileName: string): Set<Node> {
  const records = new Set<Node>();
  const nextSiblings = new Map<Node, Node>();
  const waiting = [root];
  for (let node = waiting.pop(); node; node = waiting.pop()) {
    for (const [index, child] of node.children.entries()) {
      waiting.push(child);
      const next = node.children[index + 1];
      if (node.name === "dict" && next) nextSiblings.set(child, next);
    }
    const label = `${fileName} ${labelOf(node.parent?.parent)} ${labelOf(node.parent)} ${labelOf(node)}`;
    const isLabel = node.kind === "attribute" && NAMING_ATTRIBUTE.test(node.name);
    const value = node.kind === "member" ? node.text.slice(node.name.length + 2) : node.text;
    if (
      !judge.names(isLabel ? value : node.name, isLabel ? `${node.name} ${node.parent?.name}` : "file") &&
      (isLabel || !judge.betrays(value, label))
    )
      continue;
    // In a property list, the value follows its key.
    const next = node.name === "key" && nextSiblings.get(node);
    if (next) {
      records.add(node).add(next);
      continue;
    }
    // A key that is itself the path names its own record.
    records.add(node.kind === "member" && judge.names(node.name) ? node : recordOf(node));
  }
  // A registry wraps each record in an element of its own, which goes with it.
  for (const { parent } of records) {
    const isWrapper = parent?.kind === "element" && parent.parent && labelOf(parent) !== parent.name;
    if (isWrapper && parent.children.every((child) => child.kind === "attribute" || records.has(child)))
      records.add(parent);
  }
  return records;
}

/** What to cut for each record, with the comma or the line that belongs to it. */
function spansOf(records: ReadonlySet<Node>, text: string): [start: number, end: number][] {
  const spans: [number, number][] = [];
  for (const parent of new Set([...records].map((record) => record.parent))) {
    const siblings = parent?.children ?? [];
    const lastKept = siblings.findLastIndex((each) => !records.has(each));
    for (const [index, node] of siblings.entries()) {
      if (!records.has(node)) continue;
      if (node.kind === "element" || node.kind === "attribute") {
        const indent = /\r?\n[ \t]*$/.exec(text.slice(Math.max(0, node.start - 200), node.start))?.[0] ?? "";
        spans.push([node.start - indent.length, node.end]);
      } else if (index < lastKept) spans.push([node.start, siblings[index + 1]?.start ?? node.end]);
      else spans.push([siblings[index - 1]?.end ?? node.start, node.end]);
    }
  }
  return spans.sort(([left], [right]) => left - right);
}

const SETTINGS_NAME = /conf|setting|pref|option|rc$/i;

/**
 * The text without the records that name a document. Null when the whole file is one such record, and undefined when
 * the text is neither XML nor JSON.
 */
export function withoutNestedRecords(text: string, fileName: string, judge: Judge): string | null | undefined {
  const opening = /[^\s\ufeff]/.exec(text)?.[0] ?? "";
  const root =
    opening === "<" ? xmlTree(text) : /[[{/]/.test(opening) ? jsonTree(text.replace("\ufeff", " ")) : undefined;
  if (
    !root ||
    (opening === "[" &&
      root.children.some((item) => /^[^"\d-]/.test(item.text) && !/^(true|false|null)$/.test(item.text)))
  )
    return undefined;
  const records = recordsNaming(root, judge, fileName);
  if (records.delete(root)) {
    if (!SETTINGS_NAME.test(fileName)) return null;
    for (const field of root.children) {
      const whole = text.slice(field.start, field.end);
      if (LOCATOR.test(labelOf(field)) && judge.names(whole, "file")) records.add(field);
    }
  }
  let [kept, copied] = ["", 0];
  for (const [start, end] of spansOf(records, text)) {
    if (start > copied) kept += text.slice(copied, start);
    if (end > copied) judge.dropped.push(text.slice(start, end));
    copied = Math.max(copied, end);
  }
  return kept + text.slice(copied);
}
