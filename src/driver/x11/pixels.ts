import { crc32, deflateSync } from "node:zlib";
import { DriverError } from "../errors";
import { type Box, intersection } from "../geometry";
import type { XConnection } from "./connection";

/** Four bytes a pixel, as the X server sends them: blue, green, red and one unused. */
export interface Pixels {
  width: number;
  height: number;
  data: Buffer;
}

const Z_PIXMAP = 2;
const PNG_SIGNATURE = Buffer.from("89504e470d0a1a0a", "hex");

/** `area` is relative to `window`, and must lie inside both it and the screen. */
export async function readPixels(x: XConnection, area: Box, window = x.root): Promise<Pixels> {
  const { width, height } = area;
  const { depth, data } = await x.request("GetImage", Z_PIXMAP, window, area.x, area.y, width, height, 0xffffffff);
  if (depth === 24 || depth === 32) return { width, height, data };
  if (depth !== 16 && depth !== 30)
    throw new DriverError("screenshot_failed", `A screen of depth ${depth} cannot be read.`);
  const widened = Buffer.alloc(width * height * 4);
  const stride = data.length / height;
  for (let at = 0; at < width * height; at++) {
    const word =
      depth === 30 ? data.readUInt32LE(at * 4) : data.readUInt16LE(Math.floor(at / width) * stride + (at % width) * 2);
    const channels =
      depth === 30 ? [word >> 2, word >> 12, word >> 22] : [word << 3, (word >> 5) << 2, (word >> 11) << 3];
    widened.set(channels, at * 4);
  }
  return { width, height, data: widened };
}

/** Paints `box` of `pixels` with `source`, which is of the box's size, or else black. */
export function overlay(pixels: Pixels, box: Box, source?: Pixels): void {
  const part = intersection(box, { x: 0, y: 0, width: pixels.width, height: pixels.height });
  if (!part) return;
  for (let y = part.y; y < part.y + part.height; y++) {
    const to = (y * pixels.width + part.x) * 4;
    const from = ((y - box.y) * box.width + part.x - box.x) * 4;
    if (source) source.data.copy(pixels.data, to, from, from + part.width * 4);
    else pixels.data.fill(0, to, to + part.width * 4);
  }
}

function chunk(kind: string, body: Uint8Array): Buffer {
  const whole = Buffer.allocUnsafe(body.length + 12);
  whole.writeUInt32BE(body.length);
  whole.write(kind, 4, "latin1");
  whole.set(body, 8);
  whole.writeUInt32BE(crc32(whole.subarray(4, -4)), body.length + 8);
  return whole;
}

/** Written here because `Bun.Image` takes no raw pixels, and is three times slower through a BMP. */
export function encodePng({ width, height, data }: Pixels): Buffer {
  const rows = new Uint8Array((width * 3 + 1) * height);
  for (let row = 0, from = 0, to = 0; row < height; row++) {
    to++;
    for (const end = from + width * 4; from < end; from += 4) {
      rows[to++] = data[from + 2] as number;
      rows[to++] = data[from + 1] as number;
      rows[to++] = data[from] as number;
    }
  }
  const header = Buffer.from([0, 0, 0, 0, 0, 0, 0, 0, 8, 2, 0, 0, 0]);
  header.writeUInt32BE(width, 0);
  header.writeUInt32BE(height, 4);
  const body = deflateSync(rows, { level: 2 });
  return Buffer.concat([PNG_SIGNATURE, chunk("IHDR", header), chunk("IDAT", body), chunk("IEND", Buffer.alloc(0))]);
}

/** The whole screen, open menus included. */
export async function screenPng(x: XConnection): Promise<Buffer> {
  return encodePng(await readPixels(x, await x.screen()));
}
