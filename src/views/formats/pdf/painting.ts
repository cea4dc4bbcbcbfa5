import { type Box, shortHash } from "./geometry";

/** Where marks can show. `outlines` tells apart the clipping paths that are no rectangles. */
export interface Clip {
  box: Box;
  outlines: string;
}

export const overlapOf = (one: Box, other: Box): Box => [
  Math.max(one[0], other[0]),
  Math.max(one[1], other[1]),
  Math.min(one[2], other[2]),
  Math.min(one[3], other[3]),
];

/** What a clip leaves of a mark. Empty when it takes no more than a point, since programs clip much that fits anyway. */
function cutOf({ box, outlines }: Clip, mark: Box): string {
  const left = overlapOf(mark, box);
  const isCut = left.some((edge, side) => Math.abs(edge - (mark[side] ?? 0)) > 1);
  return (isCut ? `cut to ${left}` : "") + outlines;
}

/**
 * What decides a page's look besides the marks themselves: the order in which words, drawings and pictures are painted
 * over each other, what is clipped, and effects such as a gradient or a blend mode.
 */
export class Painting {
  private readonly runs: { manner: string; count: number }[] = [];

  constructor(private readonly page: Box) {}

  /** Notes `count` marks that lie in `box`. Effects that are not in use are false or empty. */
  add(kind: string, count: number, box: Box, clip: Clip, effects: (string | false)[]): void {
    const manner = [kind, cutOf(clip, overlapOf(box, this.page)), ...effects].filter(Boolean).join(" ");
    const last = this.runs.at(-1);
    if (last?.manner === manner) last.count += count;
    else this.runs.push({ manner, count });
  }

  /** Undefined for a page with plain marks of one kind, whose list says all. */
  hash(): string | undefined {
    const isPlain = this.runs.length < 2 && !this.runs[0]?.manner.includes(" ");
    return isPlain ? undefined : shortHash(JSON.stringify(this.runs));
  }
}
