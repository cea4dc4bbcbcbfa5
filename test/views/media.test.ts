import { expect, test } from "bun:test";
import { readFileSync, writeFileSync } from "node:fs";
import { areAlike } from "../../src/views/formats/table";
import { scratchFolder } from "../support/scratch";
import { fixture, fixturesNamed, outputOf, RENDERED, viewOf } from "./rendered";
import { read, summaryOf } from "./support";

const RECORDINGS = fixturesNamed(/-440\./);

test.each(RECORDINGS)("%s reads as ffprobe reads it", (name) => {
  const probe = outputOf(
    "ffprobe",
    "-v",
    "error",
    "-of",
    "json",
    "-show_streams",
    "-show_format",
    `${RENDERED}/${name}`,
  );
  const { streams, format } = JSON.parse(probe);
  const view = viewOf(name);
  expect(view.tags).toEqual({ title: "Tide", artist: "Ærø" });
  expect(Math.abs(view.duration - format.duration)).toBeLessThanOrEqual(0.1);
  expect(view.streams).toMatchObject(
    streams.map(({ codec_type: kind, codec_name: codec, width, height, sample_rate, channels }) =>
      kind === "video" ? { kind, codec, width, height } : { kind, codec, sample_rate: Number(sample_rate), channels },
    ),
  );
});

test.each(RECORDINGS)("in %s, a new title changes only the title, and another tone only its stream", (name) => {
  const changesTo = (variant) => summaryOf(fixture(name), fixture(name.replace("440", variant)), name);
  expect(changesTo("retagged")).toEqual(["~ /tags/title"]);
  expect(changesTo("660")).toEqual([expect.stringMatching(/^~ \/streams\/.*\/sha256$/)]);
});

test.each(RECORDINGS)("%s does not pass for itself when it is cut short", (name) => {
  const half = fixture(name).subarray(0, fixture(name).length * 0.8);
  // FLAC does not state its length in bytes.
  if (name.endsWith(".flac")) expect(summaryOf(fixture(name), half)).toHaveLength(1);
  else expect(read(half, name).error?.code).toBe("malformed");
});

const CHAPTERS = "0 Flood; 0.5 Ebb";

test.each([
  ["tone-440.mp3", { berth: "North 4", chapters: CHAPTERS }],
  ["film-440.mkv", { berth: "North 4", chapters: CHAPTERS }],
  ["tone-440.m4a", { chapters: CHAPTERS }],
  ["tone-440.flac", { berth: "North 4" }],
  ["tone-440.opus", { berth: "North 4", chapter000name: "Flood" }],
])("%s shows the chapters and made-up tags that ffmpeg can store in it", (name, tags) => {
  const [metadata, file] = ["metadata", name].map((each) => `${scratchFolder()}/${each}`);
  const chapter = (title, start) => `[CHAPTER]\nTIMEBASE=1/10\nSTART=${start}\nEND=${start + 5}\ntitle=${title}\n`;
  writeFileSync(metadata, `;FFMETADATA1\nberth=North 4\n${chapter("Flood", 0)}${chapter("Ebb", 5)}`);
  const inputs = ["-i", `${RENDERED}/${name}`, "-i", metadata];
  outputOf("ffmpeg", "-v", "error", ...inputs, "-map_metadata", "1", "-map_chapters", "1", "-c", "copy", file);
  expect(read(readFileSync(file), name).view.tags).toMatchObject(tags);
});

test("a cover is a picture among the tags", () => {
  const { covers, streams } = viewOf("tone-cover.mp3");
  expect(areAlike(covers[0], viewOf("scene.png").pixels)).toBeTrue();
  expect(streams).toEqual(viewOf("tone-440.mp3").streams);
});

test("a text that only starts like a recording is text", () => {
  for (const text of ["ID3 tags hold the title\n", "fLaC is its mark\n", "OggS is its mark\n"])
    expect(read(text, "notes.mp3").format).toBe("text");
});
