import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { buildResultSchema } from "../../src/build-format/build";
import { startTestDesktop } from "../support/desktop";
import { MAPLE_TASK, startRea, typing } from "../support/private-desktop";
import { REA, rea, run } from "../support/rea";
import { scratchFolder } from "../support/scratch";

const DEFINITION = {
  desktop_entry: "org.xfce.mousepad",
  arguments: ["note.txt"],
  prompt: 'Add the line "Maple" to note.txt.',
};
const recipeWith = (files: Record<string, string>) =>
  scratchFolder({ "recipe.json": JSON.stringify(DEFINITION), "home/note.txt": "Birch\n", ...files });
const newFolder = () => join(scratchFolder(), "out");
const buildOf = (evidence) => buildResultSchema.parse(evidence.normalized_result).recipes[0];

test("a person demonstrates in a window, and their log is probed and witnessed", async () => {
  await using outer = await startTestDesktop();
  await using running = startRea(["build", recipeWith({}), "--output", newFolder(), "--show"], {
    DISPLAY: outer.env.DISPLAY,
  });
  await running.event("demonstrate");
  const person = `xdotool search --name 'rea private desktop' windowactivate --sync && ${typing("Maple")}`;
  expect((await run(["sh", "-c", person], { env: outer.env })).exitCode).toBe(0);
  running.child.stdin.write("\n");
  running.child.stdin.flush();
  const { outcome, witness } = buildOf(await running.nextLine());
  expect([outcome, ...witness.stages.map(({ name, status }) => `${name} ${status}`)]).toEqual([
    "proven",
    ...["seed", "open-and-close", "solution", "save-only", "reset"].map((name) => `${name} held`),
  ]);
  expect(await running.child.exited).toBe(0);
});

test("an action log demonstrates, and the recipe's own task replaces the draft, and is not proven if it is lax", async () => {
  const steps = [
    { operation: "typeText", input: { app: "mousepad", text: "Maple\n" } },
    { operation: "pressKey", input: { app: "mousepad", key: "ctrl+s" } },
  ];
  const log = steps.map((step) => `${JSON.stringify({ format_version: 1, ...step })}\n`).join("");
  const output = newFolder();
  const { json } = await rea([
    "build",
    recipeWith({ "solve.jsonl": log, "task.json": JSON.stringify(MAPLE_TASK) }),
    "--output",
    output,
  ]);
  expect(buildOf(json)).toMatchObject({
    outcome: "partial",
    task_source: "recipe",
    witness: { reasons: [expect.stringContaining("In note.txt, the task still passes when")] },
  });
  expect(JSON.parse(readFileSync(join(output, "task.json"), "utf8"))).toEqual(MAPLE_TASK);
});

test("without isolation or faketime it still builds, learns from examples when asked, and says all three", async () => {
  const faketime = [...new Bun.Glob("/usr/lib/*/faketime").scanSync({ onlyFiles: false })];
  const machine = ["bwrap", "--dev-bind", "/", "/", ...faketime.flatMap((folder) => ["--tmpfs", folder]), REA];
  const recipe = recipeWith({ "solve.sh": typing("Maple"), "wrong.sh": typing("Oak") });
  const { json } = await run([
    ...machine,
    "build",
    recipe,
    "--output",
    newFolder(),
    "--no-isolation",
    "--learn-from-examples",
  ]);
  expect(buildOf(json)).toMatchObject({ outcome: "proven", task_source: "draft_with_examples" });
  expect(json.normalized_result.learned_from_examples).toBe(true);
  expect(json.environment.isolation).toBe("process");
  for (const words of ["not isolated", "install faketime", "no independent test"])
    expect(json.limitations.join()).toContain(words);
});

test("a probe that goes astray is a limitation, and its home is no evidence", async () => {
  const window = (title: string, dialog = false) => ({ window: { title, dialog } });
  const steps = [
    { operation: "typeText", input: { text: "Ash\n" }, ...window("~/note.txt - Mousepad") },
    { operation: "pressKey", input: { key: "ctrl+s" }, ...window("~/note.txt - Mousepad") },
    { operation: "pressKey", input: { key: "ctrl+o" }, ...window("~/note.txt - Mousepad") },
    { operation: "typeText", input: { text: "/home/user/other.txt\n" }, ...window("Open File", true) },
    { operation: "typeText", input: { text: "Maple\n" }, ...window("~/other.txt - Mousepad") },
    { operation: "pressKey", input: { key: "ctrl+s" }, ...window("~/other.txt - Mousepad") },
  ].map((step) => ({ format_version: 2, pauseMs: 1000, ...step, input: { app: "mousepad", ...step.input } }));
  const log = steps.map((step) => `${JSON.stringify(step)}\n`).join("");
  const recipe = recipeWith({ "solve.jsonl": log, "home/other.txt": "Oak\n" });
  const { json } = await rea(["build", recipe, "--output", newFolder(), "--no-witness"]);
  const homes = Object.fromEntries(buildOf(json).runs.map(({ name, home }) => [name, home]));
  expect(homes).toMatchObject({ "omit-1": "runs/omit-1/home", "omit-2": null, cancel: "runs/cancel/home" });
  expect(json.limitations.join()).toMatch(/omit-2 probe went astray.*unknown.*Open File.*other\.txt/);
});
