import { isUtf8 } from "node:buffer";
import { readdirSync, realpathSync } from "node:fs";
import { shellQuote } from "../core/shell-quote";

// Linux names are bytes. A byte that is not part of valid UTF-8 is held in a string as the lone surrogate
// U+DC00 + byte. Python spells such names the same way, and the spelling survives JSON.

const ESCAPED_BYTE = /([\udc80-\udcff])/u;

export function pathFromBytes(bytes: Uint8Array): string {
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  if (isUtf8(buffer)) return buffer.toString();
  let text = "";
  for (let at = 0; at < buffer.length; ) {
    const length = [1, 2, 3, 4].find((candidate) => isUtf8(buffer.subarray(at, at + candidate)));
    text += length ? buffer.toString("utf8", at, at + length) : String.fromCharCode(0xdc00 + buffer.readUint8(at));
    at += length ?? 1;
  }
  return text;
}

/** What to hand to `node:fs` for a path that may hold escaped bytes. */
export function systemPath(path: string): string | Buffer {
  if (path.isWellFormed()) return path;
  const pieces = path.split(ESCAPED_BYTE);
  return Buffer.concat(
    pieces.map((piece, index) => (index % 2 ? Buffer.of(piece.charCodeAt(0) - 0xdc00) : Buffer.from(piece))),
  );
}

export const realPath = (path: string): string => pathFromBytes(realpathSync(systemPath(path), "buffer"));

export function listNames(folder: string): string[] {
  const names = readdirSync(systemPath(folder));
  if (!names.some((name) => name.includes("\ufffd"))) return names;
  return readdirSync(systemPath(folder), { encoding: "buffer" }).map(pathFromBytes);
}

/** Bun passes only UTF-8 to a program. A shell can spell the other bytes, and then becomes the program. */
export function spawnable(command: readonly string[]): string[] {
  if (command.every((word) => word.isWellFormed())) return [...command];
  const spell = (piece: string, index: number): string =>
    index % 2 ? `"$(printf '\\${(piece.charCodeAt(0) - 0xdc00).toString(8)}')"` : shellQuote(piece);
  const words = command.map((word) => word.split(ESCAPED_BYTE).map(spell).join(""));
  return ["/bin/sh", "-c", `exec ${words.join(" ")}`];
}
