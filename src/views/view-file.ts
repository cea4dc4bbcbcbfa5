import type { Json } from "../core/json";
import { type FileTree, MAX_FILE_BYTES } from "../host/file-tree";
import { decodeText, mayBeText } from "./formats/decode";
import { isMailboxPath, viewMaildir } from "./formats/mail/maildir";
import type { Source } from "./formats/reader";
import type { ReadBeside } from "./formats/sqlite/sqlite";
import { commentsOf, FORMATS, READERS } from "./formats/table";
import { gunzip } from "./formats/unpack";
import { Allowance, MEBIBYTE } from "./limits";
import { type Document, errorOf, type FileView, type Format, markAsData, type Unviewed, type ViewError } from "./view";

/** An archive inside this many archives is left as bytes. */
const MAX_ARCHIVE_DEPTH = 3;
const FORMATS_IN_ARCHIVES = FORMATS.filter((format) => !READERS[format].notInArchives);

interface Surroundings {
  readBeside: ReadBeside;
  allowance: Allowance;
  archiveDepth: number;
}

/** What is known of a file so far, which still holds if a reader then gives up. */
type Recognition = Pick<Document, "format" | "bytes" | "text" | "compression" | "encoding" | "unviewed">;

const nothingBeside: ReadBeside = () => ({ state: "absent" });

function sourceOf(bytes: Buffer, name: string, around: Surroundings, notes: string[]): Source {
  const { readBeside, allowance, archiveDepth } = around;
  const inside = { readBeside: nothingBeside, allowance, archiveDepth: archiveDepth + 1 };
  const readInside = (content: Buffer, innerName: string): Document => {
    const document = readDocument(content, innerName, inside);
    // An entry that used up the allowance ends the whole archive.
    allowance.refuseIfOverdrawn();
    const comments = commentsOf(document).map((text): Unviewed => ({ kind: "comment", path: [], text }));
    return { ...document, unviewed: [...comments, ...(document.unviewed ?? [])] };
  };
  const [isInArchive, isInnermost] = [archiveDepth > 0, archiveDepth >= MAX_ARCHIVE_DEPTH];
  const found = { notes, doubts: [], unviewed: [] };
  return { bytes, name, text: "", allowance, readBeside, isInArchive, isInnermost, readInside, ...found };
}

/** The formats that a file may have, in the order in which they are tried. */
function* candidates(source: Source, recognition: Recognition): Generator<Format> {
  const { bytes, name, notes } = source;
  const formats = source.isInArchive ? FORMATS_IN_ARCHIVES : FORMATS;
  if (mayBeText(bytes)) source.allowance.spendParts(bytes);
  // Even a file with a signature keeps its lines, if it is all text.
  const decoded = decodeText(bytes);
  if (decoded) {
    source.text = decoded.text;
    Object.assign(recognition, { text: decoded.text, encoding: decoded.encoding });
  }
  for (const format of formats) if (READERS[format].hasSignature?.(bytes, name)) yield format;
  if (decoded?.note) notes.push(decoded.note);
  if (decoded) for (const format of formats) if (READERS[format].suitsText?.(decoded.text, name)) yield format;
  const zeroAt = bytes.indexOf(0);
  if (zeroAt > 8 && decodeText(bytes.subarray(0, zeroAt))?.encoding === "utf-8")
    notes.push(`Read as binary: it starts like text, but byte ${zeroAt + 1} is zero.`);
}

function readContent(source: Source, recognition: Recognition): Document["view"] {
  for (const format of candidates(source, recognition)) {
    recognition.format = format;
    source.unviewed = [];
    const view = READERS[format].read(source);
    if (view === undefined) continue;
    if (source.unviewed.length > 0) recognition.unviewed = source.unviewed;
    if (READERS[format].layout === "json" && source.text.includes("attributes")) markAsData(view as Json);
    return view;
  }
  recognition.format = "binary";
  return null;
}

function readDocument(stored: Buffer, name: string, around: Surroundings): Document {
  const recognition: Recognition = { format: "binary", bytes: stored };
  const notes: string[] = [];
  const documentOf = (view: Document["view"], error: ViewError | null) =>
    ({ ...recognition, view, error, ...(notes.length > 0 && { notes }) }) as Document;
  try {
    let [bytes, innerName] = [stored, name];
    if (stored.toString("latin1", 0, 3) === "\x1f\x8b\x08") {
      recognition.compression = "gzip";
      [bytes, innerName] = [gunzip(stored, around.allowance), name.replace(/\.gz$/i, "")];
      recognition.bytes = bytes;
    }
    return documentOf(readContent(sourceOf(bytes, innerName, around, notes), recognition), null);
  } catch (thrown) {
    return documentOf(null, errorOf(thrown));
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

/** The whole view of a file in a tree. A SQLite database is read together with the log beside it, and a Maildir as one file. */
export function viewFile(tree: FileTree, path: string): FileView {
  const reading = tree.read(path);
  if (reading.state === "absent" || reading.state === "not_file")
    return (isMailboxPath(path) && viewMaildir(tree, path)) || reading;
  if (reading.state === "unknown") return { state: "file", document: unread("unknown", reading.reason) };
  if (reading.state === "too_large") return { state: "file", document: tooLarge() };
  return { state: "file", document: viewBytes(reading.bytes, path, (suffix) => tree.read(path + suffix)) };
}
