import { type ColourMode, damaged, type Frame, refuseIfTooMany, type Stored, slice } from "./stored";

const MODES: Record<number, ColourMode> = { 0: "grey", 2: "rgb", 3: "indexed", 4: "grey", 6: "rgb" };
const DISPOSALS = ["keep", "clear", "restore"] as const;
/** GIMP 2 and ImageMagick keep EXIF in a text chunk of this name, in hexadecimal. */
const EXIF_AS_TEXT = "Raw profile type exif\0";
const MAX_EXIF_BYTES = 1 << 22;

export function* chunksOf(bytes: Buffer): Generator<{ type: string; body: Buffer; whole: Buffer }> {
  for (let at = 8, type = ""; type !== "IEND"; ) {
    const whole = slice(bytes, at, 12 + bytes.readUInt32BE(at));
    type = whole.toString("latin1", 4, 8);
    yield { type, body: whole.subarray(8, -4), whole };
    at += whole.length;
  }
}

function chunk(type: string, body: Buffer): Buffer {
  const whole = Buffer.concat([Buffer.alloc(4), Buffer.from(type), body, Buffer.alloc(4)]);
  whole.writeUInt32BE(body.length);
  whole.writeUInt32BE(Bun.hash.crc32(whole.subarray(4, -4)), whole.length - 4);
  return whole;
}

function exifInText(type: string, body: Buffer): Buffer | undefined {
  if (body.toString("latin1", 0, EXIF_AS_TEXT.length) !== EXIF_AS_TEXT) return undefined;
  const stored = body.subarray(EXIF_AS_TEXT.length);
  try {
    const zlib = process.getBuiltinModule("node:zlib");
    const text = type === "zTXt" ? zlib.inflateSync(stored.subarray(1), { maxOutputLength: MAX_EXIF_BYTES }) : stored;
    return Buffer.from(text.toString("latin1").trim().split(/\s+/).slice(2).join(""), "hex");
  } catch {
    throw damaged("its EXIF cannot be unpacked");
  }
}

function frameOf(control: Buffer, data: Buffer[], opening: Buffer, colours: Buffer[]): Frame {
  const header = chunk("IHDR", Buffer.concat([control.subarray(4, 12), opening.subarray(24, 29)]));
  const rest = [chunk("IDAT", Buffer.concat(data)), chunk("IEND", Buffer.alloc(0))];
  return {
    file: Buffer.concat([opening.subarray(0, 8), header, ...colours, ...rest]),
    width: control.readUInt32BE(4),
    height: control.readUInt32BE(8),
    left: control.readUInt32BE(12),
    top: control.readUInt32BE(16),
    milliseconds: Math.round((1000 * control.readUInt16BE(20)) / (control.readUInt16BE(22) || 100)),
    afterwards: DISPOSALS[control.readUInt8(24)] ?? "keep",
    blends: control.readUInt8(25) === 1,
  };
}

export function surveyPng(bytes: Buffer): Stored {
  const mode = MODES[bytes.readUInt8(25)] ?? "rgb";
  const [width, height] = [bytes.readUInt32BE(16), bytes.readUInt32BE(20)];
  const stored: Stored = { width, height, mode, loss: mode === "indexed" ? mode : "exact" };
  const colours = new Map<string, Buffer>();
  const steps: { control: Buffer; data: Buffer[] }[] = [];
  let plays: number | undefined;
  for (const { type, body, whole } of chunksOf(bytes)) {
    const isCritical = /^[A-Z]/.test(type);
    if (isCritical && Bun.hash.crc32(whole.subarray(4, -4)) !== whole.readUInt32BE(whole.length - 4))
      throw damaged("a checksum is wrong");
    if (type === "eXIf") stored.exif = body;
    else if (type === "zTXt" || type === "tEXt") stored.exif ??= exifInText(type, body);
    else if (type === "PLTE" || type === "tRNS") colours.set(type, slice(whole, 0, Math.min(whole.length, 780)));
    else if (type === "acTL") plays = body.readUInt32BE(4);
    else if (type === "fcTL") refuseIfTooMany(steps.push({ control: body, data: [] }), 0);
    else if (type === "IDAT" || type === "fdAT") steps.at(-1)?.data.push(type === "IDAT" ? body : body.subarray(4));
  }
  if (plays === undefined || steps.length === 0) return stored;
  const frames = steps.map(({ control, data }) => frameOf(control, data, bytes, [...colours.values()]));
  return { ...stored, animation: { frames, repeats: plays !== 1 } };
}
