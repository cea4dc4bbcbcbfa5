import { isUtf8 } from "node:buffer";
import { type IAudioMetadata, type ICommonTagsResult, parseBuffer } from "music-metadata";
import { messageOf } from "../../../core/errors";
import type { Container } from "./signature";
import { chaptersTag, damaged, type Tagged } from "./streams";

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

/** How ID3 and MP4 mark a tag whose name anybody may make up. In Vorbis comments and APE, every name is such. */
const MADE_UP_NAME = /^(?:TXXX|----:[^:]*):/;
const FREELY_NAMED = ["vorbis", "APEv2"];
/** What the writing program adds by itself, and what `tagsOf` gives another name. */
const NOT_MADE_UP =
  /^(?:encode|itun(?:smpb|norm)$|(?:major_brand|minor_version|compatible_brands|handler_name|vendor_id|year)$|(?:total)?(?:track|disc)(?:s|number|total)?$)/;

function madeUpTagsOf(native: IAudioMetadata["native"], known: Record<string, string>): Record<string, string> {
  const named = Object.entries(native).flatMap(([kind, tags]) =>
    tags
      .filter(({ id, value }) => (FREELY_NAMED.includes(kind) || MADE_UP_NAME.test(id)) && typeof value === "string")
      .map(({ id, value }) => ({ name: id.replace(MADE_UP_NAME, "").toLowerCase(), value }))
      .filter(
        ({ name }) =>
          !NOT_MADE_UP.test(name) && !Object.hasOwn(known, name.replace(/[ _]/g, "")) && !Object.hasOwn(known, name),
      ),
  );
  const byName = [...Map.groupBy(named, ({ name }) => name)];
  return Object.fromEntries(byName.map(([name, all]) => [name, textOf(all.map(({ value }) => value))]));
}

/** Runs apart. Each kind of tag, such as ID3 or a Vorbis comment, gives the same names. */
export async function decodeTags({ bytes, container }: { bytes: Uint8Array; container: Container }): Promise<Tagged> {
  const { common, native, format } = await parseBuffer(
    bytes,
    { mimeType: MEDIA_TYPES[container] },
    { includeChapters: true },
  ).catch((error) => {
    throw damaged(`its tags cannot be read (${messageOf(error)})`);
  });
  const known = tagsOf(common);
  const chapters = format.chapters?.map(({ title, start, timeScale = 1 }) => ({ title, seconds: start / timeScale }));
  const tags = { ...known, ...madeUpTagsOf(native, known), ...chaptersTag(chapters ?? []) };
  return { tags, covers: common.picture?.map(({ data }) => new Uint8Array(data)) ?? [] };
}
