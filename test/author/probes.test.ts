import { expect, test } from "bun:test";
import { join } from "node:path";
import { probesOf, typedIn } from "../../src/author/probes/derive";
import { readActionLog } from "../../src/driver/log/action-log";
import { inputSchemaOf } from "../../src/driver/log/step";
import { FIXTURES } from "../support/rea";

const MAIN = { title: "notes", dialog: false, number: 1, width: 800, height: 600 };
const DIALOG = { title: "Options", dialog: true, number: 2, width: 400, height: 300 };
const step = (operation, input, more = {}) => ({
  operation,
  input: { app: "any", ...input },
  window: MAIN,
  pauseMs: 9,
  ...more,
});
const key = (name, more?) => step("pressKey", { key: name }, more);
const type = (text, more?) => step("typeText", { text }, more);
const click = (role, name, more = {}) =>
  step("click", { target: { kind: "coordinate", x: 5, y: 5 } }, { ...(role && { hit: { role, name } }), ...more });
const inDialog = (...steps) => steps.map((each) => ({ ...each, window: DIALOG }));
const inMenu = { popup: "open" };
const wrote = (...written) => ({ written });
const save = () => key("ctrl+s", wrote("notes.txt"));

const brief = ({ operation, input, hit }) =>
  input.key ??
  input.text ??
  hit?.name ??
  input.target?.name ??
  [operation, input.modifiers, input.direction].filter(Boolean).join(" ");
const seeded = (path) => ({ "notes.txt": "plain", "sheet.ods": "structured" })[path];
const derived = (log) =>
  Object.fromEntries(probesOf(log, seeded).map(({ name, steps }) => [name, steps.map(brief).join("|")]));

test("an edit that is saved and a setting from a menu are two parts, and each omit still saves", () => {
  const log = [key("ctrl+Home"), type("Maple"), save(), key("alt+v"), key("Down", inMenu), key("Return", inMenu)];
  expect(derived(log)).toEqual({
    replay: "ctrl+Home|Maple|ctrl+s|alt+v|Down|Return",
    wander: "ctrl+Home|Maple|ctrl+End|scroll down|arrangeWindow|ctrl+s|alt+v|Down|Return",
    "omit-1": "ctrl+Home|ctrl+s|alt+v|Down|Return",
    "omit-2": "ctrl+Home|Maple|ctrl+s",
    "save-only": "ctrl+s",
  });
  expect(probesOf(log, seeded).flatMap(({ omitted }) => omitted ?? [])).toEqual([
    { description: 'Type "Maple"', positions: [1] },
    { description: "Press alt+v to choose from a menu", positions: [3, 4, 5] },
  ]);
});

test("one part gets no omit, which would repeat the save-only probe, and a zoom is undone after the save", () => {
  expect(derived([type("40"), key("Return"), key("Control+S", wrote("sheet.ods"))])).toEqual({
    replay: "40|Return|Control+S",
    wander: "40|Return|ctrl+End|scroll down|scroll ctrl up|arrangeWindow|Control+S|scroll ctrl down",
    "save-only": "Control+S",
  });
});

test("a task in one dialog is split by its fields, and its cancel touches nothing but the tabs", () => {
  const fields = [click("page tab", "Editor"), click("check box", "Spaces"), click("spin button", "Width"), type("3")];
  const log = [key("ctrl+comma"), ...inDialog(...fields, click("push button", "OK", wrote(".config/app.ini")))];
  expect(derived(log)).toEqual({
    replay: "ctrl+comma|Editor|Spaces|Width|3|OK",
    wander: "ctrl+comma|Editor|Spaces|Width|3|OK|arrangeWindow",
    "omit-1": "ctrl+comma|Editor|Width|3|OK",
    "omit-2": "ctrl+comma|Editor|Spaces|OK",
    cancel: "ctrl+comma|Editor|Escape",
  });
});

test("a cancel never confirms, and plays no step that may do part of the task outside a dialog", () => {
  const sort = [click("table cell", "B2"), click("push button", "Sort"), ...inDialog(key("Return"))];
  const log = [type("x"), click("toggle button", "Bold"), click(), key("ctrl+b"), ...sort, save()];
  expect(derived(log).cancel).toBe("B2|Sort|Escape");
});

test.each([
  [
    "a menu",
    [click("menu", "File"), click("menu item", "Speichern", { ...inMenu, ...wrote("notes.txt") })],
    "File|Speichern",
  ],
  ["a question", [key("ctrl+s"), ...inDialog(key("Return", wrote("notes.txt")))], "ctrl+s|Return"],
  ["a late write", [click("push button", "Keep"), key("Down", wrote("notes.txt"))], "Keep"],
])("a save through %s is found by its write", (_, saving, steps) => {
  expect(derived([type("Maple"), ...saving])["save-only"]).toBe(steps);
});

