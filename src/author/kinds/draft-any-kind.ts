import type { Freed } from "../../checks/task/check-schema";
import type { Task } from "../../checks/task/schema";
import { type Evidence, evidenceIdOf } from "../../core/evidence";
import { type DraftRequest, type DraftResult, draftTask, nameFrom } from "../../draft/draft-task";
import type { Note } from "../../draft/notes";
import type { FileTree } from "../../host/file-tree";
import { isInProfile } from "./browsing";
import { destinationOf, type WindowsOfRuns } from "./destination";
import { endingGoal, type OtherGoal, windowGoal, withOtherGoal } from "./other-goal";
import type { Asked } from "./right-ending";

export interface Grounds {
  asked: Asked;
  seed: FileTree;
  windows: WindowsOfRuns;
  /** False when nobody worked the desktop, so that whatever changed did so by itself. */
  isDemonstrated: boolean;
  /** The folders of browsers that are no part of the task. */
  profiles: readonly string[];
}

function withResult(evidence: Evidence<DraftResult>, changes: Partial<DraftResult>): Evidence<DraftResult> {
  const result = { ...evidence.normalized_result, ...changes };
  const record = { ...evidence, normalized_result: result, limitations: result.notes.map(({ message }) => message) };
  return { ...record, evidence_id: evidenceIdOf(record) };
}

const BROWSING = "the demonstration only used web pages, and a browser notes those all over its profile";

/** Drafts a change to files, a question, a refusal, or a place to go to. The last is for a demonstration that saved nothing. */
export function draftAnyKind(
  request: DraftRequest,
  { asked, seed, windows, isDemonstrated, profiles }: Grounds,
): Evidence<DraftResult> {
  const prompt = request.prompt ?? "";
  const isLeftOut = (path: string) => isInProfile(profiles, path);
  const freed = profiles.map((file): Freed => ({ file, by: "prior", because: BROWSING }));
  const withFreed = (task: Task): Task =>
    freed.length > 0 ? { ...task, freed: [...(task.freed ?? []), ...freed] } : task;
  const draftWith = (goal: OtherGoal, mayChange: boolean) => {
    const evidence = draftTask({ ...request, isLeftOut, hasOtherGoal: true });
    const { task, notes } = evidence.normalized_result;
    // The prompt's values may be what the question is about, and need be in no check.
    const holds = ({ code }: Note) => code !== "nothing_saved" && code !== "stated_value_unchecked";
    const whole = withOtherGoal(task, goal, { name: nameFrom(prompt), prompt, seed, mayChange });
    // The drafter's audit was of another task. The witness audits this one.
    return withResult(evidence, { task: withFreed(whole), notes: notes.filter(holds), audit: null });
  };
  const ending = endingGoal(asked);
  if (ending) return draftWith(ending, isDemonstrated && !asked.infeasible);

  const ofFiles = draftTask({ ...request, isLeftOut });
  const { task, notes } = ofFiles.normalized_result;
  if (task && freed.length > 0) return withResult(ofFiles, { task: withFreed(task), audit: null });
  if (task || !notes.some(({ code }) => code === "nothing_saved")) return ofFiles;
  const { destination, doubt } = destinationOf(windows, request.typed ?? []);
  if (destination) return draftWith(windowGoal(destination), false);
  return doubt ? withResult(ofFiles, { notes: [...notes, { code: "nothing_saved", message: doubt }] }) : ofFiles;
}
