// Follows docs/tutorial.md from top to bottom, at a terminal. Each test goes on from the one before it.

import { afterAll, beforeAll, expect, setDefaultTimeout, test } from "bun:test";
import { cpSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { within } from "../../src/core/within";
import { missingPackages } from "../../src/desktop/requirements";
import { mustRun } from "../support/apt-root";
import { startTestDesktop, type TestDesktop, until } from "../support/desktop";
import { examplesOf, pathWithRea } from "../support/page-examples";
import { PROJECT, rea, run } from "../support/rea";
import { scratchFolder } from "../support/scratch";

setDefaultTimeout(600_000);

const PAGE = readFileSync(join(PROJECT, "docs/tutorial.md"), "utf8");
const unread = examplesOf("docs/tutorial.md");
const [cwd, temporary, home] = [scratchFolder(), scratchFolder(), scratchFolder()];

/** The user's own display. */
let outer: TestDesktop;
beforeAll(async () => {
  cpSync(join(PROJECT, "examples/orders.xlsx"), join(cwd, "examples/orders.xlsx"));
  outer = await startTestDesktop();
});
afterAll(() => outer.stop());

function nextExample(start: string) {
  const example = unread.shift();
  expect(example.commands).toStartWith(start);
  return example;
}

/** On the page, `…` stands for any lines where it has a line of its own, and otherwise for a part of its line. */
function patternOf(output: string) {
  const lines = output.trimEnd().split("\n");
  const patterns = lines.map((line) =>
    line === "…" ? "(?:.*\n)*?" : `${line.split("…").map(RegExp.escape).join(".*")}\n`,
  );
  return new RegExp(`^${patterns.join("")}$`);
}

/** Runs the page's next block, and holds what the terminal shows against the output that the page gives. */
async function follow(start: string, exitCode: number, inWindow?: (calc: Calc) => Promise<void>) {
  const { commands, output } = nextExample(start);
  const chunks: Uint8Array[] = [];
  const written = () => Buffer.concat(chunks).toString();
  const { promise: closed, resolve } = Promise.withResolvers<void>();
  await using shell = Bun.spawn(["bash", "-ec", commands], {
    cwd,
    env: { PATH: pathWithRea(), HOME: home, TMPDIR: temporary, DISPLAY: outer.env.DISPLAY },
    terminal: { data: (_, bytes) => void chunks.push(bytes.slice()), exit: () => resolve() },
  });
  if (inWindow) {
    await until("the window", () => /press Enter here/i.test(written()) || shell.exitCode !== null, 200_000);
    expect(shell.exitCode, written()).toBeNull();
    await inWindow(await calcInWindow());
    shell.terminal.write("\n");
  }
  // Shorter than the test's own limit, so that a question which nobody answers is shown.
  await within(500_000, Promise.all([shell.exited, closed]));
  // A carriage return within a line begins it anew, as after a progress bar.
  const shown = stripVTControlCharacters(written())
    .replaceAll("\r\n", "\n")
    .replace(/^[^\n]*\r/gm, "");
  expect(shell.exitCode, shown).toBe(exitCode);
  expect(shown).toMatch(patternOf(output));
  return shown;
}

type Calc = Awaited<ReturnType<typeof calcInWindow>>;

/** A person at the private desktop's window. The eyes read that desktop, and the hands touch only the user's own display. */
async function calcInWindow() {
  const servers = await mustRun(["ps", "-ww", "-C", "Xephyr", "-o", "args="]);
  const [, DISPLAY, XAUTHORITY] = new RegExp(` (:\\d+) .*-auth (${RegExp.escape(temporary)}/\\S+)`).exec(servers);
  const document = join(dirname(XAUTHORITY), "../home/Documents/orders.xlsx");
  const title = async () =>
    (await run(["xdotool", "getactivewindow", "getwindowname"], { env: { ...outer.env, DISPLAY, XAUTHORITY } })).stdout;
  const sees = (words: string) => until(words, async () => (await title()).includes(words));
  const hands = (...words: string[]) => mustRun(["xdotool", ...words], outer);
  async function click(x: number, y: number) {
    const onWindow = ["search", "--name", "rea private desktop", "windowactivate", "--sync"];
    await hands(...onWindow, "mousemove", "--window", "%1", `${x}`, `${y}`);
    await hands("click", "1");
  }
  await sees("Tip of the Day");
  await click(876, 503);
  await sees("orders.xlsx");
  const heightOf = (row: number) => 209 + 17 * row;
  return {
    async insertRow(row: number) {
      await click(15, heightOf(row));
      await hands("key", "ctrl+plus");
    },
    async fillAndSave(row: number, ...cells: string[]) {
      const original = readFileSync(document);
      await click(70, heightOf(row));
      await hands("type", "--delay", "50", cells.join("\t"));
      await hands("key", "Return", "ctrl+s");
      await sees("Confirm File Format");
      await hands("key", "Return");
      await until("the save", () => !readFileSync(document).equals(original));
    },
  };
}

const aboveScrews = (quantity: string) => async (calc: Calc) => {
  await calc.insertRow(4);
  await calc.fillAndSave(4, "Hinges", quantity, "3.75");
};

test("the packages are enough for a recording", async () => {
  const packages = nextExample("sudo apt-get install")
    .commands.split(/[\s\\]+/)
    .slice(3, -1);
  expect(await missingPackages(packages)).toEqual([]);
  await follow("rea doctor", 0);
});

test("a person's work in Calc becomes a proven bundle", async () => {
  await follow("rea record", 0, (calc) => calc.fillAndSave(6, "Hinges", "12", "3.75"));
  const solved = "orders/witness/solution/home/Documents/orders.xlsx";
  expect((await rea(["diff", "examples/orders.xlsx", solved], { cwd })).stdout).toMatch(/A6.*Hinges/);
});

test("its oracle passes", async () => {
  await follow("rea eval", 0);
});

test("the report holds the choices that the page quotes", () => {
  const { choices } = JSON.parse(readFileSync(join(cwd, "orders/draft.json"), "utf8")).normalized_result;
  const { id, held, description, statement } = choices.find(({ kind }) => kind === "position");
  expect(held).toBe(true);
  const preferences = choices.find((choice) => choice.id.match(/^registrymodifications.*other-settings/));
  expect(preferences.held).toBe(true);
  for (const quoted of [id, description, statement]) expect(PAGE).toContain(quoted);
  expect(readFileSync(join(cwd, "orders/report.html"), "utf8")).toContain(`--free ${id}`);
});

test("the row in another place fails until the choice is free, and a near miss fails then too", async () => {
  await follow("rea run", 1, aboveScrews("12"));
  await follow("rea run", 1, aboveScrews("21"));
  await follow("rea build", 0);
  await follow("rea check", 0);
  expect(await follow("rea check", 1)).toMatch(/found .*21/);
});

test("the family is proven", async () => {
  await follow("rea build", 0);
});

test("its variants' oracles pass", async () => {
  await follow("rea eval", 0);
});

// An image with LibreOffice takes minutes to build, so harbor.test.ts runs its trials with Mousepad.
test("Harbor accepts the exported tasks, which name the image that the page builds", async () => {
  await follow("rea export", 0);
  const [docker, harbor] = nextExample("docker build").commands.split("\n");
  const [image, context] = docker.split(" ").slice(-2);
  expect(existsSync(join(cwd, context, "Dockerfile"))).toBe(true);
  const tasks = join(cwd, "for-harbor/tasks");
  const imageOf = (task: string) =>
    /^docker_image = "(.*)"/m.exec(readFileSync(join(tasks, task, "task.toml"), "utf8"))[1];
  expect(readdirSync(tasks).map(imageOf)).toEqual(Array(20).fill(image));

  const env = {
    PATH: `${PROJECT}/dist/tools/harbor/bin:/usr/bin:/bin`,
    HOME: home,
    PYTHONPATH: join(PROJECT, "test/live/harbor"),
    PYTHONDONTWRITEBYTECODE: "1",
    HARBOR_TELEMETRY: "0",
    LITELLM_LOCAL_MODEL_COST_MAP: "True",
  };
  const said = await mustRun(["sh", "-c", `${harbor} --env buildah_environment:Buildah --dry-run`], { cwd, env });
  expect(said).toMatch(/\b20 trial/);
  expect(unread).toEqual([]);
});
