import { beforeAll, expect, test } from "bun:test";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { FIXTURES, rea, run } from "../support/rea";
import { scratchFolder } from "../support/scratch";

// What rea 0.2.0 stored: a build folder with a family, and an evaluation of it. These fixtures are never regenerated.

const FOLDER = join(FIXTURES, "formats/2");
const stored = scratchFolder();
const [built, results] = ["built", "results"].map((name) => join(stored, name));
const [capture, task, bundle] = ["capture", "task.json", "bundle"].map((name) => join(built, name));
const [recipe, seed] = [join(FOLDER, "recipe"), join(FOLDER, "recipe/home")];

beforeAll(async () => {
  expect((await run(["tar", "-xzf", join(FOLDER, "stored.tar.gz"), "-C", stored])).exitCode).toBe(0);
});

test("the capture shows its changes, and exports with the stored task and its family", async () => {
  const { stdout } = await rea(["state", capture, "--format", "text"]);
  for (const text of ["Room: Birch", "Room: Maple", "show-line-numbers"]) expect(stdout).toContain(text);
  const files = ["--task", task, "--family", join(built, "family.json"), "--variants", "7", "--by-name"];
  const { json } = await rea(["export", capture, join(scratchFolder(), "again"), ...files]);
  expect(json.normalized_result.tasks[0].variants.written).toBe(7);
});

test("the task and the bundle give each stored home its score", async () => {
  const homes = ["demonstration", "omit-1", "omit-2", "open-and-close"].map((run) => join(built, "runs", run, "home"));
  for (const words of [[task, "--seed", seed], [bundle]]) {
    const grades = await Promise.all(homes.map((home) => rea(["check", ...words, "--home", home])));
    expect(grades.map(({ json }) => json.score)).toEqual([1, 0.5, 0.5, 0]);
  }
});

test("each episode is graded again as its own variant, and fails the other", async () => {
  const episodes = readdirSync(join(results, "episodes")).sort();
  expect(episodes).toHaveLength(2);
  for (const [variant, name] of episodes.entries()) {
    const episode = join(results, "episodes", name);
    expect((await rea(["check", bundle, "--episode", episode])).exitCode).toBe(0);
    const other = ["--variant", String(1 - variant), "--home", join(episode, "home")];
    expect((await rea(["check", bundle, ...other])).exitCode).toBe(1);
  }
});

test("the build folder gives its report", async () => {
  const page = join(scratchFolder(), "report.html");
  expect((await rea(["report", built, "--output", page])).exitCode).toBe(0);
  for (const text of ["Birch to Alder", "omit-2"]) expect(readFileSync(page, "utf8")).toContain(text);
});

test("the evaluation resumes with its episodes, and plays the next variant as it was", async () => {
  const { json } = await rea(["eval", bundle, "--agent", "oracle", "--variants", "3", "--output", results]);
  expect(json.normalized_result).toMatchObject({ episodes: 3, passed: 3 });
  const added = readdirSync(join(results, "episodes")).find((name) => name.includes("-v2-"));
  expect(readFileSync(join(results, "episodes", added, "home/Documents/meeting.txt"), "utf8")).toContain(
    "Room: Willow",
  );
});

test("the action log solves the bundle's task", async () => {
  const { exitCode, stderr } = await rea([
    "run",
    bundle,
    "--",
    "rea",
    "computer",
    "replay",
    join(recipe, "solve.jsonl"),
  ]);
  expect(exitCode, stderr).toBe(0);
});
