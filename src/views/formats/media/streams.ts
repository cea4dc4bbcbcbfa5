import { Unviewable } from "../../view";

export type Stream = {
  kind: "audio" | "video" | "other";
  /** As ffprobe names it, where it is a common one. */
  codec: string;
  sample_rate?: number;
  channels?: number;
  width?: number;
  height?: number;
  rotation?: number;
  /** Of the encoded sound or pictures alone, so that an edit of the tags leaves it as it is. */
  sha256: string;
};

/** What a container's structure tells. */
export interface Contents {
  streams: Stream[];
  seconds: number;
}

export interface Tagged {
  tags: Record<string, string>;
  covers: Uint8Array[];
}

/** Opus is always played at this rate, whatever it was made from. */
export const OPUS_RATE = 48_000;

export const damaged = (detail: string): Unviewable =>
  new Unviewable("malformed", `The recording is damaged: ${detail}.`);
export const cutShort = (): Unviewable => damaged("it is cut short");

const MAX_STREAMS = 256;

export function refuseIfTooMany(streams: number): void {
  if (streams > MAX_STREAMS) throw new Unviewable("limit_exceeded", `It has more than ${MAX_STREAMS} streams.`);
}

/** Like `subarray`, but the bytes must be there. */
export function slice(bytes: Buffer, start: number, length: number): Buffer {
  if (start + length > bytes.length) throw cutShort();
  return bytes.subarray(start, start + length);
}

export const newDigest = (): Bun.CryptoHasher => new Bun.CryptoHasher("sha256");

export const holds = (bytes: Buffer, at: number, text: string): boolean =>
  at >= 0 && bytes.toString("latin1", at, at + text.length) === text;

/** Where the ID3v2 tags at the start of a file end. */
export function afterLeadingTags(bytes: Buffer): number {
  let at = 0;
  while (holds(bytes, at, "ID3") && (bytes[at + 3] ?? 9) <= 4) {
    const size = bytes.subarray(at + 6, at + 10).reduce((sum, byte) => sum * 128 + (byte & 127), 0);
    at += 10 + size + ((bytes[at + 5] ?? 0) & 0x10 ? 10 : 0);
  }
  return at;
}

/** A file without the ID3v1 and APE tags at its end. */
export function withoutTrailingTags(bytes: Buffer): Buffer {
  let end = bytes.length;
  if (holds(bytes, end - 128, "TAG")) end -= 128;
  if (holds(bytes, end - 32, "APETAGEX"))
    end -= bytes.readUInt32LE(end - 20) + (bytes.readInt32LE(end - 12) < 0 ? 32 : 0);
  return bytes.subarray(0, Math.max(0, end));
}

export type Chapter = { title: string; seconds: number };

/** Such as `0 Intro; 12.5 Tide`. */
export const chaptersTag = (chapters: Chapter[]): Record<string, string> =>
  chapters.length === 0
    ? {}
    : { chapters: chapters.map(({ title, seconds }) => `${Math.round(seconds * 10) / 10} ${title}`).join("; ") };
