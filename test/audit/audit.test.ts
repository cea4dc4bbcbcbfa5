import { describe, expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { auditTask } from "../../src/audit/audit-task";
import { auditSchema, auditShortfalls } from "../../src/audit/schema";
import { parseTask, readTaskFile } from "../../src/checks/task/file";
import { memoryTree } from "../../src/host/file-tree";
import { folderTree } from "../../src/host/folder-tree";
import { bytesOf } from "../checks/support";
import { FIXTURES } from "../support/rea";
import { pageOf } from "../views/rendered";

const treeOf = (files) => memoryTree(new Map(Object.entries(files).map(([path, file]) => [path, bytesOf(file)])));

function audited({ checks, freed, seed, end, idles = [], replays = [], solutions = [] }) {
  const task = parseTask({ format_version: 2, name: "task", prompt: "", checks, freed }, "the test's task");
  const runs = { idles: idles.map(treeOf), replays: replays.map(treeOf), solutions: solutions.map(treeOf) };
  return auditSchema.parse(auditTask({ task, seed: treeOf(seed), end: treeOf(end), ...runs }));
}

const kindsOf = ({ survivors }) => [...new Set(survivors.map(({ kind }) => kind))].sort();
const wordsOf = ({ survivors }) => survivors.map(({ description }) => description).join("\n");

test.each([
  ["chart-xlsx", ["plotArea › barChart is an element of another kind", 'barDir is "Qol" and not "col"']],
  ["blank-table-docx", ["tbl › tr 1 is left out", "tbl › tr 1 is there twice", "tbl comes first"]],
  ["field-named-window", ['rooms › "Cellar" › window is "Qouth" and not "south"']],
])("the holes in the stored task %s are found", (name, holes) => {
  const at = (part) => join(FIXTURES, "audit", name, part);
  const audit = auditTask({
    task: readTaskFile(at("task.json")),
    seed: folderTree(at("seed")),
    end: folderTree(at("demo")),
  });
  for (const hole of holes) expect(wordsOf(audit)).toContain(hole);
  expect(auditShortfalls(audit)).toEqual([expect.stringContaining("wrong solutions that the task does not fail")]);
});

describe("a new line in a list", () => {
  const file = "todo.txt";
  const milk = "/lines/[.=buy milk]";
  const homes = { seed: { [file]: "eggs\nbread\ntea\n" }, end: { [file]: "eggs\nbread\nbuy milk\ntea\n" } };
  const once = { kind: "line_count", file, exact: "buy milk", equals: 1 };
  const guard = { kind: "unchanged", file, except: [milk] };
  const anywhere = { file, places: [milk], only: "order", by: "choice", because: "It may stand anywhere." };

  test("a task that only wants the file lets every kind of wrong solution through", () => {
    expect(kindsOf(audited({ ...homes, checks: [{ kind: "file_present", file }] })).join(" ")).toBe(
      "add_content alter_content alter_value delete_content drop_part duplicate empty_file garbage_file move_value reorder_content undo",
    );
  });

  test("what a guard leaves out is not thereby free", () => {
    const audit = audited({ ...homes, checks: [{ kind: "lines_present", file, lines: ["buy milk"] }, guard] });
    expect(kindsOf(audit)).toEqual(["duplicate", "move_value"]);
    expect(audit.survivors.at(-1)).toMatchObject({
      place: milk,
      description: 'In todo.txt, the task still passes when line 3 ("buy milk") is there twice.',
    });
  });

  test("a declared place frees no more than it says", () => {
    const audit = audited({ ...homes, checks: [once, guard], freed: [anywhere] });
    expect(audit).toMatchObject({ score: 1, complete: true, survivors: [] });
    expect(auditShortfalls(audit)).toEqual([]);
    const checks = [{ ...once, equals: undefined, at_least: 1 }, guard];
    expect(kindsOf(audited({ ...homes, checks, freed: [anywhere] }))).toEqual(["duplicate"]);
  });

  test("another right solution frees the position", () => {
    const solutions = [{ [file]: "buy milk\neggs\nbread\ntea\n" }];
    expect(audited({ ...homes, checks: [once, guard], solutions }).survivors).toEqual([]);
  });

  test("a document that no check reads is a hole, and a backup or a lock is none", () => {
    const seed = { ...homes.seed, "other.txt": "a\n" };
    const end = { ...seed, ...homes.end, "todo.bak": seed[file], ".~lock.todo.txt#": "ann" };
    const { survivors } = audited({ seed, end, checks: [once, guard], freed: [anywhere] });
    expect([...new Set(survivors.map((each) => each.file))]).toEqual(["other.txt"]);
  });

  test("a task that fails its own solution gets no score", () => {
    const audit = audited({ ...homes, checks: [{ kind: "file_absent", file }] });
    expect(audit).toMatchObject({ score: null, note: expect.stringContaining("does not pass") });
    expect(auditShortfalls(audit)).toEqual([expect.stringContaining("could not be audited")]);
  });
});

describe("a new record with a random id", () => {
  const file = "book.json";
  const book = (id) => ({ [file]: JSON.stringify({ notes: id ? [{ id, text: "Call Ann", colour: "red" }] : [] }) });
  const homes = { seed: book(), end: book("3f9a"), idles: [book()], replays: [book("77c1")] };
  const holds = (field, value) => ({ kind: "value_equals", file, pointer: `/notes/0/${field}`, value });
  const checks = [holds("text", "Call Ann"), { kind: "member_count", file, pointer: "/notes", equals: 1 }];

  test("a replay frees the id and nothing else", () => {
    const audit = audited({ ...homes, checks });
    expect([...new Set(audit.survivors.map(({ place }) => place.split("/").at(-1)))]).toEqual(["colour"]);
    expect(audit.freed).toMatchObject([{ by: "run", example: { place: expect.stringMatching(/id$/) } }]);
  });

  test("a whole record that is said to be noise is not believed against the runs", () => {
    const freed = (by) => [{ file, places: ["/notes/*"], by, because: "It varies." }];
    expect(wordsOf(audited({ ...homes, checks, freed: freed("run") }))).toContain("colour");
    expect(audited({ ...homes, checks, freed: freed("choice") }).survivors).toEqual([]);
  });

  test("a task that holds the id fails another run", () => {
    expect(kindsOf(audited({ ...homes, checks: [...checks, holds("colour", "red"), holds("id", "3f9a")] }))).toEqual([
      "another_run",
    ]);
  });
});

test("of a long value that varies, the words that every run has must still be held", () => {
  const alarms = (id) => ({
    "a.ini": `[clock]\nalarms=[{'name': <'Medicine'>, 'id': <'${id}'>, 'hour': <7>, 'active': <true>}]\n`,
  });
  const checks = [{ kind: "text_contains", file: "a.ini", pointer: "/groups/clock/alarms", value: "'hour'" }];
  const audit = audited({
    seed: { "a.ini": "[clock]\nalarms=[]\n" },
    end: alarms("3f9a"),
    replays: [alarms("77c1")],
    checks,
  });
  expect(wordsOf(audit)).toContain("Qedicine");
});

test("half of the changes are left undone at once", () => {
  const checks = [{ kind: "lines_present", file: "a.txt", lines: ["one"] }];
  const audit = audited({ seed: { "a.txt": "x\n" }, end: { "a.txt": "x\none\ntwo\nthree\nfour\n" }, checks });
  expect(wordsOf(audit)).toContain("the last 2 of its 4 changes are not made");
});

test("sorting named records is undone, though guards ignore their order", () => {
  const list = (...ids) => ({ "a.xml": `<list>${ids.map((id) => `<item id="${id}"/>`).join("")}</list>` });
  const audit = audited({ seed: list(2, 3, 1), end: list(1, 2, 3), checks: [{ kind: "unchanged", file: "a.xml" }] });
  expect(kindsOf(audit)).toEqual(["undo"]);
});

test("a lost goal in a hidden file is a hole once runs tell it from remembered state", () => {
  const home = (text, wrap, width) => ({ "a.txt": text, ".pad.ini": `[view]\nwrap=${wrap}\nwidth=${width}\n` });
  const checks = [{ kind: "value_equals", file: "a.txt", pointer: "/lines", value: ["b"] }];
  const homes = { checks, seed: home("a", false, 1), end: home("b", true, 640) };
  expect(audited(homes).survivors).toEqual([]);
  const { survivors } = audited({ ...homes, idles: [home("a", false, 640)], replays: [homes.end] });
  expect([...new Set(survivors.flatMap(({ place }) => place ?? []))]).toEqual(["/groups/view/wrap"]);
});

const rendered = (name) => readFileSync(join(FIXTURES, "rendered", name));
const table = (more) => ({
  sqlite: `CREATE TABLE t (id INTEGER PRIMARY KEY, a TEXT); INSERT INTO t VALUES (1, 'x')${more};`,
});

test.each([
  ["a.db", table(", (2, 'y')"), 'a is "Q" and not "y"'],
  ["a.zip", { zip: { "in.txt": "one\n" } }, '"Qne" and not "one"'],
  ["a.csv", "Name,Age\nAnn,31\n", '"41" and not "31"'],
  ["a.eml", "From: a@example.org\nMessage-ID: <1>\nSubject: Tide\n\nHigh\n", '"Qide" and not "Tide"'],
  ["a.png", rendered("scene.png"), "pixels are others"],
  ["a.pdf", rendered("letter-first.pdf"), '"Harbour Qetter"'],
])("a new %s is altered inside, and a task that holds all of it has no survivor", (file, content, hole) => {
  const copy = { kind: "unchanged", file, from: `model/${file}` };
  const seed = { [copy.from]: content };
  const homes = { seed, end: { ...seed, [file]: content } };
  const guard = { kind: "unchanged", file: "model" };
  expect(wordsOf(audited({ ...homes, checks: [{ kind: "file_present", file }, guard] }))).toContain(hole);
  expect(audited({ ...homes, checks: [copy, guard] })).toMatchObject({ survivors: [], unreadable: [], score: 1 });
});

test("a changed document is unreadable if it is malformed, or binary and not held to its bytes", () => {
  const end = {
    "a.xml": "<?xml version='1.0'?><a>",
    "b.bin": { hex: "89000102030001" },
    "c.bin": { hex: "89000102030002" },
  };
  const checks = [{ kind: "file_present", file: "c.bin", starts_with: "89000102030002" }];
  const audit = audited({ seed: {}, end, checks });
  expect(audit.unreadable.map(({ file }) => file).sort()).toEqual(["a.xml", "b.bin"]);
  expect(auditShortfalls(audit).join("\n")).toContain("The solution changes b.bin, which cannot be read");
});

test("a PDF with a picture that cannot be decoded is unreadable, unless the task holds its bytes", () => {
  const pdf = pageOf("99 0 0 99 0 0 cm /I Do", {
    resources: "/XObject<</I 5 0 R>>",
    more: [["/Subtype/Image/Width 8/Height 8/ColorSpace/DeviceRGB/BitsPerComponent 8/Filter/DCTDecode", "one"]],
  });
  const homes = { seed: { "a.pdf": pdf.toString() }, end: { "a.pdf": pdf.toString(), "b.pdf": pdf.toString() } };
  const unreadableWith = (fields) =>
    audited({ ...homes, checks: [{ kind: "matches", file: "b.pdf", from: "a.pdf", ...fields }] }).unreadable;
  expect(unreadableWith({})).toEqual([]);
  expect(unreadableWith({ except: ["/unread"] })).toMatchObject([{ file: "b.pdf" }]);
});

test("a large file gets a sample, which still finds the one line that is left out", () => {
  const lines = Array.from({ length: 20_000 }, (_, at) => `item ${at}`);
  const file = "big.txt";
  const checks = [
    { kind: "lines_present", file, lines: ["first"] },
    { kind: "unchanged", file, except: ["/lines/0", "/lines/12345"] },
  ];
  const audit = audited({
    seed: { [file]: lines.join("\n") },
    end: { [file]: lines.with(0, "first").join("\n") },
    checks,
  });
  expect(audit.complete).toBe(false);
  expect(audit.mutations).toBeLessThan(100);
  expect(wordsOf(audit)).toContain("line 12346");
});

test("a task that wants the very same spelling fails the harmless mutations", () => {
  const file = "a.xml";
  const end = { [file]: '<a price="2.5"><p>Some <span>bold words</span></p></a>' };
  const checks = [
    { kind: "text_equals", file, pointer: "/root/attributes/price", value: "2.5" },
    { kind: "text_equals", file, pointer: "/root/children/0/children/1", value: "bold words" },
  ];
  expect(kindsOf(audited({ seed: {}, end, checks }))).toEqual(expect.arrayContaining(["respell_number", "split_runs"]));
});
