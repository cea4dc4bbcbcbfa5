import { sha256 } from "../../core/sha256";

/** From the first offset up to, but not including, the second. */
export type ByteRange = [number, number];

/** Two times can share a digit or a second, so bytes this near to one that differs belong to the same field. */
const REACH = 2;
const MOST_RANGES = 2000;
/** A file of which more differs between runs is compressed or shuffled, and no offset means the same in the next. */
const LARGEST_SHARE = 0.1;

/** Where other runs wrote other bytes, such as a time. Undefined when the files differ too much for that to be told. */
export function differingRanges(
  bytes: Uint8Array,
  others: readonly (Uint8Array | undefined)[],
): ByteRange[] | undefined {
  if (others.some((other) => other?.length !== bytes.length)) return undefined;
  const ranges: ByteRange[] = [];
  for (let at = 0; at < bytes.length && ranges.length <= MOST_RANGES; at++) {
    if (others.every((other) => other?.[at] === bytes[at])) continue;
    const [last, end] = [ranges.at(-1), Math.min(bytes.length, at + REACH + 1)];
    if (last && at - REACH <= last[1]) last[1] = end;
    else ranges.push([Math.max(0, at - REACH), end]);
  }
  const covered = ranges.reduce((sum, [start, end]) => sum + end - start, 0);
  return ranges.length <= MOST_RANGES && covered <= LARGEST_SHARE * bytes.length ? ranges : undefined;
}

/** The SHA-256 of the bytes, with those in `except` taken as zeros. */
export function digestApartFrom(bytes: Uint8Array, except: readonly ByteRange[] = []): string {
  const blanked = except.length > 0 ? Uint8Array.from(bytes) : bytes;
  for (const [start, end] of except) blanked.fill(0, start, end);
  return sha256(blanked);
}
