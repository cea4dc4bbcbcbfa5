import { existsSync, renameSync } from "node:fs";
import { auditTask } from "../../audit/audit-task";
import type { Audit } from "../../audit/schema";
import { servedFrom, servedViews } from "../../bundle/served-home";
import { openCapture } from "../../capture-format/reader";
import { ReaError, refusal } from "../../core/errors";
import type { Job } from "../../core/progress";
import type { Choice } from "../../draft/choices";
import type { DraftResult } from "../../draft/draft-task";
import { folderTree } from "../../host/folder-tree";
import { applicationStateOf } from "../../state/application-state";
import { requireSoundEnding } from "../kinds/right-ending";
import { calibrationOf } from "../steps/build";
import type { AuthoringSession } from "./authoring-session";
import { page, screenshotAt, shortList } from "./brief";
import { buildUpTo } from "./building";
import { endingOf } from "./checkpoints";
import { replayShortfall } from "./replay-shortfall";
import { requireDemonstration, SOLUTION_STEMS } from "./solutions";
import { evidenceAt } from "./status";
import { adoptTask, readTask, verdictsOf } from "./task-editing";
import { TASK_FILE, type Workspace } from "./workspace";

const REPLAYED = "runs/demonstration";

const CHOICE_CHARACTERS = 4000;

export const draftOf = (workspace: Workspace): DraftResult =>
  evidenceAt<DraftResult>(workspace.built("draft.json")).normalized_result;

/** Those are the ones that the prompt has to be fair to. */
export const heldFirst = (choices: readonly Choice[]): Choice[] =>
  choices.toSorted((left, right) => Number(right.held) - Number(left.held));

const describeAudit = ({ survivors, freed = [], ...figures }: Audit) => ({
  ...figures,
  freed: shortList(freed.map(({ because }) => because)),
  survivors: shortList(survivors),
});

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

/** An edited task is the agent's work, so it goes only when that is asked for. Gives the way to put it back. */
export function discardEdits(workspace: Workspace, isAsked = false): () => void {
  if (!workspace.hasOwnTask) return () => {};
  const remedy = "Pass discardEdits to draft anew, or go on with editTask.";
  if (!isAsked) throw refusal("task_edited", "A new draft would replace the edited task.", remedy);
  const [own, discarded] = [workspace.path(TASK_FILE), workspace.path("task.discarded.json")];
  renameSync(own, discarded);
  return () => renameSync(discarded, own);
}

/** Drafts from the recipe as it stands. The probes are played only if the demonstration or the start has changed. */
export async function redraft(session: AuthoringSession, job: Job, learnFromExamples = false) {
  const { workspace } = session;
  const { runs } = await buildUpTo(session, "draft", job, { learnFromExamples });
  workspace.note({ runs });
  const { calibrated, choices, notes, audit, unchecked } = draftOf(workspace);
  const task = workspace.requireTask();
  // A plain `rea build` does not learn from the other solutions, so the recipe has to carry this task.
  if (learnFromExamples) adoptTask(workspace, task);
  return {
    task: readTask(workspace),
    choices: page(heldFirst(choices), 0, CHOICE_CHARACTERS),
    calibrated,
    notes: shortList(notes),
    unchecked: shortList(unchecked),
    failedRuns: shortList(runs.flatMap(({ name, reason }) => (reason ? { name, reason } : []))),
    audit: audit && describeAudit(audit),
    verdicts: verdictsOf(workspace, task),
  };
}

/** A choice may have gone with the demonstration that it was made for. The others are kept. */
async function redraftWithRemainingChoices(session: AuthoringSession, job: Job, learnFromExamples?: boolean) {
  const { workspace } = session;
  const stated = Object.entries(workspace.definition.choices ?? {});
  await buildUpTo(session, "draft", job, { learnFromExamples: learnFromExamples ?? false }, { choices: undefined });
  const known = draftOf(workspace).choices.flatMap(({ id, kind }) => [id, `kind:${kind}`]);
  const remaining = stated.filter(([id]) => known.includes(id));
  workspace.define({ choices: remaining.length > 0 ? Object.fromEntries(remaining) : undefined });
  const choicesGone = shortList(stated.flatMap(([id]) => (known.includes(id) ? [] : id)));
  return { ...(await redraft(session, job, learnFromExamples)), choicesGone };
}

export async function draftTask(
  session: AuthoringSession,
  request: {
    prompt: string;
    answer?: string[];
    infeasible?: boolean;
    learnFromSolutions?: boolean;
    discardEdits?: boolean;
  },
  job: Job,
) {
  const { workspace } = session;
  const { prompt, learnFromSolutions } = request;
  const asked = { prompt, answer: request.answer, infeasible: request.infeasible || undefined };
  requireSoundEnding(workspace.name, asked, undefined);
  requireDemonstration(workspace, asked);
  discardEdits(workspace, request.discardEdits);
  workspace.define(asked);
  workspace.outdate("draft");
  const drafted = await redraft(session, job, learnFromSolutions).catch((error: unknown) => {
    if (!(error instanceof ReaError && error.code === "choice_unknown")) throw error;
    return redraftWithRemainingChoices(session, job, learnFromSolutions);
  });
  return { ...drafted, replayDiffers: describeReplay(workspace, job) };
}

/** Audits the task on the replayed demonstration, with whichever calibrating runs the draft had. */
export async function auditCurrentTask(session: AuthoringSession, job: Job) {
  const { workspace } = session;
  workspace.requireTask();
  const build = await buildUpTo(session, "draft", job);
  const task = workspace.requireTask();
  const played = workspace.hasOwnTask ? (workspace.notes.runs ?? []) : build.runs;
  const runs = played.filter(({ home }) => home && existsSync(workspace.built(home)));
  job.progress({ phase: "audit", message: "Auditing the task" });
  const { ownedPaths, dconf } = applicationStateOf(openCapture(workspace.built("capture")), task.prompt);
  const audit = auditTask({
    read: (home) => servedViews(home, servedFrom(ownedPaths, dconf.subtrees)),
    task,
    seed: folderTree(workspace.path("home")),
    end: folderTree(workspace.built(REPLAYED, "home")),
    ...calibrationOf({ folder: workspace.built(), runs }),
  });
  return { audit: describeAudit(audit), verdicts: verdictsOf(workspace, task) };
}
