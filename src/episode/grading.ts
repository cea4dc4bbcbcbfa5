import { readsLateSaves } from "../bundle/late-saves";
import { type Bundle, chooseTask } from "../bundle/manifest";
import { gradeServed } from "../bundle/served-home";
import { seedTree } from "../bundle/shipped-seed";
import type { TaskResult } from "../checks/result";
import { parseTask } from "../checks/task/file";
import type { Task } from "../checks/task/schema";
import type { ErrorJson } from "../core/errors";
import { folderTree } from "../host/folder-tree";
import { join } from "../host/path";
import { type Ending, type EndingPlan, readEnding } from "./ending";
import type { Conclusion, Environment, ReadAfter } from "./environment";

interface BundledTask {
  bundle: Bundle;
  task: Task;
}

export interface ShippedTask extends BundledTask {
  /** The absolute path of its Python verifier. */
  verifier: string;
}

export interface Grade extends TaskResult, Conclusion {
  /** Set when the application had crashed or hung. Its files are graded all the same: an agent must not escape a fail so. */
  application_error?: ErrorJson;
}

export function shippedTask(bundle: Bundle, name: string | undefined): ShippedTask {
  const chosen = chooseTask(bundle, name);
  const task = parseTask(chosen.definition, `the task ${chosen.name} of ${bundle.folder}`);
  return { bundle, task, verifier: join(bundle.folder, chosen.verifier) };
}

export function readAfterOf({ bundle, task }: BundledTask): ReadAfter {
  if (task.read_after === "quit") return "quit";
  return readsLateSaves(task, bundle.plan.owned_paths) ? "timers" : "settle";
}

/** A crash or a hang is graded like any other ending, but the loss of the display is rea's own trouble. */
export function endingPlanOf(shipped: BundledTask): EndingPlan {
  return { readAfter: readAfterOf(shipped), toleratesFault: ({ code }) => code !== "desktop_failed" };
}

export function gradeEnding({ bundle, task }: BundledTask, ending: Ending): Grade {
  const { home, homeSpelling, quit, files_settled, fault } = ending;
  return {
    ...gradeServed(task, bundle.plan, { home: folderTree(home), seed: seedTree(bundle, homeSpelling) }),
    quit,
    files_settled,
    ...(fault && { application_error: fault.toJSON() }),
  };
}

/** Grades an episode that a server's client has played. */
export async function gradeEnvironment(
  environment: Environment,
  shipped: BundledTask,
  signal: AbortSignal,
): Promise<Grade> {
  return gradeEnding(shipped, await readEnding(environment, endingPlanOf(shipped), signal));
}
