import { systemPath } from "../../host/path-bytes";
import type { SeedFile } from "./schema";

export type HomeEncoding = NonNullable<SeedFile["home_encoding"]>;

function encode(path: string, encoding: HomeEncoding): Buffer {
  if (encoding === "utf-8") return Buffer.from(systemPath(path));
  const units = Buffer.from(path, "utf16le");
  return encoding === "utf-16be" ? units.swap16() : units;
}

/** UTF-16 by its byte-order mark. Anything else counts as UTF-8, which spells ASCII as all other text files do. */
export function encodingByMark(bytes: Uint8Array): HomeEncoding {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return "utf-16le";
  return bytes[0] === 0xfe && bytes[1] === 0xff ? "utf-16be" : "utf-8";
}

/**
 * Where `home` stands as a whole path: `/home/ann` is in `/home/ann/a`, `"/home/ann"` and `It is /home/ann.`, but not
 * in `/home/anna`, `/home/ann.old` or `/mnt/home/ann`. src/guest/app_home.py holds the same rule.
 */
export function homeOffsets(bytes: Uint8Array, home: string, encoding: HomeEncoding): number[] {
  const text = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  const needle = encode(home, encoding);
  const width = encoding === "utf-8" ? 1 : 2;
  const characterAt = (at: number): string => {
    if (at < 0 || at + width > text.length || (at === 0 && width === 2)) return "";
    const unit = width === 1 ? text.readUint8(at) : text[encoding === "utf-16le" ? "readUint16LE" : "readUint16BE"](at);
    return String.fromCharCode(unit);
  };
  const continuesName = (at: number): boolean => /[\w\u0080-\uffff-]/.test(characterAt(at));
  // `/mnt/home/ann` is another folder, while `-I/home/ann` and `\n/home/ann` are the home.
  const continuesPath = (at: number): boolean => {
    let start = at;
    while (/[\w.-]/.test(characterAt(start - width))) start -= width;
    return start < at && characterAt(start - width) === "/" && characterAt(start - 2 * width) !== "/";
  };
  const offsets: number[] = [];
  for (let at = text.indexOf(needle); at >= 0; at = text.indexOf(needle, at + 1)) {
    const end = at + needle.length;
    if (at % width !== 0 || at < (offsets.at(-1) ?? -needle.length) + needle.length || continuesPath(at)) continue;
    if (!continuesName(characterAt(end) === "." ? end + width : end)) offsets.push(at);
  }
  return offsets;
}

export function respellHome(bytes: Uint8Array, from: string, to: string, encoding: HomeEncoding): Uint8Array {
  if (from === to) return bytes;
  const [oldLength, replacement] = [encode(from, encoding).length, encode(to, encoding)];
  const pieces: Uint8Array[] = [];
  let copied = 0;
  for (const at of homeOffsets(bytes, from, encoding)) {
    pieces.push(bytes.subarray(copied, at), replacement);
    copied = at + oldLength;
  }
  return pieces.length === 0 ? bytes : Buffer.concat([...pieces, bytes.subarray(copied)]);
}

export function respellHomeInText(text: string, from: string, to: string): string {
  return Buffer.from(respellHome(Buffer.from(text), from, to, "utf-8")).toString();
}
