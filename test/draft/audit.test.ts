import { expect, test } from "bun:test";
import type { Check } from "../../src/checks/task/schema";
import { auditViews } from "../../src/draft/guided-audit";
import { drafted } from "../support/drafting";

const file = "Documents/book.xml";
const book = (more: string) => ({
  [file]: `<book><part><entry id="1" text="Old news" price="2.5"/>${more}</part><part><p>Some <span>bold words</span></p></part></book>`,
});
const LESSON = {
  prompt: 'Add the entry "Fresh news" at a price of 4.5.',
  seed: book(""),
  end: book('<entry id="2" text="Fresh news" price="4.5" made="2025-06-07T10:00:00"/>'),
};

function survivorsOf(checks: Check[]) {
  const audit = auditViews({ name: "case", prompt: LESSON.prompt, checks }, drafted(LESSON).runs);
  expect(audit.handled + audit.survivors.length).toBe(audit.mutations);
  return [...new Set(audit.survivors.map(({ kind }) => kind))].sort();
}

test("a drafted task has no survivor", () => {
  expect(survivorsOf(drafted(LESSON).checks)).toEqual([]);
});

test("a task that only wants the file lets every harmful mutation through", () => {
  expect(survivorsOf([{ kind: "file_present", file }])).toEqual([
    "add_content",
    "alter_value",
    "delete_content",
    "empty_file",
    "garbage_file",
    "move_value",
    "undo",
  ]);
});

test("a task that wants the very same view and spelling fails every harmless mutation", () => {
  const end = drafted(LESSON).runs.end.view(file);
  const value = end.state === "file" ? end.document.view : null;
  const price: Check = {
    kind: "text_equals",
    file,
    pointer: "/root/children/0/children/0/attributes/price",
    value: "2.5",
  };
  expect(survivorsOf([{ kind: "value_equals", file, pointer: "", value }, price])).toEqual([
    "change_timestamps",
    "renumber_ids",
    "respell_number",
    "split_runs",
  ]);
});

test("a survivor is a plain sentence that names the file and the content", () => {
  const checks = drafted(LESSON).checks.filter(({ kind }) => kind !== "unchanged");
  const { survivors } = auditViews({ name: "case", prompt: LESSON.prompt, checks }, drafted(LESSON).runs);
  expect(survivors.map(({ description }) => description)).toContain(
    'In Documents/book.xml, the task still passes when "Some bold words" is deleted on the side.',
  );
});

test("a task that fails its own solution gets no score", () => {
  const audit = auditViews({ name: "case", prompt: "", checks: [{ kind: "file_absent", file }] }, drafted(LESSON).runs);
  expect(audit).toMatchObject({ score: null, note: expect.stringContaining("does not pass") });
});
