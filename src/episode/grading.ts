import { saveWaitMs } from "../bundle/late-saves";
import { type Bundle, chooseTask } from "../bundle/manifest";
import { gradeAllowingForVersion, otherVersionOf } from "../bundle/other-version";
import { gradeServed } from "../bundle/served-home";
import { seedTree } from "../bundle/shipped-seed";
import { type ChosenVariant, chooseVariant } from "../bundle/variants/variant";
import type { TaskResult } from "../checks/result";
import { readsSource } from "../checks/sources";
import type { Task } from "../checks/task/schema";
import type { ErrorJson } from "../core/errors";
import { overrulingOf } from "../desktop/bounds";
import { folderTree } from "../host/folder-tree";
import { join } from "../host/path";
import type { EndPlan, EndState } from "./end-state";
import type { Conclusion, ReadAfter } from "./environment";

export interface BundledTask {
  bundle: Bundle;
  task: Task;
}

export interface ShippedTask extends ChosenVariant {
  /** The absolute path of its Python verifier. A variant has one only where it was written out as a plain task. */
  verifier: string | undefined;
}

export interface Grade extends TaskResult, Conclusion {
  /** Set when the application had crashed or hung. Its files are graded all the same: an agent must not escape a fail so. */
  application_error?: ErrorJson;
  /** The version of the application that ran, where the task was made with another. */
  other_version?: string;
}

export function shippedTask(bundle: Bundle, name: string | undefined, variant = 0): ShippedTask {
  const chosen = chooseVariant(bundle, name, variant);
  const { verifier, variant_verifiers } = chooseTask(bundle, chosen.task.name);
  const own = chosen.variant === 0 ? verifier : variant_verifiers?.[chosen.variant];
  return { ...chosen, verifier: own && join(bundle.folder, own) };
}

export function readAfterOf({ bundle, task }: BundledTask): ReadAfter {
  if (task.read_after === "quit") return "quit";
  return { waitMs: saveWaitMs(task, bundle.plan.owned_paths), fromLastInput: task.saved_within_ms !== undefined };
}

/** A crash or a hang is graded like any other end, but the loss of the display is rea's own trouble. */
export function endPlanOf(shipped: BundledTask): EndPlan {
  return {
    readAfter: readAfterOf(shipped),
    readsWindows: readsSource(shipped.task, "windows"),
    toleratesFault: ({ code }) => code !== "desktop_failed",
  };
}

export function gradeEndState({ bundle, task }: BundledTask, end: EndState): Grade {
  const { home, homeSpelling, ending, windows, quit, files_settled, fault } = end;
  const graded = { home: folderTree(home), seed: seedTree(bundle, homeSpelling), ending, windows };
  const other_version = otherVersionOf(bundle.plan);
  return {
    ...gradeAllowingForVersion(task, bundle.plan, other_version, (asked) => gradeServed(asked, bundle.plan, graded)),
    ...overrulingOf(fault),
    quit,
    files_settled,
    ...(fault && { application_error: fault.toJSON() }),
    ...(other_version && { other_version }),
  };
}
