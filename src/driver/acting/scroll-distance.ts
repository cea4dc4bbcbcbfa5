import type { Pixels } from "../x11/pixels";

/** Narrow strips are compared separately, so that what stands still beside the content does not hide its movement. */
const STRIP_PIXELS = 48;
const MIN_VOTES = 12;

/** Of the distances with the most votes, so many are tried on the whole picture. */
const TRIED_DISTANCES = 6;

/** Per strip, a digest of each line of pixels. */
function linesOf({ width, height, data }: Pixels, vertical: boolean): Int32Array[] {
  const words = new Uint32Array(data.buffer.slice(data.byteOffset, data.byteOffset + data.length));
  const [length, breadth] = vertical ? [height, width] : [width, height];
  return Array.from({ length: Math.ceil(breadth / STRIP_PIXELS) }, (_, strip) => {
    const end = Math.min(breadth, (strip + 1) * STRIP_PIXELS);
    return new Int32Array(length).map((_line, along) => {
      let hash = 0;
      for (let across = strip * STRIP_PIXELS; across < end; across++) {
        const pixel = words[vertical ? along * width + across : across * width + along] ?? 0;
        hash = Math.imul(hash ^ (pixel & 0xffffff), 0x9e3779b1) ^ (hash >>> 15);
      }
      return hash;
    });
  });
}

/** The position of each line that occurs only once. */
function uniqueLines(strip: Int32Array): Map<number, number> {
  const lines = new Map<number, number>();
  for (const [along, hash] of strip.entries()) lines.set(hash, lines.has(hash) ? -1 : along);
  return lines;
}

/** Of the lines that have changed, the share that came from `distance` away. */
function explainedBy(distance: number, before: readonly Int32Array[], after: readonly Int32Array[]): number {
  let [explained, changed] = [0, 0];
  for (const [strip, lines] of after.entries()) {
    for (const [along, hash] of lines.entries()) {
      const source = before[strip]?.[along + distance];
      if (source === undefined || hash === before[strip]?.[along]) continue;
      changed++;
      if (hash === source) explained++;
    }
  }
  return explained / Math.max(1, changed);
}

/**
 * How many pixels the view has scrolled between two pictures of one area: positive when it went down or right. With `sign`,
 * only that direction counts. Undefined when no single movement explains the change. Rows that repeat give a wrong distance
 * many votes, so the one that explains most of the change wins.
 */
export function scrollDistance(first: Pixels, second: Pixels, vertical: boolean, sign = 0): number | undefined {
  const [before, after] = [linesOf(first, vertical), linesOf(second, vertical)];
  const votes = new Map<number, number>();
  for (const [strip, lines] of before.entries()) {
    const later = uniqueLines(after[strip] ?? lines);
    for (const [hash, from] of uniqueLines(lines)) {
      const to = later.get(hash) ?? -1;
      if (from >= 0 && to >= 0 && from !== to && (from - to) * sign >= 0)
        votes.set(from - to, (votes.get(from - to) ?? 0) + 1);
    }
  }
  const [best, runnerUp] = [...votes]
    .filter(([, count]) => count >= MIN_VOTES)
    .sort(([, left], [, right]) => right - left)
    .slice(0, TRIED_DISTANCES)
    .map(([distance]) => ({ distance, unexplained: 1 - explainedBy(distance, before, after) }))
    .sort((left, right) => left.unexplained - right.unexplained);
  const isClear = best && best.unexplained < 0.5 && best.unexplained < (runnerUp?.unexplained ?? 1) * 0.8;
  return isClear ? best.distance : undefined;
}
