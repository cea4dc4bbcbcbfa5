import { afterAll, beforeAll, expect, setDefaultTimeout, test } from "bun:test";
import { cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { send } from "../../src/host/owned-process";
import { readCommand } from "../../src/host/procfs";
import { type Inputs, makeInputs, type Setting } from "../support/faults/commands";
import { descendantsOf } from "../support/faults/place";
import { type Plan, Trials } from "../support/faults/trial";
import { plainBundle, startRea, startServing } from "../support/private-desktop";
import { rea } from "../support/rea";
import { scratchFolder } from "../support/scratch";

// Single trials of `build/bench faults`, at the moments that once went wrong.

setDefaultTimeout(300_000);

let inputs: Inputs;
let trials: Trials;
beforeAll(async () => {
  inputs = await makeInputs();
  trials = new Trials(inputs);
}, 300_000);
afterAll(() => trials[Symbol.asyncDispose]());

const holds = (path: string) => (setting: Setting) => existsSync(setting.place.seen(join(setting.output, path)));

test.each<[string, Plan["fault"], Plan["moment"]]>([
  ["capture", "SIGKILL", holds("content")],
  ["witness", "SIGKILL", holds("seed")],
])("%s, after %s, succeeds when it is run again", async (command, fault, moment) => {
  const outcome = await trials.play({ command, fault, moment, solves: true, small: "nothing" });
  expect(outcome).toMatchObject({ struck: true, broken: [], finishedBy: "the same command" });
});

test("a rebuild that is killed in its export leaves no earlier proof, and the next one removes its partial bundle", async () => {
  const output = join(scratchFolder(), "built");
  cpSync(inputs.at("built"), output, { recursive: true });
  const task = JSON.parse(readFileSync(join(output, "task.json"), "utf8"));
  writeFileSync(join(output, "task.json"), JSON.stringify({ ...task, prompt: `${task.prompt} Please.` }));
  const words = ["build", inputs.at("recipe"), "--output", output, "--settle", "0.2", "--no-witness"];
  const partials = () => readdirSync(output).filter((name) => name.startsWith(".bundle."));
  await using running = startRea(words);
  while (partials().length === 0 && running.child.exitCode === null) await Bun.sleep(0);
  running.child.kill("SIGKILL");
  await running.child.exited;
  expect(readdirSync(output).filter((name) => ["build.json", "report.html", "witness"].includes(name))).toEqual([]);
  expect((await rea(["report", output])).stdout).not.toContain("proven");

  expect((await rea(words)).exitCode).toBe(0);
  expect(partials()).toEqual([]);
});

test("a cancelled reset answers `cancelled`, and a frozen display `desktop_failed`; a reset mends both", async () => {
  await using serving = await startServing(plainBundle(), ["--ready-timeout", "12"]);
  const say = (message: object) => {
    serving.child.stdin.write(`${JSON.stringify({ requestId: "own", ...message })}\n`);
    serving.child.stdin.flush();
  };
  const named = (program: string) =>
    descendantsOf(serving.child.pid).filter(({ pid }) => readCommand(pid)[0]?.endsWith(program));
  const [first] = named("mousepad");
  say({ type: "request", operation: "reset" });
  while (named("mousepad").every(({ pid }) => pid === first.pid)) await Bun.sleep(5);
  say({ type: "cancel" });
  expect((await serving.nextLine()).error.code).toBe("cancelled");

  await serving.ask("reset");
  await serving.ask("act", { actions: [{ action: "key_down", text: "shift" }], screenshot: false });
  // The newest display is the next episode's.
  const launched = Math.max(...named("mousepad").map(({ startTime }) => startTime));
  for (const display of named("Xvfb")) if (display.startTime < launched) send(display, "SIGSTOP");
  expect((await serving.request("grade")).error.code).toBe("desktop_failed");
  await serving.ask("reset");
  expect((await serving.ask("grade")).verdict).toBe("fail");
});
