import { statSync } from "node:fs";
import { join } from "node:path";
import { launchBrowser } from "../../test/support/browser";
import { REA } from "../../test/support/rea";
import { recordedCapture } from "../../test/support/recorded-capture";
import { interleave, measureProcess, report } from "./measure";

const numbered = (count: number, entry: (at: number) => [string, string]) =>
  Object.fromEntries(Array.from({ length: count }, (_, at) => entry(at)));

function inOneFile(count: number): string {
  const values = (word: string) => ({
    "a.json": JSON.stringify(numbered(count, (at) => [`key ${at}`, `${word} ${at}`])),
  });
  return recordedCapture({ before: values("old"), checkpoints: { saved: values("new") }, arguments: ["a.json"] });
}

function inManyFiles(count: number): string {
  const files = (word: string) => numbered(count, (at) => [`Notes/${at}.txt`, `${word} ${at}\n`]);
  return recordedCapture({ before: files("old"), checkpoints: { saved: files("new") }, statePaths: ["Notes"] });
}

const captures = {
  "10 changes": inOneFile(10),
  "10,000 changes in one file": inOneFile(10_000),
  "10,000 changed files": inManyFiles(10_000),
};
const browser = await launchBrowser();
const page = await browser.newPage();
const secondsToShow = (capture: string) => async (): Promise<number> => {
  await page.goto("about:blank");
  const start = performance.now();
  await page.goto(`file://${join(capture, "report.html")}`);
  await page.evaluate("new Promise((painted) => requestAnimationFrame(() => setTimeout(painted)))");
  return (performance.now() - start) / 1000;
};

for (const [name, capture] of Object.entries(captures)) {
  const { seconds, megabytes } = measureProcess([REA, "report", capture]);
  const state = measureProcess([REA, "state", capture]).seconds;
  const size = statSync(join(capture, "report.html")).size / 1e6;
  const detail = `${seconds.toFixed(2)} s, ${megabytes.toFixed(0)} MB of memory, a page of ${size.toFixed(2)} MB`;
  report(`rea report against rea state, ${name}`, seconds / state, "×", { detail });
  const shown = await interleave(5, { large: secondsToShow(capture), small: secondsToShow(captures["10 changes"]) });
  report(`Chromium shows ${name}, against 10`, shown.large / shown.small, "×", {
    detail: `${shown.large.toFixed(2)} s`,
  });
}
await browser.close();
