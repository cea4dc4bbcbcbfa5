import { isJsonObject, type Json } from "../core/json";
import type { NonFileType } from "../host/file-tree";

// Views are plain JSON. Any string may be a key, so look keys up with `Object.hasOwn`.

export type TextView = { lines: string[]; line_count: number; truncated: boolean };

export type XmlElement = { name: string; attributes: Record<string, string>; children: XmlNode[] };
export type XmlNode = XmlElement | string;
export type XmlView = { root: XmlElement; truncated: boolean; doctype?: string };

/** Keys that come before the first group are in the group `""`. dconf groups are paths such as `org/xfce/mousepad`. */
export type KeyFileView = { groups: Record<string, Record<string, string>> };

/** A number that JavaScript would round, as it was written. */
export type ExactNumber = { $number: string };
/** `$blob` and `$text` (text that is not UTF-8) hold hexadecimal bytes, in lower case. */
export type SqlValue = null | number | string | ExactNumber | { $blob: string } | { $text: string };
export type SqlRow = Record<string, SqlValue>;
export type SqlTable = {
  columns: string[];
  primary_key: string[];
  /** The type and constraints of each column that has any, such as `TEXT NOT NULL`. */
  definitions: Record<string, string>;
  /** The condition of each CHECK constraint. Absent when there is none. */
  checks?: string[];
  /** Collations, the formulas of generated columns, `autoincrement`, `strict` and `without rowid`. */
  clauses?: string[];
  rows: SqlRow[];
  truncated: boolean;
  /** Why the rows could not be read. There are then none, or they lack their generated columns. */
  error?: string;
};
export type SqliteView = {
  tables: Record<string, SqlTable>;
  tables_truncated: boolean;
  /** The SQL of each index, view and trigger, under `index:NAME` and so on. Absent when there is none. */
  schema?: Record<string, string>;
};

export type ZipEntry = {
  name: string;
  size: number;
  sha256: string | null;
  format: Format;
  view: Json;
  error: ViewError | null;
  /** For an entry that is no plain file or folder, such as `executable` or `link to notes.txt`. */
  kind?: string;
};
export type ZipView = { entries: ZipEntry[]; entry_count: number; truncated: boolean };

/** The basic formats. The view of any other has the structure of one of these. */
interface ViewByLayout {
  text: TextView;
  json: Json;
  xml: XmlView;
  keyfile: KeyFileView;
  dconf: KeyFileView;
  sqlite: SqliteView;
  zip: ZipView;
  binary: null;
}
export type Layout = keyof ViewByLayout;

/** The reader of each further format adds its view to this, with `declare module`. */
export interface ViewByFormat extends ViewByLayout {}
export type Format = keyof ViewByFormat;

/** `malformed` and `limit_exceeded` are facts about the content. `unknown` is the reader's own trouble. */
export type ViewError = { code: "malformed" | "limit_exceeded" | "unknown"; message: string };

export type Encoding = string;

/** What a view does not show, though a program or a person may go by it. It is compared wherever the node at `path` is. */
export type Unviewed = { kind: "comment" | "repeated key" | "spelling"; path: Path; text: string };

interface Origin {
  /** The content, after any gzip is undone. Absent when it was not read. */
  bytes?: Uint8Array;
  /** The decoded content of every textual file, a malformed XML document included. See `linesOf`. */
  text?: string;
  compression?: "gzip";
  /** Present for a textual file: `utf-8`, `utf-16le`, `utf-16be`, `windows-1252` or what XML declares. */
  encoding?: Encoding;
  /** Why an ambiguous file was read as it was. */
  notes?: string[];
  /** Without the file's own comments, which `commentsOf` gives. */
  unviewed?: Unviewed[];
}

/** A format with its view. */
export type TypedView = { [F in Format]: { format: F; view: ViewByFormat[F] } }[Format];

/** What a file holds: its whole view, or the reason that there is none. */
export type Document = Origin & ((TypedView & { error: null }) | { format: Format; view: null; error: ViewError });

/** A file that could not be read at all is a `file` whose document has the error `unknown`. */
export type FileView =
  { state: "file"; document: Document } | { state: "absent" } | { state: "not_file"; type: NonFileType };

/** Keys and indexes from the top of a view to one node. */
export type Path = readonly (string | number)[];

const lookAlikes = new WeakSet<object>();

/** Keeps an object of the user's own data from being taken for an XML element, whatever its keys are. */
export function asData<Value extends Json>(value: Value): Value {
  if (isElement(value)) lookAlikes.add(value);
  return value;
}

/** As `asData`, for a node and all that it holds. */
export function markAsData(node: Json): void {
  if (typeof node === "object" && node !== null) for (const member of Object.values(asData(node))) markAsData(member);
}

export function isElement(value: unknown): value is XmlElement {
  return (
    isJsonObject(value) &&
    typeof value.name === "string" &&
    Array.isArray(value.children) &&
    isJsonObject(value.attributes) &&
    !lookAlikes.has(value)
  );
}

const TAGS = new Set(["$number", "$blob", "$text"]);

/** Whether a value is one of the tagged objects, which stand for a single scalar. */
export function isTagged(value: unknown): value is Record<string, string> {
  if (!isJsonObject(value) || typeof (value.$number ?? value.$blob ?? value.$text) !== "string") return false;
  const keys = Object.keys(value);
  return keys.length === 1 && TAGS.has(keys[0] ?? "");
}

/** The node at a path, or undefined. */
export function valueAt(view: Json, path: Path): Json | undefined {
  let node: Json | undefined = view;
  for (const step of path) {
    if (Array.isArray(node)) node = typeof step === "number" ? node[step] : undefined;
    else node = isJsonObject(node) && Object.hasOwn(node, step) ? node[step] : undefined;
  }
  return node;
}

/** Thrown by a reader, and turned into a document's `error`. */
export class Unviewable extends Error {
  constructor(
    readonly code: ViewError["code"],
    message: string,
  ) {
    super(message);
  }
}

export function errorOf(thrown: unknown): ViewError {
  if (thrown instanceof Unviewable) return { code: thrown.code, message: thrown.message };
  throw thrown;
}
