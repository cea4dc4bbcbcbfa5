import { failure, interruption, refusal } from "../../core/errors";
import type { Job } from "../../core/progress";
import type { ActionOutcome } from "../acting/define-action";
import type { Driver } from "../driver";
import { DriverError, errorJsonOf } from "../errors";
import type { Reply } from "../operation";
import { OPERATIONS } from "../operations/table";
import { findApplication } from "../targets/applications";
import { currentWindow } from "../targets/subject";
import { requireWhole } from "./action-log";
import { isGesture, type ReplayStep } from "./step";

export const STEP_TIMEOUT_MS = 20_000;
const TITLE_GRACE_MS = 2000;
const RETRY_MS = 50;

export interface ReplayResult {
  steps: { line: number; operation: string; outcome?: ActionOutcome["state"] }[];
}

/**
 * The window for a step: the one with the logged title. Titles hold paths, dates and marks of unsaved work, so after a
 * while the current window serves too, if it is of the same kind.
 */
async function windowIndexFor(
  driver: Driver,
  { input, window }: ReplayStep,
  anyTitle: boolean,
): Promise<number | undefined> {
  if (!window || input.window || typeof input.app !== "string") return undefined;
  const application = await findApplication(driver.connections, input.app);
  const titled = application.windows.filter(({ title, dialog }) => title === window.title && dialog === window.dialog);
  const current = currentWindow(application);
  const chosen = titled.includes(current)
    ? current
    : (titled.at(-1) ?? (anyTitle && current.dialog === window.dialog ? current : undefined));
  if (chosen) return chosen.index;
  throw new DriverError(
    "window_not_found",
    `${application.name} shows no ${window.dialog ? "dialog" : "window"} "${window.title}".`,
  );
}

/**
 * Plays steps back. A step that could not yet be attempted is tried again until `stepTimeoutMs` is over; one that was
 * dispatched never is. Throws at the first step that does not work.
 */
export async function replay(
  driver: Driver,
  steps: readonly ReplayStep[],
  job: Job,
  stepTimeoutMs = STEP_TIMEOUT_MS,
): Promise<ReplayResult> {
  requireWhole(steps);
  const played: ReplayResult["steps"] = [];
  const titlesNeverSeen = new Set<string | undefined>();
  let changedAnything = false;
  const attempt = async (step: ReplayStep): Promise<Reply<{ outcome?: ActionOutcome }>> => {
    if (isGesture(step.operation))
      throw refusal("invalid_argument", `Line ${step.line}: ${step.operation} cannot be played.`, "Remove that line.");
    const { mutation } = OPERATIONS[step.operation];
    try {
      const index = await windowIndexFor(driver, step, titlesNeverSeen.has(step.window?.title));
      const quiet = mutation ? { returnState: false, restoreWindow: true } : {};
      const input = { ...quiet, ...step.input, ...(index !== undefined && { window: { index } }) };
      return (await driver.perform(step.operation, input, job.signal)) as Reply<{ outcome?: ActionOutcome }>;
    } catch (error) {
      return { dispatched: false, error: errorJsonOf(error) };
    }
  };
  for (const step of steps) {
    const { line, operation } = step;
    job.progress({
      phase: "replay",
      message: `Line ${line}: ${operation}`,
      count: { done: played.length, total: steps.length },
    });
    const startedAt = performance.now();
    let reply = await attempt(step);
    while (
      reply.error?.retry &&
      reply.error.code !== "session_unavailable" &&
      !reply.dispatched &&
      !job.signal.aborted
    ) {
      const waitedMs = performance.now() - startedAt;
      if (waitedMs > stepTimeoutMs) break;
      if (waitedMs > Math.min(TITLE_GRACE_MS, stepTimeoutMs / 2)) titlesNeverSeen.add(step.window?.title);
      await Bun.sleep(RETRY_MS);
      reply = await attempt(step);
    }
    changedAnything ||= reply.dispatched;
    if (job.signal.aborted) throw interruption({ line, played });
    const outcome = reply.result?.outcome;
    const error = reply.error ?? (outcome?.state === "failed" ? outcome.error : undefined);
    if (error) {
      const stop = changedAnything ? failure : refusal;
      throw stop(error.code, `Line ${line} (${operation}): ${error.message}`, error.remediation, { line, played });
    }
    played.push({ line, operation, outcome: outcome?.state });
  }
  return { steps: played };
}
