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
import type { Conclusion, Environment, ReadAfter } from "./environment";

export interface ShippedTask {
  bundle: Bundle;
  task: Task;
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

export function readAfterOf({ bundle, task }: Omit<ShippedTask, "verifier">): ReadAfter {
  if (task.read_after === "quit") return "quit";
  return readsLateSaves(task, bundle.plan.owned_paths) ? "timers" : "settle";
}

/** `homeSpelling` is the path by which the application knew the home, and so how the seed was spelled. */
export function gradeFolder(
  { bundle, task }: Omit<ShippedTask, "verifier">,
  home: string,
  homeSpelling: string,
): TaskResult {
  return gradeServed(task, bundle.plan, { home: folderTree(home), seed: seedTree(bundle, homeSpelling) });
}

/** Lets the files settle, or closes the application where the task asks for that, and grades. */
export async function gradeEnvironment(
  environment: Environment,
  shipped: Omit<ShippedTask, "verifier">,
  signal: AbortSignal,
): Promise<Grade> {
  const fault = await environment.application.fault(signal);
  if (fault?.code === "desktop_failed") throw fault;
  const conclusion = await environment.conclude(readAfterOf(shipped), signal);
  const { home, homeSpelling } = environment.desktop;
  return {
    ...gradeFolder(shipped, home, homeSpelling),
    ...conclusion,
    ...(fault && { application_error: fault.toJSON() }),
  };
}
