import { expect, test } from "bun:test";
import { Comparison } from "../../src/author/probes/comparison";
import { findingsOf } from "../../src/author/probes/findings";
import { viewsOf } from "../../src/checks/view-source";
import { folderTree } from "../../src/host/folder-tree";
import { scratchFolder } from "../support/scratch";

const UNTOUCHED = { room: "Birch", zoom: 1, numbers: false, wrap: false, tab: "first", at: 0, alarms: [] };
const DONE = { room: "Maple", numbers: true, tab: "second" };

/** Each home has a time of its own, and each alarm a random id. */
let runs = 0;
function home(state = {}, files = {}) {
  const { room, zoom, numbers, wrap, tab, alarms } = { ...UNTOUCHED, ...state };
  runs++;
  return viewsOf(
    folderTree(
      scratchFolder({
        "plan.xml": `<plan zoom="${zoom}"><room>${room}</room><topic>Compost</topic></plan>`,
        ".config/app.json": JSON.stringify({
          numbers,
          wrap,
          tab,
          at: runs,
          alarms: alarms.map((name) => `${name} ${runs}`).join(),
        }),
        ...files,
      }),
    ),
  );
}

function findings(probes: Record<string, object>, done: object = DONE) {
  const [seed, untouched] = [home(), home()];
  const comparison = new Comparison({ seed, untouched, demonstrated: home(done) }, ["Maple"]);
  const played = Object.entries({ replay: done, ...probes }).map(([name, state]) => ({
    name,
    kind: name.replace(/-\d$/, ""),
    home: home(state),
  }));
  const { withheld, wrong } = findingsOf(comparison, untouched, played);
  return { withheld: Object.fromEntries(withheld), wrong: [...wrong] };
}

test("an omit is wrong when it lacks a change to a document or a setting, and not for a time or a dialog's state", () => {
  const { withheld, wrong } = findings({
    "omit-1": { ...DONE, room: "Birch" },
    "omit-2": { ...DONE, numbers: false },
    "omit-3": DONE,
    "omit-4": { ...DONE, zoom: 2 },
    wander: { ...DONE, zoom: 3 },
    save_only: {},
  });
  expect(wrong).toEqual(["omit-1", "omit-2", "save_only"]);
  expect(Object.keys(withheld)).toEqual(["omit-3", "omit-4"]);
});

test("an omit is wrong when it lacks a value that differs in every replay, or the lasting part of it", () => {
  const done = { ...DONE, alarms: ["Swimming"] };
  const omits = { "omit-1": DONE, "omit-2": { ...DONE, alarms: ["Untitled"] }, "omit-3": done };
  expect(findings(omits, done).wrong).toEqual(["omit-1", "omit-2"]);
});

test.each([
  ["cancel", { tab: "second" }, undefined],
  ["cancel", { numbers: true }, "did part of the task"],
  ["cancel", { zoom: 2 }, "changed the content of plan.xml"],
  ["save_only", { zoom: 2, room: "Birch " }, undefined],
  ["save_only", { room: "Oak" }, "changed the content of plan.xml"],
  ["save_only", { numbers: true }, "did part of the task"],
  ["wander", { ...DONE, zoom: 2, tab: "third" }, undefined],
  ["wander", { ...DONE, room: "Maple5" }, "more than the view, in plan.xml"],
  ["wander", { ...DONE, numbers: false }, "more than the view, in .config/app.json"],
  ["wander", { ...DONE, wrap: true }, "more than the view, in .config/app.json"],
])("a %s that leaves %j is withheld because it: %s", (kind, state, reason) => {
  const { withheld } = findings({ "omit-1": { ...DONE, numbers: false }, [kind]: state });
  expect(withheld[kind]).toEqual(reason && expect.stringContaining(reason));
});

test("a wander may put back what a hidden file remembers of an edit, but not the only effect of some steps", () => {
  const wander = { ...DONE, tab: "first" };
  expect(findings({ wander, "omit-1": { ...wander, room: "Birch" } }).withheld).toEqual({});
  expect(findings({ wander, "omit-1": wander }).withheld).toHaveProperty("wander");
});

test("a replay is in doubt for a lost change, a lost text, or a difference that the wander repeats, and not for made-up names", () => {
  const note = (name: string) => ({ [`.notes/${name}.txt`]: "Dentist" });
  const comparison = new Comparison({ seed: home(), untouched: home(), demonstrated: home(DONE, note("a")) }, [
    "Maple",
  ]);
  const doubted = (state: object, wander?: object) => {
    const replay = home({ ...DONE, ...state }, note("b"));
    return comparison.filesOf(replay, comparison.doubts(replay, wander && home({ ...DONE, ...wander }, note("c"))));
  };
  expect(doubted({}, {})).toEqual([]);
  expect(doubted({ numbers: false })).toEqual([".config/app.json"]);
  expect(doubted({ room: "Mple" })).toEqual(["plan.xml"]);
  expect(doubted({ tab: "third" }, { tab: "third" })).toEqual([".config/app.json"]);
  expect(comparison.losses(home(DONE))).not.toBeEmpty();
});

test("a window's place that the replay has as if untouched is no loss, once the wander has moved it", () => {
  const at = (place: string, state: object = DONE) => home(state, { ".config/frame.json": `{"frame":"${place}"}` });
  const comparison = new Comparison({ seed: home(), untouched: at("0,19", {}), demonstrated: at("57,50") }, []);
  expect(comparison.doubts(at("0,19"), at("20,30"))).toEqual([]);
  expect(comparison.doubts(at("0,19"), at("57,50"))).not.toBeEmpty();
});

test("an omit is wrong when it spoils a hidden file that the idle runs lack altogether", () => {
  const saved = (host: string) => home({}, { ".sessions/office.json": `{"host":"${host}"}` });
  const comparison = new Comparison({ seed: home(), untouched: home(), demonstrated: saved("office") }, []);
  expect(comparison.shortfall(saved(""), [saved("office")])).toHaveLength(1);
});
