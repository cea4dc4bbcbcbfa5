import { writeFileSync } from "node:fs";
import { REA } from "../../test/support/rea";
import { scratchFolder } from "../../test/support/scratch";
import { BOMBS, outputOf } from "../../test/views/rendered";
import { costOf, reportGrowth } from "./growth";
import { interleave, measureProcess, report } from "./measure";

const RUNS = 5;
const folder = scratchFolder();

async function reportAgainst(name: string, words: string[], baseline: string[], atMost: number): Promise<void> {
  const { ours, theirs } = await interleave(RUNS, {
    ours: () => measureProcess([REA, ...words]).seconds,
    theirs: () => measureProcess(baseline, [0, 1]).seconds,
  });
  report(`${name}, against ${baseline[0]}`, ours / theirs, "×", {
    atMost,
    detail: `${ours.toFixed(2)} s and ${theirs.toFixed(2)} s`,
  });
}

/** Full pages of prose, as LibreOffice exports them. */
function prose(pages: number): string {
  const words = "the ferry leaves from north harbour at seven and returns before dusk with twelve passengers".split(
    " ",
  );
  const line = (at: number) =>
    Array.from({ length: 11 }, (_, nth) => words[(at * 7 + nth * nth + (at >> 4)) % words.length]).join(" ");
  const page = (number: number) => Array.from({ length: 50 }, (_, at) => line(50 * number + at)).join("\n");
  writeFileSync(`${folder}/${pages}.txt`, Array.from({ length: pages }, (_, number) => page(number)).join("\n\f"));
  outputOf(
    "soffice",
    `-env:UserInstallation=file://${folder}/profile`,
    "--headless",
    "--convert-to",
    "pdf",
    "--outdir",
    folder,
    `${folder}/${pages}.txt`,
  );
  return `${folder}/${pages}.pdf`;
}

function photo(size: string, quality: number): string {
  const path = `${folder}/${size}-${quality}.jpg`;
  outputOf(
    "convert",
    "-size",
    "1000x750",
    "-seed",
    "1",
    "plasma:",
    "-resize",
    `${size}!`,
    "-quality",
    `${quality}`,
    path,
  );
  return path;
}

function noise(seconds: number): string {
  outputOf(
    "ffmpeg",
    "-nostdin",
    "-v",
    "error",
    "-f",
    "lavfi",
    "-i",
    `anoisesrc=d=${seconds}`,
    "-compression_level",
    "9",
    `${folder}/${seconds}.mp3`,
  );
  return `${folder}/${seconds}.mp3`;
}

const hundred = prose(100);
await reportAgainst("a PDF of 100 pages", ["view", "--full", hundred], ["pdftotext", hundred, "-"], 5);
const [first, second] = [photo("4000x3000", 92), photo("4000x3000", 80)];
await reportAgainst(
  "two JPEGs of 12 megapixels",
  ["diff", first, second],
  ["compare", "-metric", "RMSE", first, second, "null:"],
  2,
);
await reportGrowth("pages", ["view", hundred], ["view", prose(1000)]);
await reportGrowth("pixels", ["view", photo("1265x949", 92)], ["view", first]);
await reportGrowth("sound", ["view", noise(180)], ["view", noise(1800)]);

for (const [name, [make]] of Object.entries(BOMBS)) {
  writeFileSync(`${folder}/bomb`, make());
  const { seconds, megabytes } = await costOf(["view", `${folder}/bomb`], 3);
  report(`${name}, time`, seconds, " s", { atMost: 1 });
  report(`${name}, memory`, megabytes, " MB", { atMost: 300 });
}
