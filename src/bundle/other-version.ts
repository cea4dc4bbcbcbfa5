import { scored } from "../checks/goals";
import { type CheckResult, type TaskResult, verdictOfAll } from "../checks/result";
import type { Check } from "../checks/task/check-schema";
import type { Task } from "../checks/task/schema";
import type { Plan } from "./plan-schema";

const guardsNewSettings = (check: Check): boolean =>
  check.kind === "unchanged" && (check.new_keys === "preferences" || check.new_keys === "listed");

const installed = new Map<string, string | undefined>();

function installedVersion(name: string): string | undefined {
  if (!Bun.which("dpkg-query")) return undefined;
  // biome-ignore lint/suspicious/noTemplateCurlyInString: this is dpkg's own syntax
  const { stdout } = Bun.spawnSync(["dpkg-query", "-Wf", "${Version}\n", "--", name], { stderr: "ignore" });
  return stdout.toString().split("\n")[0] || undefined;
}

/** The application's version on this machine, where that is not the one that was captured. */
export function otherVersionOf({ install: { package: captured } }: Plan): string | undefined {
  const version = captured && installed.getOrInsertComputed(captured.name, installedVersion);
  return version === captured?.version ? undefined : (version ?? undefined);
}

/**
 * A guard knows which settings the captured version writes by itself. Another version writes others, which cannot be told
 * from an agent's. So where they alone fail an episode, its verdict is unknown.
 */
export function gradeAllowingForVersion(
  task: Task,
  { install }: Plan,
  otherVersion: string | undefined,
  grade: (task: Task) => TaskResult,
): TaskResult {
  const result = grade(task);
  const failed = task.checks.filter((_, index) => result.checks[index]?.verdict === "fail");
  if (!install.package || !otherVersion || failed.length === 0 || !failed.every(guardsNewSettings)) return result;
  const { name, version } = install.package;
  const lenient = task.checks.map((check) =>
    failed.includes(check) ? { ...check, new_keys: "none" as const } : check,
  );
  if (grade({ ...task, checks: lenient }).verdict !== "pass") return result;

  const cause = `${name} ${otherVersion} ran, and may write these settings by itself. The task was made with ${version}: build it again with this version.`;
  const checks = result.checks.map(
    (check): CheckResult =>
      check.verdict === "fail" ? { ...check, verdict: "undecided", found: `${cause} ${check.found}` } : check,
  );
  return { ...result, verdict: verdictOfAll(checks), ...scored(task.goals ?? [], checks), checks };
}
