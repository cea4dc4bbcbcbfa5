import { expect, test } from "bun:test";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { PROJECT, rea } from "../support/rea";
import { type CaptureSpec, recordedCapture } from "../support/recorded-capture";
import { scratchFolder } from "../support/scratch";

const LIST = "Documents/todo.txt";
const PROMPT = 'Add "buy milk" to todo.txt.';
const capture = (checkpoints: CaptureSpec["checkpoints"], spec: CaptureSpec = {}) =>
  recordedCapture({ before: { [LIST]: "call mum\n" }, arguments: [LIST], checkpoints, ...spec });
const SOLVED = { saved: { [LIST]: "call mum\nbuy milk\n" }, exit: {} };
const draft = (folder: string, ...words: string[]) => rea(["draft", folder, "--prompt", PROMPT, ...words]);
const codesOf = (run: { json }) => run.json.normalized_result.notes.map(({ code }) => code);

test("the drafted file grades homes, and exports", async () => {
  const [folder, output] = [capture(SOLVED), join(scratchFolder(), "task.json")];
  const run = await draft(folder, "--output", output);
  expect(run.json).toMatchObject({
    operation: "describe_desktop_application_task",
    predicate_type: "rea.desktop-application-task-draft",
    normalized_result: {
      task: { name: "add-buy-milk-todo", prompt: PROMPT, read_after: "settle" },
      calibrated: false,
      audit: { complete: true },
    },
  });
  expect(JSON.parse(readFileSync(output, "utf8"))).toEqual(run.json.normalized_result.task);
  const bundle = join(scratchFolder(), "bundle");
  expect((await rea(["export", folder, bundle, "--task", output, "--by-name"])).exitCode).toBe(0);
  const exitFor = async (text: string) =>
    (await rea(["check", bundle, "--home", scratchFolder({ [LIST]: text })])).exitCode;
  expect([await exitFor("call mum\nbuy milk\n"), await exitFor("call mum\n"), await exitFor("buy milk\n")]).toEqual([
    0, 1, 1,
  ]);
});

test("a file that the capture never saw is no damage, but a new one in a folder captured whole is", async () => {
  const home = scratchFolder({ ...SOLVED.saved, "Documents/other.txt": "mine" });
  const exitFor = async (spec: CaptureSpec) => {
    const task = join(scratchFolder(), "task.json");
    await draft(capture(SOLVED, spec), "--output", task);
    return (await rea(["check", task, "--home", home, "--seed", scratchFolder({ [LIST]: "call mum\n" })])).exitCode;
  };
  expect([await exitFor({}), await exitFor({ statePaths: ["Documents"] })]).toEqual([0, 1]);
});

test("a folder that is made or removed is required, although it is empty", async () => {
  const before = { [LIST]: "call mum\n", "Documents/Old": { folder: 0o755 } };
  const made = { exit: { "Documents/Paid": { folder: 0o755 }, "Documents/Old": null } };
  const prompt = "Make a folder named Paid, and remove the folder Old.";
  const { json } = await rea(["draft", capture(made, { before, statePaths: ["Documents"] }), "--prompt", prompt]);
  expect(json.normalized_result.task.checks).toEqual(
    expect.arrayContaining([
      expect.objectContaining({ kind: "file_present", file: "Documents/Paid" }),
      expect.objectContaining({ kind: "file_absent", file: "Documents/Old" }),
    ]),
  );
});

test("another program's file among the documents is not required, and its text stays out of the task", async () => {
  const run = await draft(capture({ ...SOLVED, exit: { "Documents/synced.txt": "my diary\n" } }));
  expect(codesOf(run)).toContain("unrelated_change");
  expect(JSON.stringify(run.json.normalized_result.task)).not.toMatch(/diary|file_present/);
});

test("an example may be a folder, a capture or a checkpoint", async () => {
  const folder = capture({ slip: { [LIST]: "call mum\nbuy silk\n" }, ...SOLVED });
  const other = capture({ exit: { [LIST]: "call mum\n- buy milk\n" } });
  const run = await draft(folder, "--fail", "slip", "--pass", other, "--idle", scratchFolder({ [LIST]: "call mum\n" }));
  expect(run.json.parameters).toMatchObject({ idle_runs: 1, pass_examples: 1, fail_examples: 1 });
  expect(run.json.normalized_result.task.checks[0].kind).toBe("any_of");
  expect((await draft(folder, "--pass", "nowhere")).json.error).toMatchObject({
    code: "example_not_found",
    remediation: expect.stringContaining("slip"),
  });
});

