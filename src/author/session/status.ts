import { existsSync, readFileSync } from "node:fs";
import { WITNESS_FILE, type WitnessResult } from "../../build-format/witness";
import { readBundle } from "../../bundle/manifest";
import type { Evidence } from "../../core/evidence";
import { applicationsOf } from "../recipe";
import type { AuthoringSession } from "./authoring-session";
import { shortList } from "./brief";
import { checkpointsOf } from "./checkpoints";
import { isSaved } from "./save-recipe";
import { actionsIn } from "./snapshot";
import type { Workspace } from "./workspace";

/** The Evidence that a step of the build wrote. */
export const evidenceAt = <Result>(path: string): Evidence<Result> => JSON.parse(readFileSync(path, "utf8"));

/** Null until the recipe, as it is now, has been witnessed. */
export function witnessOutcomeOf(workspace: Workspace) {
  const path = workspace.built("witness", WITNESS_FILE);
  return existsSync(path) ? evidenceAt<WitnessResult>(path).normalized_result.outcome : null;
}

export function statusOf({ output, current: workspace, openRecording }: AuthoringSession) {
  const folder = { output: output.root, environments: shortList(output.environments()) };
  if (!workspace) return { ...folder, current: null };
  const { definition, task } = workspace;
  const [first, ...others] = applicationsOf(definition);
  const current = {
    name: workspace.name,
    application: first.desktop_entry,
    arguments: shortList(first.arguments),
    otherApplications: others.length > 0 ? others.map(({ desktop_entry }) => desktop_entry) : undefined,
    services: definition.services && shortList(definition.services),
    answer: definition.answer,
    infeasible: definition.infeasible,
    desktop: openRecording ? { actions: actionsIn(openRecording.log) } : null,
    checkpoints: shortList(checkpointsOf(workspace)),
    solutions: shortList(workspace.solutions),
    task: task ? { name: task.name, edited: workspace.hasOwnTask } : null,
    exported: existsSync(workspace.built("bundle")) ? readBundle(workspace.built("bundle")).target : null,
    witnessed: witnessOutcomeOf(workspace),
    recipeSaved: isSaved(workspace),
  };
  return { ...folder, current };
}
