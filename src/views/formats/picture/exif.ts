import { isUtf8 } from "node:buffer";
import { Unviewable } from "../../view";
import { Directory } from "./directories";

export type Exif = Record<string, string | number | number[]>;

// What a camera or a person says of the picture. Left out is what a program rewrites whenever it saves: its own name,
// the time of saving, sizes, the resolution and the thumbnail.
// biome-ignore format: tables
const [MAIN_TAGS, PHOTO_TAGS, GPS_TAGS]: Record<string, number>[] = [
  { ImageDescription: 0x10e, Make: 0x10f, Model: 0x110, Artist: 0x13b, Rating: 0x4746, Copyright: 0x8298,
    XPTitle: 0x9c9b, XPComment: 0x9c9c, XPAuthor: 0x9c9d, XPKeywords: 0x9c9e, XPSubject: 0x9c9f },
  { ExposureTime: 0x829a, FNumber: 0x829d, ISOSpeedRatings: 0x8827, DateTimeOriginal: 0x9003, DateTimeDigitized: 0x9004,
    OffsetTimeOriginal: 0x9011, ExposureBiasValue: 0x9204, Flash: 0x9209, FocalLength: 0x920a, UserComment: 0x9286,
    CameraOwnerName: 0xa430, BodySerialNumber: 0xa431, LensMake: 0xa433, LensModel: 0xa434 },
  { GPSLatitudeRef: 1, GPSLatitude: 2, GPSLongitudeRef: 3, GPSLongitude: 4, GPSAltitudeRef: 5, GPSAltitude: 6,
    GPSTimeStamp: 7, GPSImgDirection: 17, GPSDateStamp: 29 },
];
const [ORIENTATION, PHOTO_DIRECTORY, GPS_DIRECTORY] = [0x112, 0x8769, 0x8825];
const [ASCII, UNDEFINED] = [2, 7];
const PROGRAMS_COMMENT = /^Created with GIMP$/;

function textOf(name: string, stored: Buffer): string {
  if (name.startsWith("XP")) return stored.toString("utf16le");
  if (name !== "UserComment") return stored.toString(isUtf8(stored) ? "utf8" : "latin1");
  const comment = stored.subarray(8);
  if (stored.toString("latin1", 0, 7) !== "UNICODE") return comment.toString();
  return new TextDecoder((comment[0] === 0 ? "utf-16be" : "utf-16le") as "utf-8").decode(comment);
}

function readTags(directory: Directory | undefined, tags: Record<string, number> = {}, into: Exif): void {
  for (const [name, tag] of Object.entries(tags)) {
    const type = directory?.typeOf(tag);
    if (!directory || type === undefined) continue;
    if (type === ASCII || type === UNDEFINED || name.startsWith("XP") || name === "UserComment") {
      const text = textOf(name, directory.bytes(tag)).replaceAll("\0", "").trim();
      if (text !== "" && !PROGRAMS_COMMENT.test(text)) into[name] = text;
    } else {
      const numbers = directory.numbers(tag).map((number) => Number(number.toPrecision(7)));
      into[name] = numbers.length === 1 ? (numbers[0] ?? 0) : numbers;
    }
  }
}

/** Programs show a picture whose EXIF is broken, so this gives what could be read before the break. */
export function readExif(stored: Buffer | undefined): { exif: Exif; orientation: number } {
  const found = { exif: {}, orientation: 1 };
  if (!stored) return found;
  try {
    const main = Directory.first(stored.subarray(stored.toString("latin1", 0, 4) === "Exif" ? 6 : 0));
    found.orientation = main.number(ORIENTATION) ?? 1;
    readTags(main, MAIN_TAGS, found.exif);
    readTags(main.below(PHOTO_DIRECTORY), PHOTO_TAGS, found.exif);
    readTags(main.below(GPS_DIRECTORY), GPS_TAGS, found.exif);
  } catch (error) {
    if (!(error instanceof RangeError || error instanceof Unviewable)) throw error;
  }
  return found;
}
