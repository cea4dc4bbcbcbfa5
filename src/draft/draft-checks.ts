import { type Check, type Freed, fileChecksOf, type Goal } from "../checks/task/schema";
import type { ViewSource } from "../checks/view-source";
import { expectationOf } from "../checks/wording";
import { basename } from "../host/path";
import { CHOICE_KINDS, type Choice, flipsOf } from "./choices";
import { askedBy, type Decisions, learn, passes } from "./examples";
import { contentOf, studyFile, withCounts } from "./files/file-study";
import { emptyFolders, folderGuards } from "./files/folders";
import { documentAt, type Subject, subjectsOf } from "./files/subjects";
import { checksAndGoals } from "./goals";
import { meantChanges } from "./meant";
import type { Note } from "./notes";
import type { Runs, Scene } from "./scene";
import { type Drafted, joined, settled, together } from "./study";
import { valueNotes } from "./value-notes";
import { holdsWords } from "./values/typed";

export interface Lessons extends Omit<Runs, "others"> {
  /** It decides nothing, and is only held against the checks for the notes. */
  prompt: string;
  /** The demonstration's home while the application was still running. */
  beforeQuit?: ViewSource | undefined;
  /** Other right solutions, and wrong ones. */
  passes: readonly ViewSource[];
  fails: readonly ViewSource[];
  /** Ids of choices, or `kind:KIND`. */
  free: readonly string[];
  hold: readonly string[];
}

export interface DraftedChecks {
  /** Empty when the demonstration shows nothing that the seed lacks. */
  checks: Check[];
  goals: Goal[];
  freed: Freed[];
  read_after: "settle" | "quit";
  choices: Choice[];
  notes: Note[];
  /** The replays that the task passes. */
  replays: ViewSource[];
}

const MOST_FILES_SEARCHED = 20;

/** Tells whether a text is in one of the files, reading each at most once and only when asked. */
function searchOf(homes: readonly ViewSource[], subjects: readonly Subject[]): (text: string) => boolean {
  const paths = subjects
    .toSorted((left, right) => Number(left.change === "none") - Number(right.change === "none"))
    .slice(0, MOST_FILES_SEARCHED);
  let contents: string[] | undefined;
  return (text) => {
    contents ??= homes.flatMap((home) => paths.map(({ path }) => contentOf(documentAt(home, path)).toLowerCase()));
    return contents.some((content) => content.includes(text.toLowerCase()));
  };
}

/** Studies every file, and holds what a prior would free although it is the task. */
function studyHomes(runs: Runs, scene: Scene) {
  const subjects = subjectsOf(runs, scene);
  const documents = subjects.filter(({ role }) => role === "document");
  const isInEdited = searchOf(
    [runs.seed, runs.end],
    documents.filter(({ change }) => change !== "none"),
  );
  const names = [...new Set(documents.map(({ path }) => basename(path)))].filter((name) => name.includes("."));
  const echoes = (value: string): boolean =>
    (value.includes(".") &&
      names.some((name) => value.includes(name) || value.includes(encodeURIComponent(name.toWellFormed())))) ||
    scene.typed.in(value).some((text) => text.length > 3 && value.length > text.length + 2 && isInEdited(text));
  const hasEditedDocument = documents.some(({ change }) => change !== "none");
  const { covered, ...folders } = folderGuards(subjects, runs, scene);
  const study = together([
    ...subjects
      .filter((subject) => !covered.has(subject))
      .map((subject) => studyFile(subject, { runs, scene, echoes, hasEditedDocument })),
    settled({ ...folders, requirements: emptyFolders(runs, scene) }),
  ]);
  const drafts = new WeakMap<Decisions, Required<Drafted>>();
  const draftWith = (decisions: Decisions): Required<Drafted> =>
    drafts.getOrInsertComputed(decisions, () =>
      withCounts(joined([study.draft((choice) => decisions.get(choice)?.held ?? choice.held)]), subjects, runs),
    );

  const byPriors: Decisions = new Map();
  const { requirements } = draftWith(byPriors);
  const stores = subjects.filter(
    ({ file, role }) => role === "document" || requirements.some((each) => each.file === file && each.isInDocument),
  );
  const isInStore = searchOf([runs.seed], stores);
  const isInSeed = (text: string): boolean =>
    isInStore(text) || documents.some(({ path, change }) => change !== "new" && holdsWords(path, text));
  const isLookedUp = (text: string): boolean =>
    isInSeed(text) || documents.some(({ path }) => holdsWords(path, text) || text.endsWith(path));
  const meant = meantChanges(study.choices, { requirements, omitCount: runs.omits.length, isLookedUp }, scene);
  const decisions: Decisions =
    meant.size === 0 ? byPriors : new Map([...meant].map(([choice, because]) => [choice, { held: true, because }]));
  return { subjects, choices: study.choices, decisions, draftWith, isInSeed };
}

/**
 * Leaves out what would fail a right run for no fault of its own: a check that the demonstration fails, and a guard on a
 * hidden file that the application changes by itself.
 */
