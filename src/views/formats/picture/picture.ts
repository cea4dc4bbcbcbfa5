import { messageOf } from "../../../core/errors";
import { sha256 } from "../../../core/sha256";
import { runApart } from "../../apart/run-apart";
import { Unviewable } from "../../view";
import type { Source } from "../reader";
import { decodeBmpRuns, surveyBmp } from "./bmp";
import { type Exif, readExif } from "./exif";
import { surveyGif } from "./gif";
import { surveyJpeg } from "./jpeg";
import { surveyPng } from "./png";
import { decodeRaster, play } from "./raster";
import { pictureTypeOf } from "./signature";
import { type Sketch, sketchOf, spellSketch, USUAL_CELLS } from "./sketch";
import {
  type ColourMode,
  cutShort,
  damaged,
  type PictureType,
  refuseIfTooLarge,
  refuseIfTooMany,
  type Stored,
} from "./stored";
import { decodeTiff, surveyTiff } from "./tiff";
import { surveyWebp } from "./webp";
import { readXmp } from "./xmp";

export type PictureView = {
  type: PictureType;
  /** As it is shown, after any rotation that EXIF asks for. */
  width: number;
  height: number;
  mode: ColourMode;
  /** Whether any part is see-through. An alpha channel that is opaque everywhere is none. */
  transparent: boolean;
  exif: Exif;
  xmp: Record<string, string>;
  /** Of the first frame or page. Compared by `areAlike`. */
  pixels: string;
  /** Every frame of an animation or page of a TIFF, where there are several. */
  frames?: { pixels: string; milliseconds?: number }[];
  repeats?: boolean;
};

declare module "../../view" {
  interface ViewByFormat {
    picture: PictureView;
  }
}

const SURVEYS = { png: surveyPng, jpeg: surveyJpeg, gif: surveyGif, webp: surveyWebp, bmp: surveyBmp };
/** An animation has many sketches, so each is smaller. */
const CELLS_OF_A_FRAME = USUAL_CELLS / 4;
/** Room for the largest picture that is allowed, in the decoder's copies. */
const MEBIBYTES = 2048;

type Shown = { sketch: Sketch; milliseconds?: number };

async function showAnimation({ width, height, loss, animation }: Stored, orientation: number): Promise<Shown[]> {
  const shown: Required<Shown>[] = [];
  for await (const [{ milliseconds }, raster] of play(width, height, animation?.frames ?? [])) {
    const mostCells = shown.length === 0 ? USUAL_CELLS : CELLS_OF_A_FRAME;
    shown.push({ sketch: sketchOf(raster, loss, { orientation, mostCells }), milliseconds });
  }
  return shown;
}

async function show(bytes: Buffer, type: PictureType, stored: Stored, orientation: number): Promise<Shown[]> {
  if (stored.animation) return showAnimation(stored, orientation);
  if (type !== "tiff") {
    const raster = (type === "bmp" && decodeBmpRuns(bytes)) || (await decodeRaster(bytes));
    return [{ sketch: sketchOf(raster, stored.loss, { orientation }) }];
  }
  const shown: Shown[] = [];
  for await (const [page, raster] of decodeTiff(bytes, surveyTiff(bytes) ?? []))
    shown.push({ sketch: sketchOf(raster, page.loss, { orientation: page.orientation }) });
  return shown;
}

/** The structure of a file, which is within the limits. Undefined for a kind of picture that is not decoded. */
function survey(bytes: Buffer): { type: PictureType; stored: Stored; pixels: number } | undefined {
  const type = pictureTypeOf(bytes);
  try {
    const pages =
      type === "tiff" ? surveyTiff(bytes) : type && [SURVEYS[type](bytes)].filter((page) => page !== undefined);
    if (!type || !pages?.[0]) return undefined;
    const stored: Stored = type === "tiff" ? { ...pages[0], exif: bytes } : pages[0];
    refuseIfTooLarge(stored.width, stored.height);
    const areas = (stored.animation?.frames ?? pages).map(({ width, height }) =>
      Math.max(width * height, stored.animation ? stored.width * stored.height : 0),
    );
    const pixels = areas.reduce((sum, area) => sum + area, 0);
    refuseIfTooMany(areas.length, pixels);
    return { type, stored, pixels };
  } catch (error) {
    throw error instanceof RangeError ? cutShort() : error;
  }
}

/** Runs apart. */
export async function decodePicture(content: Uint8Array): Promise<PictureView | undefined> {
  const bytes = Buffer.from(content.buffer, content.byteOffset, content.length);
  const surveyed = survey(bytes);
  if (!surveyed) return undefined;
  const { type, stored } = surveyed;
  const { exif, orientation } = readExif(stored.exif);
  const shown = await show(bytes, type, stored, orientation).catch((error) => {
    if (error instanceof Unviewable) throw error;
    if (/out of memory/i.test(messageOf(error))) throw error;
    throw damaged("its pixels cannot be decoded");
  });
  const frames = shown.map(({ sketch, ...timing }) => ({ pixels: spellSketch(sketch), ...timing }));
  return {
    type,
    width: shown[0]?.sketch.width ?? 0,
    height: shown[0]?.sketch.height ?? 0,
    mode: stored.mode,
    transparent: shown.some(({ sketch }) => sketch.opacity.values.some((opacity) => opacity < 255)),
    exif,
    xmp: readXmp(bytes),
    pixels: frames[0]?.pixels ?? "",
    ...(frames.length > 1 && { frames, ...(stored.animation && { repeats: stored.animation.repeats }) }),
  };
}

/** The seed, the demonstration and each replay hold the same pictures, if only inside their documents. */
const recent = new Map<string, PictureView | undefined>();
const MOST_RECENT = 256;

export function readPicture({ bytes, allowance, notes }: Source): PictureView | undefined {
  const surveyed = survey(bytes);
  if (!surveyed) {
    notes.push("Read as binary: it is a kind of picture that is not decoded.");
    return undefined;
  }
  refuseIfTooMany(0, allowance.countPixels(surveyed.pixels));
  if (recent.size >= MOST_RECENT) recent.clear();
  return recent.getOrInsertComputed(sha256(bytes), () => runApart("picture", bytes, { mebibytes: MEBIBYTES }));
}
