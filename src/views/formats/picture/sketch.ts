import type { Loss, Raster } from "./stored";

// A check cannot carry a whole picture, so it carries a sketch: averages over a grid of square cells, which encoding
// hardly moves, and checksums of the exact pixels over a coarser grid of tiles.

const PIXELS_PREFIX = "pixels:1:";
export const USUAL_CELLS = 16_384;
const TILES_ACROSS = 16;

/** A byte for each cell. */
export interface Plane {
  columns: number;
  rows: number;
  values: Uint8Array;
}

export interface Sketch {
  width: number;
  height: number;
  /** The side of a cell. The two planes of colour have cells of twice that side. */
  cell: number;
  loss: Loss;
  /** The root mean square of the step in brightness between neighbouring pixels. Blurring lowers it. */
  sharpness: number;
  /** Two bytes of checksum for each tile. */
  tiles: Uint8Array;
  brightness: Plane;
  /** The standard deviation of brightness within each cell. */
  detail: Plane;
  opacity: Plane;
  blue: Plane;
  red: Plane;
}

const planesOf = ({ brightness, detail, opacity, blue, red }: Sketch): Plane[] => [
  brightness,
  detail,
  opacity,
  blue,
  red,
];

function blankSketch(width: number, height: number, cell: number, loss: Loss): Sketch {
  const plane = (side: number): Plane => {
    const [columns, rows] = [Math.ceil(width / side), Math.ceil(height / side)];
    return { columns, rows, values: new Uint8Array(columns * rows) };
  };
  const [brightness, detail, opacity, blue, red] = [
    plane(cell),
    plane(cell),
    plane(cell),
    plane(2 * cell),
    plane(2 * cell),
  ];
  const tiles = new Uint8Array(
    2 * Math.min(TILES_ACROSS, brightness.columns) * Math.min(TILES_ACROSS, brightness.rows),
  );
  return { width, height, cell, loss, sharpness: 0, tiles, brightness, detail, opacity, blue, red };
}

/** Multiples of 8 line up with JPEG's blocks, whose averages survive best. */
function cellFor(width: number, height: number, mostCells: number): number {
  let cell = 4;
  while (Math.ceil(width / cell) * Math.ceil(height / cell) > mostCells) cell += cell < 8 ? 4 : 8;
  return cell;
}

/** How to walk stored pixels so that they come upright, for each of EXIF's eight orientations. Steps are in bytes. */
function uprightWalk({ width, height }: Raster, orientation: number) {
  const isTurned = orientation >= 5 && orientation <= 8;
  const alongRow = [2, 3, 7, 8].includes(orientation) ? -4 : 4;
  const alongColumn = [3, 4, 6, 7].includes(orientation) ? -4 * width : 4 * width;
  const origin = (alongRow < 0 ? 4 * (width - 1) : 0) + (alongColumn < 0 ? 4 * width * (height - 1) : 0);
  return isTurned
    ? { width: height, height: width, origin, right: alongColumn, down: alongRow }
    : { width, height, origin, right: alongRow, down: alongColumn };
}

type Walk = ReturnType<typeof uprightWalk>;

const [LUMA, LUMA_SQUARED, ALPHA, BLUE, RED, STEPS_SQUARED, CHECKSUM] = [0, 1, 2, 3, 4, 5, 6];

/** Sums over one cell. Colours count as far as they are opaque, so that what cannot be seen is no content. */
function sumCell(data: Uint8Array, walk: Walk, start: number, across: number, high: number, sums: Float64Array): void {
  const { right, down } = walk;
  let [luma, squares, alphas, blues, reds, steps, checksum] = [0, 0, 0, 0, 0, 0, 0];
  for (let y = 0; y < high; y++) {
    let previous = -1;
    for (let x = 0, at = start + y * down; x < across; x++, at += right) {
      let red = data[at] as number;
      let green = data[at + 1] as number;
      let blue = data[at + 2] as number;
      const alpha = data[at + 3] as number;
      if (alpha < 255) {
        red = ((red * alpha + 127) / 255) | 0;
        green = ((green * alpha + 127) / 255) | 0;
        blue = ((blue * alpha + 127) / 255) | 0;
      }
      const own = (77 * red + 150 * green + 29 * blue + 128) >> 8;
      luma += own;
      squares += own * own;
      alphas += alpha;
      blues += blue - own;
      reds += red - own;
      if (previous >= 0) steps += (own - previous) * (own - previous);
      previous = own;
      checksum = Math.imul(checksum ^ (red | (green << 8) | (blue << 16) | (alpha << 24)), 0x9e3779b1);
      checksum ^= checksum >>> 15;
    }
  }
  sums[LUMA] = luma;
  sums[LUMA_SQUARED] = squares;
  sums[ALPHA] = alphas;
  sums[BLUE] = blues;
  sums[RED] = reds;
  sums[STEPS_SQUARED] = steps;
  sums[CHECKSUM] = checksum;
}

