import { type Check, type Freed, fileChecksOf } from "../checks/task/check-schema";
import type { Task } from "../checks/task/schema";
import type { ViewSource } from "../checks/view-source";
import { expectationOf } from "../checks/wording";
import { basename } from "../host/path";
import { CHOICE_KINDS, type Choice, flipsOf } from "./choices";
import { askedBy, type Decisions, heldIn, learn, passes } from "./examples";
import { contentOf, studyFile } from "./files/file-study";
import { emptyFolders, folderGuards, withCounts } from "./files/folders";
import { documentAt, type Subject, subjectsOf } from "./files/subjects";
import { checksAndGoals } from "./goals";
import { meantChanges } from "./meant";
import { type Note, note } from "./notes";
import { type Runs, type Scene, withTildeForHome } from "./scene";
import { studyUnwritten } from "./settings/unwritten";
import { type Drafted, joined, settled } from "./study";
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

/** `checks` is empty when the demonstration shows nothing that the seed lacks. */
export interface DraftedChecks extends Pick<Task, "read_after" | "goals" | "checks" | "freed" | "held"> {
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
  const edited = documents.filter(({ change }) => change !== "none");
  const isInEdited = searchOf([runs.seed, runs.end], edited);
  const names = [...new Set(documents.map(({ path }) => basename(path)))].filter((name) => name.includes("."));
  const echoes = (value: string): boolean =>
    (value.includes(".") &&
      names.some((name) => value.includes(name) || value.includes(encodeURIComponent(name.toWellFormed())))) ||
    scene.typed.in(value).some((text) => text.length > 3 && value.length > text.length + 2 && isInEdited(text));
  const around = { runs, scene, echoes, hasEditedDocument: edited.length > 0 };
  const { covered, ...folders } = folderGuards(subjects, runs, scene);
  const ofFiles = new Map(subjects.filter((each) => !covered.has(each)).map((each) => [each, studyFile(each, around)]));
  const studies = [...ofFiles.values(), ...studyUnwritten(ofFiles, runs, around, scene)];
  studies.push(settled({ ...folders, requirements: emptyFolders(runs, scene) }));
  const choices = studies.flatMap((study) => study.choices);
  const drafts = new WeakMap<Decisions, Required<Drafted>>();
  const draftWith = (decisions: Decisions): Required<Drafted> =>
    drafts.getOrInsertComputed(decisions, () =>
      withCounts(
        joined(studies.map((study) => study.draft((choice) => heldIn(decisions, choice)))),
        subjects,
        runs,
        scene,
      ),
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
  const onDocuments = askedBy({ requirements: requirements.filter(({ isInDocument }) => isInDocument) });
  const isRight = (home: ViewSource): boolean => passes(onDocuments, home, runs.seed);
  // Checks that a replay fails would blame the probe for chance.
  const spoilsDocument = (omit: number): boolean =>
    runs.replays.length > 0 && !isRight(runs.omits[omit] as ViewSource) && runs.replays.every(isRight);
  const meant = meantChanges(
    choices,
    { requirements, omitCount: runs.omits.length, spoilsDocument, isLookedUp },
    scene,
  );
  const decisions: Decisions =
    meant.size === 0 ? byPriors : new Map([...meant].map(([choice, because]) => [choice, { held: true, because }]));
  return { subjects, choices, decisions, draftWith, isInSeed };
}

/**
 * Leaves out what would fail a right run for no fault of its own: a check that the demonstration fails, and a guard on a
 * hidden file that the application changes by itself. Of a file of preferences, that is a loss which a note must tell.
 */
function withoutUnsound(
  drafted: Required<Drafted>,
  runs: Runs,
  witnesses: ViewSource[],
  hidden: Set<string>,
  hasOtherGoal = false,
) {
  const [notes, freed] = [[...drafted.notes], [...drafted.freed]];
  const isSound = (check: Check, isGuard: boolean): boolean => {
    const [first] = fileChecksOf([check]);
    const file = first?.file ?? "";
    const homes = isGuard && hidden.has(file) ? [runs.end, ...witnesses] : [runs.end];
    if (!first || homes.every((home) => passes([check], home, runs.seed))) return true;
    if (!isGuard) notes.push(note("check_dropped", { file, what: expectationOf(first) }));
    else if (hidden.has(file) && !("new_keys" in first) && !drafted.requirements.some((each) => each.file === file))
      freed.push({ file, by: "run", because: "it changes when the application is merely used" });
    else notes.push(note("unguarded", { file }));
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
      requirements.length + Number(hasOtherGoal) > 1
        ? drafted.scoreGuards.filter((guard) => passes([guard], runs.end, runs.seed))
        : [],
    freed,
    notes,
  };
}

/** The places of one file that are free for the same reason become one entry. */
function gathered(freed: readonly Freed[], scene: Scene): Freed[] {
  const alike = Map.groupBy(freed, ({ file, places, only, by, because }) => [file, !places, only, by, because].join());
  return [...alike.values()].map(([first, ...rest]) => ({
    ...(first as Freed),
    because: withTildeForHome(first?.because ?? "", scene),
    ...(first?.places && { places: [...new Set([first, ...rest].flatMap(({ places = [] }) => places))] }),
  }));
}

/** From homes to checks. */
export function draftChecks(lessons: Lessons, scene: Scene): DraftedChecks {
  const { seed, end, idles, beforeQuit } = lessons;
  const runs: Runs = { ...lessons, others: [...lessons.passes, ...(beforeQuit ? [beforeQuit] : [])] };
  const { subjects, choices, draftWith, isInSeed, ...studied } = studyHomes(runs, scene);
  const flips = new Map(flipsOf(choices, lessons.free, lessons.hold));
  const start: Decisions = flips.size === 0 ? studied.decisions : new Map([...studied.decisions, ...flips]);

  const unflipped = choices.filter((choice) => !flips.has(choice));
  const room = { seed, choices: unflipped, draftWith, rights: [end, ...lessons.replays], wrongs: [seed, ...idles] };
  const draftFrom = (example: ViewSource): Required<Drafted> => {
    const own = studyHomes({ ...runs, end: example, replays: [], omits: [] }, { ...scene, isCalibrated: false });
    return own.draftWith(own.decisions);
  };
  const { decisions, drafted: learned } = learn(lessons, start, room, draftFrom);
  const needsQuit = beforeQuit !== undefined && !passes(askedBy(learned), beforeQuit, seed);
  const hidden = subjects.filter(({ role, isOneOfMany }) => role === "hidden" && !isOneOfMany);
  const solved = lessons.replays.filter((replay) => passes(askedBy(learned), replay, seed));
  const witnesses = [...solved, ...idles, ...(beforeQuit && !needsQuit ? [beforeQuit] : [])];
  const drafted = withoutUnsound(learned, runs, witnesses, new Set(hidden.map(({ file }) => file)), scene.hasOtherGoal);
  const { notes, requirements, guards, freed } = drafted;
  const replays = solved.filter((replay) => passes(guards, replay, seed));
  if (replays.length < lessons.replays.length) notes.push(note("replay_failed"));
  if (replays.length === 0) notes.push(note("uncalibrated"));

  const decided = choices
    .map((choice) => ({
      ...choice,
      description: withTildeForHome(choice.description, scene),
      ...decisions.get(choice),
    }))
    .sort((left, right) => CHOICE_KINDS.indexOf(left.kind) - CHOICE_KINDS.indexOf(right.kind));
  const found = { choices: decided.map(({ change, opens, ...choice }) => choice), notes, replays };
  if (requirements.length === 0 && !scene.hasOtherGoal) {
    const saved = subjects.filter(({ role, change }) => role === "document" && change === "changed");
    const unexplained = saved.filter(({ file }) => !notes.some((each) => each.file === file));
    notes.unshift(...unexplained.map(({ file }) => note("not_compared", { file })));
    return { read_after: "settle", goals: [], checks: [], ...found };
  }
  if (needsQuit) notes.push(note("read_after_quit"));
  notes.push(...valueNotes(lessons.prompt, requirements, scene.typed, isInSeed));
  const held = decided.flatMap(({ id, description, held, opens }) =>
    held && opens ? { id, description, ...opens() } : [],
  );
  return {
    read_after: needsQuit ? "quit" : "settle",
    ...checksAndGoals(drafted, scene),
    ...(freed.length > 0 && { freed: gathered(freed, scene) }),
    ...(held.length > 0 && { held }),
    ...found,
  };
}
