import { expect, test } from "bun:test";
import { database, drafted } from "../support/drafting";

const BOOK = "Documents/book.xml";
const SETTINGS = ".config/app/app.conf";
const book = (entries: string, attributes = 'owner="me"') => ({
  [BOOK]: `<book ${attributes}><entry text="Old news"/>${entries}</book>`,
});
const settings = (keys: string) => ({ [SETTINGS]: `[main]\n${keys.replaceAll(" ", "\n")}\n` });

test("a value that differs in a replay is noise, whatever it is called", () => {
  const solved = (mark: string) => book('<entry text="Fresh news"/>', `owner="${mark}"`);
  const lesson = { prompt: 'Add the entry "Fresh news".', seed: book(""), end: solved("larkspur") };
  expect(drafted(lesson).verdictOn(solved("third"))).toBe("fail");
  expect(drafted(lesson).noteCodes).toEqual(["uncalibrated"]);
  const calibrated = drafted({ ...lesson, replays: [solved("juniper")] });
  expect(calibrated.verdictOn(solved("third"))).toBe("pass");
  expect(calibrated.noteCodes).toEqual([]);
});

test("a value on which idle runs disagree is not the task", () => {
  const solved = (mark: string) => book('<entry text="Fresh news"/>', `owner="${mark}"`);
  const draft = drafted({
    prompt: 'Add the entry "Fresh news".',
    seed: book(""),
    end: solved("b"),
    replays: [solved("b")],
    idles: [book("", 'owner="a"'), book("", 'owner="d"')],
  });
  expect(draft.verdictOn(solved("c"))).toBe("pass");
});

test("a replay that did not do the task is not evidence", () => {
  const draft = drafted({
    prompt: "Make the owner Ada.",
    seed: book(""),
    end: book("", 'owner="Ada"'),
    replays: [book("", 'owner="Ad"')],
  });
  expect(draft.noteCodes).toEqual(["replay_failed", "uncalibrated"]);
  expect(draft.verdictOn(book("", 'owner="Ad"'))).toBe("fail");
});

test("a date that the prompt states is checked, and one that follows the clock is not", () => {
  const solved = (due: string, made: string) => book(`<entry text="Dentist" due="${due}" made="${made}"/>`);
  const draft = drafted({
    prompt: 'Add "Dentist", due on June 7, 2025.',
    seed: book(""),
    end: solved("2025-06-07", "2025-06-01"),
    replays: [solved("2025-06-07", "2026-07-06")],
  });
  expect(draft.verdictOn(solved("2025-06-07", "2027-01-01"))).toBe("pass");
  expect(draft.verdictOn(solved("2025-07-06", "2025-06-01"))).toBe("fail");
});

test("a setting is told from the defaults that an idle run writes, and the other switches are guarded", () => {
  const draft = drafted({
    prompt: "Hide the side bar.",
    seed: {},
    end: settings("sidebar=false toolbar=true sidebar_width=0 width=812"),
    idles: [settings("sidebar=true toolbar=true sidebar_width=150 width=800")],
  });
  expect(draft.verdictOn(settings("sidebar=false toolbar=true sidebar_width=99 width=640 last_dir=/tmp"))).toBe("pass");
  expect(draft.verdictOn(settings("sidebar=false toolbar=false sidebar_width=0 width=812"))).toBe("fail");
  expect(draft.verdictOn(settings("sidebar=true toolbar=true sidebar_width=0 width=812"))).toBe("fail");
});

test("a switch that the prompt asks for in other words is still required beside a document", () => {
  const draft = drafted({
    prompt: 'Add the entry "Fresh news". Also turn on the dark look.',
    seed: book(""),
    end: { ...book('<entry text="Fresh news"/>'), ...settings("night=true") },
    idles: [settings("night=false")],
  });
  expect(draft.verdictOn({ ...book('<entry text="Fresh news"/>'), ...settings("night=false") })).toBe("fail");
});

test("a search term that echoes the document is not required", () => {
  const end = { "Documents/a.txt": "Room: Maple\n", ...settings("replacement=Maple") };
  const draft = drafted({ prompt: "Change the room to Maple.", seed: { "Documents/a.txt": "Room: Birch\n" }, end });
  expect(draft.verdictOn({ "Documents/a.txt": "Room: Maple\n" })).toBe("pass");
});

test("read_after is quit only when a checked value came as the application closed", () => {
  const lesson = { prompt: "Hide the sidebar.", seed: settings("sidebar=true"), end: settings("sidebar=false") };
  expect(drafted({ ...lesson, beforeQuit: lesson.end }).read_after).toBe("settle");
  const late = drafted({ ...lesson, beforeQuit: {} });
  expect(late.read_after).toBe("quit");
  expect(late.noteCodes).toContain("read_after_quit");
});

test("a copy under a new name holds what the original held, which stays", () => {
  const [original, edited] = ["one\ntwo\nthree\nfour\n", "one\ntwo\nthree\nFive\n"];
  const draft = drafted({
    prompt: "In a.txt, change four to Five and save as b.txt.",
    seed: { "Documents/a.txt": original },
    end: { "Documents/b.txt": edited },
  });
  expect(draft.verdictOn({ "Documents/b.txt": edited, "Documents/a.txt~": original })).toBe("pass");
  expect(draft.verdictOn({ "Documents/b.txt": "three\nFive\n" })).toBe("fail");
  expect(draft.verdictOn({ "Documents/b.txt": edited, "Documents/a.txt": edited })).toBe("fail");
});

