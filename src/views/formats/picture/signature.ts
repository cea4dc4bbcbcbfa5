import type { PictureType } from "./stored";

const SIGNATURES: [PictureType, RegExp][] = [
  ["png", /^89504e470d0a1a0a/],
  ["jpeg", /^ffd8ff/],
  // The screen's size and flags follow, which tells it from a text that starts with "GIF89a".
  ["gif", /^474946383[79]61(?:..){0,6}[01]./],
  ["webp", /^52494646.{8}57454250/],
  // "BM" is followed by the size of one of the known headers.
  ["bmp", /^424d.{24}(?:0c|28|34|38|40|6c|7c)000000/],
  ["tiff", /^(?:49492a00|4d4d002a)/],
];

export function pictureTypeOf(bytes: Buffer): PictureType | undefined {
  const opening = bytes.toString("hex", 0, 18);
  return SIGNATURES.find(([, signature]) => signature.test(opening))?.[0];
}
