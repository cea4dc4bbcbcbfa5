import { mkdirSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { buildResultSchema, PROBE_KINDS } from "../../src/build-format/build";
import { readBundle } from "../../src/bundle/manifest";
import { servedBy, servedViews } from "../../src/bundle/served-home";
import { seedTree } from "../../src/bundle/shipped-seed";
import { readTaskFile } from "../../src/checks/task/file";
import { choicesInTheWay } from "../../src/evaluate/held-choices";
import { folderTree } from "../../src/host/folder-tree";
import { CORPUS } from "../../test/support/corpus";
import { FIXTURES, rea } from "../../test/support/rea";
import { scratchFolder } from "../../test/support/scratch";
import { bareRecipe } from "./bare-recipe";
import { report } from "./measure";

// Builds each recipe of a set from its demonstration alone, and grades the recorded end states with the bundle.
// The drafter is given none of those states.
//   SET=corpus     is the default. first-batch to fourth-batch are the recipes of fixtures/unseen.
//   RECIPES="a b"  picks some. JOBS sets how many desktops run at once.
//   KEEP=FOLDER    keeps the builds. Another run then plays nothing again, and with REDRAFT=1 drafts anew.
//   WITNESS=0      leaves out the witness, and so the count of proven recipes.
//   FLIPS=0        leaves out the second count, after two flips a task.

const { SET = "corpus", RECIPES, JOBS = "2", KEEP = scratchFolder(), REDRAFT, WITNESS, FLIPS } = process.env;
const ROOT = SET === "corpus" ? FIXTURES : join(FIXTURES, "unseen");

/** A batch is the table under its heading in the README. */
function recipesOfSet(): string[] {
  if (SET === "corpus") return CORPUS;
  const sections = readFileSync(join(ROOT, "README.md"), "utf8").split(/^## /m);
  const batch = sections.find((section) => section.toLowerCase().startsWith(`${SET.replace("-", " ")}\n`));
  if (!batch) throw new Error(`There is no set ${SET}. Use corpus, or one of first-batch to fourth-batch.`);
  return [...batch.matchAll(/^\| ([a-z][\w-]*) \|/gm)].map(([, name = ""]) => name);
}
const names = RECIPES?.trim().split(/\s+/) ?? recipesOfSet();

const MUST_FAIL = /^(wrong|collateral)/;
const MUST_PASS = /^other-way/;

async function measure(name: string, free: readonly string[] = []) {
  const output = join(KEEP, name);
  if (REDRAFT) for (const file of ["task.json", "draft.json"]) rmSync(join(output, file), { force: true });
  const flags = ["--output", output, "--jobs", JOBS, ...free.flatMap((choice) => ["--free", choice])];
  if (WITNESS === "0" || free.length > 0) flags.push("--no-witness");
  const { json } = await rea(["build", bareRecipe(ROOT, name, KEEP), ...flags]);
  const build = json.error ? undefined : buildResultSchema.parse(json.normalized_result).recipes[0];
  const error: string | undefined = (json.error ?? build?.error)?.message;
  if (!build?.files.bundle) return { name, build, error, states: [], probes: [], goals: 0, hasTwoParts: false };

  const recorded = join(KEEP, ".states", name);
  rmSync(recorded, { recursive: true, force: true });
  mkdirSync(recorded, { recursive: true });
  Bun.spawnSync(["tar", "-xzf", join(ROOT, "corpus", `${name}.tar.gz`), "-C", recorded]);
  const graded = async (state: string, home: string) => {
    const { json: result } = await rea(["check", join(output, "bundle"), "--home", home]);
    const { verdict = "error", score, checks = [] } = result.normalized_result ?? result;
    const unmet: string[] = checks.filter((check) => check.verdict !== "pass").map(({ id }) => id);
    return { state, verdict, score, unmet };
  };
  const [states, probes] = [[], []] as Awaited<ReturnType<typeof graded>>[][];
  for (const state of readdirSync(recorded).sort())
    if (state === "solve" || MUST_FAIL.test(state) || MUST_PASS.test(state))
      states.push(await graded(state, join(recorded, state)));
  for (const run of build.runs) if (run.must_fail) probes.push(await graded(run.name, join(output, run.home)));
  const goals = JSON.parse(readFileSync(join(output, "task.json"), "utf8")).goals?.length ?? 0;
  return { name, build, error, states, probes, goals, hasTwoParts: states.some(({ state }) => /half/.test(state)) };
}

const isMiss = ({ state, verdict }) => verdict !== (state === "solve" || MUST_PASS.test(state) ? "pass" : "fail");

type Measured = Awaited<ReturnType<typeof measure>>;

/** The choices that `rea eval` would name for the right solutions that fail, or their kinds where they are over two. */
function flipsFor({ name, states }: Measured): string[] {
  const failing = states.filter((each) => MUST_PASS.test(each.state) && isMiss(each));
  if (failing.length === 0 || FLIPS === "0") return [];
  const [bundle, task] = [readBundle(join(KEEP, name, "bundle")), readTaskFile(join(KEEP, name, "task.json"))];
  const served = servedBy(bundle.plan);
  const seed = servedViews(seedTree(bundle, "/home/user"), served);
  const homes = failing.map(({ state }) => servedViews(folderTree(join(KEEP, ".states", name, state)), served));
  const ids = new Set(homes.flatMap((home) => choicesInTheWay(task, { home, seed })).map(({ id }) => id));
  const { choices } = JSON.parse(readFileSync(join(KEEP, name, "draft.json"), "utf8")).normalized_result;
  const kinds = new Set<string>(choices.filter(({ id }) => ids.has(id)).map(({ kind }) => `kind:${kind}`));
  return [...(ids.size > 2 ? kinds : ids)].slice(0, 2);
}

const measured: Measured[] = [];
const flipped: Measured[] = [];
for (const name of names) {
  const each = await measure(name);
  measured.push(each);
  const { build, error, states, probes, goals } = each;
  const trouble = [
    error,
    ...[...states, ...probes].filter(isMiss).map(({ state, verdict, unmet }) => `${state}: ${verdict} ${unmet}`),
    ...(build?.runs ?? []).flatMap(({ name: run, home, reason }) =>
      reason ? `${run} ${home ? "unused" : "unknown"}` : [],
    ),
    ...(build?.witness?.stages ?? []).flatMap(({ name: stage, status }) =>
      status === "held" ? [] : `${stage} ${status}`,
    ),
    ...(build?.witness?.reasons ?? []),
  ];
  console.log(
    `${name.padEnd(28)}${(build?.outcome ?? "error").padEnd(8)} goals ${goals}  ${trouble.filter(Boolean).join("; ")}`,
  );
  const free = flipsFor(each);
  flipped.push(free.length > 0 ? await measure(name, free) : each);
  const left = flipped.at(-1)?.states.filter(isMiss) ?? [];
  if (free.length > 0)
    console.log(`  with ${free.join(" and ")} free: ${left.map(({ state }) => state).join(", ") || "no miss"}`);
}

function count(label: string, states: RegExp, atMost: number, among = measured): void {
  const all = among.flatMap((each) => each.states).filter(({ state }) => states.test(state));
  report(label, all.filter(isMiss).length, "", { atMost, detail: `of ${all.length}` });
}
function share<Item>(label: string, items: readonly Item[], test: (item: Item) => unknown): void {
  report(label, items.filter(test).length, "", { detail: `of ${items.length}` });
}
count("wrong passes", MUST_FAIL, 0);
count("wrong failures", MUST_PASS, SET === "corpus" ? 10 : Math.floor(0.15 * 2 * names.length));
if (FLIPS !== "0") {
  count("wrong passes after two flips a task", MUST_FAIL, 0, flipped);
  count("wrong failures after two flips a task", MUST_PASS, 6, flipped);
}
// Where this one fails, the recipe's wrong states may fail for the same cause, and show nothing.
count("recorded demonstrations that fail", /^solve$/, 0);
report("recipes without a bundle", measured.filter(({ states }) => states.length === 0).length, "", { atMost: 0 });
const probes = measured
  .flatMap(({ build }) => build?.runs ?? [])
  .filter(({ kind }) => PROBE_KINDS.some((each) => each === kind));
share("probes that played to their end", probes, ({ home }) => home);
share(
  "wrong probes that the task fails",
  measured.flatMap((each) => each.probes),
  (probe) => !isMiss(probe),
);
share(
  "two-part tasks with several goals",
  measured.filter(({ hasTwoParts }) => hasTwoParts),
  ({ goals }) => goals > 1,
);
if (WITNESS !== "0") share("recipes that are proven", measured, ({ build }) => build?.outcome === "proven");
