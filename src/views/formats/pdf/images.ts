import { sketchOf, spellSketch } from "../picture/sketch";
import type { Raster } from "../picture/stored";

/** As PDF.js decodes one. A stencil has no `kind`, and is one bit deep. */
export interface PdfImage {
  width: number;
  height: number;
  kind?: number;
  data: Uint8Array;
}

const [RGB, RGBA] = [2, 3];

function rasterOf({ width, height, kind, data: stored }: PdfImage): Raster {
  if (kind === RGBA) return { width, height, data: stored };
  const data = new Uint8Array(4 * width * height).fill(255);
  const rowBytes = (width + 7) >> 3;
  for (let y = 0, to = 0, from = 0; y < height; y++) {
    for (let x = 0; x < width; x++, to += 4) {
      if (kind === RGB) for (let channel = 0; channel < 3; channel++) data[to + channel] = stored[from++] ?? 0;
      else if (!((stored[y * rowBytes + (x >> 3)] ?? 0) & (128 >> (x & 7)))) data[to] = data[to + 1] = data[to + 2] = 0;
    }
  }
  return { width, height, data };
}

/** PDF.js does not tell how a picture was encoded, and most are JPEG. */
export const pixelsOf = (image: PdfImage): string => spellSketch(sketchOf(rasterOf(image), "lossy"));
