import { sha256 } from "../../../core/sha256";
import { runApart } from "../../apart/run-apart";
import { Unviewable, valueAt } from "../../view";
import type { Source } from "../reader";
import { surveyMatroska } from "./matroska";
import { surveyMp4 } from "./mp4";
import { surveyOgg } from "./ogg";
import { type Container, containerOf } from "./signature";
import { surveyFlac, surveyMp3, surveyWav } from "./sounds";
import { type Contents, cutShort, damaged, type Stream, type Tagged } from "./streams";

export type MediaView = {
  container: Container;
  /** In seconds, to a tenth. Zero where the file states none. */
  duration: number;
  tags: Record<string, string>;
  streams: Stream[];
  /** The pixels of each picture among the tags. */
  covers: string[];
};

declare module "../../view" {
  interface ViewByFormat {
    media: MediaView;
  }
}

const SURVEYS: Record<Container, (bytes: Buffer) => (Contents & Partial<Tagged>) | undefined> = {
  mp3: surveyMp3,
  flac: surveyFlac,
  ogg: surveyOgg,
  mp4: surveyMp4,
  wav: surveyWav,
  matroska: surveyMatroska,
};

function survey(container: Container, bytes: Buffer) {
  try {
    return SURVEYS[container](bytes);
  } catch (error) {
    throw error instanceof RangeError ? cutShort() : error;
  }
}

export function readMedia({ bytes, name, readInside, isInnermost }: Source): MediaView | undefined {
  const container = containerOf(bytes, name);
  const contents = container && !isInnermost ? survey(container, bytes) : undefined;
  if (!container || !contents) return undefined;
  const { streams, seconds } = contents;
  if (streams.length === 0) throw damaged("it has no streams");
  const { tags, covers } = contents.tags
    ? { tags: contents.tags, covers: contents.covers ?? [] }
    : runApart<Tagged>("media", { bytes, container });
  const pixelsOf = (cover: Uint8Array): string => {
    const { view, error } = readInside(Buffer.from(cover), "cover");
    if (error?.code === "unknown") throw new Unviewable(error.code, error.message);
    return String(valueAt(view, ["pixels"]) ?? sha256(cover));
  };
  const duration = Number.isFinite(seconds) ? Math.round(seconds * 10) / 10 : 0;
  return { container, duration, tags, streams, covers: covers.map(pixelsOf) };
}
