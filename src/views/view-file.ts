import { sha256 } from "../core/sha256";
import { type FileTree, MAX_FILE_BYTES } from "../host/file-tree";
import { readDconf } from "./formats/dconf";
import { decodeText, mayBeText } from "./formats/decode";
import { type ReadBeside, readSqlite } from "./formats/sqlite/sqlite";
import { type Findings, readTextual } from "./formats/textual";
import { gunzip, listZip, unzipMember } from "./formats/unpack";
import { Allowance, MEBIBYTE } from "./limits";
import {
  type Document,
  type FileView,
  type TypedView,
  Unviewable,
  type ViewError,
  type ZipEntry,
  type ZipView,
} from "./view";

/** An archive inside this many archives is left as bytes. */
const MAX_ARCHIVE_DEPTH = 3;
/** These share dconf's container format. */
const NOT_DCONF_NAME = /\.(?:gresource|compiled)$/;

interface Surroundings {
  readBeside: ReadBeside;
  allowance: Allowance;
  archiveDepth: number;
}

type Origin = Pick<Document, "bytes" | "text" | "compression" | "encoding">;

const nothingBeside: ReadBeside = () => ({ state: "absent" });
const startsWith = (bytes: Buffer, magic: string): boolean => bytes.toString("latin1", 0, magic.length) === magic;

function errorOf(thrown: unknown): ViewError {
  if (thrown instanceof Unviewable) return { code: thrown.code, message: thrown.message };
  throw thrown;
}

function readZip(bytes: Buffer, { allowance, archiveDepth }: Surroundings): ZipView {
  const inside = { readBeside: nothingBeside, allowance, archiveDepth: archiveDepth + 1 };
  const entries = listZip(bytes, allowance).map((member): ZipEntry => {
    const { name, size } = member;
    let content: Buffer;
    try {
      content = unzipMember(bytes, member);
    } catch (thrown) {
      return { name, size, sha256: null, format: "binary", view: null, error: errorOf(thrown) };
    }
    const { format, view, error } = readDocument(content, name, inside);
    // An entry that used up the allowance ends the whole archive.
    allowance.refuseIfOverdrawn();
    return { name, size, sha256: sha256(content), format, view, error };
  });
  return { entries, entry_count: entries.length, truncated: false };
}

function readContent(bytes: Buffer, name: string, around: Surroundings, origin: Origin, findings: Findings): TypedView {
  if (startsWith(bytes, "SQLite format 3\0")) {
    findings.format = "sqlite";
    return { format: "sqlite", view: readSqlite(bytes, around.readBeside, around.allowance) };
  }
  if (startsWith(bytes, "GVariant\0\0\0\0") && !NOT_DCONF_NAME.test(name)) {
    findings.format = "dconf";
    return { format: "dconf", view: readDconf(bytes) };
  }
  if (startsWith(bytes, "PK\x03\x04") || startsWith(bytes, "PK\x05\x06")) {
    if (around.archiveDepth >= MAX_ARCHIVE_DEPTH) return { format: "binary", view: null };
    findings.format = "zip";
    return { format: "zip", view: readZip(bytes, around) };
  }
  if (mayBeText(bytes)) around.allowance.spendParts(bytes);
  const decoded = decodeText(bytes);
  if (!decoded) {
    const zeroAt = bytes.indexOf(0);
    if (zeroAt > 8 && decodeText(bytes.subarray(0, zeroAt))?.encoding === "utf-8") {
      findings.notes.push(`Read as binary: it starts like text, but byte ${zeroAt + 1} is zero.`);
    }
    return { format: "binary", view: null };
  }
  Object.assign(origin, { text: decoded.text, encoding: decoded.encoding });
  if (decoded.note) findings.notes.push(decoded.note);
  return readTextual(decoded.text, name, findings);
}

function readDocument(stored: Buffer, name: string, around: Surroundings): Document {
  const origin: Origin = { bytes: stored };
  const findings: Findings = { format: "binary", notes: [] };
  const notes = () => findings.notes.length > 0 && { notes: findings.notes };
  try {
    let [bytes, innerName] = [stored, name];
    if (startsWith(stored, "\x1f\x8b\x08")) {
      origin.compression = "gzip";
      [bytes, innerName] = [gunzip(stored, around.allowance), name.replace(/\.gz$/i, "")];
      origin.bytes = bytes;
    }
    const typed = readContent(bytes, innerName, around, origin, findings);
    return { ...typed, error: null, ...origin, ...notes() };
  } catch (thrown) {
    return { format: findings.format, view: null, error: errorOf(thrown), ...origin, ...notes() };
  }
}

function unread(code: ViewError["code"], message: string): Document {
  return { format: "binary", view: null, error: { code, message } };
}

const tooLarge = (): Document => unread("limit_exceeded", `It is larger than ${MAX_FILE_BYTES / MEBIBYTE} MiB.`);

/** The whole view of some content. Bad content is never thrown: it gives a document with an `error`. */
export function viewBytes(bytes: Uint8Array, name: string, readBeside = nothingBeside): Document {
  if (bytes.length > MAX_FILE_BYTES) return tooLarge();
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  return readDocument(buffer, name, { readBeside, allowance: new Allowance(), archiveDepth: 0 });
}

/** The whole view of a file in a tree. A SQLite database is read together with the log beside it. */
export function viewFile(tree: Pick<FileTree, "read">, path: string): FileView {
  const reading = tree.read(path);
  if (reading.state === "absent" || reading.state === "not_file") return reading;
  if (reading.state === "unknown") return { state: "file", document: unread("unknown", reading.reason) };
  if (reading.state === "too_large") return { state: "file", document: tooLarge() };
  return { state: "file", document: viewBytes(reading.bytes, path, (suffix) => tree.read(path + suffix)) };
}
