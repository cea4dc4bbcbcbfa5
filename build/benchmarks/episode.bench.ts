import { cpSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { BROWSER_FLAGS } from "../../src/desktop/toolkit-variables";
import { ActivityMeter } from "../../src/host/activity";
import { startServing } from "../../test/support/private-desktop";
import { FIXTURES, REA } from "../../test/support/rea";
import { scratchFolder } from "../../test/support/scratch";
import { startBare } from "./bare-desktop";
import { interleave, report, timed } from "./measure";

// What the parts of an episode cost on `rea run --serve`, beside the application's own start without rea.
// RECIPES="a b" picks some, and KEEP names a folder in which the bundles are built, or found.

const RUNS = 7;
/** An episode lasts at least this long before the next reset. */
const EPISODE_MS = 700;
const REST_MS = 100;
const { RECIPES, KEEP = scratchFolder() } = process.env;

/** Each recipe's application, as the bare desktop starts it in a copy of the recipe's home. */
const OWN_STARTS: Record<string, (home: string) => string[]> = {
  mousepad: (home) => ["mousepad", join(home, "Documents/meeting.txt")],
  "libreoffice-calc": (home) => ["soffice", "--calc", "--nologo", "--norestore", documentOf("libreoffice-calc", home)],
  chromium: () => [
    "chromium",
    ...BROWSER_FLAGS,
    "--no-first-run",
    "--disable-gpu",
    "--disable-background-networking",
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "about:blank",
  ],
};

const documentOf = (name: string, home: string): string =>
  join(home, JSON.parse(readFileSync(join(FIXTURES, "recipes", name, "recipe.json"), "utf8")).arguments[0]);

function bundleOf(name: string): string {
  const output = join(KEEP, name);
  if (existsSync(join(output, "bundle/rea.json"))) return join(output, "bundle");
  const recipe = join(scratchFolder(), name);
  const isNeeded = (path: string) => !/\/(wrong|collateral|other-way|idle)[^/]*\.sh$/.test(path);
  cpSync(join(FIXTURES, "recipes", name), recipe, { recursive: true, filter: isNeeded });
  const built = Bun.spawnSync([REA, "build", recipe, "--output", output, "--no-witness"]);
  if (!built.success) throw new Error(`${name} was not built: ${built.stdout}`);
  return join(output, "bundle");
}

/** With a new desktop and home each time, as after a reset: a second start would find its profile made. */
async function ownStart(name: string, untilAtRest: boolean): Promise<number> {
  const home = scratchFolder();
  cpSync(join(FIXTURES, "recipes", name, "home"), home, { recursive: true });
  await using desktop = startBare(OWN_STARTS[name](home), home);
  await Bun.sleep(EPISODE_MS);
  const began = performance.now();
  const launched = await desktop.step();
  const meter = new ActivityMeter();
  // The start of the first stretch in which it hardly ran.
  let since = performance.now();
  for (meter.measure([launched]); untilAtRest; since = performance.now()) {
    await Bun.sleep(REST_MS);
    const { ranMs = 0, atWork = false } = meter.measure([launched]) ?? {};
    if (!atWork && ranMs < 0.2 * REST_MS) break;
  }
  return since - began;
}

for (const name of RECIPES?.split(/\s+/) ?? Object.keys(OWN_STARTS)) {
  await using serving = await startServing(bundleOf(name));
  const ms = await interleave(RUNS, {
    own: () => ownStart(name, false),
    ownToRest: () => ownStart(name, true),
    reset: () => Bun.sleep(EPISODE_MS).then(() => timed(() => serving.ask("reset"))),
    step: () => timed(() => serving.ask("act", { actions: [{ action: "left_click", coordinate: [640, 400] }] })),
    grade: () => timed(() => serving.ask("grade")),
  });
  const detail = (part: number, whole: number) => `${part.toFixed()} and ${whole.toFixed()} ms`;
  report(`${name}: reset / its own start`, ms.reset / ms.own, "x", { atMost: 1.3, detail: detail(ms.reset, ms.own) });
  report(`${name}: reset / its own start until it rests`, ms.reset / ms.ownToRest, "x", {
    detail: detail(ms.reset, ms.ownToRest),
  });
  report(`${name}: a step / its own start`, ms.step / ms.own, "x", { detail: detail(ms.step, ms.own) });
  report(`${name}: a grade right after a step / a reset`, ms.grade / ms.reset, "x", {
    ...(name === "mousepad" && { atMost: 2 }),
    detail: detail(ms.grade, ms.reset),
  });
}
