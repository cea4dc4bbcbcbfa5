import { isUtf8 } from "node:buffer";
import { messageOf } from "../../core/errors";
import { MAX_FILE_BYTES } from "../../host/file-tree";
import { type Allowance, refuseIfTooManyEntries, unpacksTooLarge } from "../limits";
import { Unviewable } from "../view";

// Loaded on first use: most files are not compressed, and node:zlib is slow to start.
const zlib = () => process.getBuiltinModule("node:zlib");
const MIN_CHUNK = 1024;
const isOverflow = (error: unknown): boolean => error instanceof RangeError;

/** The trailer's size can lie, so it only raises the limit above that of a plain file, and sizes the buffer. */
export function gunzip(bytes: Buffer, allowance: Allowance): Buffer {
  const declared = bytes.length >= 18 ? bytes.readUInt32LE(bytes.length - 4) : 0;
  const expected = declared <= allowance.remaining ? declared : 0;
  try {
    const content = zlib().gunzipSync(bytes, {
      maxOutputLength: Math.max(expected, MAX_FILE_BYTES),
      chunkSize: Math.max(expected + 1, 64 * MIN_CHUNK),
    });
    allowance.spend(content.length);
    return content;
  } catch (error) {
    if (error instanceof Unviewable) throw error;
    if (!isOverflow(error)) throw new Unviewable("malformed", `Its gzip data is damaged: ${messageOf(error)}.`);
    if (declared > allowance.remaining) throw unpacksTooLarge();
    throw new Unviewable("limit_exceeded", "It unpacks to more than 64 MiB, and to more than it declares.");
  }
}

export interface ZipMember {
  name: string;
  size: number;
  flags: number;
  method: number;
  crc: number;
  packedSize: number;
  headerAt: number;
}

const END_OF_DIRECTORY = Buffer.from("PK\x05\x06", "latin1");
const [LOCAL_HEADER, DIRECTORY_ENTRY, ZIP64_LOCATOR] = [0x04034b50, 0x02014b50, 0x07064b50];
const [STORED, DEFLATED] = [0, 8];
const CP437_UPPER_HALF =
  "ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜ¢£¥₧ƒáíóúñÑªº¿⌐¬½¼¡«»░▒▓│┤╡╢╖╕╣║╗╝╜╛┐└┴┬├─┼╞╟╚╔╩╦╠═╬╧╨╤╥╙╘╒╓╫╪┘┌█▄▌▐▀αßΓπΣσµτΦΘΩδ∞φε∩≡±≥≤⌠⌡÷≈°∙·√ⁿ²■\u00a0";

const damaged = (detail: string): Unviewable => new Unviewable("malformed", `The zip archive is damaged: ${detail}.`);
const read64 = (bytes: Buffer, at: number): number => Number(bytes.readBigUInt64LE(at));

/** Many programs write UTF-8 names without setting the flag that says so. */
function decodeName(bytes: Buffer): string {
  if (isUtf8(bytes)) return bytes.toString();
  return bytes
    .toString("latin1")
    .replace(/[\x80-\xff]/g, (upper) => CP437_UPPER_HALF.charAt(upper.charCodeAt(0) - 128));
}

function applyZip64(member: ZipMember, extra: Buffer): void {
  for (let at = 0; at + 4 <= extra.length; at += 4 + extra.readUInt16LE(at + 2)) {
    if (extra.readUInt16LE(at) !== 1) continue;
    const wide = (["size", "packedSize", "headerAt"] as const).filter((field) => member[field] === 0xffffffff);
    for (const [index, field] of wide.entries()) member[field] = read64(extra, at + 4 + 8 * index);
  }
}

function readDirectory(bytes: Buffer): ZipMember[] {
  const end = bytes.lastIndexOf(END_OF_DIRECTORY, -22);
  if (end < 0 || end < bytes.length - 22 - 0xffff) throw damaged("its directory is missing");
  const zip64 = end >= 76 && bytes.readUInt32LE(end - 20) === ZIP64_LOCATOR;
  const stop = zip64 ? end - 76 : end;
  const members: ZipMember[] = [];
  let at = stop - (zip64 ? read64(bytes, stop + 40) : bytes.readUInt32LE(end + 12));
  while (at < stop) {
    if (bytes.readUInt32LE(at) !== DIRECTORY_ENTRY) throw damaged("its directory is broken");
    const extraAt = at + 46 + bytes.readUInt16LE(at + 28);
    const commentAt = extraAt + bytes.readUInt16LE(at + 30);
    const member = {
      name: decodeName(bytes.subarray(at + 46, extraAt)),
      flags: bytes.readUInt16LE(at + 8),
      method: bytes.readUInt16LE(at + 10),
      crc: bytes.readUInt32LE(at + 16),
      packedSize: bytes.readUInt32LE(at + 20),
      size: bytes.readUInt32LE(at + 24),
      headerAt: bytes.readUInt32LE(at + 42),
    };
    applyZip64(member, bytes.subarray(extraAt, commentAt));
    refuseIfTooManyEntries(members.push(member));
    at = commentAt + bytes.readUInt16LE(at + 32);
  }
  return members;
}

/** Lists an archive and charges all that it declares to the allowance, before anything is unpacked. */
export function listZip(bytes: Buffer, allowance: Allowance): ZipMember[] {
  let members: ZipMember[];
  try {
    members = readDirectory(bytes);
  } catch (error) {
    throw error instanceof RangeError ? damaged("its directory is cut short") : error;
  }
  allowance.spend(members.reduce((sum, member) => sum + Math.max(member.size, member.packedSize), 0));
  return members;
}

/** One entry's content, which must have the size and checksum that the directory declares. */
export function unzipMember(bytes: Buffer, member: ZipMember): Buffer {
  const { flags, method, headerAt, size } = member;
  if (flags & 1) throw new Unviewable("malformed", "The entry is encrypted.");
  if (method !== STORED && method !== DEFLATED) {
    throw new Unviewable("malformed", `The entry uses compression method ${method}; only deflate is read.`);
  }
  if (headerAt + 30 > bytes.length || bytes.readUInt32LE(headerAt) !== LOCAL_HEADER) {
    throw damaged("the entry is not where the directory says");
  }
  const start = headerAt + 30 + bytes.readUInt16LE(headerAt + 26) + bytes.readUInt16LE(headerAt + 28);
  let content = bytes.subarray(start, start + member.packedSize);
  if (method === DEFLATED && content.length > 0) {
    try {
      content = zlib().inflateRawSync(content, { maxOutputLength: size + 1, chunkSize: Math.max(size + 1, MIN_CHUNK) });
    } catch (error) {
      throw damaged(isOverflow(error) ? "the entry unpacks to more than it declares" : messageOf(error));
    }
  }
  if (content.length !== size || Bun.hash.crc32(content) !== member.crc) throw damaged("the entry's checksum is wrong");
  return content;
}
