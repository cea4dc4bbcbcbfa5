import { afterLeadingTags, holds } from "./streams";

export type Container = "mp3" | "flac" | "ogg" | "mp4" | "wav" | "matroska";

/** These brands of MP4's container hold still pictures. */
const PICTURE_BRAND = /^(?:hei[cxms]|mif1|msf1|avi[fs]|crx )$/;

/** The name counts only for an MP3 file without tags, whose first bytes could be anything's. */
export function containerOf(bytes: Buffer, name: string): Container | undefined {
  const start = afterLeadingTags(bytes);
  if (holds(bytes, start, "fLaC") && ((bytes[start + 4] ?? 1) & 127) === 0) return "flac";
  if (holds(bytes, 0, "OggS\0")) return "ogg";
  if (holds(bytes, 0, "RIFF") && holds(bytes, 8, "WAVE")) return "wav";
  if (holds(bytes, 0, "\x1a\x45\xdf\xa3")) return "matroska";
  if (bytes[0] === 0 && holds(bytes, 4, "ftyp"))
    return PICTURE_BRAND.test(bytes.toString("latin1", 8, 12)) ? undefined : "mp4";
  const isLayerThree = bytes[start] === 0xff && ((bytes[start + 1] ?? 0) & 0xe6) === 0xe2;
  const isNamed = /\.mp3$/i.test(name);
  return (start > 0 && (isLayerThree || isNamed)) || (isLayerThree && isNamed) ? "mp3" : undefined;
}
