import { flacFormat } from "./sounds";
import {
  type Contents,
  cutShort,
  damaged,
  holds,
  newDigest,
  OPUS_RATE,
  refuseIfTooMany,
  type Stream,
  slice,
  withoutTrailingTags,
} from "./streams";

type Format = Omit<Stream, "sha256">;

const [STARTS_STREAM, ENDS_STREAM] = [2, 4];
const TAGS_PACKET = 1;

function formatOf(header: Buffer): Format {
  if (holds(header, 0, "\x01vorbis"))
    return { kind: "audio", codec: "vorbis", sample_rate: header.readUInt32LE(12), channels: header.readUInt8(11) };
  if (holds(header, 0, "OpusHead"))
    return { kind: "audio", codec: "opus", sample_rate: OPUS_RATE, channels: header.readUInt8(9) };
  if (holds(header, 0, "\x7fFLAC")) return { kind: "audio", codec: "flac", ...flacFormat(header.subarray(17)) };
  if (holds(header, 0, "\x80theora"))
    return { kind: "video", codec: "theora", width: header.readUIntBE(14, 3), height: header.readUIntBE(17, 3) };
  return { kind: "other", codec: header.toString("latin1", 0, 8).replace(/\W/g, "").toLowerCase() };
}

/** Longer tags move every later packet onto other pages, so packets are digested, and not pages. */
export function surveyOgg(file: Buffer): Contents {
  const bytes = withoutTrailingTags(file);
  const tracks = new Map<number, { format: Format; digest: Bun.CryptoHasher; packet: number; samples: number }>();
  let flags = 0;
  for (let at = 0; at < bytes.length; ) {
    const header = slice(bytes, at, 27);
    if (!holds(header, 0, "OggS")) throw damaged("a page is missing");
    const [serial, lengths] = [header.readUInt32LE(14), slice(bytes, at + 27, header.readUInt8(26))];
    flags = header.readUInt8(5);
    at += 27 + lengths.length;
    if (flags & STARTS_STREAM && !tracks.has(serial)) {
      tracks.set(serial, { format: formatOf(bytes.subarray(at)), digest: newDigest(), packet: 0, samples: 0 });
      refuseIfTooMany(tracks.size);
    }
    const track = tracks.get(serial);
    if (!track) throw damaged("a stream has no start");
    for (const length of lengths) {
      const segment = slice(bytes, at, length);
      if (track.packet !== TAGS_PACKET) track.digest.update(segment);
      if (length < 255) track.packet++;
      at += length;
    }
    track.samples = Math.max(track.samples, Number(header.readBigInt64LE(6)));
  }
  if (!(flags & ENDS_STREAM)) throw cutShort();
  const all = [...tracks.values()];
  return {
    streams: all.map(({ format, digest }) => ({ ...format, sha256: digest.digest("hex") })),
    seconds: Math.max(...all.map(({ format, samples }) => (format.sample_rate ? samples / format.sample_rate : 0))),
  };
}
