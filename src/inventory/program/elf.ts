import { type ReadAt, readParts } from "../files";

/** What the dynamic loader reads from an ELF file. */
export interface Elf {
  /** Word size and processor. A library serves only a program with the same. */
  machine: string;
  /** It names a loader, which a library does not. */
  isProgram: boolean;
  needed: string[];
  rpath: string[];
  runpath: string[];
}

const PT_LOAD = 1;
const PT_DYNAMIC = 2;
const PT_INTERP = 3;
const DT_NEEDED = 1;
const DT_STRTAB = 5;
const DT_RPATH = 15;
const DT_RUNPATH = 29;
const MAX_DYNAMIC_BYTES = 1 << 16;
const MAX_STRING_BYTES = 4096;

function parse(read: ReadAt): Elf | undefined {
  const header = read(0, 64);
  if (header.toString("latin1", 0, 4) !== "\x7fELF" || header[5] !== 1) return undefined;
  const width = header[4] === 2 ? 8 : 4;
  const word = (bytes: Buffer, at: number) =>
    width === 8 ? Number(bytes.readBigUInt64LE(at)) : bytes.readUInt32LE(at);

  const tableStart = word(header, 24 + width);
  const entrySize = header.readUInt16LE(30 + 3 * width);
  const segments = Array.from({ length: header.readUInt16LE(32 + 3 * width) }, (_, index) => {
    const entry = read(tableStart + index * entrySize, 7 * width);
    const [offset = 0, address = 0, , size = 0] = [1, 2, 3, 4].map((field) => word(entry, field * width));
    return { type: entry.readUInt32LE(0), offset, address, size };
  });

  const dynamic = segments.find(({ type }) => type === PT_DYNAMIC);
  const table = dynamic ? read(dynamic.offset, Math.min(dynamic.size, MAX_DYNAMIC_BYTES)) : Buffer.alloc(0);
  const entries: { tag: number; value: number }[] = [];
  for (let at = 0; at + 2 * width <= table.length && word(table, at) !== 0; at += 2 * width) {
    entries.push({ tag: word(table, at), value: word(table, at + width) });
  }

  const stringsAddress = entries.find(({ tag }) => tag === DT_STRTAB)?.value ?? -1;
  const holder = segments.find(
    ({ type, address, size }) => type === PT_LOAD && address <= stringsAddress && stringsAddress < address + size,
  );
  const strings = (wanted: number): string[] =>
    entries.flatMap(({ tag, value }) => {
      if (tag !== wanted || !holder) return [];
      const bytes = read(holder.offset + stringsAddress - holder.address + value, MAX_STRING_BYTES);
      return bytes.toString("utf8", 0, bytes.indexOf(0));
    });
  return {
    machine: `${width}/${header.readUInt16LE(18)}`,
    isProgram: segments.some(({ type }) => type === PT_INTERP),
    needed: strings(DT_NEEDED),
    rpath: strings(DT_RPATH).flatMap((list) => list.split(":")),
    runpath: strings(DT_RUNPATH).flatMap((list) => list.split(":")),
  };
}

/** Undefined unless the file is little-endian ELF. It is only read: ldd would run code from it. */
export function readElf(path: string): Elf | undefined {
  return readParts(path, parse);
}
