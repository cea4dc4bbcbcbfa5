import { damaged, refuseIfTooMany, slice } from "./stored";

const BYTES_OF_TYPE = [0, 1, 1, 2, 4, 8, 1, 1, 2, 4, 8, 4, 8, 4];
const [RATIONAL, SIGNED_RATIONAL] = [5, 10];

/** One directory of tags in a TIFF structure, which is also how EXIF is stored. */
export class Directory {
  private readonly entries = new Map<number, number>();
  private readonly end: number;

  constructor(
    private readonly file: Buffer,
    start: number,
  ) {
    this.end = start + 2 + 12 * this.integer(start, 2);
    for (let at = start + 2; at < this.end; at += 12) this.entries.set(this.integer(at, 2), at);
  }

  static first(file: Buffer): Directory {
    return new Directory(file, file[0] === 0x49 ? file.readUInt32LE(4) : file.readUInt32BE(4));
  }

  /** This directory and those that follow it. */
  chain(): Directory[] {
    const all = new Map<number, Directory>([[this.end, this]]);
    for (const { end } of all.values()) {
      if (this.integer(end, 4) === 0) break;
      const next = new Directory(this.file, this.integer(end, 4));
      if (all.has(next.end)) throw damaged("its pages form a circle");
      refuseIfTooMany(all.set(next.end, next).size, 0);
    }
    return [...all.values()];
  }

  private integer(at: number, size: number, bytes = this.file): number {
    return this.file[0] === 0x49 ? bytes.readUIntLE(at, size) : bytes.readUIntBE(at, size);
  }

  typeOf(tag: number): number | undefined {
    const at = this.entries.get(tag);
    return at === undefined ? undefined : this.integer(at + 2, 2);
  }

  bytes(tag: number): Buffer {
    const at = this.entries.get(tag);
    if (at === undefined) return Buffer.alloc(0);
    const length = (BYTES_OF_TYPE[this.typeOf(tag) ?? 0] ?? 0) * this.integer(at + 4, 4);
    return slice(this.file, length > 4 ? this.integer(at + 8, 4) : at + 8, length);
  }

  numbers(tag: number): number[] {
    const [type = 0, bytes] = [this.typeOf(tag), this.bytes(tag)];
    const size = BYTES_OF_TYPE[type] || 1;
    return Array.from({ length: bytes.length / size }, (_, index) => {
      const first = this.integer(index * size, Math.min(size, 4), bytes);
      if (type !== RATIONAL && type !== SIGNED_RATIONAL) return first;
      return (type === RATIONAL ? first : first | 0) / (this.integer(index * size + 4, 4, bytes) || 1);
    });
  }

  number(tag: number): number | undefined {
    return this.numbers(tag)[0];
  }

  /** The directory that a tag points to. */
  below(tag: number): Directory | undefined {
    const start = this.number(tag);
    return start ? new Directory(this.file, start) : undefined;
  }
}
