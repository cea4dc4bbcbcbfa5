import { Database } from "bun:sqlite";
import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gradeTask } from "../../src/checks/grade";
import { memoryTree } from "../../src/host/file-tree";
import { PROJECT, rea, run } from "../support/rea";
import { scratchFolder } from "../support/scratch";
import { layOut, taskOf } from "./support";

const taskText = (...checks) => JSON.stringify({ name: "t", prompt: "p", checks }, null, 2);
const check = (text, words, env = {}) =>
  rea(["check", "task.json", ...words], { cwd: scratchFolder({ "task.json": text }), env });
const MILK = { id: "milk", kind: "lines_present", file: "todo.txt", lines: ["buy milk"] };

test("the exit status is the verdict", async () => {
  const { home, seed } = layOut({ "todo.txt": "buy milk\n" }, { "todo.txt": "" });
  const guard = { kind: "unchanged", file: "todo.txt", except: ["/lines/[.=buy milk]"] };
  const [passed, failed, unseeded] = await Promise.all([
    check(taskText(MILK, guard), ["--home", home, "--seed", seed]),
    check(taskText(MILK, guard), ["--home", seed]),
    check(taskText(MILK, guard), ["--home", home]),
  ]);
  expect([passed, failed, unseeded].map((each) => [each.exitCode, each.json.verdict])).toEqual([
    [0, "pass"],
    [1, "fail"],
    [3, "undecided"],
  ]);
  expect(unseeded.json.checks[1]).toMatchObject({ id: "unchanged-2", found: expect.stringContaining("--seed") });
});

test("a person reads what was expected and what was found", async () => {
  const { home, seed } = layOut(
    { "todo.txt": "eggs\nbuy mlik\n", "b.xml": '<b><row id="1" v="5"/><row id="2" v="\u009b7"/></b>' },
    { "b.xml": '<b><row id="1" v="5"/><row id="2" v="6"/></b>' },
  );
  const text = taskText({ ...MILK, description: "The new item" }, { kind: "unchanged", file: "b.xml" });
  const { stdout } = await check(text, ["--home", home, "--seed", seed, "--format", "text"]);
  expect(stdout).toStartWith(`fail  milk  todo.txt
      The new item
      expected  the line "buy milk"
      found     no line "buy milk" (line 2 is "buy mlik")
`);
  expect(stdout).toContain('[@id=2]/attributes/v changed from "6" to "\\u009b7"');
  expect(stdout).toEndWith("FAIL  t: 0 of 2 checks pass\n");
});

test.each([
  [
    "a misspelt kind",
    taskText({ ...MILK, kind: "line_present" }),
    'task.json:7:15: /checks/0/kind cannot be "line_present"; did you mean "lines_present"?',
  ],
  [
    "a misspelt field",
    taskText({ kind: "file_present", flie: "a" }),
    'task.json:7:7: /checks/0/flie is not a field of file_present; did you mean "file"?',
  ],
  [
    "a misspelling in a group",
    taskText({ kind: "any_of", checks: [{ ...MILK, if_absent: "pas" }] }),
    '/checks/0/checks/0/if_absent cannot be "pas"; did you mean "pass"?',
  ],
  ["a path that leaves the home", taskText({ ...MILK, file: "a/../../b" }), 'must not hold ".."'],
  ["an absolute path", taskText({ ...MILK, file: "/etc/hostname" }), "must be relative"],
  ["no checks", taskText(), "/checks must not be empty"],
  ["no value", taskText({ kind: "value_equals", file: "a", pointer: "" }), "/checks/0/value is required"],
  ["no bound", taskText({ kind: "row_count", file: "a", table: "t" }), "needs one bound"],
  ["an open selector", taskText({ kind: "value_absent", file: "a", pointer: "/a/[b=c" }), "is not a selector"],
  ["an endless place", taskText({ kind: "unchanged", file: "a", except: ["/**".repeat(99_999)] }), "at most 1200"],
  ["a repeated id", taskText(MILK, MILK), "is the id of an earlier check"],
  ["a repeated key", '{"name": "a",\n "name": "b"}', 'task.json:2:2: "name" is given twice'],
  ["broken JSON", '{"name": "a"\n "prompt": "b"}', "task.json:2:2: not JSON: comma expected"],
  ["an empty file", "", "not JSON"],
  ["deep nesting", "[".repeat(1_000_000), "nested more than 100 levels"],
  ["a huge file", " ".repeat(68_000_000), "larger than 64 MiB"],
  ["a later format", '{"format_version": 3, "novelty": 1}', "task format 3"],
])("%s is refused with its cause", async (_, text, message) => {
  const { exitCode, json } = await check(text, ["--home", "."]);
  expect(json.error.message).toContain(message);
  expect(exitCode).toBe(2);
});

