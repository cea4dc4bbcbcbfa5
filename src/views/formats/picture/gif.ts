import { damaged, type Frame, refuseIfTooMany, type Stored, slice } from "./stored";

const [EXTENSION, IMAGE, TRAILER] = [0x21, 0x2c, 0x3b];
const [GRAPHIC_CONTROL, APPLICATION] = [0xf9, 0xff];
const DISPOSALS = ["keep", "keep", "clear", "restore"] as const;

const paletteBytes = (flags: number): number => (flags & 0x80 ? 3 << ((flags & 7) + 1) : 0);

function endOfBlocks(bytes: Buffer, start: number): number {
  let at = start;
  while (bytes.readUInt8(at) > 0) at += 1 + bytes.readUInt8(at);
  return at + 1;
}

function frameOf(opening: Buffer, control: Buffer, image: Buffer): Frame {
  const file = Buffer.concat([opening, control, image, Buffer.of(TRAILER)]);
  image.copy(file, 6, 5, 9);
  file.writeUInt32LE(0, opening.length + control.length + 1);
  return {
    file,
    left: image.readUInt16LE(1),
    top: image.readUInt16LE(3),
    width: image.readUInt16LE(5),
    height: image.readUInt16LE(7),
    milliseconds: control.length > 0 ? 10 * control.readUInt16LE(4) : 0,
    afterwards: DISPOSALS[((control[3] ?? 0) >> 2) & 7] ?? "keep",
    blends: true,
  };
}

export function surveyGif(bytes: Buffer): Stored {
  const opening = slice(bytes, 0, 13 + paletteBytes(bytes.readUInt8(10)));
  const frames: Frame[] = [];
  let [control, repeats] = [bytes.subarray(0, 0), false];
  for (let at = opening.length; bytes.readUInt8(at) !== TRAILER; ) {
    const kind = bytes[at];
    if (kind !== EXTENSION && kind !== IMAGE) throw damaged("it has a block of no known kind");
    const end = endOfBlocks(bytes, at + (kind === IMAGE ? 11 + paletteBytes(bytes.readUInt8(at + 9)) : 2));
    const block = bytes.subarray(at, end);
    if (kind === IMAGE) {
      refuseIfTooMany(frames.push(frameOf(opening, control, block)), 0);
      control = bytes.subarray(0, 0);
    } else if (block[1] === GRAPHIC_CONTROL) control = slice(block, 0, 8);
    else if (block[1] === APPLICATION) repeats ||= block.toString("latin1", 3, 11) === "NETSCAPE";
    at = end;
  }
  if (frames.length === 0) throw damaged("it holds no pixels");
  const [width, height] = [bytes.readUInt16LE(6), bytes.readUInt16LE(8)];
  return { width, height, mode: "indexed", loss: "indexed", animation: { frames, repeats } };
}
