import { expect, test } from "bun:test";
import { saveWaitMs, USUAL_SAVE_MS } from "../../src/bundle/late-saves";
import { drafted, type Lesson } from "../support/drafting";

// Preferences that land in a file which neither the seed nor the demonstration has.

const solved = { "Documents/list.txt": "eggs\nmilk\n", ".config/app/recent.txt": "list.txt\n" };
const lesson: Lesson = { prompt: 'Add "milk".', seed: { "Documents/list.txt": "eggs\n" }, end: solved };
const beside = (name: string, content: string) => ({ ...solved, [`.config/app/${name}`]: content });

test.each([
  ["app.conf", "[view]\nwrap=true\n"],
  ["plugins/spell/Settings.json", '{"language": "de"}'],
  ["preferences.xml", '<preferences><font size="30"/></preferences>'],
  ["apprc", "set wrap\n"],
])("a preference in a new %s is damage", (name, content) => {
  expect(drafted(lesson).verdictOn(beside(name, content))).toBe("fail");
});

test.each([
  ["app.conf", ""],
  ["app.conf", "[window]\nwidth=800\n[find]\nlast_search=milk\n"],
  ["app.conf.bak", "[view]\nwrap=true\n"],
  ["session.conf", "[view]\nwrap=true\n"],
  ["appstaterc", "[view]\nwrap=true\n"],
  ["GPUCache/index.ini", "[view]\nwrap=true\n"],
  ["song.lrc", "la la\n"],
])("a new %s that holds %j is not", (name, content) => {
  expect(drafted(lesson).verdictOn(beside(name, content))).toBe("pass");
});

test("a file that a run without the task wrote may come, and the choice frees all others", () => {
  const [dialog, other] = [beside("print.ini", "[print]\ncopies=2\n"), beside("app.conf", "[view]\nwrap=true\n")];
  const idles = [{ ".config/app/print.ini": "[print]\ncopies=1\n" }];
  expect([dialog, other].map(drafted({ ...lesson, idles }).verdictOn)).toEqual(["pass", "fail"]);
  expect(drafted({ ...lesson, free: ["kind:other_settings"] }).verdictOn(other)).toBe("pass");
});

test("where a replay's file has another name than the demonstration's, a third name passes", () => {
  const named = (name: string) => beside(`${name}.conf`, "[view]\nwrap=true\n");
  const draft = drafted({ ...lesson, end: named("kqzw"), replays: [named("bvxm")] });
  expect([draft.verdictOn(named("trpl")), draft.noteCodes]).toEqual(["pass", []]);
});

test("the guard does not make a grade wait for a timer", () => {
  const task = drafted(lesson).task();
  expect(task.checks).toContainEqual(expect.objectContaining({ files: "settings" }));
  expect(saveWaitMs(task, [])).toBe(USUAL_SAVE_MS);
});
