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

/** `region`, as large as it fits with its proportions, at the top left of a black picture of the same size as `pixels`. */
export function enlarged(pixels: Pixels, region: Box): Pixels {
  const { width, height, data: from } = pixels;
  const scale = Math.min(width / region.width, height / region.height);
  const columns = samplesAlong(region.x, region.width, scale);
  const data = Buffer.alloc(width * height * 4);
  const between = (row: number, left: number, right: number, share: number): number =>
    (from[row + left * 4] as number) * (256 - share) + (from[row + right * 4] as number) * share;
  for (const [y, [above, below, down]] of samplesAlong(region.y, region.height, scale).entries()) {
    let to = y * width * 4;
    for (const [left, right, across] of columns) {
      for (let channel = 0; channel < 3; channel++) {
        const upper = between(above * width * 4 + channel, left, right, across);
        const lower = between(below * width * 4 + channel, left, right, across);
        data[to + channel] = (upper * (256 - down) + lower * down) >> 16;
      }
      to += 4;
    }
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
