import {
  type Chapter,
  type Contents,
  chaptersTag,
  damaged,
  newDigest,
  OPUS_RATE,
  refuseIfTooMany,
  type Stream,
  slice,
  type Tagged,
} from "./streams";

// biome-ignore format: tables
const ID = {
  segment: 0x18538067, info: 0x1549a966, scale: 0x2ad7b1, duration: 0x4489, tracks: 0x1654ae6b, track: 0xae, number: 0xd7,
  type: 0x83, codec: 0x86, video: 0xe0, width: 0xb0, height: 0xba, audio: 0xe1, rate: 0xb5, channels: 0x9f,
  cluster: 0x1f43b675, group: 0xa0, block: 0xa1, simpleBlock: 0xa3, tags: 0x1254c367, tag: 0x7373, simpleTag: 0x67c8,
  tagName: 0x45a3, tagText: 0x4487, title: 0x7ba9, attachments: 0x1941a469, attachment: 0x61a7, attached: 0x465c,
  chapters: 0x1043a770, edition: 0x45b9, chapter: 0xb6, chapterStart: 0x91, display: 0x80, chapterTitle: 0x85,
};
// biome-ignore format: a table
const CODECS: Record<string, string> = {
  "V_MPEG4/ISO/AVC": "h264", "V_MPEGH/ISO/HEVC": "hevc", "V_MPEG4/ISO/ASP": "mpeg4", "A_MPEG/L3": "mp3", "S_TEXT/UTF8": "subrip",
};
/** These are stepped into, whatever size they state: a recording that was streamed states none. */
const PARENTS = new Set([
  ID.segment,
  ID.info,
  ID.tracks,
  ID.track,
  ID.video,
  ID.audio,
  ID.cluster,
  ID.group,
  ID.chapters,
  ID.edition,
  ID.chapter,
  ID.display,
  ID.tags,
  ID.tag,
  ID.simpleTag,
  ID.attachments,
  ID.attachment,
]);
const DEFAULT_RATE = 8000;
const KINDS: Record<number, Stream["kind"]> = { 1: "video", 2: "audio" };
/** What a muxer writes of its own accord. */
const MUXERS_TAG =
  /^(?:encoder|duration|bps|number_of_\w+|_statistics\w+|handler_name|vendor_id|\w+_brands?|minor_version)$/;

const lengthOfNumber = (bytes: Buffer, at: number): number => Math.clz32(bytes.readUInt8(at)) - 23;
const integer = (bytes: Buffer): number => bytes.reduce((sum, byte) => sum * 256 + byte, 0);
const float = (bytes: Buffer): number => (bytes.length === 4 ? bytes.readFloatBE() : bytes.readDoubleBE());

/** A number whose first bits tell its length. One of all ones is an unknown size, and gives zero. */
function variableNumber(bytes: Buffer, at: number): [value: number, end: number] {
  const length = lengthOfNumber(bytes, at);
  if (length > 8) throw damaged("an element has no size");
  const mask = 0xff >> length;
  let [value, isUnknown] = [bytes.readUInt8(at) & mask, (bytes.readUInt8(at) & mask) === mask];
  for (const byte of slice(bytes, at + 1, length - 1))
    [value, isUnknown] = [value * 256 + byte, isUnknown && byte === 255];
  return [isUnknown ? 0 : value, at + length];
}

function* elementsOf(bytes: Buffer): Generator<[id: number, body: Buffer]> {
  for (let at = 0; at < bytes.length; ) {
    const name = slice(bytes, at, lengthOfNumber(bytes, at));
    const [size, start] = variableNumber(bytes, at + name.length);
    yield [integer(name), slice(bytes, start, size)];
    at = PARENTS.has(integer(name)) ? start : start + size;
  }
}

function streamOf(fields: Map<number, Buffer>, sha256: string): Stream {
  const number = (id: number): number => integer(fields.get(id) ?? Buffer.of(1));
  const name = String(fields.get(ID.codec) ?? "").replaceAll("\0", "");
  const [kind = "other", codec] = [KINDS[number(ID.type)], CODECS[name] ?? name.slice(2).toLowerCase()];
  const stated = fields.get(ID.rate);
  const rate = codec === "opus" ? OPUS_RATE : stated ? float(stated) : DEFAULT_RATE;
  if (kind === "audio") return { kind, codec, sample_rate: rate, channels: number(ID.channels), sha256 };
  return { kind, codec, ...(kind === "video" && { width: number(ID.width), height: number(ID.height) }), sha256 };
}

/** The tags are read here too, since music-metadata misses those that ffmpeg writes. */
export function surveyMatroska(bytes: Buffer): Contents & Tagged {
  const tracks: Map<number, Buffer>[] = [];
  const digests = new Map<number, Bun.CryptoHasher>();
  const tags: [string, string][] = [];
  const covers: Buffer[] = [];
  const chapters: Chapter[] = [];
  let [nanoseconds, ticks, tagName] = [1e6, 0, ""];
  for (const [id, body] of elementsOf(bytes)) {
    if (id === ID.block || id === ID.simpleBlock) {
      const [track, end] = variableNumber(body, 0);
      digests.getOrInsertComputed(track, newDigest).update(body.subarray(end + 3));
    } else if (id === ID.track) tracks.push(new Map());
    else if (id === ID.scale) nanoseconds = integer(body);
    else if (id === ID.duration) ticks = float(body);
    else if (id === ID.attached) covers.push(body);
    else if (id === ID.chapter) chapters.push({ title: "", seconds: 0 });
    else if (id === ID.chapterStart) Object.assign(chapters.at(-1) ?? {}, { seconds: integer(body) / 1e9 });
    else if (id === ID.chapterTitle) Object.assign(chapters.at(-1) ?? {}, { title: String(body) });
    else if (id === ID.title) tags.push(["title", String(body)]);
    else if (id === ID.tagName) tagName = String(body).toLowerCase();
    else if (id === ID.tagText && !MUXERS_TAG.test(tagName)) tags.push([tagName, String(body)]);
    else if (id < 0x100) tracks.at(-1)?.getOrInsert(id, body);
    refuseIfTooMany(Math.max(tracks.length, digests.size));
  }
  const digestOf = (fields: Map<number, Buffer>): string =>
    (digests.get(integer(fields.get(ID.number) ?? Buffer.of())) ?? newDigest()).copy().digest("hex");
  tags.push(...Object.entries(chaptersTag(chapters)));
  const byName = [...Map.groupBy(tags, ([name]) => name)];
  return {
    streams: tracks.map((fields) => streamOf(fields, digestOf(fields))),
    covers,
    seconds: (ticks * nanoseconds) / 1e9,
    tags: Object.fromEntries(byName.map(([name, all]) => [name, [...new Set(all.map(([, text]) => text))].join("; ")])),
  };
}
