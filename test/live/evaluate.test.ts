import { expect, test } from "bun:test";
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { usingBrowser } from "../support/browser";
import { until } from "../support/desktop";
import { mockedAt } from "../support/mcp-hosts";
import { startMockModel } from "../support/mock-model";
import { leftoversIn, MAPLE_TASK, plainBundle, startRea, startServing } from "../support/private-desktop";
import { PROJECT, rea, run } from "../support/rea";
import { scratchFolder } from "../support/scratch";

const open = usingBrowser();
const readJson = (...path: string[]) => JSON.parse(readFileSync(join(...path), "utf8"));
const episodesIn = (folder: string) =>
  readdirSync(folder)
    .sort()
    .map((name) => join(folder, name));
const SOLVING = [
  { action: "left_click", coordinate: [640, 400] },
  { action: "type", text: "Maple\n" },
  { action: "key", text: "ctrl+s" },
];

async function evaluated(bundle: string, agent: string, words: string[] = [], env = {}, output = scratchFolder()) {
  const { exitCode, stdout } = await rea(
    ["eval", bundle, "--agent", agent, "--output", output, "--settle", "0.3", ...words],
    { env },
  );
  const { normalized_result: result, error } = JSON.parse(stdout);
  return { exitCode, result, error, output, episodes: result ? episodesIn(join(output, "episodes")) : [] };
}

/** An agent that makes these calls over MCP, whatever they answer. */
function calling(...calls: [string, object][]) {
  const script = `for (const [name, input] of ${JSON.stringify(calls)}) await (await fetch(process.env.REA_MCP_URL, {
    method: "POST",
    headers: { authorization: "Bearer " + process.env.REA_MCP_TOKEN, "content-type": "application/json", accept: "application/json, text/event-stream" },
    body: JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params: { name, arguments: input } }),
  })).text();`;
  return `${process.execPath} ${join(scratchFolder({ "agent.js": script }), "agent.js")}`;
}
const acting = (actions: object[]) => actions.map((action): [string, object] => ["computer", action]);

async function expectValidTrajectory(episode: string) {
  const validator = [join(PROJECT, "dist/tools/harbor/bin/python"), "-m", "harbor.utils.trajectory_validator"];
  const { exitCode, stdout, stderr } = await run([...validator, join(episode, "trajectory.json")]);
  expect(exitCode, stdout + stderr).toBe(0);
}

const documented = (program: string) =>
  new RegExp(`--agent '(${program} .*)'\n`).exec(readFileSync(join(PROJECT, "docs/evaluating.md"), "utf8"))[1];
const example = (name: string) => `${PROJECT}/dist/tools/examples/bin/python ${PROJECT}/examples/${name} mock`;

test.each([
  ["Anthropic's SDK", example("anthropic_agent.py")],
  ["OpenAI's SDK", example("openai_agent.py")],
  ["Claude Code", documented("claude")],
  ["Codex", documented("codex")],
])("%s solves a task, and its model sees the screen", async (_, agent) => {
  await using model = startMockModel([
    ...SOLVING.map((input) => ({ tool: "computer", input })),
    { tool: "finish", input: {} },
  ]);
  const { result, episodes } = await evaluated(plainBundle(), agent, [], mockedAt(model.url));
  const log = readFileSync(join(episodes[0], "agent.log"), "utf8");
  expect(result, log).toMatchObject({ episodes: 1, passed: 1, mean_score: 1, stopped_by: { finish: 1 } });
  expect(JSON.stringify(model.results[0])).toContain("iVBORw0KGgo");
  expect(model.offered.filter((name) => /bash|shell|exec_command|^Read$/i.test(name))).toEqual([]);
});

