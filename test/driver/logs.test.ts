import { describe, expect, test } from "bun:test";
import { readdirSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { readActionLog, requireWhole, writeActionLog } from "../../src/driver/log/action-log";
import { isAlikeTitle, isSameTitle } from "../../src/driver/log/titles";
import { WindowFinder } from "../../src/driver/log/window-finder";
import { WrittenFiles } from "../../src/driver/log/written-files";
import { cornersOf } from "../../src/driver/recorder/pointer-path";
import { TypedText } from "../../src/driver/recorder/typed-text";
import { scratchFolder } from "../support/scratch";

const LOGS = join(import.meta.dir, "../../fixtures/logs");

test.each(readdirSync(LOGS).filter((name) => name.endsWith(".jsonl")))(
  "the stored log %s can be played, and is written back as it was read",
  (name) => {
    const steps = readActionLog(join(LOGS, name));
    requireWhole(steps);
    expect(readdirSync(join(LOGS, "../recipes"))).toContain(basename(name, ".jsonl"));
    const copy = join(scratchFolder(), name);
    writeActionLog(copy, steps);
    expect(readActionLog(copy)).toEqual(steps);
  },
);

describe("titles", () => {
  test.each([
    ["*a.txt - Mousepad", "a.txt - Mousepad"],
    ["• a.txt (~/Documents) - Text Editor", "a.txt (~/Documents) - Text Editor"],
    ["shelf.tc [modified] — Tellico", "shelf.tc — Tellico"],
    ["LyX: ~/a.lyx (changed)", "LyX: ~/a.lyx"],
  ])("%p is %p", (first, second) => expect(isSameTitle(first, second)).toBe(true));

  test.each([
    ["RedNotebook - 03/12/24", "RedNotebook - 12/31/26"],
    ["Thursday, 31 December 2026 - Journal", "Friday, 4 February 2028 - Journal"],
    ["Notes of Dec 31, 2026 at 8:05 AM", "Notes of Feb 4, 2028 at 3:05 PM"],
    ["Paint 3 - a.png", "Paint 3 (Modified) a.png"],
    ["user@desktop: ~", "user@workstation: ~"],
    ["DB Browser - /home/user/a.db", "DB Browser - /tmp/rea-1x/home/a.db"],
  ])("%p is %p on another day or machine", (first, second) => {
    expect([isSameTitle(first, second), isAlikeTitle(first, second)]).toEqual([false, true]);
  });

  test.each([
    ["report1.txt - Mousepad", "report2.txt - Mousepad"],
    ["Untitled 1", "Untitled 2"],
    ["taxes 2023.ods", "taxes 2024.ods"],
    ["~/Documents/a.txt", "~/Backup/a.txt"],
    ["March - Thunar", "May - Thunar"],
    ["Save As", "Warning"],
  ])("%p is never %p", (first, second) => expect(isAlikeTitle(first, second)).toBe(false));
});

describe("a step's window", () => {
  const window = (key: string, title: string, more = {}) => ({ key, title, dialog: false, active: false, ...more });

  test("is the one that its number stood for before, although a twin is active", () => {
    const finder = new WindowFinder(undefined);
    const [first, twin] = [window("a", "Files"), window("b", "Files", { active: true })];
    finder.confirm(first, { number: 1 });
    expect(finder.find([first, twin], { title: "Files", dialog: false, number: 1 }, 0)).toBe(first);
    expect(finder.find([first], { title: "Files", dialog: false, number: 2 }, 0)).toBeUndefined();
    expect(finder.find([first, twin], { title: "Files", dialog: false, number: 2 }, 0)).toBe(twin);
  });

  test("may show another home, once the very title has been awaited", () => {
    const finder = new WindowFinder("/root");
    const [shown, named] = [window("a", "/root/a.db"), { title: "/home/user/a.db", dialog: false }];
    expect([0, 1000, 0].map((waited) => finder.find([shown], named, waited))).toEqual([undefined, shown, shown]);
  });

  test("is never another dialog, even in format 1", () => {
    const find = (title: string) =>
      new WindowFinder(undefined).findAnyway(
        { windows: [window("a", title, { dialog: true })] },
        { title: "Edit note 3f2a", dialog: true },
        true,
      );
    expect([find("Edit note 77c1")?.key, find("Warning")]).toEqual(["a", undefined]);
  });
});

test("a write belongs to the step before it, and so does a removal", async () => {
  const home = scratchFolder({ "a.txt": "1", "old/b.txt": "1", "still.txt": "1" });
  const files = new WrittenFiles(home);
  // The steps are given times around the writes, which no waiting then has to produce.
  const now = Date.now();
  const steps = [now - 60_000, now - 30_000, now + 30_000];
  writeFileSync(join(home, ".hidden"), "2");
  writeFileSync(join(home, "new.txt"), "2");
  rmSync(join(home, "old/b.txt"));
  for (const at of steps) files.noteStep(at);
  files.look();
  expect(steps.map((at) => files.after(at).written)).toEqual([
    undefined,
    ["new.txt", "old/b.txt", ".hidden"],
    undefined,
  ]);
});

test("a drag keeps its corners, and a way back along its own line", () => {
  const path = (...points: number[][]) => points.map(([x, y]) => ({ x, y }));
  expect(cornersOf(path([0, 0], [10, 1], [20, 0], [30, 0]))).toEqual([]);
  expect(cornersOf(path([0, 0], [20, 0], [40, 0], [40, 20], [40, 40]))).toEqual(path([40, 0]));
  expect(cornersOf(path([0, 0], [50, 0], [10, 0]))).toEqual(path([50, 0]));
});

test("text is withheld until it is known to be public, and keeps the corrections that were not seen to hold", () => {
  const text = new TypedText(false);
  text.keys.push(..."ab\bc😀\bd");
  expect(text.actions).toEqual([{ operation: "typeText", input: {}, withheld: ["text"] }]);
  Object.assign(text, { verdict: "public", correctedKeys: 4 });
  expect(text.actions.map(({ input }) => input)).toEqual([{ text: "ac😀" }, { key: "BackSpace" }, { text: "d" }]);
});
