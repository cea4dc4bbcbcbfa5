export type Matrix = readonly [number, number, number, number, number, number];
/** Left, top, right and bottom, in points from the top left corner of the page as it is shown. */
export type Box = [number, number, number, number];

export const IDENTITY: Matrix = [1, 0, 0, 1, 0, 0];

/** The transformation that applies `inner`, and then `outer`. */
export const within = (outer: Matrix, inner: Matrix): Matrix => [
  outer[0] * inner[0] + outer[2] * inner[1],
  outer[1] * inner[0] + outer[3] * inner[1],
  outer[0] * inner[2] + outer[2] * inner[3],
  outer[1] * inner[2] + outer[3] * inner[3],
  outer[0] * inner[4] + outer[2] * inner[5] + outer[4],
  outer[1] * inner[4] + outer[3] * inner[5] + outer[5],
];

export const rounded = (value: number, parts = 1): number => Math.round(value * parts) / parts || 0;

/** A place on a grid of four points, whose lines miss the round numbers that places usually have. */
export const roughly = (value: number): number => Math.floor((value + 0.37) / 4);

export const shortHash = (text: string): string => `#${Bun.hash.crc32(text).toString(16).padStart(8, "0")}`;

/** How a picture's square lies on the page, where it is not upright. */
export function poseOf([a, b, c, d]: Matrix): { turned?: number; mirrored?: true } {
  const turned = (rounded((Math.atan2(c, -d) * 180) / Math.PI) + 360) % 360;
  return { ...(turned !== 0 && { turned }), ...(a * d - b * c > 0 && { mirrored: true }) };
}

/** The box around a transformed rectangle, in whole points. */
export function boxOf(matrix: Matrix, rectangle: ArrayLike<number> = [0, 0, 1, 1]): Box {
  const [left = 0, bottom = 0, right = 0, top = 0] = Array.from(rectangle);
  const along = (a: number, b: number, offset: number, pick: typeof Math.min): number =>
    rounded(pick(a * left, a * right) + pick(b * bottom, b * top) + offset);
  const corner = (pick: typeof Math.min): [number, number] => [
    along(matrix[0], matrix[2], matrix[4], pick),
    along(matrix[1], matrix[3], matrix[5], pick),
  ];
  return [...corner(Math.min), ...corner(Math.max)];
}

/** How many numbers follow each step of a path: move, line, cubic curve, quadratic curve and close. */
const NUMBERS_OF_STEP = [2, 2, 6, 4, 0];

/** A path's count of points, and a hash of them unless its box says all, as for a rectangle or a level line. */
export function outlineOf(path: ArrayLike<number>, [a, b, c, d, e, f]: Matrix): { points: number; hash: string } {
  const [across, down, places] = [new Set<number>(), new Set<number>(), new Set<string>()];
  let points = 0;
  for (let at = 0; at < path.length; points++) {
    const end = at + 1 + (NUMBERS_OF_STEP[path[at] ?? 0] ?? 0);
    for (at++; at < end; at += 2) {
      const [x = 0, y = 0] = [path[at], path[at + 1]];
      const [left, top] = [roughly(a * x + c * y + e), roughly(b * x + d * y + f)];
      across.add(left);
      down.add(top);
      places.add(`${left},${top}`);
    }
  }
  const isItsBox = across.size <= 2 && down.size <= 2 && places.size === across.size * down.size;
  return { points, hash: isItsBox ? "" : shortHash([...places].sort().join(" ")) };
}
