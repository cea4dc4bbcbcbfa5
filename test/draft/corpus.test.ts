import { expect, test } from "bun:test";
import { homeWith } from "../../src/audit/grading";
import { gradeViews } from "../../src/checks/grade";
import { CORPUS, measureCase } from "../support/corpus";

/** Right solutions that the drafted task fails. Each is counted in docs/benchmarks.md. */
const KNOWN_WRONG_FAILURES: Record<string, string[]> = {
  // The demonstration leaves an empty slot where the widget was, and this way removes the slot too.
  glade: ["other-way-2"],
  // The zoom and the current layer are bare lines among the drawing's own, with no name to know them by.
  librecad: ["other-way", "other-way-2"],
  // A switch that was ticked and unticked is written out, and nothing says that its value is the default.
  thunar: ["other-way-2"],
  // 0.45 is stored as 9/20, inside a category that the demonstration does not have.
  "qalculate-gtk": ["other-way-2"],
};

test.each(CORPUS)("%s: the draft passes the right solutions and fails the rest", (name) => {
  const { results, misses, notes } = measureCase(name);
  expect(notes.filter(({ code }) => code === "replay_failed" || code === "check_dropped")).toEqual([]);
  expect(results.length).toBeGreaterThanOrEqual(9);
  const expected = (KNOWN_WRONG_FAILURES[name] ?? []).map((state) => `${state}: fail`);
  expect(misses.map(({ state, verdict }) => `${state}: ${verdict}`)).toEqual(expected);
});

test("a task of two parts fails when only the setting is made", () => {
  const { task, runs } = measureCase("audacious");
  const playlist = ".config/audacious/playlists/1000.audpl";
  expect(
    gradeViews(task, { home: homeWith(runs.end, playlist, runs.seed.view(playlist)), seed: runs.seed }).verdict,
  ).toBe("fail");
});
