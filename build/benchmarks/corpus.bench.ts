import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { FIXTURES, REA } from "../../test/support/rea";
import { scratchFolder } from "../../test/support/scratch";
import { report } from "./measure";

// Rebuilds every recipe live and counts the drafted graders' wrong verdicts.
// RECIPES="a b" picks some, JOBS sets how many desktops run at once, and KEEP names a folder to build into.

const names = process.env.RECIPES?.split(/\s+/) ?? readdirSync(join(FIXTURES, "recipes")).sort();
const output = process.env.KEEP ?? join(scratchFolder(), "corpus");
const recipes = names.map((name) => join(FIXTURES, "recipes", name));
await Bun.spawn([REA, "build", ...recipes, "--output", output, "--jobs", process.env.JOBS ?? "4"], {
  stdout: "ignore",
  stderr: "ignore",
}).exited;

const builds = JSON.parse(readFileSync(join(output, "build.json"), "utf8")).normalized_result.recipes;
const stages = builds.flatMap(({ name, witness }) =>
  (witness?.stages ?? []).map((stage) => ({ ...stage, recipe: name })),
);
for (const { name, outcome, error, witness } of builds) {
  const trouble = (witness?.stages ?? [])
    .filter(({ status }) => status !== "held")
    .map((stage) => `${stage.name}: ${stage.status}`);
  const audit = witness?.audit ? `audit ${witness.audit.handled}/${witness.audit.mutations}` : "";
  console.log([name.padEnd(22), outcome.padEnd(8), audit, error?.message, ...trouble].filter(Boolean).join("  "));
}

const graded = stages.filter(({ verdict }) => verdict === "pass" || verdict === "fail");
const wrongs = graded.filter(({ expected }) => expected === "fail");
const otherWays = graded.filter(({ kind }) => kind === "pass");
const wronglyFailed = otherWays.filter(({ verdict }) => verdict === "fail").length;
report("wrong passes", wrongs.filter(({ verdict }) => verdict === "pass").length, "", {
  atMost: 0,
  detail: `of ${wrongs.length} states that must fail`,
});
report("wrong failures", (100 * wronglyFailed) / otherWays.length, "%", {
  atMost: 5,
  detail: `${wronglyFailed} of ${otherWays.length} other right solutions`,
});
report(
  "demonstrations that fail",
  graded.filter(({ kind, verdict }) => kind === "solution" && verdict === "fail").length,
  "",
  { atMost: 0 },
);
report(
  "builds or stages without a verdict",
  builds.filter(({ witness }) => !witness).length + stages.length - graded.length,
  "",
  { atMost: 0 },
);
