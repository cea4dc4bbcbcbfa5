import { isUtf8 } from "node:buffer";
import { SQLITE_LOG_SUFFIXES } from "../../core/sqlite-files";
import type { FileTree } from "../../host/file-tree";
import { basename } from "../../host/path";
import { asBuffer, isSqlite, startsWith } from "../../host/signatures";
import { withoutRows } from "./database-records";
import { Judge } from "./labels";
import { withoutLineRecords } from "./line-records";
import type { Mentions, Reach } from "./mentions";
import { withoutNestedRecords } from "./nested-records";
import { packedParts } from "./packed";

const PROGRAM_CODE = /\.(?:[cm]?js|ts|py|pl|rb|lua|sh|el|scm|vim|css|html?|md|map|so|wasm)$/;
const DEEPEST_PACKING = 3;

export interface Forgotten {
  /** Undefined when the file names no document, and null when it does and cannot be rewritten. */
  bytes: Uint8Array | null | undefined;
  /** The text of the records that went. */
  dropped: string[];
  /** A rewritten database has its logs merged into it. */
  isDatabase: boolean;
}

const reachFor = (path: string): Reach => (PROGRAM_CODE.test(path) ? "home" : "text");

/** A text with the way back to its bytes. */
function decoded(bytes: Buffer): { text: string; encode(text: string): Buffer } | undefined {
  if (bytes.length % 2 === 0 && startsWith(bytes, "\xff\xfe"))
    return { text: bytes.toString("utf16le"), encode: (text) => Buffer.from(text, "utf16le") };
  if (bytes.length % 2 === 0 && startsWith(bytes, "\xfe\xff")) {
    const text = Buffer.from(bytes).swap16().toString("utf16le");
    return { text, encode: (kept) => Buffer.from(kept, "utf16le").swap16() };
  }
  if (bytes.includes(0)) return undefined;
  const encoding = isUtf8(bytes) ? "utf8" : "latin1";
  return { text: bytes.toString(encoding), encode: (text) => Buffer.from(text, encoding) };
}

/** Every text that some bytes hold, packed ones included. Null stands for a part that cannot be unpacked. */
export function* textsIn(content: Uint8Array, path: string, depth = 0): Generator<[string, Reach] | null> {
  const bytes = asBuffer(content);
  const text = decoded(bytes)?.text;
  if (text !== undefined) return yield [text, reachFor(path)];
  yield [bytes.toString(), reachFor(path) === "home" ? "home" : "data"];
  const parts = depth < DEEPEST_PACKING ? packedParts(bytes) : [];
  if (!parts) yield null;
  // An archive's members may be anything, the code of an extension included.
  const inner = /\.(?:xpi|crx|oxt|jar|vsix)$/.test(path) ? ".js" : path;
  for (const part of parts ?? []) yield* textsIn(part, inner, depth + 1);
}

/** Undefined when nothing had to go, and null when something is left that must not be. */
function withoutTextRecords(text: string, fileName: string, judge: Judge): string | null | undefined {
  if (!judge.suspects(text, fileName)) return undefined;
  let kept = withoutNestedRecords(text, fileName, judge);
  if (kept === undefined)
    kept = /^\s*<\?xml/.test(text) && judge.names(text) ? null : withoutLineRecords(text, fileName, judge);
  if (kept === null || judge.names(kept)) return null;
  return kept === text ? undefined : kept;
}

function withoutRecords(bytes: Buffer, path: string, judge: Judge): Uint8Array | null | undefined {
  const [inner] = (startsWith(bytes, "\x1f\x8b\x08") && packedParts(bytes)) || [];
  const content = decoded(inner ?? bytes);
  if (!content) return textsIn(bytes, path).some((part) => !part || judge.mentions.any(...part)) ? null : undefined;
  const kept = withoutTextRecords(content.text, basename(path), judge);
  if (typeof kept !== "string") return kept;
  return inner ? Bun.gzipSync(Buffer.from(content.encode(kept))) : content.encode(kept);
}

/** What becomes of one of an application's own files once it names no document that it must not. */
export function forgetIn(tree: Pick<FileTree, "read">, path: string, mentions: Mentions): Forgotten {
  const judge = new Judge(mentions, reachFor(path));
  const { dropped } = judge;
  const reading = tree.read(path);
  if (reading.state !== "file")
    return { bytes: reading.state === "too_large" ? null : undefined, dropped, isDatabase: false };
  const bytes = asBuffer(reading.bytes);
  if (!isSqlite(bytes)) return { bytes: withoutRecords(bytes, path, judge), dropped, isDatabase: false };

  const files = new Map<string, Uint8Array>([["", bytes]]);
  for (const suffix of SQLITE_LOG_SUFFIXES) {
    const log = tree.read(path + suffix);
    if (log.state === "file") files.set(suffix, log.bytes);
  }
  return {
    bytes: withoutRows(files, judge, (text) => withoutNestedRecords(text, "settings", judge)),
    dropped,
    isDatabase: true,
  };
}
