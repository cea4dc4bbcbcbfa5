import type { Plan } from "../bundle/plan-schema";
import { scored } from "../checks/goals";
import { type CheckResult, type TaskResult, verdictOfAll } from "../checks/result";
import type { Check, Task } from "../checks/task/schema";

const guardsNewSettings = (check: Check): boolean =>
  check.kind === "unchanged" && (check.new_keys === "preferences" || check.new_keys === "listed");

function installedVersion(name: string): string | undefined {
  if (!Bun.which("dpkg-query")) return undefined;
  // biome-ignore lint/suspicious/noTemplateCurlyInString: this is dpkg's own syntax
  const { stdout } = Bun.spawnSync(["dpkg-query", "-Wf", "${Version}\n", "--", name], { stderr: "ignore" });
  return stdout.toString().split("\n")[0] || undefined;
}

/**
 * A guard knows which settings the captured version writes by itself. Another version writes others, which cannot be told
 * from an agent's. So where they alone fail an episode, its verdict is unknown.
 */
export function gradeAllowingForVersion(task: Task, { install }: Plan, grade: (task: Task) => TaskResult): TaskResult {
  const result = grade(task);
  const failed = task.checks.filter((_, index) => result.checks[index]?.verdict === "fail");
  if (!install.package || failed.length === 0 || !failed.every(guardsNewSettings)) return result;
  const { name, version } = install.package;
  const installed = installedVersion(name);
  if (installed === undefined || installed === version) return result;
  const lenient = task.checks.map((check) =>
    failed.includes(check) ? { ...check, new_keys: "none" as const } : check,
  );
  if (grade({ ...task, checks: lenient }).verdict !== "pass") return result;

  const cause = `${name} ${installed} ran, and may write these settings by itself. The task was made with ${version}: build it again with this version.`;
  const checks = result.checks.map(
    (check): CheckResult =>
      check.verdict === "fail" ? { ...check, verdict: "undecided", found: `${cause} ${check.found}` } : check,
  );
  return { ...result, verdict: verdictOfAll(checks), ...scored(task.goals ?? [], checks), checks };
}
