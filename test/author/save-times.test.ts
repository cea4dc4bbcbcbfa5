import { expect, test } from "bun:test";
import { withSaveTimes } from "../../src/author/save-times";
import { saveWaitMs } from "../../src/bundle/late-saves";

const SETTINGS = ".config/notes/settings.ini";
const taskOn = (file: string, ...guarded: string[]) => ({
  name: "maple",
  prompt: "Note down Maple.",
  goals: [{ id: "goal", description: "Maple is noted", checks: ["noted"] }],
  checks: [{ id: "noted", kind: "file_present", file }, ...guarded.map((each) => ({ kind: "unchanged", file: each }))],
});
/** A run of three steps, which wrote the file after one of them. */
const run = (file: string, step: number, writtenAfterMs: number) =>
  [0, 1, 2].map((at) => (at === step ? { written: [file], writtenAfterMs } : {}));
const waitOf = (task, demonstration, writes, took_ms = 1000) =>
  saveWaitMs(withSaveTimes(task, demonstration, writes && { writes, took_ms }), []);

test("a file that both runs wrote soon after the same step is waited for briefly, hidden or not", () => {
  for (const file of ["note.txt", SETTINGS]) expect(waitOf(taskOn(file), run(file, 1, 20), run(file, 1, 60))).toBe(400);
});

test("a timer that happened to fire just after a step is not taken for that step's doing", () => {
  expect(waitOf(taskOn(SETTINGS), run(SETTINGS, 1, 20), run(SETTINGS, 2, 60))).toBe(6000);
  expect(waitOf(taskOn(SETTINGS), run(SETTINGS, 1, 20), run("other", 1, 20))).toBe(6000);
});

test("a steady delay gets its margin, and a timer that runs by itself gets the whole replay", () => {
  const task = taskOn("note.txt");
  expect(waitOf(task, run("note.txt", 2, 8000), run("note.txt", 2, 7900), 20_000)).toBe(12_300);
  expect(waitOf(task, run("note.txt", 2, 2000), run("note.txt", 2, 7900), 10_000)).toBe(15_300);
});

test("a hidden file that is only guarded, or that no replay measured, keeps the long wait", () => {
  const writes = run("note.txt", 1, 20);
  expect(waitOf(taskOn("note.txt", "list.txt"), writes, writes)).toBe(350);
  expect(waitOf(taskOn("note.txt", SETTINGS), writes, writes)).toBe(6000);
  expect(waitOf(taskOn("note.txt"), writes, undefined)).toBe(1000);
  expect(waitOf(taskOn(SETTINGS), run(SETTINGS, 1, 20), undefined)).toBe(6000);
});
