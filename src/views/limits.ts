import { MAX_FILE_BYTES } from "../host/file-tree";
import { Unviewable } from "./view";

export const MEBIBYTE = 1024 * 1024;
export const MAX_UNPACKED_BYTES = 256 * MEBIBYTE;
export const MAX_DEPTH = 500;
const MAX_ZIP_ENTRIES = 250_000;
/** Of lines, and of `<`, `[` and `{`, in all the text of one file. Each costs far more memory than the byte that it takes in the file. */
export const MAX_PARTS = 10_000_000;

export function tooDeep(): Unviewable {
  return new Unviewable("limit_exceeded", `It is nested more than ${MAX_DEPTH} levels deep.`);
}

export function refuseIfTooManyEntries(count: number): void {
  if (count > MAX_ZIP_ENTRIES) throw new Unviewable("limit_exceeded", `It has more than ${MAX_ZIP_ENTRIES} entries.`);
}

export function unpacksTooLarge(): Unviewable {
  return new Unviewable("limit_exceeded", `It unpacks to more than ${MAX_UNPACKED_BYTES / MEBIBYTE} MiB.`);
}

/** What one file may still unpack to, over all the archives nested in it. */
export class Allowance {
  remaining = MAX_UNPACKED_BYTES;
  private computed = 0;
  private lines = 0;
  private openings = 0;
  private pixels = 0;

  spend(bytes: number): void {
    this.remaining -= bytes;
    this.refuseIfOverdrawn();
  }

  /** A database may compute no more than it could have stored. */
  spendComputed(bytes: number): void {
    this.computed += bytes;
    this.refuseIfOverdrawn();
  }

  /** The pixels of all the pictures so far. Past their limit only further pictures are refused, not the archive. */
  countPixels(more: number): number {
    this.pixels += more;
    return this.pixels;
  }

  spendParts(text: Uint8Array): void {
    let { lines, openings } = this;
    for (let at = 0; at < text.length && lines <= MAX_PARTS && openings <= MAX_PARTS; at++) {
      const byte = text[at];
      if (byte === 0x0a) lines++;
      else if (byte === 0x3c || byte === 0x5b || byte === 0x7b) openings++;
    }
    [this.lines, this.openings] = [lines, openings];
    this.refuseIfOverdrawn();
  }

  refuseIfOverdrawn(): void {
    if (this.remaining < 0) throw unpacksTooLarge();
    if (this.computed > MAX_FILE_BYTES)
      throw new Unviewable("limit_exceeded", `Its computed columns hold more than ${MAX_FILE_BYTES / MEBIBYTE} MiB.`);
    if (Math.max(this.lines, this.openings) > MAX_PARTS) {
      throw new Unviewable("limit_exceeded", `It has more than ${MAX_PARTS / 1e6} million lines, tags or brackets.`);
    }
  }
}
