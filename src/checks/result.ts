import type { Verdict } from "../core/exit-status";
import type { Check, Source } from "./task/check-schema";

export interface CheckResult {
  /** The check's own id, or else its kind and position, such as `value_equals-2`. */
  id: string;
  kind: Check["kind"];
  file?: string;
  source?: Source;
  description?: string;
  verdict: Verdict;
  /** In words. Holds the user's text, so it must be escaped wherever it is shown. */
  expected: string;
  found: string;
  /** The results inside a group. For `any_file`, those of the file that passes most. */
  checks?: CheckResult[];
}

export interface GoalResult {
  id: string;
  description: string;
  verdict: Verdict;
}

export interface TaskResult {
  task: string;
  verdict: Verdict;
  /** From 0 to 1, and null when the verdict is undecided. */
  score: number | null;
  goals: GoalResult[];
  checks: CheckResult[];
}

export type CheckOutcome = Pick<CheckResult, "verdict" | "found">;

export const outcome = (passes: boolean, found: string): CheckOutcome => ({ verdict: passes ? "pass" : "fail", found });

/** Ends a check early, because there is nothing to compare. */
export class Obstacle extends Error {
  constructor(
    readonly verdict: "fail" | "undecided",
    found: string,
  ) {
    super(found);
  }
}

/** One `fail` fails the whole; otherwise one `undecided` leaves it undecided. */
export function verdictOfAll(results: readonly { verdict: Verdict }[]): Verdict {
  if (results.some((result) => result.verdict === "fail")) return "fail";
  return results.some((result) => result.verdict === "undecided") ? "undecided" : "pass";
}
