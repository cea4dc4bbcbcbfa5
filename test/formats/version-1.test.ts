import { beforeAll, expect, test } from "bun:test";
import { join } from "node:path";
import { FIXTURES, PYTHON, rea, run } from "../support/rea";
import { scratchFolder } from "../support/scratch";

// What the first release stored. These fixtures are never regenerated: every later release must open them whole.

const FOLDER = join(FIXTURES, "formats/1");
const stored = scratchFolder();
const [capture, bundle, solved] = ["capture", "bundle", "solved-home"].map((name) => join(stored, name));
const [task, seed] = [join(FOLDER, "task.json"), join(FOLDER, "recipe/home")];

beforeAll(async () => {
  expect((await run(["tar", "-xzf", join(FOLDER, "stored.tar.gz"), "-C", stored])).exitCode).toBe(0);
});

test("the capture shows its changes, drafts, and exports with the stored task", async () => {
  const { stdout } = await rea(["state", capture, "--format", "text"]);
  for (const text of ["Room: Birch", "Room: Maple", "show-line-numbers"]) expect(stdout).toContain(text);
  expect((await rea(["draft", capture])).json.normalized_result.task.checks).not.toBeEmpty();
  expect((await rea(["export", capture, join(scratchFolder(), "again"), "--task", task, "--by-name"])).exitCode).toBe(
    0,
  );
});

test("the task and the bundle pass the solved home and fail the seed, with all of their checks", async () => {
  for (const words of [[task, "--seed", seed], [bundle]]) {
    const { json } = await rea(["check", ...words, "--home", solved]);
    expect(json.checks.map(({ verdict }) => verdict)).toEqual(Array(7).fill("pass"));
    expect((await rea(["check", ...words, "--home", seed])).exitCode).toBe(1);
  }
  const [verifier = ""] = new Bun.Glob("artifacts/*/verify.py").scanSync({ cwd: bundle, absolute: true });
  expect((await run([PYTHON, verifier, "--home", solved])).exitCode).toBe(0);
});

test("the bundle boots, and the action log solves its task", async () => {
  const { exitCode, stderr } = await rea([
    "run",
    bundle,
    "--",
    "rea",
    "computer",
    "replay",
    join(FOLDER, "recipe/solve.jsonl"),
  ]);
  expect(exitCode, stderr).toBe(0);
});

test("the bundle passes the witness, with the verifier that it carries", async () => {
  const { json } = await rea(["witness", bundle, "--solution", join(FOLDER, "recipe/solve.jsonl")]);
  expect(json.normalized_result.outcome).toBe("proven");
  expect(json.normalized_result.stages.map(({ verifier }) => verifier.status)).toEqual(Array(4).fill("agrees"));
});
