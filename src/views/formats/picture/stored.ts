import { Unviewable } from "../../view";

export const MAX_PIXELS = 70_000_000;
/** Over all the frames, pages and pictures of one file. */
const MAX_TOTAL_PIXELS = 500_000_000;
const MAX_FRAMES = 5000;

export type PictureType = "png" | "jpeg" | "gif" | "webp" | "bmp" | "tiff";
export type ColourMode = "rgb" | "grey" | "indexed" | "cmyk";
/** What an encoding may have done to a picture: nothing, chosen a palette, or dropped fine detail. */
export type Loss = "exact" | "indexed" | "lossy";

/** Red, green, blue and alpha, a byte each, row by row. */
export interface Raster {
  width: number;
  height: number;
  data: Uint8Array;
}

/** One step of an animation, which is painted over those before it. */
export interface Frame {
  /** The frame alone, as a file of its own. */
  file: Buffer;
  left: number;
  top: number;
  width: number;
  height: number;
  milliseconds: number;
  blends: boolean;
  afterwards: "keep" | "clear" | "restore";
}

/** What a picture's structure tells, before any pixel is decoded. */
export interface Stored {
  width: number;
  height: number;
  mode: ColourMode;
  loss: Loss;
  /** A TIFF structure. */
  exif?: Buffer | undefined;
  animation?: { frames: Frame[]; repeats: boolean };
}

export const damaged = (detail: string): Unviewable =>
  new Unviewable("malformed", `The picture is damaged: ${detail}.`);
export const cutShort = (): Unviewable => damaged("it is cut short");

export function refuseIfTooLarge(width: number, height: number): void {
  if (width * height > MAX_PIXELS)
    throw new Unviewable("limit_exceeded", `It has a picture of more than ${MAX_PIXELS / 1e6} million pixels.`);
  if (!(width > 0 && height > 0)) throw damaged("it has no size");
}

export function refuseIfTooMany(frames: number, pixels: number): void {
  if (frames > MAX_FRAMES) throw new Unviewable("limit_exceeded", `It has more than ${MAX_FRAMES} frames or pages.`);
  if (pixels > MAX_TOTAL_PIXELS)
    throw new Unviewable(
      "limit_exceeded",
      `Its pictures have more than ${MAX_TOTAL_PIXELS / 1e6} million pixels in all.`,
    );
}

/** Like `subarray`, but the bytes must be there. */
export function slice(bytes: Buffer, start: number, length: number): Buffer {
  if (start + length > bytes.length) throw cutShort();
  return bytes.subarray(start, start + length);
}
