import { type CheckResult, type GoalResult, type TaskResult, verdictOfAll } from "./result";
import type { Goal } from "./task/schema";

/** The checks that are in no goal. */
export function guardsAmong<Each extends { id: string }>(checks: readonly Each[], goals: readonly Goal[]): Each[] {
  const inGoals = new Set(goals.flatMap((goal) => goal.checks));
  return checks.filter(({ id }) => !inGoals.has(id));
}

function gradeGoal({ id, description, checks }: Goal, results: readonly CheckResult[]): GoalResult {
  return { id, description, verdict: verdictOfAll(results.filter((result) => checks.includes(result.id))) };
}

/** Goals earn the score and guards gate it: damage is worth nothing, however much of the work was done. */
export function scored(goals: readonly Goal[], checks: readonly CheckResult[]): Pick<TaskResult, "score" | "goals"> {
  const results = goals.map((goal) => gradeGoal(goal, checks));
  const withScore = (score: number | null) => ({ score, goals: results });
  const verdict = verdictOfAll(checks);
  if (verdict === "undecided") return withScore(null);
  if (verdict === "pass") return withScore(1);
  if (verdictOfAll(guardsAmong(checks, goals)) === "fail") return withScore(0);
  const weightOf = (some: readonly Goal[]) => some.reduce((sum, { weight = 1 }) => sum + weight, 0);
  return withScore(weightOf(goals.filter((_, index) => results[index]?.verdict === "pass")) / weightOf(goals));
}
