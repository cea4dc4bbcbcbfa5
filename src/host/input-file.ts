import { isUtf8 } from "node:buffer";
import { closeSync, constants, openSync, readSync } from "node:fs";
import { errnoOf, messageOf, type ReaError, refusal } from "../core/errors";
import { systemPath } from "./path-bytes";
import type { Place } from "./written-json";

const MEBIBYTE = 1024 * 1024;
const USUAL_LIMIT = 64 * MEBIBYTE;
const CHUNK_BYTES = 256 * 1024;
const NEWLINE = 10;

/** One kind of rea's own files, such as recipes. */
export interface InputKind {
  code: string;
  remedy: string;
  /** The error for a file that cannot be had at all, where that is not the usual one. */
  unreadable?(cause: "absent" | "too_large" | "other", message: string): ReaError | undefined;
  maxBytes?: number;
  /** It may come through a pipe, whose writer is then waited for. */
  mayBePipe?: boolean;
}

/** The refusal of what a file holds, in the form that editors can jump to: `recipe.json:3:12: …`. */
export function invalidInput(path: string, kind: InputKind, cause: string, place?: Place): ReaError {
  const where = [path, place?.line, place?.column].filter((part) => part !== undefined).join(":");
  return refusal(kind.code, `${where}: ${cause}`, kind.remedy);
}

/** Stops once it is past the limit. */
function readPast(path: string, limit: number, flags: number): Buffer {
  const descriptor = openSync(systemPath(path), flags);
  try {
    const chunks: Buffer[] = [];
    const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
    for (let length = 0, got = 1; got > 0 && length <= limit; length += got) {
      got = readSync(descriptor, chunk);
      chunks.push(Buffer.from(chunk.subarray(0, got)));
    }
    return Buffer.concat(chunks);
  } finally {
    closeSync(descriptor);
  }
}

function readBytes(path: string, kind: InputKind): Buffer {
  const { maxBytes = USUAL_LIMIT } = kind;
  const unreadable = (cause: "absent" | "too_large" | "other", words: string): ReaError =>
    kind.unreadable?.(cause, `${path} ${words}.`) ?? refusal(kind.code, `${path} ${words}.`, kind.remedy);
  let bytes: Buffer;
  try {
    bytes = readPast(path, maxBytes, constants.O_RDONLY | (kind.mayBePipe ? 0 : constants.O_NONBLOCK));
  } catch (error) {
    if (errnoOf(error) === "ENOENT" || errnoOf(error) === "ENOTDIR") throw unreadable("absent", "does not exist");
    throw unreadable("other", `cannot be read: ${errnoOf(error) === "EISDIR" ? "it is a folder" : messageOf(error)}`);
  }
  if (bytes.length > maxBytes) throw unreadable("too_large", `is larger than ${maxBytes / MEBIBYTE} MiB`);
  return bytes;
}

const isText = (bytes: Uint8Array): boolean => isUtf8(bytes) && !bytes.includes(0);

function firstBadLine(bytes: Uint8Array): number {
  for (let line = 1, start = 0; ; line++) {
    const end = bytes.indexOf(NEWLINE, start);
    if (end < 0 || !isText(bytes.subarray(start, end))) return line;
    start = end + 1;
  }
}

/**
 * The text of one of rea's own files. They are UTF-8, with or without a byte-order mark, and anything else is refused: a
 * guess would type other letters than were written, or let a blocked name through. `bytes` is for a file that is read already.
 */
export function readInput(path: string, kind: InputKind, bytes: Uint8Array = readBytes(path, kind)): string {
  if (isText(bytes)) return new TextDecoder().decode(bytes);
  const cause = "this line is not UTF-8 text. The file may have been saved as Windows-1252 or UTF-16.";
  throw invalidInput(path, { ...kind, remedy: "Save the file as UTF-8." }, cause, { line: firstBadLine(bytes) });
}

/** A JSON file that rea has written. One that a person writes goes through `parseWrittenJson`. */
export function readRecord(path: string, kind: InputKind, bytes?: Uint8Array): unknown {
  const text = readInput(path, kind, bytes);
  try {
    return JSON.parse(text);
  } catch (error) {
    const { parseWrittenJson } = require("./written-json") as typeof import("./written-json");
    parseWrittenJson(text, (cause, place) => invalidInput(path, kind, cause, place), { strict: true });
    throw invalidInput(path, kind, `not JSON: ${messageOf(error)}`);
  }
}
