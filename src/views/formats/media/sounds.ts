import {
  afterLeadingTags,
  type Contents,
  cutShort,
  damaged,
  holds,
  newDigest,
  slice,
  withoutTrailingTags,
} from "./streams";

// The containers that hold one stream of sound.

const KILOBITS = [
  [0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160],
  [0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320],
];
const SAMPLE_RATES = [44100, 48000, 32000];

function mp3FrameAt(bytes: Buffer, at: number) {
  const header = at + 4 <= bytes.length ? bytes.readUInt32BE(at) : 0;
  const version = (header >> 19) & 3;
  const [kilobits, fullRate] = [
    KILOBITS[Number(version === 3)]?.[(header >> 12) & 15],
    SAMPLE_RATES[(header >> 10) & 3],
  ];
  if (((header >>> 16) & 0xffe6) !== 0xffe2 || version === 1 || !kilobits || !fullRate) return undefined;
  const [rate, samples] = version === 3 ? [fullRate, 1152] : [fullRate / (version === 2 ? 2 : 4), 576];
  const length = Math.floor((samples * 125 * kilobits) / rate) + ((header >> 9) & 1);
  return { length, samples, rate, channels: ((header >> 6) & 3) === 3 ? 1 : 2 };
}

/** Players skip what lies between frames, and so does this. */
export function surveyMp3(file: Buffer): Contents | undefined {
  const bytes = withoutTrailingTags(file);
  if (afterLeadingTags(file) >= bytes.length) throw cutShort();
  const digest = newDigest();
  let first: ReturnType<typeof mp3FrameAt>;
  let [frames, declared] = [0, 0];
  for (let at = afterLeadingTags(bytes); at >= 0 && at < bytes.length; ) {
    const frame = mp3FrameAt(bytes, at);
    if (!frame || at + frame.length > bytes.length) {
      at = bytes.indexOf(0xff, at + 1);
      continue;
    }
    const body = bytes.subarray(at, at + frame.length);
    // An encoder's first frame holds its name and a table for seeking, and no sound.
    const table = first ? -1 : body.toString("latin1", 0, 48).search(/Xing|Info|VBRI/);
    if (table < 0) {
      digest.update(body);
      frames++;
    } else if (!holds(body, table, "VBRI") && body.readUInt32BE(table + 4) & 1) declared = body.readUInt32BE(table + 8);
    first ??= frame;
    at += frame.length;
  }
  if (!first) return undefined;
  if (frames === 0 || frames < declared - 2) throw cutShort();
  const { rate, channels, samples } = first;
  const streams = [{ kind: "audio" as const, codec: "mp3", sample_rate: rate, channels, sha256: digest.digest("hex") }];
  return { streams, seconds: (frames * samples) / rate };
}

export function flacFormat(info: Buffer): { sample_rate: number; channels: number } {
  return { sample_rate: info.readUIntBE(10, 3) >> 4, channels: 1 + ((info.readUInt8(12) >> 1) & 7) };
}

export function surveyFlac(file: Buffer): Contents {
  const bytes = withoutTrailingTags(file);
  let at = afterLeadingTags(bytes) + 4;
  const info = slice(bytes, at + 4, 34);
  for (let isLast = false; !isLast; at += 4 + bytes.readUIntBE(at + 1, 3)) isLast = bytes.readUInt8(at) >= 0x80;
  if (at >= bytes.length) throw cutShort();
  const format = flacFormat(info);
  const sha256 = newDigest().update(bytes.subarray(at)).digest("hex");
  const samples = (info.readUInt8(13) & 15) * 2 ** 32 + info.readUInt32BE(14);
  return { streams: [{ kind: "audio", codec: "flac", ...format, sha256 }], seconds: samples / format.sample_rate };
}

const [INTEGERS, FLOATS, EXTENSIBLE] = [1, 3, 0xfffe];
/** What a program that could not seek back writes for the size of the sound. */
const UNKNOWN_SIZES = [0xffffffff, 0x7fffffff, 0x7ffff000, 0x80000000];

function wavCodec(format: Buffer): string {
  const [code, bits] = [format.readUInt16LE(format.readUInt16LE(0) === EXTENSIBLE ? 24 : 0), format.readUInt16LE(14)];
  if (code === INTEGERS) return bits === 8 ? "pcm_u8" : `pcm_s${bits}le`;
  return code === FLOATS ? `pcm_f${bits}le` : `wav_${code}`;
}

export function surveyWav(bytes: Buffer): Contents {
  let format: Buffer | undefined;
  for (let at = 12; ; ) {
    const size = bytes.readUInt32LE(at + 4);
    const body = UNKNOWN_SIZES.includes(size) ? bytes.subarray(at + 8) : slice(bytes, at + 8, size);
    if (holds(bytes, at, "fmt ")) format = body;
    else if (holds(bytes, at, "data")) {
      if (!format) throw damaged("it does not state its format");
      const sound = { codec: wavCodec(format), sample_rate: format.readUInt32LE(4), channels: format.readUInt16LE(2) };
      const sha256 = newDigest().update(body).digest("hex");
      return { streams: [{ kind: "audio", ...sound, sha256 }], seconds: body.length / format.readUInt32LE(8) };
    }
    at += 8 + size + (size & 1);
  }
}
