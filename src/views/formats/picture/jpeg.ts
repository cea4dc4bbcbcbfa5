import { cutShort, damaged, type Stored, slice } from "./stored";

const [START_OF_SCAN, END_OF_IMAGE, APP1, PROGRESSIVE] = [0xda, 0xd9, 0xe1, 0xc2];
const startsFrame = (marker: number): boolean => marker >> 4 === 0xc && ![0xc4, 0xc8, 0xcc].includes(marker);
/** Stuffing, padding and restarts, which have no length. */
const standsAlone = (marker: number): boolean => marker <= 1 || marker === 0xff || (marker >= 0xd0 && marker <= 0xd8);

/** A decoder fills what is missing with grey, so the way to the last marker is walked here. Undefined for the rare kinds that are not decoded. */
export function surveyJpeg(bytes: Buffer): Stored | undefined {
  let frame: Buffer | undefined;
  let exif: Buffer | undefined;
  let hasScan = false;
  for (let at = bytes.indexOf(0xff, 2); at >= 0; at = bytes.indexOf(0xff, at)) {
    const marker = bytes.readUInt8(++at);
    if (standsAlone(marker)) continue;
    if (marker === END_OF_IMAGE) {
      if (!frame || !hasScan) throw damaged("it holds no pixels");
      const mode = frame[5] === 1 ? "grey" : frame[5] === 4 ? "cmyk" : "rgb";
      return { width: frame.readUInt16BE(3), height: frame.readUInt16BE(1), mode, loss: "lossy", exif };
    }
    const body = slice(bytes, at + 1, bytes.readUInt16BE(at + 1)).subarray(2);
    if (startsFrame(marker) && (marker > PROGRESSIVE || body[0] !== 8)) return undefined;
    if (startsFrame(marker)) frame ??= body;
    else if (marker === APP1 && body.toString("latin1", 0, 5) === "Exif\0") exif ??= body;
    hasScan ||= marker === START_OF_SCAN;
    at += 3 + body.length;
  }
  throw cutShort();
}
