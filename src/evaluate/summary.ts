import type { EpisodeFile, StopReason } from "../bundle/episode-file";
import type { CheckResult } from "../checks/result";
import type { Verdict } from "../core/exit-status";
import type { PlannedEpisode, PlannedTask } from "./plan";
import { mean, passAtK, type Rate, rateOf, usualKs } from "./statistics";
import { type Obstacle, obstacleIn, type Unfairness, unfairnessOf } from "./unfairness";

export const EVAL_FILE = "eval.json";
const EVAL_FORMAT_VERSION = 2;
const QUOTED_CHARACTERS = 300;

/** What a summary needs of an episode. The rest stays on the disk, so that thousands fit in memory. */
export interface Attempt {
  attempt: number;
  /** Relative to the output folder. */
  folder: string;
  verdict: Verdict;
  score: number | null;
  steps: number;
  stopped_by?: StopReason | undefined;
  duration_ms: number;
  /** Why it did not pass, in words. */
  reason?: string | undefined;
  goals_met: string[];
  obstacle?: Obstacle | undefined;
}

interface Counts extends Rate {
  /** Those that were played. Rates and the mean leave out the undecided ones. */
  episodes: number;
  passed: number;
  undecided: number;
  mean_score: number | null;
  /** By k, as far as every task has k decided episodes. */
  pass_at_k: Record<string, number>;
}

export interface TaskSummary extends Counts {
  name: string;
  /** Only a family's task has it. */
  variant?: number;
  bundle: string;
  prompt: string;
  goals: ({ id: string; description: string; passed: number } & Rate)[];
  looks_unfair: Unfairness[];
  attempts: Attempt[];
}

/** All the variants of one task that were played. */
export interface FamilySummary extends Counts {
  name: string;
  bundle: string;
  variants: number;
}

export interface EvalResult extends Counts {
  format_version: typeof EVAL_FORMAT_VERSION;
  /** The episodes of this shard that are still to be played. */
  missing: number;
  stopped_by: Partial<Record<StopReason, number>>;
  tasks: TaskSummary[];
  /** Absent when no task is a family. */
  families?: FamilySummary[];
}

const described = ({ id, description, found }: CheckResult): string => `${description ?? id}: found ${found}`;

export function attemptOf({ planned, attempt, folder }: PlannedEpisode, file: EpisodeFile, output: string): Attempt {
  const { grade, error, steps, stopped_by, timings_ms } = file;
  const decisive = grade?.checks.find(({ verdict }) => verdict !== "pass" && verdict === grade.verdict);
  return {
    attempt,
    folder,
    verdict: grade?.verdict ?? "undecided",
    score: grade?.score ?? null,
    steps,
    stopped_by,
    duration_ms: timings_ms.boot + timings_ms.work + timings_ms.grade,
    reason: (error?.message ?? (decisive && described(decisive)))?.slice(0, QUOTED_CHARACTERS),
    goals_met: grade?.goals.flatMap(({ id, verdict }) => (verdict === "pass" ? id : [])) ?? [],
    obstacle: obstacleIn(planned, file, `${output}/${folder}`),
  };
}

const isDecided = ({ verdict }: Attempt): boolean => verdict !== "undecided";
const passesIn = (attempts: readonly Attempt[]): number => attempts.filter(({ verdict }) => verdict === "pass").length;

function countsOf(byTask: readonly (readonly Attempt[])[]): Counts {
  const all = byTask.flat();
  const decided = all.filter(isDecided);
  const tallies = byTask.map((attempts) => [passesIn(attempts), attempts.filter(isDecided).length] as const);
  const fewest = tallies.reduce((least, [, count]) => Math.min(least, count), decided.length);
  const atK = (k: number) => [k, mean(tallies.map(([passed, count]) => passAtK(passed, count, k))) ?? 0];
  return {
    episodes: all.length,
    passed: passesIn(all),
    undecided: all.length - decided.length,
    ...rateOf(passesIn(all), decided.length),
    mean_score: mean(decided.map(({ score }) => score ?? 0)),
    pass_at_k: Object.fromEntries(usualKs(fewest).map(atK)),
  };
}

function taskSummary({ task, bundle, variant, variants }: PlannedTask, attempts: Attempt[]): TaskSummary {
  const decided = attempts.filter(isDecided);
  const goals = (task.goals ?? []).map(({ id, description }) => {
    const passed = decided.filter(({ goals_met }) => goals_met.includes(id)).length;
    return { id, description, passed, ...rateOf(passed, decided.length) };
  });
  const { name, prompt } = task;
  return {
    name,
    ...(variants > 1 && { variant }),
    bundle: bundle.folder,
    prompt,
    ...countsOf([attempts]),
    goals,
    looks_unfair: unfairnessOf(attempts),
    attempts,
  };
}

function familiesOf(tasks: readonly TaskSummary[]): FamilySummary[] {
  const variants = tasks.filter(({ variant }) => variant !== undefined);
  return [...Map.groupBy(variants, ({ name, bundle }) => `${bundle}\0${name}`).values()].map((members) => {
    const [{ name, bundle }] = members as [TaskSummary];
    return { name, bundle, variants: members.length, ...countsOf(members.map(({ attempts }) => attempts)) };
  });
}

/** `played` is in the order of the plan. A task none of whose episodes was played is left out. */
export function summarize(played: readonly (readonly [PlannedTask, Attempt])[], missing: number): EvalResult {
  const tasks = [...Map.groupBy(played, ([planned]) => planned)].map(([planned, pairs]) =>
    taskSummary(
      planned,
      pairs.map(([, attempt]) => attempt),
    ),
  );
  const stopped_by: EvalResult["stopped_by"] = {};
  for (const [, { stopped_by: reason }] of played) if (reason) stopped_by[reason] = (stopped_by[reason] ?? 0) + 1;
  const counts = countsOf(tasks.map(({ attempts }) => attempts));
  const families = familiesOf(tasks);
  return {
    format_version: EVAL_FORMAT_VERSION,
    ...counts,
    missing,
    stopped_by,
    tasks,
    ...(families.length > 0 && { families }),
  };
}
