import { sha256 } from "../../core/sha256";
import { pathFromBytes } from "../../host/path-bytes";
import { refuseIfTooManyEntries } from "../limits";
import { type Document, Unviewable, type ZipEntry, type ZipView } from "../view";
import type { Source } from "./reader";
import { unviewedInEntry } from "./unviewed";

// Bun.Archive lists only plain files, without links or modes, and does so asynchronously.

declare module "../view" {
  interface ViewByFormat {
    tar: ZipView;
  }
}

const BLOCK = 512;
const [CHECKSUM_START, CHECKSUM_END] = [148, 156];
/** Headers that describe the next one: a pax record, and GNU's long name and long link. */
const PREFACES = "xLK";
const KINDS: Readonly<Record<string, string>> = { 2: "link", 3: "character device", 4: "block device", 6: "pipe" };

const damaged = (detail: string): Unviewable => new Unviewable("malformed", `The tar archive is damaged: ${detail}.`);

function textIn(bytes: Buffer, start = 0, length = bytes.length): string {
  const field = bytes.subarray(start, start + length);
  return pathFromBytes(field.includes(0) ? field.subarray(0, field.indexOf(0)) : field);
}

const octalIn = (header: Buffer, start: number, length: number): number =>
  Number.parseInt(textIn(header, start, length).trim() || "0", 8);

function requireChecksum(header: Buffer): void {
  const sum = header.reduce((total, byte, at) => total + (at >= CHECKSUM_START && at < CHECKSUM_END ? 32 : byte), 0);
  if (sum !== octalIn(header, CHECKSUM_START, 8)) throw damaged("a header's checksum is wrong");
}

/** What a preface says, under the names that pax has for it. A pax record is `LENGTH key=value` and a line end. */
function prefaceOf(type: string, content: Buffer): Record<string, string> {
  if (type !== "x") return { [type === "L" ? "path" : "linkpath"]: textIn(content) };
  const records: Record<string, string> = {};
  for (let at = 0, length = 0; at < content.length; at += length) {
    length = Number.parseInt(content.toString("latin1", at, at + 20), 10);
    if (!(length > 0)) throw damaged("an extended header is broken");
    const [, key = "", value = ""] = /^\d+ ([^=]*)=(.*)\n$/s.exec(textIn(content, at, length)) ?? [];
    records[key] = value;
  }
  return records;
}

const withoutDot = (path: string): string => path.replace(/^(?:\.\/)+/, "");

/** The files as they would be unpacked: the last of a name counts, and a hard link is its file again. Times and owners are left out. */
export function readTar({ bytes, allowance, isInnermost, readInside, unviewed }: Source): ZipView | undefined {
  if (isInnermost) return undefined;
  const entries = new Map<string, ZipEntry>();
  const contents = new Map<string, { document: Document; isPrivate: boolean }>();
  let preface: Record<string, string> = {};
  for (let at = 0; at < bytes.length; ) {
    const header = bytes.subarray(at, at + BLOCK);
    if (header.every((byte) => byte === 0)) break;
    if (header.length < BLOCK) throw damaged("it is cut short");
    requireChecksum(header);
    const type = textIn(header, 156, 1);
    const isPreface = type !== "" && PREFACES.includes(type);
    const size = Number((isPreface ? undefined : preface.size) ?? octalIn(header, 124, 12));
    if (!(size >= 0 && at + BLOCK + size <= bytes.length)) throw damaged("it is cut short");
    const content = bytes.subarray(at + BLOCK, at + BLOCK + size);
    at += BLOCK + Math.ceil(size / BLOCK) * BLOCK;
    if (isPreface) Object.assign(preface, prefaceOf(type, content));
    if (isPreface || type === "g") continue;

    const folder = header.toString("latin1", 257, 263) === "ustar\0" ? textIn(header, 345, 155) : "";
    const path = withoutDot(preface.path ?? (folder && `${folder}/`) + textIn(header, 0, 100));
    const target = preface.linkpath ?? textIn(header, 157, 100);
    preface = {};
    if (path === "" || path === ".") continue;
    const name = type === "5" ? path.replace(/\/?$/, "/") : path;
    const linked = type === "1" ? entries.get(withoutDot(target)) : undefined;
    if (linked) {
      allowance.spend(linked.size);
      entries.set(name, { ...linked, name });
      const content = contents.get(linked.name);
      if (content) contents.set(name, content);
    } else {
      const document = readInside(content, name);
      const { format, view, error } = document;
      contents.set(name, { document, isPrivate: (octalIn(header, 100, 8) & 0o077) === 0 });
      const isExecutable = type !== "5" && (octalIn(header, 100, 8) & 0o100) !== 0;
      const kind =
        KINDS[type === "1" ? "2" : type]?.concat(target && ` to ${target}`) ?? (isExecutable && "executable");
      entries.set(name, { name, size, sha256: sha256(content), format, view, error, ...(kind && { kind }) });
    }
    refuseIfTooManyEntries(entries.size);
  }
  for (const [index, name] of [...entries.keys()].entries()) {
    const { document, isPrivate } = contents.get(name) ?? {};
    if (isPrivate) unviewed.push({ kind: "spelling", path: ["entries", index], text: `${name}: only for its owner` });
    if (document) for (const each of unviewedInEntry(document, name, index)) unviewed.push(each);
  }
  return { entries: [...entries.values()], entry_count: entries.size, truncated: false };
}
