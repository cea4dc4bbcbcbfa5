import { isUtf8 } from "node:buffer";
import { type ICommonTagsResult, parseBuffer } from "music-metadata";
import { messageOf } from "../../../core/errors";
import type { Container } from "./signature";
import { damaged, type Tagged } from "./streams";

const MEDIA_TYPES: Record<Container, string> = {
  mp3: "audio/mpeg",
  flac: "audio/flac",
  ogg: "audio/ogg",
  mp4: "audio/mp4",
  wav: "audio/wav",
  matroska: "audio/matroska",
};
/** The name of the program that wrote the file, and what is given under other keys. */
const LEFT_OUT = [
  "encodersettings",
  "encodedby",
  "picture",
  "artist",
  "albumartist",
  "year",
  "track",
  "disk",
  "movementIndex",
];
const RENAMED: Record<string, string> = { artists: "artist", albumartists: "albumartist" };

function textOf(value: unknown): string {
  if (Array.isArray(value)) return [...new Set(value.map(textOf))].filter(Boolean).join("; ");
  if (typeof value !== "object" || value === null) return String(value ?? "");
  const { text, rating, dB } = value as Record<string, unknown>;
  return String(text ?? rating ?? dB ?? JSON.stringify(value));
}

/** The tags of WAV and of ID3v1 state no encoding, and most programs write UTF-8 where the library reads Latin-1. */
function asMeant(text: string): string {
  const bytes = Buffer.from(text, "latin1");
  return bytes.toString("latin1") === text && isUtf8(bytes) ? bytes.toString() : text;
}

function tagsOf(common: ICommonTagsResult): Record<string, string> {
  const { track, disk, year, artist, albumartist } = common;
  const numbers = { track: track.no, tracks: track.of, disc: disk.no, discs: disk.of };
  const others = Object.entries(common).filter(([key]) => !LEFT_OUT.includes(key));
  const texts = [...Object.entries({ date: year, artist, albumartist, ...numbers }), ...others].map(
    ([key, value]) => [RENAMED[key] ?? key.toLowerCase(), asMeant(textOf(value))] as const,
  );
  return Object.fromEntries(texts.filter(([, text]) => text !== ""));
}

/** Runs apart. Each kind of tag, such as ID3 or a Vorbis comment, gives the same names. */
export async function decodeTags({ bytes, container }: { bytes: Uint8Array; container: Container }): Promise<Tagged> {
  const { common } = await parseBuffer(bytes, { mimeType: MEDIA_TYPES[container] }).catch((error) => {
    throw damaged(`its tags cannot be read (${messageOf(error)})`);
  });
  return { tags: tagsOf(common), covers: common.picture?.map(({ data }) => new Uint8Array(data)) ?? [] };
}
