export interface Point {
  x: number;
  y: number;
}

export interface Box extends Point {
  width: number;
  height: number;
}

/** The area that two boxes share, or undefined when they share none. */
export function intersection(first: Box, second: Box): Box | undefined {
  const x = Math.max(first.x, second.x);
  const y = Math.max(first.y, second.y);
  const width = Math.min(first.x + first.width, second.x + second.width) - x;
  const height = Math.min(first.y + first.height, second.y + second.height) - y;
  return width > 0 && height > 0 ? { x, y, width, height } : undefined;
}

export function union(first: Box, second: Box): Box {
  const x = Math.min(first.x, second.x);
  const y = Math.min(first.y, second.y);
  const width = Math.max(first.x + first.width, second.x + second.width) - x;
  const height = Math.max(first.y + first.height, second.y + second.height) - y;
  return { x, y, width, height };
}

export function contains(box: Box, { x, y }: Point): boolean {
  return x >= box.x && y >= box.y && x < box.x + box.width && y < box.y + box.height;
}

export function centreOf(box: Box): Point {
  return { x: box.x + (box.width >> 1), y: box.y + (box.height >> 1) };
}

/** An application's own coordinates: where their origin lies on the screen, and how many pixels their unit has. */
export interface Space extends Point {
  scale: number;
}

export const SCREEN_SPACE: Space = { x: 0, y: 0, scale: 1 };

export function onScreen(box: Box, { x, y, scale }: Space): Box {
  const { round } = Math;
  return {
    x: round(x + box.x * scale),
    y: round(y + box.y * scale),
    width: round(box.width * scale),
    height: round(box.height * scale),
  };
}

export function inSpace(point: Point, { x, y, scale }: Space): Point {
  return { x: Math.round((point.x - x) / scale), y: Math.round((point.y - y) / scale) };
}

/** The space of what reports its places short by `offset` of these units. */
export function shifted(space: Space, offset: Point | undefined): Space {
  return offset ? { ...space, x: space.x + offset.x * space.scale, y: space.y + offset.y * space.scale } : space;
}

/**
 * The last points of a drag's way from `from` to `to`, a few pixels apart. A page takes the first move onto a target only for
 * entering it, and accepts the drop at the next.
 */
export function lastSteps(from: Point, to: Point): Point[] {
  const length = Math.hypot(to.x - from.x, to.y - from.y);
  const before = (axis: "x" | "y", pixels: number) =>
    Math.round(to[axis] - ((to[axis] - from[axis]) * pixels) / length);
  return [
    ...[4, 2].filter((pixels) => pixels < length).map((pixels) => ({ x: before("x", pixels), y: before("y", pixels) })),
    to,
  ];
}
