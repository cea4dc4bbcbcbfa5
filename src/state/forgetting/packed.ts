import { MAX_FILE_BYTES } from "../../host/file-tree";
import { isZip, startsWith } from "../../host/signatures";
import { listZip, unzipMember } from "../../views/formats/unpack";
import { Allowance } from "../../views/limits";

const zlib = () => process.getBuiltinModule("node:zlib");
const LIMIT = { maxOutputLength: MAX_FILE_BYTES };
/** How far into a file a container's header may push its first zlib stream. */
const LONGEST_HEADER = 256;
/** xz, bzip2, 7z and LZ4 frames. */
const UNREAD_PACKING = ["\xfd7zXZ", "BZh9", "7z\xbc\xaf", "\x04\x22\x4d\x18"];

/** Mozilla's wrapping of one LZ4 block. */
function mozillaLz4(bytes: Buffer): Buffer {
  const plain = Buffer.alloc(Math.min(bytes.readUInt32LE(8), MAX_FILE_BYTES));
  let [from, to] = [12, 0];
  const lengthFrom = (nibble: number): number => {
    let length = nibble;
    for (let more = nibble === 15 ? 255 : 0; more === 255; length += more) more = bytes.readUInt8(from++);
    return length;
  };
  while (from < bytes.length && to < plain.length) {
    const token = bytes.readUInt8(from++);
    const literals = lengthFrom(token >> 4);
    to += bytes.copy(plain, to, from, from + literals);
    from += literals + 2;
    if (from > bytes.length) break;
    const distance = bytes.readUInt16LE(from - 2);
    for (let left = lengthFrom(token & 15) + 4; left > 0; left--, to++)
      plain.writeUInt8(plain.readUInt8(to - distance), to);
  }
  return plain;
}

/** zlib streams behind a short header, one after another, as in Qt's `qCompress` and LibreOffice's `.pack` files. */
function zlibStreams(bytes: Buffer): Buffer[] {
  const streams: Buffer[] = [];
  let allowed = MAX_FILE_BYTES;
  for (let at = bytes.indexOf(0x78); at >= 0 && at + 2 < bytes.length; at = bytes.indexOf(0x78, at + 1)) {
    if (streams.length === 0 && at > LONGEST_HEADER) break;
    if (bytes.readUInt16BE(at) % 31 !== 0) continue;
    try {
      const stream = zlib().inflateSync(bytes.subarray(at), { maxOutputLength: allowed });
      allowed -= stream.length;
      streams.push(stream);
    } catch {
      // Two bytes looked like a stream's start by chance.
    }
  }
  return streams;
}

/** What a binary file holds in packed form. Undefined when it is packed and cannot be unpacked. */
export function packedParts(bytes: Buffer): Buffer[] | undefined {
  try {
    if (startsWith(bytes, "\x1f\x8b\x08")) return [zlib().gunzipSync(bytes, LIMIT)];
    if (startsWith(bytes, "\x28\xb5\x2f\xfd")) return [zlib().zstdDecompressSync(bytes, LIMIT)];
    if (startsWith(bytes, "mozLz40\0")) return [mozillaLz4(bytes)];
    if (isZip(bytes)) return listZip(bytes, new Allowance()).map((member) => unzipMember(bytes, member));
  } catch {
    return undefined;
  }
  if (UNREAD_PACKING.some((magic) => startsWith(bytes, magic))) return undefined;
  return startsWith(bytes, "\x89PNG") ? [] : zlibStreams(bytes);
}
