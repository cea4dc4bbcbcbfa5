import type { ZipMember } from "../../views/formats/unpack";

const [LOCAL_HEADER, DIRECTORY_ENTRY, END_OF_DIRECTORY] = [0x04034b50, 0x02014b50, 0x06054b50];
const [VERSION, NAME_IS_UTF8, STORED] = [20, 0x800, 0];

/** Little-endian numbers, each with its width in bytes. */
function fields(...numbers: readonly (readonly [width: 2 | 4, value: number])[]): Buffer {
  const bytes = Buffer.alloc(numbers.reduce((sum, [width]) => sum + width, 0));
  numbers.reduce((at, [width, value]) => bytes.writeUIntLE(value, at, width), 0);
  return bytes;
}

/**
 * An archive in which some members have new content. They keep their order and their times. New content is stored
 * without compression, and the rest is copied as it is packed, so the bytes depend on no compressor.
 */
export function zipWith(
  original: Buffer,
  members: readonly { member: ZipMember; content: Uint8Array | undefined }[],
): Buffer {
  const [body, directory]: [Uint8Array[], Uint8Array[]] = [[], []];
  let offset = 0;
  for (const { member, content } of members) {
    const { headerAt } = member;
    const start = headerAt + 30 + original.readUInt16LE(headerAt + 26) + original.readUInt16LE(headerAt + 28);
    const packed = content ?? original.subarray(start, start + member.packedSize);
    const name = Buffer.from(member.name);
    const shared = fields(
      [2, VERSION],
      [2, name.length === member.name.length ? 0 : NAME_IS_UTF8],
      [2, content ? STORED : member.method],
      [4, original.readUInt32LE(headerAt + 10)],
      [4, content ? Bun.hash.crc32(content) : member.crc],
      [4, packed.length],
      [4, content?.length ?? member.size],
      [2, name.length],
      [2, 0],
    );
    body.push(fields([4, LOCAL_HEADER]), shared, name, packed);
    directory.push(fields([4, DIRECTORY_ENTRY], [2, VERSION]), shared, Buffer.alloc(10), fields([4, offset]), name);
    offset += 4 + shared.length + name.length + packed.length;
  }
  const [listing, count] = [Buffer.concat(directory), members.length];
  const end = fields([4, END_OF_DIRECTORY], [4, 0], [2, count], [2, count], [4, listing.length], [4, offset], [2, 0]);
  return Buffer.concat([...body, listing, end]);
}
