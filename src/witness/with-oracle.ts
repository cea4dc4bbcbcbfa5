import type { WitnessResult } from "../build-format/witness";
import { readBundle } from "../bundle/manifest";
import { refusal } from "../core/errors";
import type { Evidence } from "../core/evidence";
import type { Job } from "../core/progress";
import { startKeeper } from "../desktop/keeper";
import { readScript } from "../desktop/script";
import { writeActionLog } from "../driver/log/action-log";
import { shippedTask } from "../episode/grading";
import { join } from "../host/path";
import { type WitnessOptions, witnessTask } from "./witness";

/** Proves a variant with its own oracle as the solution. */
export async function witnessWithOracle(options: WitnessOptions, job: Job): Promise<Evidence<WitnessResult>> {
  const { task, oracle, variant } = shippedTask(readBundle(options.bundle), options.task, options.variant);
  if (!oracle) {
    throw refusal(
      "usage",
      `The task ${task.name} is no family, so the bundle has no oracle for it.`,
      "Pass --solution SCRIPT.",
    );
  }
  const scratch = startKeeper();
  try {
    const log = join(scratch.folder, `variant-${variant}.jsonl`);
    writeActionLog(log, oracle);
    return await witnessTask({ ...options, demonstration: readScript(log) }, job);
  } finally {
    await scratch.release();
  }
}
