import { type Contents, damaged, newDigest, refuseIfTooMany, type Stream, slice } from "./streams";

// biome-ignore format: a table
const CODECS: Record<string, string> = {
  mp4a: "aac", Opus: "opus", fLaC: "flac", "ac-3": "ac3", avc1: "h264", avc3: "h264", hvc1: "hevc", hev1: "hevc",
  mp4v: "mpeg4", vp09: "vp9", av01: "av1", tx3g: "mov_text",
};
const MP3_OBJECT_TYPES = [0x69, 0x6b];

/** The bodies of the boxes of one type, among those that follow each other in `bytes`. */
function boxes(bytes: Buffer, type: string): Buffer[] {
  const found: Buffer[] = [];
  for (let at = 0; at + 8 <= bytes.length; ) {
    const stated = bytes.readUInt32BE(at);
    const [header, size] =
      stated === 1 ? [16, Number(bytes.readBigUInt64BE(at + 8))] : [8, stated || bytes.length - at];
    if (size < header) throw damaged("a box has no size");
    const whole = slice(bytes, at, size);
    if (whole.toString("latin1", 4, 8) === type) found.push(whole.subarray(header));
    at += size;
  }
  return found;
}

function box(bytes: Buffer, ...path: string[]): Buffer {
  return path.reduce((parent, type) => {
    const [child] = boxes(parent, type);
    if (!child) throw damaged(`it has no ${type} box`);
    return child;
  }, bytes);
}

/** A track's samples, chunk by chunk. Tags before them move the chunks, and a new muxer cuts them otherwise. */
function* chunksOf(file: Buffer, table: Buffer): Generator<Buffer> {
  const [wide] = boxes(table, "co64");
  const [offsets, sizes, runs] = [wide ?? box(table, "stco"), box(table, "stsz"), box(table, "stsc")];
  for (let [chunk, run, sample, total] = [0, 0, 0, 0]; chunk < offsets.readUInt32BE(4); chunk++) {
    if (run + 1 < runs.readUInt32BE(4) && runs.readUInt32BE(20 + 12 * run) <= chunk + 1) run++;
    const count = runs.readUInt32BE(12 + 12 * run);
    let length = count * sizes.readUInt32BE(4);
    if (length === 0) for (let nth = 0; nth < count; nth++) length += sizes.readUInt32BE(12 + 4 * sample++);
    total += length;
    if (total > file.length) throw damaged("a track is longer than the file");
    yield slice(file, wide ? Number(wide.readBigUInt64BE(8 + 8 * chunk)) : offsets.readUInt32BE(8 + 4 * chunk), length);
  }
}

/** The entry of MPEG-4 sound always says two channels. The truth is in the descriptors after it, as is the codec. */
function describedSound(entry: Buffer): Partial<Stream> {
  const start = entry.indexOf("esds");
  if (start < 0) return {};
  const bodyOf = (tagAt: number): number => tagAt + 2 + entry.subarray(tagAt + 1).findIndex((byte) => byte < 0x80);
  const decoder = bodyOf(bodyOf(start + 8) + 3);
  if (MP3_OBJECT_TYPES.includes(entry[decoder] ?? 0)) return { codec: "mp3" };
  const channels = ((entry[bodyOf(decoder + 13) + 1] ?? 0) >> 3) & 15;
  return channels > 0 && channels <= 6 ? { channels } : {};
}

function streamOf(file: Buffer, track: Buffer, fragments: string | undefined): Stream {
  const table = box(track, "mdia", "minf", "stbl");
  const digest = newDigest().update(fragments ?? "");
  for (const chunk of chunksOf(file, table)) digest.update(chunk);
  const entry = box(table, "stsd").subarray(8);
  const code = entry.toString("latin1", 4, 8);
  const [codec, sha256] = [CODECS[code] ?? code.trim(), digest.digest("hex")];
  const handler = box(track, "mdia", "hdlr").toString("latin1", 8, 12);
  if (handler === "soun")
    return {
      kind: "audio",
      codec,
      sample_rate: entry.readUInt16BE(32),
      channels: entry.readUInt16BE(24),
      ...describedSound(entry),
      sha256,
    };
  if (handler !== "vide") return { kind: "other", codec, sha256 };
  const matrix = box(track, "tkhd").subarray(-44);
  const rotation = (360 + Math.round((Math.atan2(matrix.readInt32BE(4), matrix.readInt32BE(0)) * 180) / Math.PI)) % 360;
  return { kind: "video", codec, width: entry.readUInt16BE(32), height: entry.readUInt16BE(34), rotation, sha256 };
}

export function surveyMp4(file: Buffer): Contents {
  const movie = box(file, "moov");
  const tracks = boxes(movie, "trak");
  refuseIfTooMany(tracks.length);
  // The tables of a fragmented file are empty, so all its data counts for each track.
  const fragments =
    boxes(movie, "mvex").length > 0
      ? boxes(file, "mdat")
          .reduce((digest, data) => digest.update(data), newDigest())
          .digest("hex")
      : undefined;
  const header = box(movie, "mvhd");
  const seconds =
    header[0] === 1
      ? Number(header.readBigUInt64BE(24)) / header.readUInt32BE(20)
      : header.readUInt32BE(16) / header.readUInt32BE(12);
  return { streams: tracks.map((track) => streamOf(file, track, fragments)), seconds };
}