function withoutUnsound(
  drafted: Required<Drafted>,
  runs: Runs,
  witnesses: readonly ViewSource[],
  isHidden: (file: string) => boolean,
): Required<Drafted> {
  const [notes, freed] = [[...drafted.notes], [...drafted.freed]];
  const isSound = (check: Check, isGuard: boolean): boolean => {
    const [first] = fileChecksOf([check]);
    const file = first?.file ?? "";
    const homes = isGuard && isHidden(file) ? [runs.end, ...witnesses] : [runs.end];
    if (!first || homes.every((home) => passes([check], home, runs.seed))) return true;
    if (!isGuard)
      notes.push({
        code: "check_dropped",
        file,
        message: `A check on ${file} was left out, as the demonstration fails it: ${expectationOf(first)}.`,
      });
    else if (isHidden(file) && !drafted.requirements.some((each) => each.file === file))
      freed.push({ file, by: "run", because: "it changes when the application is merely used" });
    else
      notes.push({
        code: "unguarded",
        file,
        message: `Other changes to ${file} go unnoticed: no guard for it holds in every right run.`,
      });
    return false;
  };
  const requirements = drafted.requirements.map((each) => ({
    ...each,
    checks: each.checks.filter((check) => isSound(check, false)),
  }));
  // What the seed passes too asks for nothing, and must earn nothing.
  const { asking = [], guarding = [] } = Object.groupBy(requirements, ({ checks }) =>
    passes(checks, runs.seed, runs.seed) ? "guarding" : "asking",
  );
  return {
    requirements: asking,
    guards: [...askedBy({ requirements: guarding }), ...drafted.guards.filter((guard) => isSound(guard, true))],
    scoreGuards:
      requirements.length > 1 ? drafted.scoreGuards.filter((guard) => passes([guard], runs.end, runs.seed)) : [],
    freed,
    notes,
  };
}

/** From homes to checks. */
export function draftChecks(lessons: Lessons, scene: Scene): DraftedChecks {
  const { seed, end, idles, beforeQuit } = lessons;
  const runs: Runs = { ...lessons, others: [...lessons.passes, ...(beforeQuit ? [beforeQuit] : [])] };
  const { subjects, choices, draftWith, isInSeed, ...studied } = studyHomes(runs, scene);
  const flips = flipsOf(choices, lessons.free, lessons.hold);
  const flipped = choices.flatMap((choice) =>
    flips.has(choice.id)
      ? [[choice, { held: flips.get(choice.id) === true, because: "the author chose so" }] as const]
      : [],
  );
  const start: Decisions = flipped.length === 0 ? studied.decisions : new Map([...studied.decisions, ...flipped]);

  const room = {
    seed,
    choices: choices.filter(({ id }) => !flips.has(id)),
    draftWith,
    rights: [end, ...lessons.replays],
    wrongs: [seed, ...idles],
  };
  const draftFrom = (example: ViewSource): Required<Drafted> => {
    const own = studyHomes({ ...runs, end: example, replays: [], omits: [] }, { ...scene, isCalibrated: false });
    return own.draftWith(own.decisions);
  };
  const { decisions, drafted: learned } = learn(lessons, start, room, draftFrom);
  const needsQuit = beforeQuit !== undefined && !passes(askedBy(learned), beforeQuit, seed);
  const hidden = new Set(
    subjects.filter(({ role, isOneOfMany }) => role === "hidden" && !isOneOfMany).map(({ file }) => file),
  );
  const solved = lessons.replays.filter((replay) => passes(askedBy(learned), replay, seed));
  const drafted = withoutUnsound(
    learned,
    runs,
    [...solved, ...idles, ...(beforeQuit && !needsQuit ? [beforeQuit] : [])],
    (file) => hidden.has(file),
  );
  const replays = solved.filter((replay) => passes(drafted.guards, replay, seed));

  const notes = [...drafted.notes];
  if (replays.length < lessons.replays.length)
    notes.push({
      code: "replay_failed",
      message: "A replay of the demonstration did not end as the demonstration did, so the task fails it.",
    });
  if (replays.length === 0) {
    const message =
      "The draft is uncalibrated: with no replay, times, ids and counters were told from the task by general signs alone, so it may fail a right solution. `rea build` replays the demonstration.";
    notes.push({ code: "uncalibrated", message });
  }
  const listed = choices
    .map(
      ({ change, ...choice }, index): Choice => ({
        ...choice,
        ...decisions.get(choices[index] as (typeof choices)[number]),
      }),
    )
    .sort((left, right) => CHOICE_KINDS.indexOf(left.kind as never) - CHOICE_KINDS.indexOf(right.kind as never));
  if (drafted.requirements.length === 0)
    return { checks: [], goals: [], freed: [], read_after: "settle", choices: listed, notes, replays };
  if (needsQuit)
    notes.push({
      code: "read_after_quit",
      message: 'A checked value reached the disk only as the application closed, so the task has read_after: "quit".',
    });
  return {
    ...checksAndGoals(drafted, scene),
    freed: drafted.freed,
    read_after: needsQuit ? "quit" : "settle",
    choices: listed,
    notes: [...notes, ...valueNotes(lessons.prompt, drafted.requirements, scene.typed, isInSeed)],
    replays,
  };
}