test.each([
  [
    "Ctrl+S that writes only a setting",
    [click("table cell", "Song"), key("Delete"), key("ctrl+s", wrote(".config/a"))],
  ],
  ["a notebook that writes each change", [type("Maple", wrote("notes.txt")), key("ctrl+b", wrote("notes.txt"))]],
  ["a deletion", [click(), key("Delete"), ...inDialog(key("Return", wrote("notes.txt")))]],
  ["a paste", [key("ctrl+c"), click(), key("ctrl+v", wrote("notes.txt"))]],
  ["a lock file", [type("x"), key("ctrl+b", wrote(".~lock.notes.txt#", "notes.txt-journal"))]],
])("%s is no save", (_, log) => {
  expect(derived(log)).not.toHaveProperty("save-only");
});

test("an export is a part of the task and no plain save, and the only Save As stays in the omit", () => {
  const exporting = [key("ctrl+e"), ...inDialog(type("copy.pdf"), key("Return", wrote("copy.pdf")))];
  expect(derived([type("Maple"), save(), ...exporting])).toMatchObject({
    "save-only": "ctrl+s",
    "omit-1": "ctrl+s|ctrl+e|copy.pdf|Return",
    "omit-2": "Maple|ctrl+s",
    cancel: "ctrl+e|Escape",
  });
  const { replay: _, wander: __, ...others } = derived([type("Maple"), ...exporting]);
  expect(others).toEqual({ "omit-1": "ctrl+e|copy.pdf|Return", cancel: "ctrl+e|Escape" });
});

test("every probe first dismisses the dialog with which the application starts", () => {
  const log = [...inDialog(click("push button", "Got it")), type("a"), click("check box", "Wrap"), save()];
  for (const steps of Object.values(derived(log))) expect(steps).toStartWith("Got it|");
});

test("a click that retitles the window stays in the omit, and a document that is opened first is opened by every probe", () => {
  const under = (title, ...steps) => steps.map((each) => ({ ...each, window: { ...MAIN, title } }));
  const parts = [type("a"), click("check box", "Wrap"), save()];
  expect(derived([click("tree", "Page"), ...under("page", ...parts)])["omit-1"]).toBe("Page|Wrap|ctrl+s");
  const opening = [key("ctrl+o"), ...inDialog(type("~/notes.txt"), key("Return"))];
  const probes = Object.values(derived([...under("untitled", opening[0]), ...opening.slice(1), ...parts]));
  expect(probes).toHaveLength(5);
  for (const steps of probes) expect(steps).toStartWith("ctrl+o|~/notes.txt|Return|");
});

test("a long log gets six omits, which leave out each edit once and no save", () => {
  const log = Array.from({ length: 500 }, (_, at) => [click("table cell", "A"), type(`value ${at}`), save()]).flat();
  const omits = probesOf(log, seeded).filter(({ kind }) => kind === "omit");
  const leftOut = omits.flatMap(({ omitted }) => omitted.positions.map((at) => log[at]));
  expect(omits).toHaveLength(6);
  expect(leftOut.filter(({ operation }) => operation === "typeText")).toHaveLength(500);
  expect(leftOut.map(brief)).not.toContain("ctrl+s");
  for (const { description } of omits) expect(description.length).toBeLessThan(200);
});

test("a log of format 1, which knows neither writes nor menus, is cut where it starts afresh", () => {
  const log = readActionLog(join(FIXTURES, "recipes/calc-profit/solve.jsonl"));
  const probes = probesOf(log, () => "structured");
  expect(probes.map(({ name }) => name)).toEqual(["replay", "wander", "omit-1", "omit-2", "cancel", "save-only"]);
  expect(probes[3].omitted.description).toContain('type "Half-year results"');
  expect(probes[5].steps.map(brief)).toEqual(["ctrl+s", "waitFor", "Return"]);
  for (const each of probes.flatMap(({ steps }) => steps))
    expect(inputSchemaOf(each).safeParse(each.input).error).toBeUndefined();
});

test("typed values are one for each field, without passwords and the letters that pick from a menu", () => {
  const log = [
    type("Hinges\t12\n"),
    type("e", inMenu),
    type("hunter2", { withheld: ["text"] }),
    step("setValue", { value: 3 }),
  ];
  expect(typedIn(log)).toEqual(["Hinges", "12", "3"]);
  expect(
    JSON.stringify(probesOf([...log, save(), key("ctrl+b")], seeded).map(({ description }) => description)),
  ).not.toContain("hunter2");
});

test("a save that sets an option in its dialog gets no save-only probe, which would free that option's effect", () => {
  const options = [click("combo box", "LF"), key("Down", inMenu), key("Return", inMenu)];
  const confirm = click("push button", "Save", wrote("notes.txt"));
  const saveAs = (...steps) => derived([type("21"), key("ctrl+shift+s"), ...inDialog(...steps)]);
  expect(saveAs(...options, confirm)["save-only"]).toBeUndefined();
  expect(saveAs(...options, confirm)["omit-1"]).toBe("ctrl+shift+s|LF|Down|Return|Save");
  expect(saveAs(confirm)["save-only"]).toBe("ctrl+shift+s|Save");
});
