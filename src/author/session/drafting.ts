import { existsSync, renameSync } from "node:fs";
import { auditTask } from "../../audit/audit-task";
import type { Audit } from "../../audit/schema";
import { refusal } from "../../core/errors";
import type { Job } from "../../core/progress";
import type { DraftResult } from "../../draft/draft-task";
import { folderTree } from "../../host/folder-tree";
import type { AuthoringSession } from "./authoring-session";
import { screenshotAt, shortList } from "./brief";
import { buildUpTo } from "./building";
import { endingOf } from "./checkpoints";
import { replayShortfall } from "./replay-shortfall";
import { requireDemonstration, SOLUTION_STEMS } from "./solutions";
import { evidenceAt } from "./status";
import { adoptTask, readTask, verdictsOf } from "./task-editing";
import { TASK_FILE, type Workspace } from "./workspace";

const REPLAYED = "runs/demonstration";

const describeAudit = ({ survivors, ...figures }: Audit) => ({ ...figures, survivors: shortList(survivors) });

function describeReplay(workspace: Workspace, job: Job) {
  const recorded = endingOf(workspace, SOLUTION_STEMS.demonstration).lastHome;
  if (!existsSync(recorded)) return undefined;
  const idle = workspace.built("runs/open-and-close/home");
  const homes = { start: workspace.path("home"), recorded, replayed: workspace.built(REPLAYED, "home") };
  const missed = replayShortfall({ ...homes, idle: existsSync(idle) ? idle : undefined }, job);
  if (missed.length === 0) return undefined;
  return {
    message: "These files changed as you recorded, and not in the replay. If the task is in one, record it again.",
    files: shortList(missed),
    ...screenshotAt(workspace.built(REPLAYED, "after.png")),
  };
}

export async function draftTask(
  session: AuthoringSession,
  request: { prompt: string; learnFromSolutions?: boolean; discardEdits?: boolean },
  job: Job,
) {
  const { workspace } = session;
  const { prompt, learnFromSolutions: learnFromExamples = false } = request;
  requireDemonstration(workspace);
  if (workspace.hasOwnTask) {
    const remedy = "Pass discardEdits to draft anew, or go on with editTask.";
    if (!request.discardEdits) throw refusal("task_edited", "A new draft would replace the edited task.", remedy);
    renameSync(workspace.path(TASK_FILE), workspace.path("task.discarded.json"));
  }
  workspace.define({ prompt });
  workspace.outdate("draft");
  const { runs } = await buildUpTo(session, "draft", job, { learnFromExamples });
  const { calibrated, notes, audit } = evidenceAt<DraftResult>(workspace.built("draft.json")).normalized_result;
  const task = workspace.requireTask();
  // A plain `rea build` does not learn from the other solutions, so the recipe has to carry this task.
  if (learnFromExamples) adoptTask(workspace, task);
  return {
    task: readTask(workspace),
    calibrated,
    notes: shortList(notes),
    failedRuns: shortList(runs.flatMap(({ name, reason }) => (reason ? { name, reason } : []))),
    replayDiffers: describeReplay(workspace, job),
    audit: audit && describeAudit(audit),
    verdicts: verdictsOf(workspace, task),
  };
}

/** Audits the task on the replayed demonstration, with whichever calibrating runs the draft had. */
export async function auditCurrentTask(session: AuthoringSession, job: Job) {
  const { workspace } = session;
  workspace.requireTask();
  await buildUpTo(session, "draft", job);
  const task = workspace.requireTask();
  const homesOf = (...runs: string[]) =>
    runs
      .map((name) => workspace.built("runs", name, "home"))
      .filter((home) => existsSync(home))
      .map((home) => folderTree(home));
  job.progress({ phase: "audit", message: "Auditing the task" });
  const audit = auditTask({
    task,
    seed: folderTree(workspace.path("home")),
    end: folderTree(workspace.built(REPLAYED, "home")),
    idles: homesOf("open-and-close", "idle"),
    replays: homesOf("replay"),
  });
  return { audit: describeAudit(audit), verdicts: verdictsOf(workspace, task) };
}
