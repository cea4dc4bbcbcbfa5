import { beforeAll, expect, test } from "bun:test";
import { cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { buildResultSchema } from "../../src/build-format/build";
import { startAuthor } from "../support/author-client";
import { usingBrowser } from "../support/browser";
import { until } from "../support/desktop";
import { BASE_IMAGE, CONFINED, harborHost, LIMITS } from "../support/harbor";
import { startServing } from "../support/private-desktop";
import { FIXTURES, PROJECT, REA, rea, run } from "../support/rea";
import { recordedLog } from "../support/recipe-environment";
import { scratchFolder } from "../support/scratch";

const PROMPT = "In meeting.txt, change the room from Birch to Maple and save.";
const VARIED = /^In meeting\.txt, change the room from (\w+) to (\w+) and save\.$/;
const NOTES = "Documents/meeting.txt";
/** Up to the save. Without a setting among its goals, a grade waits for no timer. */
const LOG = readFileSync(recordedLog("mousepad"), "utf8").split("\n").slice(0, 8).join("\n");
const DEFINITION = {
  ...JSON.parse(readFileSync(join(FIXTURES, "recipes/mousepad/recipe.json"), "utf8")),
  prompt: PROMPT,
};

// The work folder of an authoring session is a recipe, so the session can take up this very build.
const authoring = scratchFolder({
  "work/room/recipe.json": JSON.stringify(DEFINITION),
  "work/room/solve.jsonl": LOG,
  [`work/room/home/${NOTES}`]: readFileSync(join(FIXTURES, "recipes/mousepad/home", NOTES)),
});
const [recipe, built] = ["work", "built"].map((folder) => join(authoring, folder, "room"));
const bundle = join(built, "bundle");
const open = usingBrowser();
const json = (...path: string[]) => JSON.parse(readFileSync(join(...path), "utf8"));

async function build(...flags: string[]) {
  const { json: evidence } = await rea(["build", recipe, "--output", built, "--jobs", "2", "--no-witness", ...flags]);
  return buildResultSchema.parse(evidence.normalized_result).recipes[0];
}

async function exportTo(target: string, ...flags: string[]) {
  const output = join(scratchFolder(), "bundle");
  const files = ["--task", join(built, "task.json"), "--family", join(built, "family.json")];
  const { json: evidence } = await rea([
    "export",
    join(built, "capture"),
    output,
    "--by-name",
    "--target",
    target,
    ...files,
    ...flags,
  ]);
  return { output, error: evidence.error };
}

let first: Awaited<ReturnType<typeof build>>;
beforeAll(async () => {
  first = await build("--vary");
});

test("--vary alone finds the new room and the old, proves five variants, and shows that in the report", async () => {
  const { parameters, samples, dropped, variants, varies_window } = first.family;
  expect([parameters.map(({ demonstrated }) => demonstrated), dropped, varies_window]).toEqual([
    ["Birch", "Maple"],
    [],
    true,
  ]);
  expect(samples.map(({ seed, oracle, other_oracle }) => [seed, oracle, other_oracle])).toEqual(
    Array(5).fill(["fail", "pass", "fail"]),
  );
  expect([variants > 1000, json(bundle, "rea.json").format_version]).toEqual([true, 2]);
  const [section] = await (await open(join(built, "report.html"))).textOf("#family");
  for (const text of [samples[4].prompt, `the seed's ${NOTES}`]) expect(section).toContain(text);
  expect(new Set((await build("--vary")).steps.map(({ status }) => status))).toEqual(new Set(["kept", "not_run"]));
});

test("a reset brings the variant's prompt, seed, window, grader and oracle, and a kept episode remembers it", async () => {
  const episodes = scratchFolder();
  await using served = await startServing(bundle, ["--episodes", episodes]);
  const look = async () => (await served.ask("getAppState", { app: "mousepad" })).snapshot;
  expect(served.handshake.task).toMatchObject({ prompt: PROMPT, variant: 0, variants: first.family.variants });
  const demonstrated = await look();

  const { task } = await served.ask("reset", { variant: 777 });
  const [, from, to] = VARIED.exec(task.prompt);
  const varied = await look();
  expect([varied.treeText.includes(`Room: ${from}`), varied.treeText.includes("Birch")]).toEqual([true, false]);
  expect(varied.window).not.toEqual(demonstrated.window);
  expect((await served.request("reset", { variant: task.variants })).error.code).toBe("variant_not_found");
  expect((await served.ask("grade")).verdict).toBe("fail");
  await served.ask("solve");
  const { verdict, episode } = await served.ask("grade");
  expect([verdict, json(episode, "episode.json").variant]).toEqual(["pass", 777]);
  expect(readFileSync(join(episode, "home", NOTES), "utf8")).toContain(
    `Room: ${to}\n\nAgenda\n- Seed swap\n- ${from} tree`,
  );
  expect((await served.ask("reset")).task.prompt).toBe(PROMPT);

  const home = ["--home", join(episode, "home")];
  const checks = [["--episode", episode], [...home, "--variant", "777"], [...home, "--variant", "778"], home];
  const results = await Promise.all(checks.map((flags) => rea(["check", bundle, ...flags])));
  expect(results.map(({ exitCode }) => exitCode)).toEqual([0, 0, 1, 1]);
});

test("the demonstration's own log fails a variant that its oracle proves", async () => {
  const { exitCode, json: witnessed } = await rea([
    "witness",
    bundle,
    "--variant",
    "901",
    "--fail",
    join(built, "solve.jsonl"),
    "--jobs",
    "2",
  ]);
  const { stages, task } = witnessed.normalized_result;
  expect([exitCode, task.prompt === PROMPT]).toEqual([0, false]);
  expect(stages.map(({ name, verdict }) => `${name} ${verdict}`)).toEqual([
    "seed fail",
    "open-and-close fail",
    "solution pass",
    "solve fail",
    "reset fail",
  ]);
  const ran = await rea(["run", bundle, "--variant", "901", "--", "sh", "-c", 'printf %s "$REA_PROMPT" >&2']);
  expect([ran.json.variant, ran.json.verdict, ran.stderr.includes(task.prompt)]).toEqual([901, "fail", true]);
});

test("an MCP agent works on the variant of --variant, and is shown nothing of the new value", async () => {
  const [, from, to] = VARIED.exec(first.family.samples[2].prompt);
  const result = join(scratchFolder(), "result.json");
  const args = ["run", bundle, "--mcp", "--variant", "3", "--result", result];
  const client = new Client({ name: "test", version: "1" });
  const env = { PATH: "/usr/bin:/bin", HOME: scratchFolder() };
  await client.connect(new StdioClientTransport({ command: REA, args, env, stderr: "ignore" }));
  const call = (name: string, input: object) =>
    client.callTool({ name, arguments: { app: "mousepad", captureScreenshot: false, ...input } });
  const seen = JSON.stringify([client.getInstructions(), await client.listTools(), await call("getAppState", {})]);
  expect([`Room: ${from}`, "Birch", to].map((text) => seen.includes(text))).toEqual([true, false, false]);
  for (const line of LOG.split("\n")) {
    const { operation, input } = JSON.parse(line.replace("Maple", to));
    await call(operation, input);
  }
  await client.close();
  const grade = await until("the result", () =>
    Bun.file(result)
      .json()
      .catch(() => undefined),
  );
  expect(grade).toMatchObject({ verdict: "pass", variant: 3 });
});

test("rea eval plays variants, and reports by family", async () => {
  const output = join(scratchFolder(), "results");
  const { json: evidence } = await rea([
    "eval",
    bundle,
    "--agent",
    "oracle",
    "--variants",
    "3",
    "--jobs",
    "1",
    "--output",
    output,
  ]);
  const { families, tasks } = evidence.normalized_result;
  expect(families).toMatchObject([{ variants: 3, episodes: 3, passed: 3 }]);
  expect(new Set(tasks.map(({ prompt }) => prompt)).size).toBe(3);
  expect((await (await open(join(output, "report.html"))).textOf("#families"))[0]).toContain("3 variants");
});

test("rea_gym draws a variant by its seed, or takes the one that is named", async () => {
  const script = `import sys, rea_gym
with rea_gym.ReaEnv(sys.argv[1]) as env:
    for how in [{"options": {"variant": 2}}, {"seed": 1}, {"seed": 1}]:
        info = env.reset(**how)[1]
        print(info["variant"], info["prompt"])`;
  const env = { PYTHONPATH: join(PROJECT, "python"), PYTHONDONTWRITEBYTECODE: "1" };
  const { stdout, stderr } = await run([join(PROJECT, "dist/tools/gym/bin/python"), "-c", script, bundle], { env });
  const [named, drawn, again] = stdout.split("\n");
  expect([stderr, named, again]).toEqual(["", `2 ${first.family.samples[1].prompt}`, drawn]);
  expect([drawn === named, VARIED.test(drawn.replace(/^\d+ /, ""))]).toEqual([false, true]);
});

test("for agentenv, each variant has its own seed and a verifier that goes by it", async () => {
  const { output } = await exportTo("agentenv", "--variants", "3");
  const [{ name, variant_verifiers }] = json(output, "rea.json").tasks;
  const [deploy, , , { prompt }] = json(output, `tasks/${name}-v2.json`);
  const [, from, to] = VARIED.exec(prompt);
  const seeded = readFileSync(join(output, "envs", deploy.env_id, "seed", NOTES), "utf8");
  const home = scratchFolder({ [NOTES]: seeded.replace(`Room: ${from}`, `Room: ${to}`) });
  const verdicts = [];
  for (const verifier of variant_verifiers)
    verdicts.push((await run(["python3", "-B", join(output, verifier), "--home", home])).json.verdict);
  expect([prompt, verdicts]).toEqual([first.family.samples[1].prompt, ["fail", "fail", "pass"]]);

  const edited = join(
    scratchFolder({ "task.json": JSON.stringify({ ...json(built, "task.json"), prompt: "Other." }) }),
    "task.json",
  );
  const words = ["export", join(built, "capture"), join(scratchFolder(), "out"), "--by-name", "--task", edited];
  expect((await rea([...words, "--family", join(built, "family.json")])).json.error.code).toBe("family_mismatch");
  expect((await rea([...words, "--variants", "2"])).json.error.code).toBe("family_needed");
});

test("the real Harbor runs a variant from the image that all share", async () => {
  const { buildah, createBaseImage, trial } = harborHost();
  const [{ output }] = await Promise.all([
    exportTo("harbor", "--variants", "3", "--base-image", BASE_IMAGE, "--image", "localhost/family"),
    createBaseImage(),
  ]);
  const tasks = readdirSync(join(output, "tasks")).sort();
  expect([tasks.length, json(output, "image/bundle/rea.json").tasks]).toEqual([3, []]);
  await buildah(
    "build",
    ...CONFINED,
    ...LIMITS,
    "--layers",
    "--pull-never",
    "-t",
    "localhost/family",
    join(output, "image"),
  );
  const one = scratchFolder();
  cpSync(join(output, "tasks", tasks[2]), join(one, "tasks", tasks[2]), { recursive: true });
  const { outcome, folder } = await trial(one, "oracle");
  const [, from, to] = VARIED.exec(first.family.samples[1].prompt);
  expect(outcome).toEqual({ reward: 1 });
  expect(readFileSync(join(folder, "verifier/episode/home", NOTES), "utf8")).toMatch(
    new RegExp(`Room: ${to}\n[^]*- ${from} tree`),
  );
  expect((await rea(["check", output, "--episode", join(folder, "verifier/episode")])).exitCode).toBe(0);
});

test("an authoring session makes a family of its own values, which stay text, and a plain build withdraws it", async () => {
  const values = ['=1+1 "big"', "<b>Oak & Elm</b>"];
  {
    await using author = await startAuthor(authoring);
    await author.call("resumeEnvironment", { name: "room" });
    const refused = await author.refused("varyTask", { parameters: { room: { demonstrated: "Oak", values } } });
    expect(refused.message).toContain("parameters.room.demonstrated");
    const { variants, samplePrompts } = await author.call("varyTask", {
      parameters: { room: { demonstrated: "Maple", values } },
    });
    expect([variants, samplePrompts.toSorted()]).toEqual([
      3,
      values.toSorted().map((value) => PROMPT.replace("Maple", value)),
    ]);
    expect((await author.call("saveRecipe")).rebuild).toContain("--vary");
  }
  expect((await build()).family.variants).toBe(3);
  const page = await open(join(built, "report.html"));
  expect([(await page.textOf("#family"))[0].includes(values[1]), await page.textOf("#family b")]).toEqual([true, []]);

  writeFileSync(join(recipe, "recipe.json"), JSON.stringify(DEFINITION));
  const plain = await build();
  expect([plain.family, existsSync(join(built, "family.json")), json(bundle, "rea.json").format_version]).toEqual([
    undefined,
    false,
    1,
  ]);
  expect((await run([REA, "run", bundle, "--variant", "1", "--", "true"])).json.error.code).toBe("variant_not_found");
});