test("a mistyped home is refused, and not graded as empty", async () => {
  const { exitCode, json } = await check(taskText({ kind: "file_absent", file: "a" }), ["--home", "nowhere"]);
  expect([exitCode, json.error.code]).toEqual([2, "folder_not_found"]);
});

test("a task may have a byte-order mark, CRLF, comments and trailing commas, and its numbers are not rounded", async () => {
  const text = `\ufeff// mine\r\n{"name": "t", "prompt": "p", /* two */ "checks": [\r\n
    {"kind": "value_equals", "file": "a.json", "pointer": "/0", "value": 9007199254740993,},
    {"kind": "value_equals", "file": "a.json", "pointer": "/1", "value": 9007199254740993},],}`;
  const { json } = await check(text, ["--home", scratchFolder({ "a.json": "[9007199254740993, 9007199254740992]" })]);
  expect(json.checks.map((each) => each.verdict)).toEqual(["pass", "fail"]);
});

test("a database is read through its unflushed log, and the home stays as it was", async () => {
  const home = scratchFolder();
  using database = new Database(join(home, "l.db"));
  database.run("PRAGMA journal_mode = WAL; CREATE TABLE t(x); PRAGMA wal_checkpoint(TRUNCATE)");
  const seed = scratchFolder({ "l.db": Bun.spawnSync(["cat", join(home, "l.db")]).stdout });
  database.run("INSERT INTO t VALUES ('new')");
  const task = taskOf(
    { kind: "row_present", file: "l.db", table: "t", where: { x: "new" } },
    { kind: "unchanged", file: "l.db" },
  );
  const snapshot = async () => (await run(["sh", "-c", "stat -c '%n %y' . *; sha256sum *"], { cwd: home })).stdout;
  const before = await snapshot();
  const { json } = await check(JSON.stringify(task), ["--home", home, "--seed", seed]);
  expect(json.checks.map((each) => each.verdict)).toEqual(["pass", "fail"]);
  expect(await snapshot()).toBe(before);
});

test("an edit that keeps the size and the time is seen", async () => {
  const { home, seed } = layOut({ a: "one" }, { a: "two" });
  await run(["touch", "-d", "2020-01-01", join(home, "a"), join(seed, "a")]);
  expect((await check(taskText({ kind: "unchanged", file: "." }), ["--home", home, "--seed", seed])).exitCode).toBe(1);
});

test("a missing dconf leaves the task undecided, and never failed", async () => {
  const folders = layOut({ user: { dconf: "[a]\nk=1\n" } });
  const task = taskOf({ kind: "value_absent", file: "user", pointer: "/groups/a/j" }, { kind: "unchanged", file: "." });
  const env = { REA_DCONF_COMMAND: join(folders.seed, "dconf") };
  const own = await check(JSON.stringify(task), ["--home", folders.home, "--seed", folders.seed], env);
  expect(own.json.checks.map((each) => each.verdict)).toEqual(["undecided", "undecided"]);
});

test("a file is read once, however many checks read it", () => {
  const files = memoryTree(new Map([["todo.txt", Buffer.from("buy milk")]]));
  const reads = [];
  const home = { ...files, read: (path) => reads.push(path) && files.read(path) };
  const { id: _, ...milk } = MILK;
  expect(gradeTask(taskOf(milk, milk, { kind: "any_of", checks: [milk] }), { home }).verdict).toBe("pass");
  expect(reads).toEqual(["todo.txt"]);
});

test("docs/task.schema.json is what `rea check --schema --format text` prints", async () => {
  const { stdout } = await rea(["check", "--schema", "--format", "text"]);
  expect(stdout).toBe(readFileSync(join(PROJECT, "docs/task.schema.json"), "utf8"));
});

test("the examples of docs/tasks.md have the verdicts that it gives them", async () => {
  const page = readFileSync(join(PROJECT, "docs/tasks.md"), "utf8");
  const sections = page.split(/^## /m).filter((section) => section.includes("```jsonc"));
  expect(sections.length).toBeGreaterThan(4);
  for (const section of sections) {
    const files = { home: {}, seed: {} };
    for (const [, side, name, language, content] of section.matchAll(
      /^In the (home|seed), `(.*)`:\n\n```(\w+)\n([^`]*)```/gm,
    )) {
      files[side][name] = language === "sql" ? { sqlite: content } : content;
    }
    const checks = /```jsonc\n([^`]*)```/.exec(section)[1];
    const { home, seed } = layOut(files.home, files.seed);
    const text = checks.includes('"prompt"') ? checks : `{"name": "t", "prompt": "p", "checks": [${checks}]}`;
    const { json } = await check(text, ["--home", home, "--seed", seed]);
    expect(json.checks?.map((each) => each.verdict) ?? json).toEqual(
      [...checks.matchAll(/\/\/ (pass|fail)/g)].map(([, verdict]) => verdict),
    );
  }
});
