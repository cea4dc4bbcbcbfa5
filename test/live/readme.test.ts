import { expect, test } from "bun:test";
import { cpSync, existsSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { startTestDesktop, until } from "../support/desktop";
import { jsonLines } from "../support/private-desktop";
import { FIXTURES, PROJECT, REA, rea, run } from "../support/rea";
import { scratchFolder } from "../support/scratch";

const BLOCKS = [...readFileSync(join(PROJECT, "README.md"), "utf8").matchAll(/^```sh\n(.*?)^```/gms)].map(
  ([, text]) => text,
);
const blockStarting = (words: string) => BLOCKS.find((text) => text.startsWith(words)) ?? "exit 9";

function pathWithRea() {
  const bin = scratchFolder();
  symlinkSync(REA, join(bin, "rea"));
  return `${bin}:/usr/bin:/bin`;
}

test("the README has no example but those tested here and the two build scripts", () => {
  expect(BLOCKS.map((text) => text.split(/\s+/, 2).join(" "))).toEqual([
    "rea record",
    "./build/demo #",
    "rea build",
    "rea capture",
  ]);
});

test("the README's recording example takes a person's work in Calc to a proven bundle, which its oracle passes", async () => {
  const [cwd, temporary] = [scratchFolder(), scratchFolder()];
  cpSync(join(FIXTURES, "recipes/libreoffice-calc-xlsx/home/Documents/orders.xlsx"), join(cwd, "sales.xlsx"));
  await using outer = await startTestDesktop();
  const shell = Bun.spawn(["bash", "-ec", blockStarting("rea record")], {
    cwd,
    env: { PATH: pathWithRea(), HOME: scratchFolder(), TMPDIR: temporary, DISPLAY: outer.env.DISPLAY },
    stdio: ["pipe", "pipe", "pipe"],
  });
  const [nextResult, nextProgress] = [jsonLines(shell.stdout), jsonLines(shell.stderr)];
  let display = "";
  while (!display) display = (await nextProgress()).rea_progress?.event?.display;

  // The eyes read the private desktop. The hands touch only the user's own display.
  const folder = join(
    temporary,
    readdirSync(temporary).find((name) => name.startsWith("rea-desktop-")),
  );
  const inner = { ...outer.env, DISPLAY: display, XAUTHORITY: join(folder, "settings/Xauthority") };
  const sees = (title: string) =>
    until(title, async () =>
      (await run(["xdotool", "getactivewindow", "getwindowname"], { env: inner })).stdout.includes(title),
    );
  const hands = (...words: string[]) => run(["xdotool", ...words], { env: outer.env });
  const onWindow = ["search", "--name", "rea private desktop", "windowactivate", "--sync"];
  const click = async (x: number, y: number) => {
    await hands(...onWindow, "mousemove", "--window", "%1", `${x}`, `${y}`);
    await hands("click", "1");
  };
  await sees("Tip of the Day");
  await click(876, 503);
  await sees("sales.xlsx");
  await click(152, 260);
  await hands("key", "4", "0", "Return", "ctrl+s");
  await sees("Confirm File Format");
  await hands("key", "Return");
  const original = readFileSync(join(cwd, "sales.xlsx"));
  await until("the save", () => !readFileSync(join(folder, "home/Documents/sales.xlsx")).equals(original));
  shell.stdin.write("\n");
  await shell.stdin.end();

  expect((await nextResult()).normalized_result).toMatchObject({ outcome: "proven" });
  expect((await nextResult()).normalized_result).toMatchObject({ episodes: 1, passed: 1 });
  expect(await shell.exited).toBe(0);
  const { json } = await rea([
    "diff",
    join(cwd, "sales.xlsx"),
    join(cwd, "sales/witness/solution/home/Documents/sales.xlsx"),
  ]);
  expect(JSON.stringify(json)).toMatch(/B3.*40/);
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
