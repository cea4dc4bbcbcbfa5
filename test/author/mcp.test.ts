import { afterAll, beforeAll, expect, test } from "bun:test";
import { existsSync, mkdirSync, readdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { abridged, page } from "../../src/author/session/brief";
import { replayShortfall } from "../../src/author/session/replay-shortfall";
import { layStartingHome } from "../../src/author/session/starting-home";
import { QUIET_JOB } from "../../src/core/progress";
import { MOUSEPAD, startAuthor } from "../support/author-client";
import { PROJECT, rea } from "../support/rea";
import { scratchFolder } from "../support/scratch";

const START = { name: "room", application: MOUSEPAD };
const TASK = {
  name: "maple",
  prompt: "Add Maple.",
  checks: [{ kind: "lines_present", file: "a.txt", lines: ["Maple"] }],
};

/** An output folder as an earlier connection left it. */
const earlierWork = (more: Record<string, string> = {}) =>
  scratchFolder({
    "work/room/recipe.json": JSON.stringify({ desktop_entry: MOUSEPAD, prompt: TASK.prompt }),
    "work/room/task.json": JSON.stringify(TASK),
    "work/room/home/a.txt": "Birch\n",
    "work/room/solve.jsonl": '{"operation": "pressKey", "input": {"app": "mousepad", "key": "a"}}\n',
    ...more,
  });

async function resumed(output: string) {
  const author = await startAuthor(output);
  await author.call("resumeEnvironment", { name: "room" });
  return author;
}

let fresh: Awaited<ReturnType<typeof startAuthor>>;
beforeAll(async () => {
  fresh = await startAuthor();
});
afterAll(() => fresh.client.close());

test.each([
  [["--author"], "usage"],
  [["--output", "out"], "usage"],
  [["--author", "--output", "out", "--http"], "usage"],
  [["--author", "--output", "out", "--log", "log.jsonl"], "usage"],
  [["--author", "--output", ""], "output_invalid"],
  [["--author", "--output", "file"], "output_invalid"],
])("rea mcp %p is refused", async (words, code) => {
  const cwd = scratchFolder({ file: "" });
  const { exitCode, json } = await rea(["mcp", ...words], { cwd });
  expect([exitCode, json.error.code, readdirSync(cwd)]).toEqual([2, code, ["file"]]);
});

test("the manual lists each authoring tool, and the instructions name only tools that exist", async () => {
  const names = (await fresh.client.listTools()).tools.map(({ name }) => name);
  const manual = await Bun.file(join(PROJECT, "docs/authoring.md")).text();
  const own = names.slice(0, names.indexOf("capabilities"));
  expect([...manual.matchAll(/^\| `([a-z]+[A-Z]\w+)` \|/gm)].map(([, name]) => name)).toEqual(own);
  expect(names).toEqual(expect.arrayContaining(fresh.client.getInstructions().match(/\b[a-z]+[A-Z]\w+/g)));
});

const withFile = (file: object) => ({ ...START, files: [file] });
test.each([
  ["a name that climbs", { ...START, name: "../out" }, "invalid_argument"],
  ["an absolute name", { ...START, name: "/room" }, "invalid_argument"],
  ["a file that climbs", withFile({ path: "a/../../b", text: "" }), "invalid_argument"],
  ["an absolute file", withFile({ path: "/b", text: "" }), "invalid_argument"],
  ["a folder that climbs", { ...START, folders: [".."] }, "invalid_argument"],
  ["the home itself as a file", withFile({ path: "./", text: "" }), "invalid_argument"],
  ["a file without content", withFile({ path: "b" }), "invalid_argument"],
  ["text for base64", withFile({ path: "b", base64: "not base64!" }), "invalid_argument"],
  ["a program's path", { ...START, application: "/bin/sh" }, "application_not_installed"],
  [
    "an entry's path",
    { ...START, application: `/usr/share/applications/${MOUSEPAD}.desktop` },
    "application_not_installed",
  ],
  ["a missing package", { ...START, packages: ["no-such-package"] }, "package_missing"],
])("startApplication refuses %s, and writes nothing", async (_, input, code) => {
  const { structuredContent } = await fresh.request("startApplication", input);
  expect(structuredContent).toMatchObject({ error: { code }, outcome: { state: "not_attempted" } });
  expect(readdirSync(fresh.output)).toEqual([]);
});

test("a tool that comes too early names the one to call", async () => {
  for (const name of ["listApps", "resetDesktop", "showChanges", "exportBundle", "witnessBundle", "saveRecipe"]) {
    expect((await fresh.refused(name)).remediation).toContain("startApplication");
  }
  expect((await fresh.refused("startApplication", { ...START, application: "mousepad" })).remediation).toContain(
    MOUSEPAD,
  );
});

test("each kind of check is described, briefly", async () => {
  const { tools } = await fresh.client.listTools();
  for (const kind of tools.find(({ name }) => name === "describeChecks").inputSchema.properties.kind.enum) {
    const described = await fresh.call("describeChecks", { kind });
    expect(JSON.stringify(described.fields.kind)).toContain(kind);
    expect(JSON.stringify(described).length).toBeLessThan(2500);
  }
});

test.each(["work", "built", "recipes"])("a link in place of %s/ is refused", async (area) => {
  const [output, outside] = [scratchFolder(), scratchFolder()];
  symlinkSync(outside, join(output, area));
  await using author = await startAuthor(output);
  expect([(await author.refused("startApplication", START)).code, readdirSync(outside)]).toEqual(["link_refused", []]);
});

test("a link in the home is neither read nor written through", async () => {
  const [output, outside] = [earlierWork(), scratchFolder({ "secret.txt": "secret" })];
  const home = join(output, "work/room/home");
  symlinkSync(outside, join(home, "linked"));
  await using author = await resumed(output);
  expect((await author.refused("viewFile", { at: "start", path: "linked/secret.txt" })).code).toBe("not_a_file");

  const edits = { files: [{ path: "linked/new.txt", text: "" }], folders: [] };
  const leftOut = layStartingHome(join(scratchFolder(), "home"), { folder: home, madeByApplication: true }, edits);
  expect([leftOut, readdirSync(outside)]).toEqual([["linked"], ["secret.txt"]]);
});

test("an edit of the home that cannot be made changes nothing", async () => {
  const output = earlierWork();
  await using author = await resumed(output);
  const clash = {
    files: [
      { path: "b.txt", text: "" },
      { path: "a.txt/c", text: "" },
    ],
  };
  expect((await author.refused("setStartingHome", clash)).code).toBe("path_conflict");
  expect((await author.refused("setStartingHome", { remove: ["b.txt"] })).code).toBe("path_not_found");
  expect((await author.refused("setStartingHome", { checkpoint: "absent" })).code).toBe("checkpoint_not_found");
  expect((await author.call("viewFile", { at: "start" })).files.items).toEqual(["a.txt"]);
});

test("a script among the solutions is never run", async () => {
  const output = earlierWork();
  writeFileSync(join(output, "work/room/solve.sh"), `touch ${output}/ran\n`);
  await using author = await resumed(output);
  for (const name of ["auditTask", "exportBundle", "witnessBundle"]) {
    expect((await author.refused(name)).code).toBe("script_refused");
  }
  expect(existsSync(join(output, "ran"))).toBe(false);
});

test("a check is replaced by its id, and an invalid edit changes nothing", async () => {
  await using author = await resumed(earlierWork());
  const birch = { id: "lines_present-1", kind: "lines_present", file: "a.txt", lines: ["Birch"] };
  const { verdicts } = await author.call("editTask", { put: [birch], readAfter: "quit" });
  expect(verdicts).toMatchObject([
    { verdict: "pass", holds: false },
    { solution: "solve", verdict: null },
  ]);
  expect((await author.refused("editTask", { remove: [birch.id] })).code).toBe("task_invalid");
  expect((await author.refused("editTask", { remove: ["absent"] })).code).toBe("check_not_found");
  expect((await author.refused("editTask", { put: [{ ...birch, file: "../a" }] })).code).toBe("task_invalid");
  expect(await author.call("readTask")).toMatchObject({ readAfter: "quit", checks: { items: [birch] } });
});

test("answers about a large home stay small, and lead to the rest", async () => {
  const lines = (word: string) => Array.from({ length: 3000 }, (_, index) => `${word} ${index} ${"x".repeat(50)}`);
  const output = earlierWork({ "work/room/home/a.txt": lines("old").join("\n") });
  const later = join(output, "work/room/checkpoints/later/home");
  mkdirSync(later, { recursive: true });
  writeFileSync(join(later, "a.txt"), lines("new").join("\n"));
  for (let count = 0; count < 200; count++) writeFileSync(join(later, `new-${count}.txt`), "y".repeat(5000));
  await using author = await resumed(output);
  const small = async (name: string, input: object) => {
    const answer = await author.call(name, input);
    expect(JSON.stringify(answer).length).toBeLessThan(13_000);
    return answer;
  };
  expect((await small("showChanges", { from: "start", to: "later" })).files).toMatchObject({
    total: 201,
    nextOffset: expect.any(Number),
  });
  expect(
    (await small("showChanges", { from: "start", to: "later", path: "a.txt" })).changes.nextOffset,
  ).toBeGreaterThan(5);
  expect((await small("viewFile", { at: "later", path: "a.txt" })).value.lines.at(-1)).toMatch(/^… \(\d+ more\)$/);
  const last = await small("viewFile", { at: "later", path: "a.txt", pointer: "/lines", offset: 2999 });
  expect(last.members).toEqual({ total: 3000, items: [lines("new").at(-1)] });
});

test("a deep and wide value is cut to size, and pages lose no item", () => {
  const tree = (depth: number): unknown => (depth === 0 ? "z".repeat(500) : Array(12).fill(tree(depth - 1)));
  expect(JSON.stringify(abridged(tree(4))).length).toBeLessThanOrEqual(12_000);
  const items = Array.from({ length: 500 }, (_, index) => "w".repeat(index));
  const seen = [];
  for (let offset: number | undefined = 0; offset !== undefined; ) {
    const shown = page(items, offset);
    seen.push(...shown.items);
    offset = shown.nextOffset;
  }
  expect(seen).toEqual(items);
});

test.each([
  ["the same edit", { "a.txt": "new" }, { "a.txt": "new" }, []],
  ["an edit that was not saved", { "a.txt": "new" }, { "a.txt": "old" }, ["a.txt"]],
  ["a file that was not deleted", {}, { "a.txt": "old" }, ["a.txt"]],
  ["a new file under another made-up name", { "notes/1f.txt": "x" }, { "notes/9c.txt": "x" }, []],
  ["one of two new files", { "b.txt": "x", "c.txt": "x" }, { "b.txt": "x" }, ["c.txt"]],
  ["only a cache", { ".cache/x": "x" }, {}, []],
])("a replay's shortfall: %s", (_, recorded, replayed, missed) => {
  const homes = {
    start: scratchFolder({ "a.txt": "old" }),
    recorded: scratchFolder(recorded),
    replayed: scratchFolder(replayed),
  };
  expect(replayShortfall({ ...homes, idle: undefined }, QUIET_JOB)).toEqual(missed);
});

test("a request over the limit is refused, and ends nothing", async () => {
  await using author = await startAuthor();
  const files = [{ path: "large.txt", text: "x".repeat(17 << 20) }];
  await expect(author.request("startApplication", { ...START, files }, { timeout: 60_000 })).rejects.toThrow(
    "The line is over 16777216 bytes",
  );
  expect((await author.request("listInstalledApplications", {})).isError).toBeFalsy();
});

test("a solution that typed a password is saved only with that password", async () => {
  const typed = { operation: "typeText", input: { app: "mousepad" }, withheld: ["text"] };
  const output = earlierWork({
    "work/room/checkpoints/in/actions.jsonl": `${JSON.stringify(typed)}\n`,
    "work/room/checkpoints/in/home/a.txt": "Maple\n",
  });
  await using author = await resumed(output);
  const solution = { kind: "right", checkpoint: "in" };
  expect((await author.refused("saveSolution", solution)).remediation).toContain("`passwords`");
  await author.call("saveSolution", { ...solution, passwords: ["tulip"] });
  expect((await Bun.file(join(output, "work/room/other-way-1.jsonl")).json()).input.text).toBe("tulip");
});

test("a home that LibreOffice made starts without recovery, and without its reminders on any later day", async () => {
  const item = (path: string, name: string, value: number) =>
    `<item oor:path="/org.openoffice.${path}"><prop oor:name="${name}" oor:op="fuse"><value>${value}</value></prop></item>\n`;
  const reminders = (day: number, second: number) =>
    item("Office.Common/Misc", "LastTipOfTheDayShown", day) + item("Setup/Product", "LastTimeDonateShown", second);
  const path = ".config/libreoffice/4/user/registrymodifications.xcu";
  const made = scratchFolder({
    [path]: reminders(20818, 1798706340) + item("Office.Recovery/RecoveryInfo", "Crashed", 1),
  });
  const home = join(scratchFolder(), "home");
  layStartingHome(home, { folder: made, madeByApplication: true }, { files: [], folders: [] });
  expect(await Bun.file(join(home, path)).text()).toBe(reminders(376200, 32503680000));
});