test("a guard or a held choice that fails right work is flagged and shown step by step, and a mended task is graded without playing", async () => {
  const guard = {
    id: "untouched",
    description: "<b>Nothing</b> else",
    kind: "line_count",
    file: "note.txt",
    equals: 1,
  };
  const goals = [{ id: "added", description: "Add Maple", checks: ["maple"] }];
  const task = { ...MAPLE_TASK, format_version: 2, goals };
  const agent = calling(...acting([...SOLVING, { action: "key", text: "<img src=x>" }]), ["finish", {}]);
  const strict = plainBundle({ task: { ...task, checks: [...task.checks, guard] } });
  const { exitCode, result, output, episodes } = await evaluated(strict, agent, ["--attempts", "2"]);
  expect([exitCode, result.passed, result.pass_at_k]).toEqual([0, 0, { 1: 0, 2: 0 }]);
  expect(result.tasks[0]).toMatchObject({
    goals: [{ rate: 1 }],
    looks_unfair: [{ id: "untouched", attempts: [1, 2] }],
  });
  expect(readFileSync(join(output, "junit.xml"), "utf8")).toContain('tests="2" failures="2" errors="0"');
  await expectValidTrajectory(episodes[0]);

  const page = await open(join(output, "report.html"));
  expect((await page.textOf("#unfair li"))[0]).toContain("<b>Nothing</b> else");
  await page.click("#unfair .attempts a");
  const shown = page.locator(".step:visible");
  await page.waitForFunction(() => document.querySelector(".step img").naturalWidth === 1280);
  const [picture, ring] = [
    await shown.locator("img").boundingBox(),
    await shown.locator("circle").first().boundingBox(),
  ];
  expect(ring.x + ring.width / 2).toBeCloseTo(picture.x + picture.width / 2, -1);
  expect(ring.y + ring.height / 2).toBeCloseTo(picture.y + picture.height / 2, -1);
  for (let step = 1; step < 4; step++) await shown.getByText("Next").click();
  expect(await shown.innerText()).toMatch(/Step 4 of 5.*<img src=x>.*invalid_argument/s);

  const first = {
    id: "maple",
    kind: "matches",
    file: "note.txt",
    changes: [{ insert: ["Maple"], before: "/lines/0" }],
  };
  const held = [
    { id: "place", description: "Maple is first", file: "note.txt", as: "anywhere", places: ["/lines/[.=Maple]"] },
  ];
  const placed = plainBundle({ task: { ...task, checks: [first], held } });
  expect((await evaluated(placed, agent, ["--attempts", "2"], {}, output)).result.tasks[0].looks_unfair).toEqual([
    { kind: "choice", id: "place", description: "Maple is first", attempts: [1, 2] },
  ]);

  const mended = plainBundle({ task });
  expect((await rea(["check", mended, "--episode", episodes[0]])).exitCode).toBe(0);
  const { started_at } = readJson(episodes[1], "episode.json");
  expect((await evaluated(mended, agent, ["--attempts", "2"], {}, output)).result).toMatchObject({
    episodes: 2,
    passed: 2,
  });
  expect(readJson(episodes[1], "episode.json")).toMatchObject({ started_at, grade: { verdict: "pass" } });
  expect((await evaluated(mended, "nop", [], {}, output)).error.code).toBe("settings_differ");
});

test.each([
  ["crash", `${calling(...acting(SOLVING))}; exit 7`, [], "pass"],
  ["timeout", "setsid sleep 600 & sleep 600", ["--timeout", "1"], "fail"],
  ["max_steps", calling(...acting(SOLVING)), ["--max-steps", "2"], "fail"],
  ["finish", calling(...acting(SOLVING.slice(0, 2)), ["finish", {}], ...acting(SOLVING.slice(2))), [], "fail"],
  ["finish", calling(...acting(SOLVING), ["finish", { status: "infeasible" }], ["finish", {}]), [], "fail"],
])("an agent stopped by %s is graded as it was left, and nothing of it stays", async (stop, agent, words, verdict) => {
  const TMPDIR = scratchFolder();
  const { exitCode, episodes } = await evaluated(plainBundle(), agent, words, { TMPDIR });
  expect([exitCode, readJson(episodes[0], "episode.json")]).toMatchObject([
    0,
    { stopped_by: stop, grade: { verdict } },
  ]);
  expect(leftoversIn(TMPDIR)).toEqual([]);
});

