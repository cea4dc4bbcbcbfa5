import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Slots } from "../../src/core/slots";
import { CORPUS } from "../../test/support/corpus";
import { FIXTURES, REA, rea } from "../../test/support/rea";
import { scratchFolder } from "../../test/support/scratch";
import { bareRecipe } from "./bare-recipe";
import { report } from "./measure";

// Plays each corpus recipe's solution and its collateral damage live, and grades as soon as the task's measured times allow.
// The verdict must be the one that the same bundle gives the home of the same steps after their application has closed.
//   RECIPES="a b"  picks some, and JOBS sets how many desktops run at once.
//   KEEP=FOLDER    names a folder in which the bundles are built, or found.

const { RECIPES, JOBS = "2", KEEP = scratchFolder() } = process.env;

/** A replay waits for the writes that its log names, and a script sleeps at its end. An agent does neither. */
function hastyActors(name: string): Record<"solve" | "collateral", string[]> {
  const [log, script] = ["solve.jsonl", "collateral.sh"].map((file) => join(scratchFolder(), file));
  const withoutWrites = (key: string, value: unknown) => (key.startsWith("written") ? undefined : value);
  const steps = Bun.JSONL.parse(readFileSync(join(KEEP, name, "solve.jsonl"), "utf8"));
  writeFileSync(log, steps.map((step) => `${JSON.stringify(step, withoutWrites)}\n`).join(""));
  const damage = readFileSync(join(FIXTURES, "recipes", name, "collateral.sh"), "utf8");
  writeFileSync(script, damage.replace(/(?:[;\n]\s*sleep [\d.]+)+\s*$/, "\n"));
  return { solve: [REA, "computer", "replay", log], collateral: ["bash", script] };
}

async function measure(name: string) {
  const [built, recorded] = [join(KEEP, name), scratchFolder()];
  const bundle = join(built, "bundle");
  if (!existsSync(join(built, "build.json")))
    await rea(["build", bareRecipe(FIXTURES, name, KEEP), "--output", built, "--no-witness"]);
  // Any other task waits as long as it ever did.
  const task = JSON.parse(readFileSync(join(built, "task.json"), "utf8"));
  if (!task.saved_within_ms) return [];
  Bun.spawnSync(["tar", "-xzf", join(FIXTURES, "corpus", `${name}.tar.gz`), "-C", recorded]);
  const atRest = { solve: join(built, "runs/demonstration/home"), collateral: join(recorded, "collateral") };
  const pairs: { live?: string; expected: string }[] = [];
  for (const [state, command] of Object.entries(hastyActors(name))) {
    const { verdict: live, error, checks = [] } = (await rea(["run", bundle, "--", ...command])).json;
    const expected = (await rea(["check", bundle, "--home", atRest[state]])).json.verdict;
    const unmet = checks.find(({ verdict }) => verdict !== "pass");
    if (live !== expected)
      console.log(`${name}, ${state}: ${live ?? error.message} for ${expected}`, unmet?.found ?? "");
    pairs.push({ live, expected });
  }
  return pairs;
}

const desktops = new Slots(Number(JOBS));
const names = RECIPES?.trim().split(/\s+/) ?? CORPUS;
const measured = await Promise.all(names.map((name) => desktops.take(() => measure(name))));
const graded = measured.flat().filter(({ live }) => live);
report("tasks with measured save times", measured.filter(({ length }) => length > 0).length, "", {
  detail: `of ${names.length}`,
});
report("episodes whose steps could not be played", measured.flat().length - graded.length, "");
report("live verdicts that differ", graded.filter(({ live, expected }) => live !== expected).length, "", {
  atMost: 0,
  detail: `of ${graded.length}`,
});
