import type { CapturedHost } from "../capture-format/capture";
import { systemPath } from "../host/path-bytes";
import { asBuffer } from "../host/signatures";
import { COMPUTER_HOME, type SeedFile } from "./plan-schema";

export type HomeEncoding = NonNullable<SeedFile["home_encoding"]>;

/** How many characters before a path tell whether it starts there. */
const CONTEXT = 64;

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

export function asUtf8(bytes: Uint8Array): Buffer {
  const encoding = encodingByMark(bytes);
  if (encoding === "utf-8") return asBuffer(bytes);
  return Buffer.from(new TextDecoder(encoding as "utf-16").decode(bytes));
}

/**
 * Where `home` stands as a whole path: `/home/ann` is in `/home/ann/a`, `"/home/ann"` and `It is /home/ann.`, but not
 * in `/home/anna`, `/home/ann.old` or `/mnt/home/ann`. src/guest/rea_home_spelling.py holds the same rule.
 */
export function homeOffsets(bytes: Uint8Array, home: string, encoding: HomeEncoding): number[] {
  const text = asBuffer(bytes);
  const needle = encode(home, encoding);
  const width = encoding === "utf-8" ? 1 : 2;
  const characterAt = (at: number): string => {
    if (at < 0 || at + width > text.length || (at === 0 && width === 2)) return "";
    const unit = width === 1 ? text.readUint8(at) : text[encoding === "utf-16le" ? "readUint16LE" : "readUint16BE"](at);
    return String.fromCharCode(unit);
  };
  const continuesName = (at: number): boolean => /[\w\u0080-\uffff-]/.test(characterAt(at));
  const continuesPath = (at: number): boolean => {
    const before = Array.from({ length: CONTEXT }, (_, index) => characterAt(at - (CONTEXT - index) * width)).join("");
    // A home of one step, such as `/root`, is also the end of a relative path and of an XML closing tag.
    if (home.lastIndexOf("/") === 0 && /[\w.<-]$/.test(before)) return true;
    return /\/[\w.-]+$/.test(before) && !/file:\/\/[\w.-]+$/.test(before);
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

/** How applications write a path into a text file: plainly, in a URL, wholly percent-encoded, or as some JSON does. */
const SPELLINGS: readonly ((path: string) => string)[] = [
  (path) => path,
  (path) => encodeURI(path.toWellFormed()),
  (path) => encodeURIComponent(path.toWellFormed()),
  (path) => path.replaceAll("/", "\\/"),
];

/** Each spelling of the captured home, longest first, with what stands for it on the computer. */
export function homeRespellings(host: Pick<CapturedHost, "home" | "physical_home">): Map<string, string> {
  const homes = [host.home, host.physical_home].map((home) => home.replace(/\/+$/, ""));
  const pairs = homes
    .filter((home) => home !== "" && home !== COMPUTER_HOME)
    .sort((left, right) => right.length - left.length)
    .flatMap((home) => SPELLINGS.map((spell): [string, string] => [spell(home), spell(COMPUTER_HOME)]));
  return new Map(pairs);
}
