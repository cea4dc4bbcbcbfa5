import { Unviewable } from "./view";

export const MEBIBYTE = 1024 * 1024;
export const MAX_UNPACKED_BYTES = 256 * MEBIBYTE;
export const MAX_DEPTH = 500;
export const MAX_ZIP_ENTRIES = 250_000;
/** Of lines, and of `<`. Each costs far more memory than the byte that it takes in the file. */
export const MAX_PARTS = 10_000_000;

export function tooDeep(): Unviewable {
  return new Unviewable("limit_exceeded", `It is nested more than ${MAX_DEPTH} levels deep.`);
}

export function unpacksTooLarge(): Unviewable {
  return new Unviewable("limit_exceeded", `It unpacks to more than ${MAX_UNPACKED_BYTES / MEBIBYTE} MiB.`);
}

/** What one file may still unpack to, over all the archives nested in it. */
export class Allowance {
  remaining = MAX_UNPACKED_BYTES;

  spend(bytes: number): void {
    this.remaining -= bytes;
    if (this.remaining < 0) throw unpacksTooLarge();
  }
}

export function refuseTooManyParts(bytes: Uint8Array): void {
  if (bytes.length <= MAX_PARTS) return;
  let [lines, tags] = [0, 0];
  for (let at = 0; at < bytes.length; at++) {
    const byte = bytes[at];
    if ((byte === 0x0a && ++lines > MAX_PARTS) || (byte === 0x3c && ++tags > MAX_PARTS)) {
      throw new Unviewable("limit_exceeded", `It has more than ${MAX_PARTS / 1e6} million lines or tags.`);
    }
  }
}
