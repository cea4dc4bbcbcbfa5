import { readFileSync, rmSync } from "node:fs";
import { type Graded, gradeTask } from "../../checks/grade";
import type { CheckResult } from "../../checks/result";
import type { Task } from "../../checks/task/schema";
import { refusal } from "../../core/errors";
import type { Job } from "../../core/progress";
import { copyHome } from "../../desktop/home-files";
import { readActionLog, writeActionLog } from "../../driver/log/action-log";
import { passwordsAmong, withPasswords } from "../../driver/log/passwords";
import { missingField, type ReplayStep } from "../../driver/log/step";
import { folderTree } from "../../host/folder-tree";
import { publishPrivateFile } from "../../host/private-files";
import { type Asked, rightEndingOf } from "../kinds/right-ending";
import type { AuthoringSession } from "./authoring-session";
import { abridged } from "./brief";
import { endingOf, snapshotNamed } from "./checkpoints";
import { actionsIn } from "./snapshot";
import { replaceFolder, type Workspace } from "./workspace";

/** Each kind's log in a recipe. A recipe has one demonstration and one idle run, and any number of the others. */
export const SOLUTION_STEMS = { demonstration: "solve", right: "other-way", wrong: "wrong", idle: "idle" } as const;
type SolutionKind = keyof typeof SOLUTION_STEMS;
export const SOLUTION_KINDS = Object.keys(SOLUTION_STEMS) as SolutionKind[];

const SHOWN_CHECKS = 3;
const CHECK_CHARACTERS = 600;

const isSingle = (stem: string): boolean => stem === SOLUTION_STEMS.demonstration || stem === SOLUTION_STEMS.idle;

export function requireDemonstration(workspace: Workspace, asked: Asked = workspace.definition): void {
  if (rightEndingOf(asked) || workspace.solutions.includes(SOLUTION_STEMS.demonstration)) return;
  const remedy = 'Do the task in the application, then call saveSolution with the kind "demonstration".';
  throw refusal("no_demonstration", "No demonstration has been saved.", remedy);
}

/** The first few checks that did not pass, each with what it expected and what it found. */
export const unmetChecks = (checks: readonly CheckResult[]): unknown[] =>
  checks
    .filter(({ verdict }) => verdict !== "pass")
    .slice(0, SHOWN_CHECKS)
    .map(({ id, verdict, expected, found }) => abridged({ id, verdict, expected, found }, CHECK_CHARACTERS));

export function gradeOn(
  workspace: Workspace,
  task: Task,
  home: string,
  expected: "pass" | "fail",
  end: Pick<Graded, "ending" | "windows">,
) {
  const { verdict, score, checks } = gradeTask(task, {
    ...end,
    home: folderTree(home),
    seed: folderTree(workspace.path("home")),
  });
  if (verdict === expected) return { expected, verdict, score, holds: true };
  return { expected, verdict, score, holds: false, unmet: unmetChecks(checks) };
}

/** The task's verdict on the home that a solution left when it was recorded. No desktop is needed. */
export function gradeSolution(workspace: Workspace, task: Task, solution: string) {
  const isRight = solution === SOLUTION_STEMS.demonstration || solution.startsWith(SOLUTION_STEMS.right);
  const expected = isRight ? "pass" : "fail";
  const snapshot = endingOf(workspace, solution);
  const home = snapshot.homeFor(task.read_after);
  const implied = solution === SOLUTION_STEMS.demonstration ? rightEndingOf(workspace.definition) : undefined;
  const end = home && { ending: snapshot.ending ?? implied, windows: snapshot.windows };
  if (end) return { solution, ...gradeOn(workspace, task, home, expected, end) };
  const note = "Unknown until witnessBundle: the home that this task reads was not kept for it.";
  return { solution, expected, verdict: null, holds: null, note };
}

/** The log's steps with their passwords. Refuses a log that could not be played. */
function replayableSteps(log: string, passwords: readonly string[]): ReplayStep[] {
  if (actionsIn(log) === 0) {
    throw refusal("no_actions", "No action has been performed since the desktop opened.", "Act first, then save.");
  }
  const steps = withPasswords(readActionLog(log), passwordsAmong(passwords));
  const incomplete = steps.find(missingField);
  if (!incomplete) return steps;
  const message = `Action ${incomplete.line} went to a password field, and what was typed is not logged.`;
  throw refusal("log_not_replayable", message, "Pass `passwords`, if they are made up and may be shipped.");
}

function stemFor(workspace: Workspace, kind: SolutionKind, name: string | undefined): string {
  const stem = SOLUTION_STEMS[kind];
  if (isSingle(stem)) return stem;
  if (name !== undefined) return `${stem}-${name}`;
  let count = 1;
  while (workspace.solutions.includes(`${stem}-${count}`)) count++;
  return `${stem}-${count}`;
}

/** Keeps the actions since the last reset, or those up to a checkpoint, as one of the recipe's logs. */
export async function saveSolution(
  session: AuthoringSession,
  {
    kind,
    name,
    checkpoint,
    passwords = [],
  }: { kind: SolutionKind; name?: string; checkpoint?: string; passwords?: string[] },
  job: Job,
) {
  const { workspace } = session;
  const solution = stemFor(workspace, kind, name);
  const replaced = workspace.solutions.includes(solution);
  const ending = endingOf(workspace, solution);
  const marked = checkpoint === undefined ? undefined : snapshotNamed(workspace, checkpoint);
  const steps = replayableSteps((marked ?? session.recording).log, passwords);
  const taken = marked
    ? await replaceFolder(ending.folder, (staging) => copyHome(marked.folder, staging)).then(() => ({}))
    : await session.recording.snapshot(ending.folder, true, job.signal);
  const log = workspace.path(`${solution}.jsonl`);
  if (steps.some(({ password }) => password)) writeActionLog(log, steps);
  else publishPrivateFile(log, readFileSync(ending.log));
  workspace.outdate(isSingle(solution) ? "draft" : "witness");
  if (!marked) await session.closeDesktop();
  const { task } = workspace;
  return {
    solution,
    replaced,
    actions: actionsIn(ending.log),
    ...taken,
    ...(task && gradeSolution(workspace, task, solution)),
    desktopOpen: session.openRecording !== undefined,
  };
}

export function deleteSolution(workspace: Workspace, solution: string) {
  if (!workspace.solutions.includes(solution)) {
    const remedy = `The solutions are: ${workspace.solutions.join(", ") || "none"}.`;
    throw refusal("solution_not_found", `There is no solution "${solution}".`, remedy);
  }
  rmSync(workspace.path(`${solution}.jsonl`));
  rmSync(endingOf(workspace, solution).folder, { recursive: true, force: true });
  workspace.outdate(isSingle(solution) ? "draft" : "witness");
  return { solutions: workspace.solutions };
}