test("a renamed file must be gone from its old place", () => {
  const seed = { "Documents/a.txt": "one\n" };
  const draft = drafted({
    prompt: "Rename a.txt to b.txt.",
    seed,
    end: { "Documents/a.txt": null, "Documents/b.txt": "one\n" },
  });
  expect(draft.verdictOn({ "Documents/b.txt": "one\n" })).toBe("fail");
  expect(draft.verdictOn({ "Documents/a.txt": null, "Documents/b.txt": "" })).toBe("fail");
});

test("a file with a random name is found by what it holds", () => {
  const note = (id: string, title: string) => ({
    [`Documents/${id}-2222-4a5b-8c7d-1234567890ab.note`]: `<note><title>${title}</title></note>`,
  });
  const draft = drafted({
    prompt: 'Create the note "Buy milk".',
    seed: note("00000000", "Old"),
    end: note("11111111", "Buy milk"),
    replays: [note("22222222", "Buy milk")],
  });
  expect(draft.verdictOn(note("33333333", "Buy milk"))).toBe("pass");
  expect(draft.verdictOn(note("33333333", "Buy silk"))).toBe("fail");
  expect(draft.verdictOn({ ...note("33333333", "Buy milk"), ...note("00000000", "Spoilt") })).toBe("fail");
  expect(draft.verdictOn({ ...note("33333333", "Buy milk"), ...note("44444444", "Extra") })).toBe("fail");
});

const total = (formula: string) => book(`<entry>${formula}</entry>`);
const TOTAL = { prompt: "Add a total.", seed: book(""), end: total("=sum(A1:A2)") };

test("a right example that differs becomes an alternative", () => {
  const draft = drafted({ ...TOTAL, passes: [total("=$A$1+$A$2"), total("=subtotal(9,A1:A2)")] });
  expect(draft.checks[0].kind).toBe("any_of");
  expect(
    ["=sum(A1:A2)", "=$A$1+$A$2", "=subtotal(9,A1:A2)", "=A1"].map((formula) => draft.verdictOn(total(formula))),
  ).toEqual(["pass", "pass", "pass", "fail"]);
});

test("a right example that lacks a change shows that it is not required", () => {
  const lesson = {
    prompt: 'Add "Fresh news".',
    seed: book(""),
    end: book('<entry text="Fresh news"/>', 'owner="you"'),
  };
  expect(
    drafted({ ...lesson, passes: [book('<entry text="Fresh news"/>')] }).verdictOn(book('<entry text="Fresh news"/>')),
  ).toBe("pass");
});

test("a right example frees the choice in which it differs, and no other", () => {
  const list = (...lines: string[]) => ({ "Documents/list.txt": lines.join("\n") });
  const lesson = { prompt: 'Add "tea".', seed: list("eggs", "rice"), end: list("eggs", "rice", "tea") };
  const draft = drafted({ ...lesson, passes: [list("tea", "eggs", "rice")] });
  expect(draft.choices).toMatchObject([
    { kind: "position", held: false, because: "right example 1 does it otherwise" },
  ]);
  expect([list("eggs", "tea", "rice"), list("rice", "eggs", "tea")].map(draft.verdictOn)).toEqual(["pass", "fail"]);
  const contradicted = drafted({
    ...lesson,
    passes: [list("tea", "eggs", "rice")],
    fails: [list("eggs", "tea", "rice")],
  });
  expect([list("tea", "eggs", "rice"), list("eggs", "tea", "rice")].map(contradicted.verdictOn)).toEqual([
    "pass",
    "fail",
  ]);
});

test("a wrong example holds a choice that was free, and so fails every mistake of its kind", () => {
  const rows = (id: number) => ({
    "Documents/a.db": database(
      `create table t(id, title); insert into t values (1,'Old') ${id ? `,(${id},'Dune')` : ""}`,
    ),
  });
  const lesson = { prompt: 'Add "Dune" under the next number.', seed: rows(0), end: rows(2) };
  expect(drafted(lesson).verdictOn(rows(7))).toBe("pass");
  expect([rows(2), rows(7), rows(8)].map(drafted({ ...lesson, fails: [rows(7)] }).verdictOn)).toEqual([
    "pass",
    "fail",
    "fail",
  ]);
});

test("examples that cannot be told apart are named", () => {
  expect(drafted({ ...TOTAL, fails: [TOTAL.end] }).noteCodes).toContain("cannot_tell_apart");
  const idleAsRight = drafted({ ...TOTAL, passes: [{}] });
  expect(idleAsRight.noteCodes).toContain("cannot_tell_apart");
  expect(idleAsRight.verdictOn({})).toBe("fail");
});

test("a stated value that no check asks for is named", () => {
  const { notes } = drafted({
    prompt: 'Add "Fresh news" and "Late news".',
    seed: book(""),
    end: book('<entry text="Fresh news"/>'),
  });
  expect(notes.filter(({ code }) => code === "stated_value_unchecked").map(({ message }) => message)).toEqual([
    expect.stringContaining("Late news"),
  ]);
});
