import { beforeAll, describe, expect, test } from "bun:test";
import { appendFileSync, existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Application } from "../../src/capture-format/application";
import { sha256 } from "../../src/core/sha256";
import { chooseBase } from "../../src/export/harbor/base-image";
import { folderTree } from "../../src/host/folder-tree";
import { rewardOf } from "../../src/serve/container/reward";
import { NOBLE_SOURCE, samplePackage } from "../support/application";
import { mustRun } from "../support/apt-root";
import { bunProjectFolder } from "../support/caller-folder";
import { exported, taskFile } from "../support/exported";
import { PROJECT, rea, run } from "../support/rea";
import { recordedCapture } from "../support/recorded-capture";
import { scratchFolder } from "../support/scratch";

const DEBIAN = { id: "debian", name: "Debian", version: "12", codename: "bookworm" };
const onDebian: Partial<Application> = {
  system: { distribution: DEBIAN, architecture: "amd64" },
  package: samplePackage({ sources: [{ ...NOBLE_SOURCE, origin: "Debian", suite: "bookworm", codename: "bookworm" }] }),
};
const capture = (application = onDebian) => ({
  arguments: ["Documents/todo.txt"],
  before: { "Documents/todo.txt": "eggs\n" },
  checkpoints: { stop: { "Documents/todo.txt": "eggs\nquince\n" } },
  application,
});
const task = (name: string, more = {}) => [
  "--task",
  taskFile({
    name,
    prompt: "Add the fruit.",
    checks: [{ kind: "lines_present", file: "Documents/todo.txt", lines: ["quince"] }],
    ...more,
  }),
];
function solution(name = "solve.sh") {
  const step = JSON.stringify({ operation: "typeText", input: { app: "notes", text: "quince" } });
  const content = name.endsWith(".jsonl") ? step : "xdotool type quince";
  return ["--solution", join(scratchFolder({ [name]: `${content}\n` }), name)];
}
const harbor = (words: string[], application = onDebian) =>
  exported(capture(application), ["--target", "harbor", ...words]);

async function load(...folders: string[]) {
  const python = join(PROJECT, "dist/tools/harbor/bin/python");
  return JSON.parse(await mustRun([python, "-B", join(import.meta.dir, "harbor_load.py"), ...folders]));
}

