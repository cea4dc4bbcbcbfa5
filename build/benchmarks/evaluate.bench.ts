import { cpSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { launchBrowser } from "../../test/support/browser";
import { plainBundle, startServing } from "../../test/support/private-desktop";
import { REA } from "../../test/support/rea";
import { scratchFolder } from "../../test/support/scratch";
import { interleave, measureProcess, report } from "./measure";

// What keeping an episode adds to a step, and how an evaluation's cost grows with the episodes that it holds.

const bundle = plainBundle();
{
  await using plain = await startServing(bundle);
  await using keeping = await startServing(bundle, ["--episodes", scratchFolder()]);
  for (const screenshot of [true, false]) {
    // Each letter makes a new screen, so each is a picture to write. The second request waits for that write.
    const step = (serving: typeof plain) => async () => {
      const began = performance.now();
      await serving.ask("act", { actions: [{ action: "type", text: "a" }], screenshot });
      await serving.request("none");
      return performance.now() - began;
    };
    const { without, kept } = await interleave(101, { without: step(plain), kept: step(keeping) });
    report(`a kept step that ${screenshot ? "asks" : "does not ask"} for its picture`, kept / without, "×", {
      atMost: 1.1,
      detail: `${kept.toFixed(1)} ms against ${without.toFixed(1)} ms`,
    });
  }
}

await using browser = await launchBrowser();
async function costOf(count: number) {
  const output = scratchFolder();
  const evaluate = (attempts: number) =>
    measureProcess([REA, "eval", bundle, "--agent", "nop", "--output", output, "--attempts", String(attempts)]);
  evaluate(1);
  const first = join(output, "episodes", readdirSync(join(output, "episodes"))[0]);
  const filter = (path: string) => !path.endsWith(".html");
  for (let attempt = 2; attempt <= count; attempt++) {
    cpSync(first, first.replace(/1$/, String(attempt)), { recursive: true, filter });
  }
  const [withPages, again] = [evaluate(count), evaluate(count)];
  const page = await browser.newPage();
  const began = performance.now();
  await page.goto(pathToFileURL(join(output, "report.html")).href);
  await page.screenshot();
  return { withPages, again, shownMs: performance.now() - began };
}
const [small, large] = [await costOf(1000), await costOf(10_000)];
for (const [name, key] of [
  ["summing up and writing every page", "withPages"],
  ["going on", "again"],
] as const) {
  report(`${name}, 10,000 episodes against 1,000`, large[key].seconds / small[key].seconds, "×", {
    atMost: 12,
    detail: `${large[key].seconds.toFixed(1)} s, ${Math.round(large[key].megabytes)} MB`,
  });
}
report("showing their report in Chromium", large.shownMs / small.shownMs, "×", {
  atMost: 12,
  detail: `${Math.round(large.shownMs)} ms`,
});
