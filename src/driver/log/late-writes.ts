import { dirname, join } from "../../host/path";
import type { Pace } from "./pace";
import type { LogStep } from "./step";
import { CLOCK_TICK_MS, changedAt } from "./written-files";

const MAX_WAIT_MS = 10_000;
const SLACK_MS = 300;

export interface SentStep {
  step: LogStep;
  /** On the clock of `Date.now()`. */
  sentAt: number;
}

/**
 * A replay is quicker than its demonstration, so it can end before an application's timer has saved. This waits for the
 * files that the log says were written, but not past the time at which the demonstration had them.
 */
export async function awaitLateWrites(
  home: string,
  sent: readonly SentStep[],
  pace: Pace,
  deadline: number,
): Promise<void> {
  const awaited = new Map<string, { since: number; waitMs: number }>();
  const endedAt = sent.at(-1)?.sentAt ?? 0;
  let demonstratedAt = 0;
  for (const [index, { step, sentAt }] of sent.entries()) {
    // When this step would have come at the demonstration's pace, counted from the step before it that makes that latest.
    demonstratedAt = Math.max(sentAt, demonstratedAt + (step.pauseMs ?? 0));
    const waitMs = Math.min(MAX_WAIT_MS, demonstratedAt + (step.writtenAfterMs ?? 0) - endedAt) + SLACK_MS;
    // The demonstrator did not wait for a write to end, so it may be noted after the step that followed its cause.
    const since = (step.pauseMs ?? 0) < SLACK_MS ? (sent[index - 1]?.sentAt ?? sentAt) : sentAt;
    for (const path of step.written ?? []) awaited.set(join(home, path), { since, waitMs });
  }
  // A file that is not there was removed, or has another random name this time. Its folder has changed either way.
  const isAwaited = ([path, { since, waitMs }]: [string, { since: number; waitMs: number }]): boolean =>
    pace.hadMs < waitMs && (changedAt(path) ?? changedAt(dirname(path)) ?? since) < since - CLOCK_TICK_MS;
  for (let left = [...awaited]; left.length > 0 && performance.now() < deadline; ) {
    left = left.filter(isAwaited);
    if (left.length > 0) await pace.look();
  }
}