describe("a self-contained bundle", () => {
  const hostile = 'a "b" \\ $(c) `d`\n[e]\té\u007f\u{1F350}';
  let bundle: Awaited<ReturnType<typeof harbor>>;
  beforeAll(async () => {
    const words = [
      ...task("Add_fruit", { prompt: hostile, description: hostile }),
      ...task("again"),
      ...solution(),
      ...solution("solve.jsonl"),
    ];
    bundle = await harbor(words, { ...onDebian, name: hostile });
  });

  test("has one task for each --task, built on the capture host's distribution without --by-name", () => {
    expect(bundle.result.install.method).toBe("archive");
    expect(readdirSync(join(bundle.bundle, "tasks")).sort()).toEqual(["add-fruit", "again"]);
    expect(bundle.text("tasks/again/environment/Dockerfile")).toMatch(
      /^FROM --platform=linux\/(amd|arm)64 debian:bookworm\n/,
    );
    expect(bundle.result.written_files).toEqual(bundle.files);
  });

  test("is loaded by Harbor, whose model knows every key, and keeps the user's text as text", async () => {
    appendFileSync(join(bundle.bundle, "tasks/again/task.toml"), 'ulr = "misspelt"\n');
    const [loaded, misspelt] = await load(join(bundle.bundle, "tasks/add-fruit"), join(bundle.bundle, "tasks/again"));
    expect([loaded.valid, loaded.ignored_keys, misspelt.ignored_keys]).toEqual([
      true,
      [],
      ["environment.mcp_servers.ulr"],
    ]);
    expect(loaded.instruction).toStartWith(hostile);
    expect(loaded.config).toMatchObject({
      task: {
        name: `${bundle.result.environment_name}/add-fruit`,
        description: expect.stringContaining('a "b" \\ $(c)'),
      },
      agent: { user: "agent" },
      verifier: { user: null },
    });
  });

  test("passes harbor lint", async () => {
    const lint = [join(PROJECT, "dist/tools/harbor/bin/harbor"), "lint", join(bundle.bundle, "tasks/add-fruit")];
    const env = { HARBOR_TELEMETRY: "0", LITELLM_LOCAL_MODEL_COST_MAP: "True" };
    expect(await run(lint, { env })).toMatchObject({ exitCode: 0 });
  });

  test("keeps the checks and the solution out of the image", () => {
    const holders = bundle.files.filter((path) => !path.endsWith("/rea") && bundle.text(path).includes("quince"));
    expect(holders).toContain("tasks/again/tests/task.json");
    expect(holders.filter((path) => path.includes("/environment/"))).toEqual([]);
  });

  test("holds the executable and the seed once, hard-linked into each task", () => {
    for (const path of ["rea", "bundle/seed/Documents/todo.txt"]) {
      const [first, second] = ["add-fruit", "again"].map((name) =>
        statSync(join(bundle.bundle, "tasks", name, "environment", path)),
      );
      expect(first.ino).toBe(second.ino);
    }
  });

  test("gives each task its own solution, which any user may run, inside a private folder", () => {
    const modeOf = (path: string) => statSync(join(bundle.bundle, path)).mode & 0o777;
    const paths = [
      ".",
      "tasks/again",
      "tasks/again/solution",
      "tasks/again/solution/demonstration.jsonl",
      "tasks/add-fruit/solution/demonstration.sh",
    ];
    expect(paths.map(modeOf)).toEqual([0o700, 0o700, 0o755, 0o755, 0o755]);
  });

  test("is graded by rea check like any bundle", async () => {
    const home = scratchFolder({ "Documents/todo.txt": "quince\n" });
    expect((await rea(["check", bundle.bundle, "--task", "again", "--home", home])).exitCode).toBe(0);
  });
});

test("a package, which runs from the source, compiles the executable that its tasks carry, the same each time", async () => {
  const cwd = bunProjectFolder();
  const words = [
    join(PROJECT, "src/cli/rea.sh"),
    "export",
    "--target",
    "harbor",
    ...task("a"),
    recordedCapture(capture()),
  ];
  const { json } = await run([...words, "bundle"], { cwd });
  await run([...words, "once/more"], { cwd });
  const executables = ["bundle", "once/more"].map((folder) => `${folder}/tasks/a/environment/rea`);
  expect((await run(["cmp", ...executables], { cwd })).exitCode).toBe(0);
  expect(json.normalized_result.written_files).toEqual(folderTree(join(cwd, "bundle")).list("").paths);
  const home = scratchFolder({ "Documents/todo.txt": "quince\n" });
  const checked = await run([executables[0], "check", "bundle", "--home", home], { cwd });
  expect([checked.json.verdict, existsSync(join(cwd, "preloaded"))]).toEqual(["pass", false]);
});

test("harbor publish keeps every file of the seed", async () => {
  const names = ["todo.txt", "keep.txt~", "m.pyc", "a.swp", ".harborignore", "__pycache__/b"];
  const before = Object.fromEntries(names.map((name) => [`Documents/${name}`, "eggs\n"]));
  const spec = { ...capture(), arguments: ["Documents"], before };
  const { bundle, files } = await exported(spec, ["--target", "harbor", ...task("a")]);
  const seed = files.flatMap((path) => /^tasks\/a\/(environment\/bundle\/seed\/.*)/.exec(path)?.[1] ?? []);
  expect(seed).toHaveLength(names.length);
  expect((await load(join(bundle, "tasks/a")))[0].published).toEqual(expect.arrayContaining(seed));
});

