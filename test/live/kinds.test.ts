import { expect, test } from "bun:test";
import { cpSync, readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { buildResultSchema } from "../../src/build-format/build";
import { hostApplication } from "../support/app-host";
import { MOUSEPAD, startAuthor } from "../support/author-client";
import { startTestDesktop, until } from "../support/desktop";
import { BASE_IMAGE, harborHost } from "../support/harbor";
import { startServing } from "../support/private-desktop";
import { FIXTURES, PROJECT, rea, run } from "../support/rea";
import { scratchFolder } from "../support/scratch";

// build/benchmarks/kinds.bench.ts proves each recipe of fixtures/kinds with all its solutions.

const jsonAt = (...path: string[]) => JSON.parse(readFileSync(join(...path), "utf8"));

/** With only those of its other solutions that are named. */
function recipeCopy(name: string, ...solutions: string[]): string {
  const folder = join(scratchFolder(), name);
  const isKept = (file: string) =>
    !file.endsWith(".jsonl") || ["solve", ...solutions].includes(basename(file, ".jsonl"));
  cpSync(join(FIXTURES, "kinds", name), folder, { recursive: true, filter: isKept });
  return folder;
}

async function proven(recipe: string, ...flags: string[]) {
  const output = join(scratchFolder(), "built");
  const { json } = await rea(["build", recipe, "--output", output, ...flags]);
  const [{ outcome, error, witness }] = buildResultSchema.parse(json.normalized_result).recipes;
  const troubles = [
    error?.message,
    ...(witness?.reasons ?? []),
    ...(witness?.stages ?? []).map(({ reason }) => reason),
  ];
  expect({ outcome, troubles: troubles.filter(Boolean) }).toEqual({ outcome: "proven", troubles: [] });
  return { output, bundle: join(output, "bundle"), task: jsonAt(output, "task.json"), stages: witness.stages };
}

test("a question needs no demonstration, and is graded on every way in", async () => {
  const { output, bundle, stages } = await proven(recipeCopy("question-room", "collateral-edit"));
  expect(stages.find(({ name }) => name === "collateral-edit")).toMatchObject({
    score: 0,
    goals: [{ verdict: "pass" }],
  });

  const episodes = scratchFolder();
  const answered = await rea([
    "run",
    bundle,
    "--episodes",
    episodes,
    "--",
    "rea",
    "computer",
    "finish",
    "--answer",
    "BIRCH.",
  ]);
  expect(answered.json.verdict).toBe("pass");
  expect((await rea(["check", bundle, "--episode", answered.json.episode])).json.verdict).toBe("pass");
  {
    await using serving = await startServing(bundle);
    expect((await serving.ask("grade", { answer: "Birch or Maple" })).verdict).toBe("fail");
  }
  const gym = `import rea_gym, sys
with rea_gym.ReaEnv(sys.argv[1]) as env:
    env.reset()
    print(env.step({"action": "finish", "answer": "room birch"})[1])`;
  const env = { PYTHONPATH: join(PROJECT, "python"), PYTHONDONTWRITEBYTECODE: "1" };
  expect((await run([join(PROJECT, "dist/tools/gym/bin/python"), "-c", gym, bundle], { env })).stdout).toBe("1.0\n");

  // Nothing that is in the agent's container, or is told to it, holds the answer or names the kind.
  const [task] = readdirSync(join(bundle, "tasks")).map((name) => join(bundle, "tasks", name));
  for (const file of ["instruction.md", "task.toml", "environment/bundle/rea.json"])
    expect(readFileSync(join(task, file), "utf8")).not.toMatch(/birch|"ending"/i);
  const words = [
    "export",
    join(output, "capture"),
    join(scratchFolder(), "bundle"),
    "--by-name",
    "--task",
    join(output, "task.json"),
  ];
  expect((await rea(words)).json.error).toMatchObject({
    code: "target_cannot_express",
    message: expect.stringContaining("answer"),
  });
});

test("a refusal scores for the oracle, in Harbor too, and not for an agent that does nothing", async () => {
  const harbor = harborHost();
  await harbor.createBaseImage();
  const { bundle } = await proven(recipeCopy("refusal"), "--target", "harbor", "--base-image", BASE_IMAGE);
  const passed = async (agent: string) =>
    (await rea(["eval", bundle, "--agent", agent, "--output", join(scratchFolder(), "results")])).json.normalized_result
      .passed;
  expect([await passed("oracle"), await passed("nop")]).toEqual([1, 0]);
  expect((await harbor.trial(bundle, "oracle")).outcome).toEqual({ reward: 1 });
});

test("reaching a page of a local site is drafted from the browser's address", async () => {
  const { task, stages } = await proven(recipeCopy("returns-page", "wrong-only-typed"));
  expect(task.goals.map(({ description }) => description)).toEqual([
    "The browser shows http://localhost:8140/returns.html.",
  ]);
  expect(stages.map(({ name }) => name)).toContain("wrong-only-typed");
});

test("an editor that the file manager opened belongs to the task", async () => {
  const { bundle } = await proven(recipeCopy("rename-and-edit"));
  const { format_version, plan } = jsonAt(bundle, "rea.json");
  expect([format_version, plan.opened_applications]).toEqual([2, [MOUSEPAD]]);
  expect(plan.install.apt).toContain("mousepad");
});

test("an agent authors two applications with a service, and agentenv's class starts them all", async () => {
  const { port } = await (async () => {
    using free = Bun.serve({ hostname: "127.0.0.1", port: 0, fetch: () => new Response() });
    return { port: free.port };
  })();
  await using author = await startAuthor();
  const started = await author.call("startApplication", {
    name: "sum",
    application: "galculator",
    otherApplications: [{ application: MOUSEPAD, arguments: ["Documents/sum.txt"] }],
    services: [{ command: ["python3", "-m", "http.server", `${port}`, "--bind", "127.0.0.1"], port }],
    files: [{ path: "Documents/sum.txt", text: "Total: " }],
  });
  expect(started.window.class).toBe("Galculator");
  const press = async (app: string, ...keys: string[]) => {
    for (const key of keys) await author.call("pressKey", { app, key, restoreWindow: true });
  };
  await press("galculator", "6", "asterisk", "7", "Return", "ctrl+c");
  await press("mousepad", "ctrl+End", "ctrl+v", "ctrl+s");
  await author.call("saveSolution", { kind: "demonstration" });
  const prompt = "Add the product of 6 and 7 to sum.txt and save.";
  const { task } = await author.call("draftTask", { prompt });
  expect(JSON.stringify(task.goals)).toContain("42");
  const { bundle, target } = await author.call("exportBundle");
  expect(target).toBe("agentenv");

  // An answer joins the change, and the demonstration, which gave none, is taken to end with it.
  const asked = await author.call("draftTask", { prompt: `${prompt} What is its half?`, answer: ["21"] });
  expect(asked.task.goals.at(-1).id).toBe("answer");
  expect(asked.verdicts.map(({ holds }) => holds)).toEqual([true, true]);
  expect((await author.refused("draftTask", { prompt, answer: ["7"] })).code).toBe("prompt_gives_answer");
  await author.call("draftTask", { prompt });
  await author.call("exportBundle");

  await using desktop = await startTestDesktop();
  await using host = await hostApplication(bundle, desktop.env);
  await host.launch();
  const windows = async () => (await run(["wmctrl", "-lx"], desktop)).stdout.match(/(?<=\.)(Mousepad|Galculator)/g);
  expect(await windows()).toEqual(["Mousepad", "Galculator"]);
  expect(await (await fetch(`http://127.0.0.1:${port}/Documents/sum.txt`)).text()).toBe("Total: ");
  expect(await host.passes()).toBe(false);
  await host.reset();
  await until("both windows", async () => (await windows())?.length === 2);
  expect((await fetch(`http://127.0.0.1:${port}/`)).ok).toBe(true);
});