export function sketchOf(raster: Raster, loss: Loss, { orientation = 1, mostCells = USUAL_CELLS } = {}): Sketch {
  const walk = uprightWalk(raster, orientation);
  const { width, height } = walk;
  const sketch = blankSketch(width, height, cellFor(width, height, mostCells), loss);
  const { cell, brightness, detail, opacity, blue, red } = sketch;
  const { columns, rows } = brightness;
  const [tileColumns, tileRows] = [Math.min(TILES_ACROSS, columns), Math.min(TILES_ACROSS, rows)];
  const checksums = new Int32Array(tileColumns * tileRows);
  const colours = Array.from(blue.values, () => ({ blue: 0, red: 0, count: 0 }));
  const sums = new Float64Array(7);
  const sum = (which: number): number => sums[which] ?? 0;
  let steps = 0;
  for (let index = 0; index < columns * rows; index++) {
    const [column, row] = [index % columns, Math.floor(index / columns)];
    const [across, high] = [Math.min(cell, width - column * cell), Math.min(cell, height - row * cell)];
    sumCell(raster.data, walk, walk.origin + cell * (column * walk.right + row * walk.down), across, high, sums);
    const count = across * high;
    brightness.values[index] = Math.round(sum(LUMA) / count);
    detail.values[index] = Math.round(Math.sqrt(Math.max(0, sum(LUMA_SQUARED) / count - (sum(LUMA) / count) ** 2)));
    opacity.values[index] = Math.round(sum(ALPHA) / count);
    steps += sum(STEPS_SQUARED);
    const colour = colours[(row >> 1) * blue.columns + (column >> 1)];
    if (colour)
      [colour.blue, colour.red, colour.count] = [colour.blue + sum(BLUE), colour.red + sum(RED), colour.count + count];
    const tile = Math.floor((row * tileRows) / rows) * tileColumns + Math.floor((column * tileColumns) / columns);
    const mixed = Math.imul((checksums[tile] ?? 0) ^ sum(CHECKSUM), 0x85ebca6b);
    checksums[tile] = mixed ^ (mixed >>> 13);
  }
  for (const [index, colour] of colours.entries()) {
    blue.values[index] = Math.round(127.5 + (0.56 * colour.blue) / colour.count);
    red.values[index] = Math.round(127.5 + (0.71 * colour.red) / colour.count);
  }
  for (const [tile, checksum] of checksums.entries()) sketch.tiles.set([checksum >>> 24, checksum >>> 16], 2 * tile);
  return { ...sketch, sharpness: Number(Math.sqrt(steps / (width * height)).toFixed(2)) };
}

const zlib = () => process.getBuiltinModule("node:zlib");

/** Such as `pixels:1:800x600:lossy:8:4.21:…`: the size, the loss, the cell, the sharpness, and the packed grids. */
export function spellSketch(sketch: Sketch): string {
  const { width, height, loss, cell, sharpness, tiles } = sketch;
  // Differences between neighbours pack better than values.
  const grids = planesOf(sketch).map(({ values }) => values.map((value, at) => value - (values[at - 1] ?? 0)));
  const packed = zlib().deflateRawSync(Buffer.concat([tiles, ...grids]));
  return `${PIXELS_PREFIX}${width}x${height}:${loss}:${cell}:${sharpness}:${packed.toString("base64url")}`;
}

const SPELLING = /^([1-9]\d*)x([1-9]\d*):(exact|indexed|lossy):([1-9]\d*):(\d+(?:\.\d+)?):([\w-]+)$/;

/** Undefined for a string that `spellSketch` did not write. */
export function parseSketch(spelled: string): Sketch | undefined {
  const match = SPELLING.exec(spelled.slice(PIXELS_PREFIX.length));
  if (!match) return undefined;
  const [width, height, cell] = [Number(match[1]), Number(match[2]), Number(match[4])];
  if (!(Math.ceil(width / cell) * Math.ceil(height / cell) <= USUAL_CELLS)) return undefined;
  const sketch = { ...blankSketch(width, height, cell, match[3] as Loss), sharpness: Number(match[5]) };
  let bytes: Buffer;
  try {
    bytes = zlib().inflateRawSync(Buffer.from(match[6] ?? "", "base64url"), { maxOutputLength: 6 * USUAL_CELLS });
  } catch {
    return undefined;
  }
  let at = bytes.copy(sketch.tiles);
  for (const { values } of planesOf(sketch))
    for (let index = 0; index < values.length; index++) values[index] = (values[index - 1] ?? 0) + (bytes[at++] ?? 0);
  return at === bytes.length ? sketch : undefined;
}
