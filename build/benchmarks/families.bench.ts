import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { buildResultSchema, type RecipeBuild } from "../../src/build-format/build";
import type { FamilyResult } from "../../src/build-format/family";
import { sha256 } from "../../src/core/sha256";
import { CORPUS } from "../../test/support/corpus";
import { startServing } from "../../test/support/private-desktop";
import { FIXTURES, REA, rea } from "../../test/support/rea";
import { scratchFolder } from "../../test/support/scratch";
import { bareRecipe } from "./bare-recipe";
import { median, report, timed } from "./measure";

// Builds each recipe of the corpus with --vary and nothing else, and then plays variants that the build never played.
//   RECIPES="a b"  picks some. JOBS sets how many desktops a build runs at once.
//   KEEP=FOLDER    keeps the builds and the verdicts. Another run then plays nothing again.
//   REVARY=1       searches the kept builds for parameters anew, from the episodes that they have.
//   UNPLAYED=0     only builds.

const { RECIPES, JOBS = "2", KEEP = scratchFolder(), REVARY, UNPLAYED = "10" } = process.env;
const names = RECIPES?.trim().split(/\s+/) ?? CORPUS;
const TIMED = { recipe: "libreoffice-calc", variants: 1000, resets: 7 };

interface Tried {
  variant: number;
  oracle: string;
  demonstration: string;
}

/** Spread evenly over those after the proof's samples. */
function unplayedOf({ variants, samples }: FamilyResult): number[] {
  const [first, left] = [samples.length + 1, variants - samples.length - 1];
  const count = Math.min(Number(UNPLAYED), left);
  return Array.from({ length: count }, (_, at) => first + Math.floor(((at + 0.5) * left) / count));
}

/** The demonstration's log is played on each variant's own seed. Where all have one seed, its one home is graded by each. */
async function tryVariants(folder: string, variants: readonly number[], sharesSeed: boolean): Promise<Tried[]> {
  const [bundle, home] = [join(folder, "bundle"), join(scratchFolder(), "home")];
  const replay = ["sh", "-c", '"$0" computer replay "$1" >&2; true', REA, join(folder, "solve.jsonl")];
  const demonstrationOn = async (variant: number): Promise<string> => {
    const chosen = [bundle, "--variant", String(variant)];
    const { json } = await (sharesSeed && existsSync(home)
      ? rea(["check", ...chosen, "--home", home])
      : rea(["run", ...chosen, ...(sharesSeed ? ["--keep-home", home] : []), "--", ...replay]));
    return json.verdict ?? `error: ${json.error?.message}`;
  };
  const oracles: string[] = [];
  {
    await using served = await startServing(bundle);
    for (const variant of variants) {
      const error = (await served.request("reset", { variant })).error ?? (await served.request("solve")).error;
      const grade = error ? undefined : (await served.request("grade")).result;
      const unmet = grade?.checks.find(({ verdict }) => verdict !== "pass");
      oracles.push(
        grade?.verdict === "pass" ? "pass" : `${grade?.verdict ?? "error"}: ${error?.message ?? unmet?.found}`,
      );
    }
  }
  const tried: Tried[] = [];
  for (const [at, variant] of variants.entries())
    tried.push({ variant, oracle: oracles[at] ?? "error", demonstration: await demonstrationOn(variant) });
  return tried;
}

/** The verdicts of one family are kept, so a miss is not played until it passes. */
async function triedOf({ name, folder, family }: RecipeBuild): Promise<Tried[]> {
  const variants = family && family.variants > 1 ? unplayedOf(family) : [];
  if (variants.length === 0) return [];
  const stored = readFileSync(join(folder, "family.json"), "utf8");
  const kept = join(KEEP, ".variants", `${name}-${sha256(stored + variants).slice(0, 12)}.json`);
  if (!existsSync(kept)) {
    const sharesSeed = JSON.parse(stored).parameters.every(({ seed_files }) => seed_files.length === 0);
    const tried = await tryVariants(folder, variants, sharesSeed);
    mkdirSync(join(KEEP, ".variants"), { recursive: true });
    writeFileSync(kept, JSON.stringify(tried));
  }
  return JSON.parse(readFileSync(kept, "utf8"));
}

