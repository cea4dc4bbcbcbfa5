import { type Plane, parseSketch, type Sketch } from "./sketch";

/** How far encoding may move a sketch, in levels of 255. docs/benchmarks.md says how these were set. */
interface Leeway {
  /** One cell of each plane, where the picture is smooth. */
  brightness: number;
  detail: number;
  colour: number;
  opacity: number;
  /** What is added amid edges, as a share of their strength. */
  amidEdges: number;
  /** All the cells of a plane together, in one direction: a change of brightness, contrast, tint or saturation. */
  drift: number;
  /** As a share. */
  sharpness: number;
}

// biome-ignore format: a table
const LEEWAYS = {
  /** Two decoders, or two depths of colour, round differently. */
  rounding:   { brightness: 1, detail: 1,  colour: 1, opacity: 1, amidEdges: 0.01, drift: 0.6, sharpness: 0.03 },
  lossy:      { brightness: 4, detail: 5,  colour: 3, opacity: 2, amidEdges: 0.05, drift: 1.4, sharpness: 0.16 },
  /** Cells that are smaller than JPEG's blocks average less of its noise away. */
  lossySmall: { brightness: 8, detail: 11, colour: 5, opacity: 4, amidEdges: 0.05, drift: 1.4, sharpness: 0.16 },
  /** A palette stands for other colours by a pattern of dots. */
  dithered:   { brightness: 8, detail: 28, colour: 5, opacity: 4, amidEdges: 0.05, drift: 1.8, sharpness: 0.6 },
} satisfies Record<string, Leeway>;

/** Keeps the sharpness of a nearly blank picture from being compared with its noise. */
const SHARPNESS_OF_NOISE = 5;

function leewayFor(left: Sketch, right: Sketch): Leeway {
  if (left.loss === "exact" && right.loss === "exact") return LEEWAYS.rounding;
  if ((left.loss === "indexed") !== (right.loss === "indexed")) return LEEWAYS.dithered;
  return left.cell < 8 ? LEEWAYS.lossySmall : LEEWAYS.lossy;
}

/** The least and the most among a cell and its neighbours. */
function rangeAround({ columns, rows, values }: Plane, index: number): [number, number] {
  const [column, row] = [index % columns, Math.floor(index / columns)];
  let [least, most] = [255, 0];
  for (let y = Math.max(0, row - 1); y <= Math.min(rows - 1, row + 1); y++) {
    for (const value of values.subarray(
      y * columns + Math.max(0, column - 1),
      y * columns + Math.min(columns, column + 2),
    ))
      [least, most] = [Math.min(least, value), Math.max(most, value)];
  }
  return [least, most];
}

type PlaneName = "brightness" | "detail" | "opacity" | "blue" | "red";

/** How strong the edges are at one cell. Encoding rings around them, and where the rings are clipped the average moves. */
function edgesAt(sketch: Sketch, plane: PlaneName, index: number): number {
  const [least, most] = rangeAround(sketch[plane], index);
  if (plane === "detail") return 3 * most;
  return plane === "blue" || plane === "red" ? 3 * (most - least) : most - least;
}

/** An edge counts only if both pictures have it. Otherwise a painted detail would make room for itself. */
function cellsAgree(left: Sketch, right: Sketch, plane: PlaneName, flat: number, amidEdges: number): boolean {
  return left[plane].values.every((value, index) => {
    const excess = Math.abs(value - (right[plane].values[index] ?? 0)) - flat;
    return excess <= 0 || excess <= amidEdges * Math.min(edgesAt(left, plane, index), edgesAt(right, plane, index));
  });
}

/** How far a plane's average has moved, or its spread around the average. */
function driftBetween(left: Plane, right: Plane): number {
  const [first, second] = [left, right].map(({ values }) => {
    const average = values.reduce((sum, value) => sum + value, 0) / values.length;
    return {
      average,
      spread: Math.sqrt(values.reduce((sum, value) => sum + (value - average) ** 2, 0) / values.length),
    };
  }) as [{ average: number; spread: number }, { average: number; spread: number }];
  return Math.max(Math.abs(first.average - second.average), Math.abs(first.spread - second.spread));
}

/** Rounding touches a picture all over. Where most of it is exactly as it was, the rest was edited, if only one pixel. */
function isRetouched(left: Sketch, right: Sketch): boolean {
  if (left.loss === "lossy" || left.loss !== right.loss) return false;
  const count = left.tiles.length / 2;
  let changed = 0;
  for (let at = 0; at < left.tiles.length; at += 2)
    if (left.tiles[at] !== right.tiles[at] || left.tiles[at + 1] !== right.tiles[at + 1]) changed++;
  return changed > 0 && changed <= Math.max(1, count / 2);
}

function sameSketch(left: Sketch, right: Sketch): boolean {
  if (left.width !== right.width || left.height !== right.height || left.cell !== right.cell) return false;
  if (isRetouched(left, right)) return false;
  const leeway = leewayFor(left, right);
  const sharper = Math.max(left.sharpness, right.sharpness) + SHARPNESS_OF_NOISE;
  const { brightness, detail, opacity, colour, amidEdges, drift } = leeway;
  const flats = Object.entries({ brightness, detail, opacity, blue: colour, red: colour }) as [PlaneName, number][];
  return (
    Math.abs(left.sharpness - right.sharpness) <= leeway.sharpness * sharper &&
    flats.every(([plane]) => plane === "detail" || driftBetween(left[plane], right[plane]) <= drift) &&
    flats.every(([plane, flat]) => cellsAgree(left, right, plane, flat, amidEdges))
  );
}

/** Whether two spelled sketches are of one picture, which may have been encoded again. */
export function samePixels(left: string, right: string): boolean {
  if (left === right) return true;
  const [first, second] = [parseSketch(left), parseSketch(right)];
  return first !== undefined && second !== undefined && sameSketch(first, second);
}