test("--image writes one shared context, the same as a task's own, and tasks that refer to it", async () => {
  const image = "registry.example.com/team/notes:1";
  const [shared, own] = await Promise.all([harbor([...task("a"), ...task("b"), "--image", image]), harbor(task("a"))]);
  const digests = ({ files, bytes }: typeof own, folder: string) =>
    files.filter((path) => path.startsWith(folder)).map((path) => [path.slice(folder.length), sha256(bytes(path))]);
  expect(digests(shared, "image/")).toEqual(digests(own, "tasks/a/environment/"));
  expect(shared.files.filter((path) => /^tasks\/a\/(environment|solution)/.test(path))).toEqual([
    "tasks/a/environment/Dockerfile",
  ]);
  expect(await load(join(shared.bundle, "tasks/b"))).toMatchObject([
    { valid: true, ignored_keys: [], gke_refusal: null, config: { environment: { docker_image: image } } },
  ]);
});

test.each([
  [DEBIAN, undefined, "debian:bookworm", "bookworm", 0],
  [
    {
      id: "linuxmint",
      name: "Mint",
      version: "22",
      codename: "wilma",
      derived_from: { id: "ubuntu", codename: "noble" },
    },
    undefined,
    "ubuntu:noble",
    "noble",
    0,
  ],
  [DEBIAN, "docker.io/library/debian:12.5-slim", "docker.io/library/debian:12.5-slim", "bookworm", 0],
  [DEBIAN, "ubuntu:24.04", "ubuntu:24.04", "noble", 0],
  [DEBIAN, "registry.example.com/base:1", "registry.example.com/base:1", "bookworm", 1],
])("the base of %j with --base-image %p is %s", (host, given, image, codename, assumptions) => {
  const base = chooseBase(host, given);
  expect([base.image, base.distribution.codename, base.limitations.length]).toEqual([image, codename, assumptions]);
});

test.each<[string, () => string[], Partial<Application>?]>([
  ["task_needed", () => []],
  ["solution_count", () => [...task("a"), ...task("b"), ...solution()]],
  ["script_invalid", () => [...task("a"), "--solution", "absent.sh"]],
  ["script_invalid", () => [...task("a"), "--solution", join(scratchFolder({ "a.sh": "true\r\n" }), "a.sh")]],
  ["image_name_invalid", () => [...task("a"), "--base-image", "debian\nRUN true"]],
  ["image_name_invalid", () => [...task("a"), "--image", "https://ann:s3cret@example.com/a"]],
  ["package_from_other_archive", () => [...task("a"), "--base-image", "ubuntu:24.04"]],
  ["base_image_unknown", () => task("a"), { system: { distribution: null, architecture: "amd64" } }],
  ["harbor_option", () => [...task("a"), ...solution(), "--target", "agentenv"]],
])("%s is refused, and nothing is written", async (code, words, application = onDebian) => {
  const refused = await harbor(words(), application);
  expect([refused.exitCode, refused.error.code, existsSync(refused.bundle)]).toEqual([2, code, false]);
  expect(refused.stdout).not.toContain("s3cret");
});

test("only an undecided grade earns no reward, crash or no crash", () => {
  const application_error = { code: "application_crashed", message: "", remediation: "" };
  const grades = [{ verdict: "pass" }, { verdict: "fail" }, { verdict: "undecided" }] as const;
  expect(grades.map(rewardOf)).toEqual([1, 0, undefined]);
  expect(grades.map((grade) => rewardOf({ ...grade, application_error }))).toEqual([1, 0, undefined]);
});

test("rea container refuses to start a desktop or to write a reward outside a task's container", async () => {
  const logs = join(scratchFolder(), "logs");
  for (const words of [["ready"], ["grade", "--logs", logs]]) {
    expect((await rea(["container", ...words])).json.error.code).toBe("not_in_container");
  }
  expect(existsSync(logs)).toBe(false);
});
