import { expect, test } from "bun:test";
import { gradeViews } from "../../src/checks/grade";
import { viewsOf } from "../../src/checks/view-source";
import { draftChecks } from "../../src/draft/draft-checks";
import { lessonsOf } from "../../src/draft/draft-task";
import { folderTree } from "../../src/host/folder-tree";
import { CASES, CORPUS, type LabelledTask, openCase, openRecipe } from "../support/corpus";

/** Right solutions that the drafted task fails with no choice flipped. */
const KNOWN_WRONG_FAILURES: Record<string, string[]> = {
  // The prompt leaves a place, a size, a shade, a name or a wording open, and the draft holds the demonstration's.
  "background-open-shade-pptx": ["pass-next-swatch"],
  "chart-xlsx": ["pass-elsewhere", "pass-no-legend", "pass-resized"],
  "column-width-xlsx": ["pass-dragged-wider"],
  "csv-to-xlsx": ["pass-sheet1"],
  "dropdown-xlsx": ["pass-no-error-box"],
  "image-docx": ["pass-inline", "pass-larger"],
  "ranking-text": ["pass-commas", "pass-header"],
  "slide-image-pptx": ["pass-elsewhere", "pass-larger"],
  "thunderbird-filter": ["pass-conditions-swapped", "pass-listed-last"],
  "transition-pptx": ["pass-other-duration", "pass-title-only-layout"],
  feathernotes: ["other-way"],
  glade: ["other-way-2"],
  gnote: ["other-way"],
  liferea: ["other-way"],
  sylpheed: ["other-way", "other-way-2"],
  tellico: ["other-way-2"],
  // A key appears that no run wrote, and nothing says that its value is the default.
  "chromium-home-button": ["pass-after-browsing", "pass-other-switch-undone"],
  thunar: ["other-way-2"],
  // The zoom and the current layer are bare lines among the drawing's own, and no wander probe was recorded.
  librecad: ["other-way", "other-way-2"],
  // Another route stores the same thing in another form.
  gnucash: ["other-way"],
  grisbi: ["other-way"],
  "libreoffice-impress": ["other-way"],
  "qalculate-gtk": ["other-way", "other-way-2"],
};

function expectVerdicts({ name, request, seed: seedFolder, states }: LabelledTask) {
  const { lessons, scene } = lessonsOf(request);
  const { checks, notes } = draftChecks(lessons, scene);
  expect(notes.filter(({ code }) => ["replay_failed", "check_dropped", "unguarded"].includes(code))).toEqual([]);
  const seed = viewsOf(folderTree(seedFolder));
  const verdictOn = (home: string) => gradeViews({ name, checks }, { home: viewsOf(folderTree(home)), seed }).verdict;
  const misses = states.filter(({ home, expected }) => verdictOn(home) !== expected).map((state) => state.name);
  expect(states.length).toBeGreaterThan(0);
  expect(misses).toEqual(KNOWN_WRONG_FAILURES[name] ?? []);
}

test.each(CORPUS)("the recipe %s: no wrong solution passes", (name) => expectVerdicts(openRecipe(name)));
test.each(CASES)("the case %s: no wrong solution passes", (name) => expectVerdicts(openCase(name)));
