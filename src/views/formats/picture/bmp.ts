import { type Raster, refuseIfTooLarge, type Stored, slice } from "./stored";

const OLDEST_HEADER = 12;
const [RUNS_OF_8, RUNS_OF_4] = [1, 2];

function headerOf(bytes: Buffer) {
  const size = bytes.readUInt32LE(14);
  const isOld = size === OLDEST_HEADER;
  const compression = isOld ? 0 : bytes.readUInt32LE(30);
  return {
    width: isOld ? bytes.readUInt16LE(18) : bytes.readInt32LE(18),
    height: Math.abs(isOld ? bytes.readUInt16LE(20) : bytes.readInt32LE(22)),
    depth: bytes.readUInt16LE(isOld ? 24 : 28),
    hasRuns: compression === RUNS_OF_8 || compression === RUNS_OF_4,
    palette: bytes.subarray(14 + size, bytes.readUInt32LE(10)),
    entryBytes: isOld ? 3 : 4,
    data: bytes.subarray(bytes.readUInt32LE(10)),
  };
}

export function surveyBmp(bytes: Buffer): Stored {
  const { width, height, depth, hasRuns, palette, entryBytes, data } = headerOf(bytes);
  refuseIfTooLarge(width, height);
  if (!hasRuns) slice(data, 0, Math.ceil((width * depth) / 32) * 4 * height);
  if (depth > 8) return { width, height, mode: "rgb", loss: depth < 24 ? "indexed" : "exact" };
  // The format has no grey mode, so programs write a palette of all the greys in order.
  const isGrey =
    palette.length === 256 * entryBytes &&
    palette.every((byte, at) => at % entryBytes === 3 || byte === Math.floor(at / entryBytes));
  return { width, height, mode: isGrey ? "grey" : "indexed", loss: isGrey ? "exact" : "indexed" };
}

/** Undefined unless it is run-length encoded, which `Bun.Image` does not read. */
export function decodeBmpRuns(bytes: Buffer): Raster | undefined {
  const { width, height, depth, hasRuns, palette, data } = headerOf(bytes);
  if (!hasRuns) return undefined;
  const raster = { width, height, data: new Uint8Array(4 * width * height) };
  let [x, y] = [0, height - 1];
  const paint = (byte: number, nth: number): void => {
    const entry = 4 * (depth === 8 ? byte : nth % 2 === 0 ? byte >> 4 : byte & 15);
    const colour = [palette[entry + 2] ?? 0, palette[entry + 1] ?? 0, palette[entry] ?? 0, 255];
    if (x < width && y >= 0) raster.data.set(colour, 4 * (y * width + x++));
  };
  for (let at = 0; y >= 0; ) {
    const [count, value] = [data.readUInt8(at++), data.readUInt8(at++)];
    if (count > 0) for (let nth = 0; nth < count && x < width; nth++) paint(value, nth);
    else if (value === 0) [x, y] = [0, y - 1];
    else if (value === 1) break;
    else if (value === 2) [x, y] = [x + data.readUInt8(at++), y - data.readUInt8(at++)];
    else {
      for (let nth = 0; nth < value; nth++) paint(data.readUInt8(at + (depth === 8 ? nth : nth >> 1)), nth);
      at += 2 * Math.ceil((value * depth) / 16);
    }
  }
  return raster;
}