test("a choice is listed, and flipped by its id or its kind", async () => {
  const folder = capture(SOLVED);
  const { choices } = (await draft(folder)).json.normalized_result;
  expect(choices).toEqual([
    {
      id: expect.stringMatching(/^todo-txt-position-/),
      kind: "position",
      description: 'In todo.txt, the line "buy milk" comes directly after the line "call mum"',
      held: true,
      because: expect.any(String),
      statement: 'Put the line "buy milk" directly after the line "call mum".',
    },
  ]);
  const isHeld = async (...words: string[]) => (await draft(folder, ...words)).json.normalized_result.choices[0].held;
  expect([
    await isHeld("--free", choices[0].id),
    await isHeld("--free", "kind:position", "--hold", choices[0].id),
  ]).toEqual([false, true]);
  const unknown = await draft(folder, "--free", "kind:positon");
  expect([unknown.exitCode, unknown.json.error.code]).toEqual([2, "choice_unknown"]);
  expect(unknown.json.error.message).toContain("kind:position");
});

test("omit probes give goals", async () => {
  const [seed, other] = ["call mum\n", "Documents/done.txt"];
  const folder = capture(
    { exit: { ...SOLVED.saved, [other]: "paid\n" } },
    { before: { [LIST]: seed, [other]: "" }, statePaths: ["Documents"], arguments: [LIST, other] },
  );
  const omits = [scratchFolder({ [LIST]: seed, [other]: "paid\n" }), scratchFolder({ ...SOLVED.saved, [other]: "" })];
  const { task } = (await draft(folder, "--omit", omits[0], "--omit", omits[1])).json.normalized_result;
  expect(task.goals.map(({ description }) => description)).toEqual([
    'Documents/done.txt: the line "paid" is added.',
    'Documents/todo.txt: the line "buy milk" is added.',
  ]);
});

test("the seed and end checkpoints choose the change", async () => {
  const folder = capture({
    made: { [LIST]: "pay rent\n" },
    done: { [LIST]: "pay rent\nbuy milk\n" },
    exit: { [LIST]: "" },
  });
  const { task } = (await draft(folder, "--seed-checkpoint", "made", "--end-checkpoint", "done")).json
    .normalized_result;
  expect(task.checks[0]).toMatchObject({ kind: "matches", changes: [{ insert: ["buy milk"], before: "/lines/-" }] });
  expect(JSON.stringify(task)).not.toContain("call mum");
});

test("a value that came only at exit sets read_after, and says so", async () => {
  const run = await draft(capture({ stop: {}, exit: SOLVED.saved }, { windows: [] }));
  expect(run.json.normalized_result.task.read_after).toBe("quit");
  expect(codesOf(run)).toContain("read_after_quit");
});

test("a file saved well before the window closed needs no quit, though no checkpoint saw it", async () => {
  expect((await draft(capture({ exit: SOLVED.saved }))).json.normalized_result.task.read_after).toBe("settle");
});

test("nothing saved gives no task, a note, and no file", async () => {
  const output = join(scratchFolder(), "task.json");
  const run = await draft(capture({ exit: {} }), "--output", output);
  expect([run.exitCode, run.json.normalized_result.task, codesOf(run)[0], existsSync(output)]).toEqual([
    3,
    null,
    "nothing_saved",
    false,
  ]);
});

test("a binary file and a change outside the owned paths get notes", async () => {
  const run = await draft(
    capture({ exit: { [LIST]: new Uint8Array([0, 159, 146, 150, 0, 1]), "Pictures/list.txt": "buy milk\n" } }),
  );
  expect(codesOf(run)).toEqual(expect.arrayContaining(["binary_file", "outside_owned_paths"]));
});

test("an existing output, a bad name and a folder that is no capture are refused", async () => {
  const existing = join(scratchFolder({ "task.json": "mine" }), "task.json");
  const runs = [
    await draft(capture(SOLVED), "--output", existing),
    await draft(capture(SOLVED), "--name", "a/b"),
    await draft(scratchFolder()),
  ];
  expect(runs.map(({ exitCode }) => exitCode)).toEqual([2, 2, 2]);
  expect(readFileSync(existing, "utf8")).toBe("mine");
});

test("on a terminal, content stays text", async () => {
  const { stdout } = await draft(capture({ exit: { [LIST]: "call mum\nbuy milk \x1b[2J\n" } }), "--format", "text");
  expect(stdout).toContain("buy milk");
  expect(stdout).not.toContain("\x1b");
});

test("the drafter names no application of the corpus", () => {
  const names = readdirSync(join(PROJECT, "fixtures/corpus"))
    .filter((name) => name.endsWith(".tar.gz"))
    .map((name) => name.replace(".tar.gz", ""))
    .map((name) => name.split("-").toSorted((a, b) => b.length - a.length)[0]);
  const found = Bun.spawnSync(["grep", "-rniwE", [...names, "gnm"].join("|"), "src/draft"], { cwd: PROJECT });
  expect(found.stdout.toString()).toBe("");
});
