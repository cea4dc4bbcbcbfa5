import { gradeViews } from "../checks/grade";
import { checksOnFiles } from "../checks/sources";
import type { Task } from "../checks/task/schema";
import { type ViewSource, viewsOf } from "../checks/view-source";
import type { FileTree } from "../host/file-tree";
import { type FileTrials, trialsOf } from "./file-trials";
import { freedIn } from "./freed";
import { verdictWith } from "./grading";
import { coarseToFine } from "./sampling";
import type { Audit } from "./schema";
import { type AuditedFile, auditedFiles, type Homes } from "./scope";
import { Tally } from "./tally";
import type { Series, Trial } from "./trial";

/** In nodes that are graded, so that the same task gets the same audit on any machine. */
const BUDGET = 1_000_000;
/** What any grading costs, however small the file. */
const COST_OF_TRIAL = 100;
/** Each series gets this many trials, whatever they cost. */
const LEAST_TRIALS = 3;
const MOST_UNTOUCHED_FILES = 64;
const MOST_TOUCHED_FILES = 256;
const TRIES_FOR_AN_EXAMPLE = 3;
/** For a task whose checks are far slower than their files are large. */
const TIME_LIMIT_MS = 60_000;

type AuditedTask = Pick<Task, "name" | "checks" | "freed">;

/** Documents before hidden files, and of each kind an even sample. */
function chosen(files: readonly AuditedFile[], most: number): AuditedFile[] {
  const { true: documents = [], false: hidden = [] } = Object.groupBy(files, ({ isDocument }) => `${isDocument}`);
  const isRead = ({ readers }: AuditedFile) => Number(readers.length > 0);
  // A document that no check reads is a hole, and a hidden file that one does is likely to matter.
  return [
    ...[...coarseToFine(documents)].sort((left, right) => isRead(left) - isRead(right)),
    ...[...coarseToFine(hidden)].sort((left, right) => isRead(right) - isRead(left)),
  ].slice(0, most);
}

/** Gives each turn to the series that has cost least so far. Says whether all of them came to their end. */
function runWithinBudget(series: readonly Series[], run: (trial: Trial) => void, deadline: number): boolean {
  const open = series.map((trials) => ({ trials, spent: 0, count: 0 }));
  let [spent, isComplete] = [0, true];
  while (open.length > 0 && performance.now() < deadline) {
    const turn = open.reduce((least, each) => (each.spent < least.spent ? each : least));
    const next = turn.trials.next();
    if (next.done || (spent > BUDGET && turn.count >= LEAST_TRIALS)) {
      open.splice(open.indexOf(turn), 1);
      isComplete &&= next.done === true;
      continue;
    }
    run(next.value);
    const cost = next.value.cost + COST_OF_TRIAL;
    [turn.spent, turn.count, spent] = [turn.spent + cost, turn.count + 1, spent + cost];
  }
  return isComplete && open.length === 0;
}

function findExamples(files: readonly FileTrials[], tally: Tally, run: (trial: Trial) => void, deadline: number): void {
  const tries = new Map<string, number>();
  for (const { examples } of files) {
    let spent = 0;
    for (const trial of Iterator.from(examples ?? [])) {
      const { excuse, cost } = trial;
      if (performance.now() > deadline || spent > BUDGET / 10) break;
      spent += cost >> 4;
      const count = tries.get(excuse?.because ?? "") ?? 0;
      if (!excuse || tally.hasExampleOf(excuse) || count >= TRIES_FOR_AN_EXAMPLE) continue;
      tries.set(excuse.because, count + 1);
      spent += cost;
      run(trial);
    }
  }
}

function gradeRightRuns(task: AuditedTask, { seed, replays = [], solutions = [] }: Homes, tally: Tally): void {
  for (const home of [...replays, ...solutions]) {
    const { verdict, checks } = gradeViews(task, { home, seed });
    tally.count("pass", verdict, () => {
      const { id, file = "", found } = checks.find((check) => check.verdict === verdict) ?? {};
      const description = `The task does not pass another right run: its check "${id}" found ${found}.`;
      return { kind: "another_run", expected: "pass", verdict, file, description };
    });
  }
}

/**
 * Alters a solved home in ways that must fail and in ways that must pass, and reports each that the task gets wrong.
 * It goes by the task and the homes alone, so it shares no guess with whoever wrote the task.
 */
export function auditViews(whole: AuditedTask, homes: Homes): Audit {
  const task = { name: whole.name, freed: whole.freed, checks: checksOnFiles(whole.checks) };
  const tally = new Tally();
  if (gradeViews(task, { home: homes.end, seed: homes.seed }).verdict !== "pass") {
    const note = "The task does not pass its own solution, so there was nothing to alter.";
    return { ...tally.figures, complete: false, note };
  }
  const all = auditedFiles(task.checks, homes);
  const { true: touched = [], false: untouched = [] } = Object.groupBy(all, ({ isTouched }) => `${isTouched}`);
  const files = [...chosen(touched, MOST_TOUCHED_FILES), ...chosen(untouched, MOST_UNTOUCHED_FILES)].map((file) => ({
    path: file.path,
    ...trialsOf(file, freedIn(task.freed ?? [], file.path), homes),
  }));

  const deadline = performance.now() + TIME_LIMIT_MS;
  const run = (trial: Trial) => tally.add(trial, verdictWith(trial.file, trial.altered, homes));
  const hasEnded = runWithinBudget(
    files.flatMap(({ series }) => series),
    run,
    deadline,
  );
  findExamples(files, tally, run, deadline);
  gradeRightRuns(task, homes, tally);
  return {
    ...tally.figures,
    complete: hasEnded && files.length === all.length && files.every(({ isWhole }) => isWhole),
    unreadable: files.flatMap(({ path, unreadable }) => (unreadable ? { file: path, reason: unreadable } : [])),
    ...(performance.now() > deadline && { note: `The audit stopped after ${TIME_LIMIT_MS / 1000} s.` }),
  };
}

/** The homes of `Homes`, as files. */
export interface AuditRequest {
  task: AuditedTask;
  seed: FileTree;
  end: FileTree;
  idles?: readonly FileTree[] | undefined;
  replays?: readonly FileTree[] | undefined;
  solutions?: readonly FileTree[] | undefined;
  /** How a grader sees a home, where that is less than all of it. */
  read?: (home: FileTree) => ViewSource;
}

export function auditTask({ task, seed, end, idles, replays, solutions, read = viewsOf }: AuditRequest): Audit {
  const all = (homes: readonly FileTree[] = []) => homes.map((home) => read(home));
  return auditViews(task, {
    seed: read(seed),
    end: read(end),
    idles: all(idles),
    replays: all(replays),
    solutions: all(solutions),
  });
}
