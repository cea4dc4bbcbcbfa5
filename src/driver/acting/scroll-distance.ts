import type { Pixels } from "../x11/pixels";

/** Narrow strips are compared separately, so that what stands still beside the content does not hide its movement. */
const STRIP_PIXELS = 48;
const MIN_VOTES = 12;

/** Per strip, the position of each line of pixels that occurs only once in it. */
function uniqueLines({ width, height, data }: Pixels, vertical: boolean): Map<number, number>[] {
  const words = new Uint32Array(data.buffer.slice(data.byteOffset, data.byteOffset + data.length));
  const [length, breadth] = vertical ? [height, width] : [width, height];
  return Array.from({ length: Math.ceil(breadth / STRIP_PIXELS) }, (_, strip) => {
    const lines = new Map<number, number>();
    const end = Math.min(breadth, (strip + 1) * STRIP_PIXELS);
    for (let along = 0; along < length; along++) {
      let hash = 0;
      for (let across = strip * STRIP_PIXELS; across < end; across++) {
        const pixel = words[vertical ? along * width + across : across * width + along] ?? 0;
        hash = Math.imul(hash ^ (pixel & 0xffffff), 0x9e3779b1) ^ (hash >>> 15);
      }
      lines.set(hash, lines.has(hash) ? -1 : along);
    }
    return lines;
  });
}

/**
 * How many pixels the view has scrolled between two pictures of one area: positive when it went down or right.
 * Undefined when no single movement explains the change.
 */
export function scrollDistance(before: Pixels, after: Pixels, vertical: boolean): number | undefined {
  const votes = new Map<number, number>();
  const later = uniqueLines(after, vertical);
  for (const [strip, lines] of uniqueLines(before, vertical).entries()) {
    for (const [hash, from] of lines) {
      const to = later[strip]?.get(hash) ?? -1;
      if (from >= 0 && to >= 0 && from !== to) votes.set(from - to, (votes.get(from - to) ?? 0) + 1);
    }
  }
  const [[distance, count] = [0, 0], [, runnerUp] = [0, 0]] = [...votes].sort((first, second) => second[1] - first[1]);
  return count >= MIN_VOTES && count >= runnerUp * 2 ? distance : undefined;
}