async function measure(name: string) {
  const output = join(KEEP, name);
  if (REVARY) rmSync(join(output, "vary.json"), { force: true });
  const { json } = await rea([
    "build",
    bareRecipe(FIXTURES, name, KEEP),
    "--output",
    output,
    "--jobs",
    JOBS,
    "--vary",
    "--no-witness",
  ]);
  const build = json.error ? undefined : buildResultSchema.parse(json.normalized_result).recipes[0];
  const { variants = 1, parameters = [], dropped = [], reason, varies_window } = build?.family ?? {};
  const tried = build ? await triedOf(build) : [];
  const varied = [
    ...parameters.map(({ demonstrated, values }) => `${demonstrated} (${values})`),
    ...(varies_window ? ["window"] : []),
  ];
  const why = reason ?? (json.error ?? build?.error)?.message;
  console.log(`${name.padEnd(28)}${variants > 1 ? `${variants} variants: ${varied.join(", ")}` : `no family. ${why}`}`);
  for (const each of dropped) console.log(`  dropped ${each.demonstrated}: ${each.reason}`);
  for (const { variant, oracle, demonstration } of tried) {
    if (oracle !== "pass") console.log(`  the oracle of variant ${variant}: ${oracle}`);
    if (demonstration !== "fail") console.log(`  the demonstration on variant ${variant}: ${demonstration}`);
  }
  return { build, isFamily: variants > 1, tried };
}

async function timeVariants({ folder, steps }: RecipeBuild): Promise<void> {
  const built = steps.reduce((sum, { name, duration_ms }) => sum + (name === "vary" ? 0 : duration_ms), 0) / 1000;
  for (const target of ["harbor", "agentenv"]) {
    const files = ["--task", join(folder, "task.json"), "--family", join(folder, "family.json"), "--by-name"];
    const words = ["export", join(folder, "capture"), join(scratchFolder(), "bundle"), "--target", target, ...files];
    const taken = await timed(async () => {
      const { json } = await rea([...words, "--variants", String(TIMED.variants)]);
      if (json.normalized_result?.tasks[0].variants.written !== TIMED.variants) throw new Error(JSON.stringify(json));
    });
    const detail = "against its build without --vary and without the witness";
    report(`writing ${TIMED.variants} variants of the Calc task for ${target}`, taken / 1000, " s", {
      atMost: built,
      detail,
    });
  }
}

async function timeResets({ name, folder }: RecipeBuild): Promise<void> {
  await using served = await startServing(join(folder, "bundle"));
  const [plain, varied]: number[][] = [[], []];
  for (let variant = 1; variant <= TIMED.resets; variant++) {
    for (const [times, wanted] of [
      [plain, 0],
      [varied, variant],
    ] as const) {
      // Grading gives the next desktop its time to start, as an episode would.
      await served.request("grade");
      times.push((await served.request("reset", { variant: wanted })).result.duration_ms);
    }
  }
  report(`a reset of ${name} to a variant`, median(varied), " ms", {
    detail: `${median(plain)} ms to the demonstration's start`,
  });
}

const measured: Awaited<ReturnType<typeof measure>>[] = [];
for (const name of names) measured.push(await measure(name));
const families = measured.flatMap(({ build, isFamily }) => (build && isFamily ? build : []));
const tried = measured.flatMap((each) => each.tried);
const passed = tried.filter(({ oracle }) => oracle === "pass").length;
report("recipes that become families", families.length, "", {
  ...(!RECIPES && { atLeast: 35 }),
  detail: `of ${names.length}`,
});
if (tried.length > 0) {
  report("oracles of unplayed variants that pass", (100 * passed) / tried.length, "%", {
    atLeast: 98,
    detail: `${passed} of ${tried.length}`,
  });
  const notFailed = tried.filter(({ demonstration }) => demonstration !== "fail");
  report("unplayed variants that the demonstration does not fail", notFailed.length, "", {
    atMost: 0,
    detail: `of ${tried.length}`,
  });
  for (const build of families.filter(({ name }) => name === TIMED.recipe)) await timeVariants(build);
  for (const build of families.filter(({ name }) => name === TIMED.recipe || name === "mousepad"))
    await timeResets(build);
}
