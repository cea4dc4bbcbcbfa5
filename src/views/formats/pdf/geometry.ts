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
