import type { Box } from "../geometry";
import type { XConnection } from "../x11/connection";
import { encodePng, overlay, type Pixels, readPixels } from "../x11/pixels";
import type { Guard } from "./guard";

export interface Picture {
  format: "png";
  width: number;
  height: number;
  data: string;
}

/** For each place along a side of the picture, the two pixels that it lies between, and the second's share of 256. */
function samplesAlong(start: number, length: number, scale: number): [number, number, number][] {
  return Array.from({ length: Math.round(length * scale) }, (_, at) => {
    const place = Math.max(0, Math.min(length - 1, (at + 0.5) / scale - 0.5));
    return [start + Math.floor(place), start + Math.ceil(place), Math.round((place % 1) * 256)];
  });
}

const blend = (first = 0, second = 0, share = 0): number => (first * (256 - share) + second * share) >> 8;

/** `region`, as large as it fits with its proportions, at the top left of a black picture of the same size as `pixels`. */
export function enlarged(pixels: Pixels, region: Box): Pixels {
  const { width, height, data: from } = pixels;
  const scale = Math.min(width / region.width, height / region.height);
  const columns = samplesAlong(region.x, region.width, scale);
  const widened = (row: number): Uint8Array => {
    const line = new Uint8Array(columns.length * 4);
    for (const [x, [left, right, share]] of columns.entries()) {
      const [first, second] = [(row * width + left) * 4, (row * width + right) * 4];
      for (let at = 0; at < 3; at++) line[x * 4 + at] = blend(from[first + at], from[second + at], share);
    }
    return line;
  };
  const lines = Array.from({ length: region.height }, (_, row) => widened(region.y + row));
  const data = Buffer.alloc(width * height * 4);
  for (const [y, [above, below, share]] of samplesAlong(0, region.height, scale).entries()) {
    const [upper, lower] = [lines[above], lines[below]] as [Uint8Array, Uint8Array];
    for (let at = 0; at < upper.length; at++) data[y * width * 4 + at] = blend(upper[at], lower[at], share);
  }
  return { width, height, data };
}

/** The whole screen, or `region` of it enlarged. Either has the screen's size. */
export async function takePicture(x: XConnection, guard: Guard, region?: Box): Promise<Picture> {
  // A window may close or move while the pixels are read.
  const hiddenBefore = await guard.hiddenAreas();
  const pixels = await readPixels(x, await x.screen());
  for (const box of [...hiddenBefore, ...(await guard.hiddenAreas())]) overlay(pixels, box);
  const data = encodePng(region ? enlarged(pixels, region) : pixels).toString("base64");
  return { format: "png", width: pixels.width, height: pixels.height, data };
}
