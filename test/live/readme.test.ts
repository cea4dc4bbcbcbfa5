import { expect, test } from "bun:test";
import { cpSync, existsSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { startTestDesktop, until } from "../support/desktop";
import { examplesOf, pathWithRea } from "../support/page-examples";
import { FIXTURES, rea, run } from "../support/rea";
import { scratchFolder } from "../support/scratch";

const BLOCKS = examplesOf("README.md").map(({ commands }) => commands);
const blockStarting = (words: string) => BLOCKS.find((text) => text.startsWith(words)) ?? "exit 9";

test("the README has no example but those tested here and the two build scripts", () => {
  expect(BLOCKS.map((text) => text.split(/\s+/, 2).join(" "))).toEqual([
    "rea record",
    "./build/demo #",
    "rea build",
    "rea capture",
  ]);
});

test("the README's recording example is how the tutorial begins, whose test runs it", () => {
  const tutorial = examplesOf("docs/tutorial.md").map(({ commands }) => commands);
  expect(tutorial.join("")).toContain(blockStarting("rea record"));
});

test("the README's recipe example builds, and its other solution passes", async () => {
  const cwd = scratchFolder();
  symlinkSync(FIXTURES, join(cwd, "fixtures"));
  const { exitCode, stderr } = await run(["bash", "-ec", blockStarting("rea build")], {
    cwd,
    env: { PATH: pathWithRea() },
  });
  expect(exitCode, stderr).toBe(0);
  expect(existsSync(join(cwd, "built/report.html"))).toBe(true);
});

test("the README's capture example goes from a demonstration to a passing grade", async () => {
  const home = scratchFolder({ "Documents/unrelated.txt": "not part of the task\n" });
  cpSync(join(FIXTURES, "recipes/mousepad/home"), home, { recursive: true });
  await using desktop = await startTestDesktop({ home });
  const env = { ...desktop.env, PATH: pathWithRea() };
  const shell = Bun.spawn(["bash", "-ec", blockStarting("rea capture")], {
    cwd: scratchFolder(),
    env,
    stdio: ["pipe", "pipe", "pipe"],
  });
  const [stdout, stderr] = [shell.stdout.text(), shell.stderr.text()];

  const computer = async (...words: string[]) =>
    (await rea(["computer", ...words, "--app", "mousepad", "--no-screenshot"], { env })).exitCode;
  await until("Mousepad", async () => (await computer("press-key", "--key", "ctrl+Home")) === 0);
  for (const key of ["Down", "Down", "Down", "End", "ctrl+BackSpace"]) await computer("press-key", "--key", key);
  await computer("type-text", "--text", "Maple");
  await computer("press-key", "--key", "ctrl+s");
  await until("the save", () => readFileSync(join(home, "Documents/meeting.txt"), "utf8").includes("Room: Maple"));
  shell.stdin.write("stop\n");
  await shell.stdin.end();

  expect(await shell.exited, await stderr).toBe(0);
  expect(JSON.parse((await stdout).trim().split("\n").at(-1) ?? "")).toMatchObject({ verdict: "pass" });
});
