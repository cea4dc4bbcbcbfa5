import { homeOffsets } from "../../bundle/home-spelling";
import type { Plan } from "../../bundle/plan-schema";
import { servedBy } from "../../bundle/served-home";
import { namedInVain } from "../../checks/empty-guard";
import { gradeViews } from "../../checks/grade";
import type { TaskResult } from "../../checks/result";
import { checksOnFiles } from "../../checks/sources";
import { type FileCheck, fileChecksOf, treePathOf } from "../../checks/task/check-schema";
import type { Task } from "../../checks/task/schema";
import { type ViewSource, viewsOf } from "../../checks/view-source";
import { refusal } from "../../core/errors";
import { type FileTree, isWithin } from "../../host/file-tree";
import { isOwned } from "../../state/owned-paths";

export interface TaskGround {
  plan: Pick<Plan, "owned_paths" | "seed">;
  /** Each spelling of the captured home that the computer does not share. */
  capturedHomes: readonly string[];
  seed: FileTree;
  end: FileTree;
  /** Where the application had quit by the end: the home just before it did. */
  beforeQuit: FileTree | undefined;
  endCheckpoint: string;
}

function nameOf(task: Task, check: FileCheck): string {
  const label =
    check.id === undefined ? `check ${fileChecksOf(task.checks).indexOf(check) + 1}` : `check "${check.id}"`;
  return `In the task "${task.name}", ${label} (${check.kind} on ${check.file})`;
}

function textsOf(value: unknown): string[] {
  if (typeof value === "string") return [value];
  if (typeof value !== "object" || value === null) return [];
  return Object.entries(value).flatMap(([key, member]) => [key, ...textsOf(member)]);
}

function requireServedFile(task: Task, check: FileCheck, plan: TaskGround["plan"]): void {
  const path = treePathOf(check.file);
  const served = servedBy(plan).paths;
  if (isOwned(path, served) || (check.kind === "unchanged" && served.some((each) => isWithin(each, path)))) return;
  throw refusal(
    "task_file_not_owned",
    `${nameOf(task, check)} reads a file outside the owned paths: ${served.join(", ") || "there are none"}.`,
    "Check a file under those paths, or capture again with --state-path for this one.",
  );
}

function requireNoCapturedHome(task: Task, check: FileCheck, capturedHomes: readonly string[]): void {
  // A pointer writes each `/` of a key as `~1`.
  const texts = textsOf({ ...check, id: null, description: null }).map((text) =>
    Buffer.from(text.replaceAll("~1", "/")),
  );
  if (!capturedHomes.some((home) => texts.some((text) => homeOffsets(text, home, "utf-8").length > 0))) return;
  throw refusal(
    "task_holds_captured_home",
    `${nameOf(task, check)} holds the captured home's path, and the computer's home is elsewhere.`,
    "Check only the part below the home, with `contains` or `text_contains`.",
  );
}

function describe({ checks }: TaskResult, verdict: "fail" | "undecided"): string {
  return checks
    .filter((check) => check.verdict === verdict)
    .slice(0, 5)
    .map(({ id, expected, found }) => `check "${id}" expected ${expected}, and found ${found}`)
    .join("; ");
}

function guardsInVain(task: Task, end: ViewSource, seed: ViewSource): string[] {
  return fileChecksOf(task.checks).flatMap((check) => {
    const vain = check.kind === "unchanged" && !check.file.includes("*") && namedInVain(check, end, seed);
    return vain ? [`${nameOf(task, check)} can catch only what is added, or it holds a typo: ${vain}.`] : [];
  });
}

/** Such a task is graded with the application open, beside its lock files and before it writes its settings. */
function failsWhileOpen(task: Task, beforeQuit: FileTree | undefined, seed: ViewSource): string[] {
  if (task.read_after === "quit" || !beforeQuit) return [];
  const result = gradeViews(task, { home: viewsOf(beforeQuit), seed });
  if (result.verdict !== "fail") return [];
  return [
    `The task "${task.name}" passed only once the application had quit, so it may fail an agent that leaves it open: ${describe(result, "fail")}. Mend the check, or set "read_after": "quit".`,
  ];
}

/**
 * Refuses a task unless the environment can grade it, it fails on the seed as shipped and it passes at the end. Gives
 * the limitations of a task that is kept.
 */
export function validateTask(task: Task, ground: TaskGround): string[] {
  for (const check of fileChecksOf(task.checks)) {
    requireServedFile(task, check, ground.plan);
    requireNoCapturedHome(task, check, ground.capturedHomes);
  }
  const { endCheckpoint } = ground;
  const [seed, end] = [viewsOf(ground.seed), viewsOf(ground.end)];
  const onSeed = gradeViews(task, { home: seed, seed });
  if (onSeed.verdict === "pass") {
    throw refusal(
      "task_passes_on_seed",
      `The task "${task.name}" already passes on the seed, so an agent would be rewarded for doing nothing. Its checks: ${onSeed.checks.map(({ id }) => id).join(", ")}.`,
      "Add a check for something that the demonstration changed.",
      { result: onSeed },
    );
  }
  const given = onSeed.goals.find(({ verdict }) => verdict === "pass");
  if (given) {
    throw refusal(
      "goal_passes_on_seed",
      `In the task "${task.name}", the goal "${given.id}" already passes on the seed, so doing nothing would earn part of the score.`,
      "Add a check to the goal for something that the demonstration changed, or remove the goal, which makes its checks guards.",
      { result: onSeed },
    );
  }
  // A capture knows neither the ending nor the windows. The witness tries the checks on those.
  const onFiles = { ...task, goals: [], checks: checksOnFiles(task.checks) };
  const isDecided = onSeed.verdict === "fail" || gradeViews(onFiles, { home: seed, seed }).verdict !== "undecided";
  const atEnd = isDecided ? gradeViews(onFiles, { home: end, seed }) : undefined;
  if (atEnd?.verdict === "pass")
    return [...failsWhileOpen(onFiles, ground.beforeQuit, seed), ...guardsInVain(task, end, seed)];
  const [result, where] = atEnd ? [atEnd, `at the checkpoint "${endCheckpoint}"`] : [onSeed, "on the seed"];
  if (result.verdict === "fail") {
    throw refusal(
      "task_fails_at_end",
      `The task "${task.name}" fails ${where}: ${describe(result, "fail")}.`,
      "Mend the check, or name the checkpoint at which the task was done with --end-checkpoint.",
      { result },
    );
  }
  throw refusal(
    "task_undecided",
    `The task "${task.name}" cannot be decided ${where}: ${describe(result, "undecided")}.`,
    "Remove the cause, or capture again with --state-path for the file.",
    { result },
  );
}
