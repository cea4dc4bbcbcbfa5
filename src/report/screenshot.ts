import { inflateSync } from "node:zlib";
import type { Box } from "../driver/geometry";
import type { FileTree } from "../host/file-tree";

const SIGNATURE = Buffer.from("\x89PNG\r\n\x1a\n", "latin1");
const HEADER_END = 33;
/** Eight bits of red, green and blue, not interlaced. */
const PLAIN_RGB = Buffer.from([8, 2, 0, 0, 0]);
const MOST_DECODED_BYTES = 64 << 20;

export interface Screenshot {
  png: Buffer;
  whole: Box;
  /** Without the bare desktop around the windows. */
  content: Box;
}

function scanlinesOf(png: Buffer): Buffer | undefined {
  const parts: Buffer[] = [];
  try {
    for (let at = HEADER_END; at < png.length; at += png.readUInt32BE(at) + 12) {
      if (png.toString("latin1", at + 4, at + 8) === "IDAT")
        parts.push(png.subarray(at + 8, at + 8 + png.readUInt32BE(at)));
    }
    return inflateSync(Buffer.concat(parts), { maxOutputLength: MOST_DECODED_BYTES });
  } catch {
    return undefined;
  }
}

/** Bounds what is not black. Undefined for a blank screen, and for any PNG but the unfiltered kind that the driver writes. */
function contentOf(png: Buffer, { width, height }: Box): Box | undefined {
  const stride = width * 3 + 1;
  const lines = png.subarray(24, 29).equals(PLAIN_RGB) ? scanlinesOf(png) : undefined;
  if (lines?.length !== stride * height) return undefined;
  let [left, right, top, bottom] = [width, -1, height, -1];
  for (let y = 0; y < height; y++) {
    if (lines[y * stride] !== 0) return undefined;
    const row = lines.subarray(y * stride + 1, (y + 1) * stride);
    const first = row.findIndex((byte) => byte !== 0);
    if (first < 0) continue;
    left = Math.min(left, Math.floor(first / 3));
    right = Math.max(right, Math.floor(row.findLastIndex((byte) => byte !== 0) / 3));
    [top, bottom] = [Math.min(top, y), y];
  }
  return bottom < 0 ? undefined : { x: left, y: top, width: right - left + 1, height: bottom - top + 1 };
}

/** Undefined unless `path` is a PNG file inside `tree`. */
export function readScreenshot(tree: FileTree, path: string | null | undefined): Screenshot | undefined {
  const reading = path ? tree.read(path) : undefined;
  if (reading?.state !== "file" || reading.bytes.length < HEADER_END) return undefined;
  const png = Buffer.from(reading.bytes);
  if (!png.subarray(0, SIGNATURE.length).equals(SIGNATURE)) return undefined;
  const whole = { x: 0, y: 0, width: png.readUInt32BE(16), height: png.readUInt32BE(20) };
  return { png, whole, content: contentOf(png, whole) ?? whole };
}

/** One frame for several screenshots, so that they can be compared. */
export function sharedFrame(screenshots: readonly Screenshot[]): Box {
  const boxes = screenshots.map(({ content }) => content);
  const [x, y] = [Math.min(...boxes.map((box) => box.x)), Math.min(...boxes.map((box) => box.y))];
  const right = Math.max(...boxes.map((box) => box.x + box.width));
  const bottom = Math.max(...boxes.map((box) => box.y + box.height));
  return { x, y, width: right - x, height: bottom - y };
}
