import { damaged, type Frame, refuseIfTooMany, type Stored, slice } from "./stored";

const HAS_ALPHA = 0x10;

function* chunksOf(bytes: Buffer): Generator<[string, Buffer]> {
  for (let at = 0; at < bytes.length; ) {
    const body = slice(bytes, at + 8, bytes.readUInt32LE(at + 4));
    yield [bytes.toString("latin1", at, at + 4), body];
    at += 8 + body.length + (body.length & 1);
  }
}

function frameOf(body: Buffer): Frame {
  const opening = Buffer.from(`RIFF\0\0\0\0WEBPVP8X\n${"\0".repeat(13)}`);
  opening.writeUInt32LE(opening.length - 8 + body.length - 16, 4);
  opening[20] = HAS_ALPHA;
  body.copy(opening, 24, 6, 12);
  return {
    file: Buffer.concat([opening, body.subarray(16)]),
    left: 2 * body.readUIntLE(0, 3),
    top: 2 * body.readUIntLE(3, 3),
    width: 1 + body.readUIntLE(6, 3),
    height: 1 + body.readUIntLE(9, 3),
    milliseconds: body.readUIntLE(12, 3),
    afterwards: body.readUInt8(15) & 1 ? "clear" : "keep",
    blends: !(body.readUInt8(15) & 2),
  };
}

function sizeIn(type: string, body: Buffer): [number, number] | undefined {
  if (type === "VP8X") return [1 + body.readUIntLE(4, 3), 1 + body.readUIntLE(7, 3)];
  if (type === "VP8 ") return [body.readUInt16LE(6) & 0x3fff, body.readUInt16LE(8) & 0x3fff];
  if (type === "VP8L") return [1 + (body.readUInt32LE(1) & 0x3fff), 1 + ((body.readUInt32LE(1) >> 14) & 0x3fff)];
  return undefined;
}

export function surveyWebp(bytes: Buffer): Stored {
  const frames: Frame[] = [];
  let size: [number, number] | undefined;
  let exif: Buffer | undefined;
  let [isLossy, repeats] = [false, false];
  for (const [type, body] of chunksOf(slice(bytes, 8, bytes.readUInt32LE(4)).subarray(4))) {
    size ??= sizeIn(type, body);
    if (type === "EXIF") exif = body;
    else if (type === "ANIM") repeats = body.readUInt16LE(4) !== 1;
    else if (type === "ANMF") refuseIfTooMany(frames.push(frameOf(body)), 0);
    isLossy ||= type === "VP8 " || (type === "ANMF" && chunksOf(body.subarray(16)).some(([inner]) => inner === "VP8 "));
  }
  if (!size) throw damaged("it holds no pixels");
  const animation = frames.length > 0 && { animation: { frames, repeats } };
  return { width: size[0], height: size[1], mode: "rgb", loss: isLossy ? "lossy" : "exact", exif, ...animation };
}
