import { EPISODE_HOME, type EpisodeFile } from "../bundle/episode-file";
import { servedBy, servedViews } from "../bundle/served-home";
import { seedTree } from "../bundle/shipped-seed";
import { guardsAmong } from "../checks/goals";
import { folderTree } from "../host/folder-tree";
import { join } from "../host/path";
import { choicesInTheWay } from "./held-choices";
import type { PlannedTask } from "./plan";

/** One slip may be the agent's. The same one twice is worth a look at the task. */
const LEAST_EPISODES = 2;

/** All that stood between an episode and a pass, although it met every goal. */
export interface Obstacle {
  kind: "guard" | "choice";
  id: string;
  description: string;
}

export interface Unfairness extends Obstacle {
  /** The attempts that it failed. */
  attempts: number[];
}

/** `folder` is the episode's. */
export function obstacleIn({ task, bundle }: PlannedTask, file: EpisodeFile, folder: string): Obstacle | undefined {
  const { grade, ending, home_spelling } = file;
  if (grade?.verdict !== "fail" || ending?.status === "infeasible") return undefined;
  const failed = grade.checks.filter(({ verdict }) => verdict !== "pass");
  // A task that names no goals asks for all that is not a comparison with the seed.
  const guards = task.goals ? guardsAmong(failed, task.goals) : failed.filter(({ kind }) => kind === "unchanged");
  const [first] = guards;
  if (first && guards.length === failed.length)
    return {
      kind: "guard",
      id: first.id,
      description: first.description ?? `${first.file ?? first.source}: ${first.expected}`,
    };
  if (!task.held || failed.length === 0) return undefined;
  const served = servedBy(bundle.plan);
  const home = servedViews(folderTree(join(folder, EPISODE_HOME)), served);
  const seed = servedViews(seedTree(bundle, home_spelling), served);
  const [choice] = choicesInTheWay(task, { home, seed, ending: ending ?? undefined });
  return choice && { kind: "choice", id: choice.id, description: choice.description };
}

export function unfairnessOf(attempts: readonly { attempt: number; obstacle?: Obstacle | undefined }[]): Unfairness[] {
  const found = new Map<string, Unfairness>();
  for (const { attempt, obstacle } of attempts) {
    if (obstacle)
      found.getOrInsert(`${obstacle.kind} ${obstacle.id}`, { ...obstacle, attempts: [] }).attempts.push(attempt);
  }
  return [...found.values()].filter(({ attempts }) => attempts.length >= LEAST_EPISODES);
}
