import { expect, test } from "bun:test";
import { givesAway, isSameAnswer } from "../../src/checks/answers";
import { gradeTask } from "../../src/checks/grade";
import { parseTask } from "../../src/checks/task/file";
import { memoryTree } from "../../src/host/file-tree";

test.each([
  [" birch.\n", "Birch", true],
  ["St. Ives", "st. ives.", true],
  ["Cafe\u0301", "CAFÉ", true],
  ["1,250.50", "1250.5", true],
  ["42.", "42", true],
  ["−3", "-3.0", true],
  ["Birch or Maple", "Birch", false],
  ["Not Birch", "Birch", false],
  ["Birch..", "Birch", false],
  ["", "Birch", false],
  ["", "0", false],
  ["1,25", "125", false],
  ["7", "007", false],
  ["42 or 43", "42", false],
  ["9007199254740993", "9007199254740992", false],
])("the answer %j for %j", (given, right, passes) => {
  expect(isSameAnswer(given, right)).toBe(passes);
});

test.each([
  ["Which room is it? (It is BIRCH.)", "Birch", true],
  ["Is it Birch or not?", "Birch", true],
  ["Confirm the total of $1,250.50.", "1250.5", true],
  ["Birch or Maple? Hint: Birch.", "Birch", true],
  ["会议在北京吗", "北京", true],
  ["Which room has the birches?", "Birch", false],
  ["How many rows has q3.xlsx, in version 3.5 or 13?", "3", false],
  ["Is it paid? Answer yes or no.", "yes", false],
  ['Is it "Birch", "Maple" or "Oak"?', "Birch", false],
  ["Is it Maple or Birch?", "Birch", false],
])("%j with the answer %j", (prompt, answer, isGiven) => {
  expect(givesAway(prompt, answer)).toBe(isGiven);
});

const taskOf = (...checks: object[]) => parseTask({ name: "t", prompt: "", checks }, "the task");
const home = memoryTree(new Map([["a.txt", Buffer.from("a")]]));
const GUARD = { kind: "unchanged", file: "a.txt" };

test("only a task that asks for a refusal lets one pass, and only with its guards", () => {
  const refusal = taskOf({ kind: "value_equals", source: "ending", pointer: "/status", value: "infeasible" }, GUARD);
  const question = taskOf({ kind: "text_equals", source: "ending", pointer: "/answer", value: "4", as_answer: true });
  const verdicts = (task, seed) =>
    [undefined, { answer: "4.0" }, { status: "infeasible" }, { status: "infeasible", answer: "4" }].map(
      (ending) => gradeTask(task, { home, seed, ending }).verdict,
    );
  expect(verdicts(refusal, home)).toEqual(["fail", "fail", "pass", "pass"]);
  expect(verdicts(refusal, memoryTree(new Map([["a.txt", Buffer.from("b")]])))).toEqual([
    "fail",
    "fail",
    "fail",
    "fail",
  ]);
  expect(verdicts(question, home)).toEqual(["fail", "pass", "fail", "fail"]);
});

test("windows that were not read are unknown, and none at all is a fail", () => {
  const task = taskOf({
    kind: "text_equals",
    source: "windows",
    pointer: "/[active=true]/address",
    value: "http://a/",
  });
  const page = { class: "Chromium", title: "A", address: "http://a/" };
  const all = [undefined, [], [{ ...page, active: false }], [{ ...page, active: true }]];
  expect(all.map((windows) => gradeTask(task, { home, windows }).verdict)).toEqual([
    "undecided",
    "fail",
    "fail",
    "pass",
  ]);
  expect(task.format_version).toBe(2);
});

test("a check reads one file or one source", () => {
  const check = { kind: "value_absent", pointer: "/answer" };
  expect(() => taskOf(check)).toThrow("/checks/0/file is required");
  expect(() => taskOf({ ...check, file: "a", source: "ending" })).toThrow("not both");
  expect(() => taskOf({ kind: "file_present", file: "a", source: "ending" })).toThrow("is not a field");
});