test.each(["SIGINT", "SIGKILL"])("after %s the same command plays only what is missing", async (signal) => {
  const [bundle, output, turns] = [plainBundle(), scratchFolder(), join(scratchFolder(), "turns")];
  const agent = `echo >> ${turns}; [ "$(wc -l < ${turns})" != 2 ] || sleep 600`;
  const words = ["--attempts", "2", "--jobs", "1"];
  await using first = startRea(["eval", bundle, "--agent", agent, "--output", output, "--settle", "0.3", ...words]);
  await until("the second episode", () => existsSync(turns) && readFileSync(turns).length === 2);
  first.child.kill(signal);
  await until("everything to end", () => leftoversIn(first.temporary).length === 0);
  if (signal === "SIGINT")
    expect(readJson(output, "eval.json").normalized_result).toMatchObject({ episodes: 1, missing: 1 });
  expect((await evaluated(bundle, agent, words, {}, output)).result).toMatchObject({ episodes: 2, missing: 0 });
  expect(readFileSync(turns).length).toBe(3);
});

test("an application that does not start is undecided, and is not tried for ever", async () => {
  const { exitCode, result } = await evaluated(plainBundle({ command: ["false"] }), "nop", [
    "--attempts",
    "9",
    "--jobs",
    "1",
  ]);
  expect([exitCode, result]).toMatchObject([3, { undecided: 3, missing: 6, rate: null, mean_score: null }]);
});

test("the oracle's trajectory is of screen actions, and a policy that repeats them passes", async () => {
  const built = scratchFolder();
  const window = { title: "note.txt - Mousepad", dialog: false };
  const steps = [
    { operation: "click", input: { target: { kind: "coordinate", x: 200, y: 200 } } },
    { operation: "typeText", input: { text: "Maple\n" } },
    { operation: "hotkey", input: { keys: ["ctrl", "s"] } },
  ];
  const bundle = join(built, "bundle");
  mkdirSync(bundle);
  cpSync(plainBundle(), bundle, { recursive: true });
  expect((await evaluated(bundle, "oracle")).error.code).toBe("no_solution");
  const line = ({ operation, input }) =>
    JSON.stringify({
      format_version: 2,
      operation,
      input: { app: "mousepad", ...input },
      window: { ...window, title: `/home/user/${window.title}` },
      pauseMs: 100,
    });
  writeFileSync(join(built, "solve.jsonl"), steps.map(line).join("\n"));
  const { result, episodes } = await evaluated(bundle, "oracle");
  expect(result.passed, result.tasks[0].attempts[0].reason).toBe(1);
  await expectValidTrajectory(episodes[0]);
  const played = readJson(episodes[0], "trajectory.json").steps.slice(1);
  const actions = played.map(({ tool_calls: [call] }) => call.arguments);
  expect(actions.map(({ action }) => action)).toEqual(["left_click", "type", "key"]);
  expect(played.every(({ observation }) => observation.results[0].content[0].type === "image")).toBe(true);

  const kept = scratchFolder();
  await using serving = await startServing(bundle, ["--episodes", kept, "--settle", "0.3"]);
  await serving.ask("act", { actions });
  const { verdict, episode } = await serving.ask("grade", { answer: "Maple" });
  expect([verdict, readJson(episode, "episode.json")]).toMatchObject([
    "pass",
    { steps: 1, ending: { answer: "Maple" } },
  ]);
  expect((await serving.request("act", { actions })).error.code).toBe("episode_over");
  await serving.ask("reset");
  await serving.ask("act", { actions });
  await serving.ask("reset");
  serving.child.stdin.end();
  await serving.child.exited;
  const ungraded = episodesIn(kept).filter((folder) => folder !== episode);
  expect(ungraded.map((folder) => readJson(folder, "episode.json").grade)).toEqual([null]);
  expect((await rea(["check", bundle, "--episode", ungraded[0]])).exitCode).toBe(0);
});

test("a script's calls are kept from their own processes, without a protected text", async () => {
  const kept = scratchFolder();
  const script = "rea computer type-text --app mousepad --protected --text hunter2 && rea computer finish --answer Oak";
  const { exitCode, stdout } = await rea([
    "run",
    plainBundle(),
    "--episodes",
    kept,
    "--settle",
    "0.3",
    "--",
    "sh",
    "-c",
    script,
  ]);
  const { episode } = JSON.parse(stdout);
  expect([exitCode, readJson(episode, "episode.json")]).toMatchObject([1, { steps: 2, ending: { answer: "Oak" } }]);
  expect(readJson(episode, "trajectory.json").steps[1].tool_calls[0].arguments).not.toHaveProperty("text");
  expect(readdirSync(episode).sort()).toEqual(["episode.json", "home", "pictures", "trajectory.json"]);
});
