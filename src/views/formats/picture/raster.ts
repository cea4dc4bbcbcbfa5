import { chunksOf } from "./png";
import { type Frame, MAX_PIXELS, type Raster, refuseIfTooLarge } from "./stored";

/** Moves pieces of a buffer together at its start. They must be in order. */
function gather(buffer: Buffer, pieces: Iterable<Buffer>): Buffer {
  let length = 0;
  for (const piece of pieces) {
    const start = piece.byteOffset - buffer.byteOffset;
    buffer.copyWithin(length, start, start + piece.length);
    length += piece.length;
  }
  return buffer.subarray(0, length);
}

function* storedBlocks(stream: Buffer): Generator<Buffer> {
  for (let at = 2, isLast = false; !isLast; ) {
    const [flags, length] = [stream.readUInt8(at), stream.readUInt16LE(at + 1)];
    if (flags > 1) throw new Error("the decoder compressed its output");
    isLast = flags === 1;
    yield stream.subarray(at + 5, at + 5 + length);
    at += 5 + length;
  }
}

function* unfilteredRows(rows: Buffer, rowBytes: number): Generator<Buffer> {
  for (let at = 0; at < rows.length; at += 1 + rowBytes) {
    if (rows[at] !== 0) throw new Error("the decoder filtered its output");
    yield rows.subarray(at + 1, at + 1 + rowBytes);
  }
}

/** `Bun.Image` gives no raw pixels. Its PNG at level 0 is those pixels in three wrappings, which come off in place. */
export async function decodeRaster(file: Buffer): Promise<Raster> {
  const png = await new Bun.Image(file, { maxPixels: MAX_PIXELS, autoOrient: false })
    .png({ compressionLevel: 0 })
    .buffer();
  const [width, height] = [png.readUInt32BE(16), png.readUInt32BE(20)];
  const stream = gather(
    png,
    [...chunksOf(png)].flatMap(({ type, body }) => (type === "IDAT" ? [body] : [])),
  );
  const rows = gather(stream, storedBlocks(stream));
  return { width, height, data: gather(rows, unfilteredRows(rows, 4 * width)) };
}

function paint(canvas: Raster, { data, width, height }: Raster, { left, top, blends }: Frame): void {
  const target = canvas.data;
  for (let y = 0; y < Math.min(height, canvas.height - top); y++) {
    for (let x = 0; x < Math.min(width, canvas.width - left); x++) {
      const [from, to] = [4 * (y * width + x), 4 * ((y + top) * canvas.width + x + left)];
      const above = data[from + 3] ?? 0;
      const below = blends ? ((target[to + 3] ?? 0) * (255 - above)) / 255 : 0;
      for (let channel = 0; channel < 3; channel++) {
        const mixed = (data[from + channel] ?? 0) * above + (target[to + channel] ?? 0) * below;
        target[to + channel] = Math.round(mixed / (above + below || 1));
      }
      target[to + 3] = Math.round(above + below);
    }
  }
}

/** What is on show at each step of an animation. The raster is reused for the next step. */
export async function* play(width: number, height: number, frames: Frame[]): AsyncGenerator<[Frame, Raster]> {
  const canvas: Raster = { width, height, data: new Uint8Array(4 * width * height) };
  for (const frame of frames) {
    refuseIfTooLarge(frame.width, frame.height);
    const earlier = frame.afterwards === "restore" && canvas.data.slice();
    const own = await decodeRaster(frame.file);
    paint(canvas, own, frame);
    yield [frame, canvas];
    if (earlier) canvas.data = earlier;
    else if (frame.afterwards === "clear")
      paint(canvas, { ...own, data: own.data.fill(0) }, { ...frame, blends: false });
  }
}
