import { expect, test } from "bun:test";
import { cpSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { buildResultSchema } from "../../src/build-format/build";
import { startRea, typing } from "../support/private-desktop";
import { FIXTURES, rea } from "../support/rea";
import { recordedLog } from "../support/recipe-environment";
import { scratchFolder } from "../support/scratch";

const byName = (items, field) => Object.fromEntries(items.map((item) => [item.name, item[field]]));

/** A recipe of the fixtures, with only the scripts that are named. */
function recipeOf(name: string, ...scripts: string[]): string {
  const folder = join(scratchFolder(), name);
  const filter = (path: string) => !/\.(sh|jsonl)$/.test(path) || scripts.includes(basename(path));
  cpSync(join(FIXTURES, "recipes", name), folder, { recursive: true, filter });
  return folder;
}

async function build(recipe: string, output: string, ...flags: string[]) {
  const { json } = await rea(["build", recipe, "--output", output, "--jobs", "3", ...flags]);
  return json.error ? json : buildResultSchema.parse(json.normalized_result).recipes[0];
}

test("Mousepad's probes give two goals and a score, a choice replays nothing, and an interrupted build proves nothing", async () => {
  const [recipe, output] = [recipeOf("mousepad", "solve.sh", "collateral.sh"), join(scratchFolder(), "built")];
  const first = await build(recipe, output);
  expect([first.outcome, first.runs.flatMap(({ reason }) => reason ?? [])]).toEqual(["proven", []]);
  expect(byName(first.witness.stages, "score")).toEqual({
    seed: 0,
    "open-and-close": 0,
    solution: 1,
    collateral: 0,
    "omit-1": 0.5,
    "omit-2": 0.5,
    "save-only": 0,
    reset: 0,
  });
  expect(readFileSync(join(output, "witness/omit-2/home/Documents/meeting.txt"), "utf8")).toContain("Room: Maple");
  expect(byName(first.witness.stages, "script").solution).toBe(join(output, "solve.jsonl"));

  expect((await build(recipe, output, "--free", "no-such-choice")).error.code).toBe("choice_unknown");
  const again = await build(recipe, output);
  expect([again.duration_ms, ...new Set(again.steps.map(({ status }) => status))]).toEqual([first.duration_ms, "kept"]);

  const task = JSON.parse(readFileSync(join(output, "task.json"), "utf8"));
  writeFileSync(join(output, "task.json"), JSON.stringify({ ...task, prompt: `${task.prompt} Thanks.` }));
  await using interrupted = startRea(["build", recipe, "--output", output]);
  await interrupted.event("stage");
  interrupted.child.kill("SIGINT");
  await interrupted.child.exited;
  expect(
    ["build.json", "report.html", "witness/witness.json"].filter((name) => existsSync(join(output, name))),
  ).toEqual([]);
}, 300_000);

test("a script that does what no recorder sees stays the replay and the solution", async () => {
  const definition = {
    desktop_entry: "org.xfce.mousepad",
    arguments: ["note.txt"],
    prompt: "Add Maple to both notes.",
  };
  const recipe = scratchFolder({
    "recipe.json": JSON.stringify(definition),
    "home/note.txt": "Birch\n",
    "home/other.txt": "Oak\n",
    "solve.sh": `echo Maple >> "$REA_DESKTOP_HOME/other.txt"; ${typing("Maple")}`,
  });
  const output = join(scratchFolder(), "built");
  const { outcome, limitations, runs, witness } = await build(recipe, output);
  expect(limitations.join()).toMatch(/solve.jsonl does not reproduce the demonstration.*other\.txt/);
  expect(runs.filter(({ reason }) => !reason).map(({ name }) => name)).toEqual([
    "demonstration",
    "open-and-close",
    "second-replay",
  ]);
  expect([outcome, byName(witness.stages, "script").solution]).toEqual(["proven", join(recipe, "solve.sh")]);
  // The task asks for what the log missed.
  expect((await rea(["check", join(output, "bundle"), "--home", join(output, "runs/replay/home")])).exitCode).toBe(1);
}, 300_000);

test("hiding Gnumeric's toolbar is damage, whether or not the demonstration left a key in dconf", async () => {
  const [recipe, output] = [recipeOf("gnumeric"), join(scratchFolder(), "built")];
  const solution = readFileSync(recordedLog("gnumeric"), "utf8");
  const hiding = ["alt+v", "t", "Return"].map((key) =>
    JSON.stringify({ operation: "pressKey", input: { app: "gnumeric", key } }),
  );
  writeFileSync(join(recipe, "solve.jsonl"), solution);
  writeFileSync(join(recipe, "collateral.jsonl"), `${solution}${hiding.join("\n")}\n`);
  const { outcome, limitations } = await build(recipe, output);
  expect([outcome, limitations.join()]).toEqual(["proven", expect.not.stringContaining("typo")]);
  const { json } = await rea(["check", join(output, "bundle"), "--home", join(output, "witness/collateral/home")]);
  const failed = json.checks.filter(({ verdict }) => verdict !== "pass");
  expect(failed.map(({ found }) => found)).toEqual([expect.stringContaining("standard-visible")]);
}, 300_000);
