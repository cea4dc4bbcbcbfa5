import { USUAL_SAVE_MS, unmeasuredWaitMs } from "../bundle/late-saves";
import { fileChecksOf, treePathOf, withIds } from "../checks/task/check-schema";
import { MAX_SAVE_MS, type Task } from "../checks/task/schema";
import { SQLITE_LOG_SUFFIXES } from "../core/sqlite-files";
import type { LogStep } from "../driver/log/step";

/** What one run wrote after each of its steps. */
export type Writes = readonly Pick<LogStep, "written" | "writtenAfterMs">[];

export interface TimedReplay {
  writes: Writes;
  took_ms: number;
}

/** A write this soon after a step is that step's own doing. */
const PROMPT_MS = 400;
/** Two delays are one timer's if the shorter is this share of the longer. */
const STEADY_SHARE = 0.75;
/** The added part covers a button's animation, on a route that the demonstration did not take. */
const withMargin = (ms: number): number => Math.ceil((1.5 * ms + 300) / 50) * 50;

/** The steps after which a run wrote the file, and how long each write took. */
function writesOf(path: string, run: Writes): { step: number; afterMs: number }[] {
  const names = ["", ...SQLITE_LOG_SUFFIXES].map((suffix) => path + suffix);
  return run.flatMap(({ written = [], writtenAfterMs = 0 }, step) =>
    written.some((name) => names.includes(name)) ? { step, afterMs: writtenAfterMs } : [],
  );
}

/**
 * A timer's write is noted after whichever step came last, so one run can make it look prompt. Runs at different paces
 * cannot: a file is saved at once only if each of them wrote it soon after the same step. Any other file gets at least
 * the wait of one that was never measured. A long delay that differs from run to run may be the rest of a timer that runs
 * by itself, and of its period only this is known: it fired within the replay.
 */
function waitFor(path: string, runs: readonly Writes[], replayMs: number): number {
  const writes = runs.map((run) => writesOf(path, run));
  const slowest = writes.flat().reduce((most, { afterMs }) => Math.max(most, afterMs), 0);
  const lastSteps = new Set(writes.map((each) => each.at(-1)?.step));
  const isPrompt = slowest <= PROMPT_MS && lastSteps.size === 1 && !lastSteps.has(undefined);
  if (isPrompt) return withMargin(slowest);
  const isSteady = writes.every((each) => each.some(({ afterMs }) => afterMs >= STEADY_SHARE * slowest));
  const longest = slowest > USUAL_SAVE_MS && !isSteady ? Math.max(slowest, replayMs) : slowest;
  return Math.min(MAX_SAVE_MS, Math.max(withMargin(longest), unmeasuredWaitMs(path)));
}

/** Adds `saved_within_ms`, for the files of the task's goals and for the other graded files that the steps wrote. */
export function withSaveTimes(task: Task, demonstration: Writes, replay: TimedReplay | undefined): Task {
  if (replay?.writes.length !== demonstration.length || task.read_after === "quit") return task;
  const runs = [demonstration, replay.writes];
  const earning = new Set(task.goals?.flatMap((goal) => goal.checks));
  const paths = withIds(task.checks).flatMap((check) =>
    fileChecksOf([check])
      .map(({ file }) => treePathOf(file))
      .filter((path) => earning.has(check.id) || runs.some((run) => writesOf(path, run).length > 0)),
  );
  if (paths.length === 0) return task;
  const { goals, checks, freed, held, ...heading } = task;
  const saved_within_ms = Object.fromEntries(paths.map((path) => [path, waitFor(path, runs, replay.took_ms)]));
  return { ...heading, saved_within_ms, goals, checks, ...(freed && { freed }), ...(held && { held }) };
}
