import type { z } from "zod";
import { isJsonObject, type Json } from "../../core/json";
import { nearestName } from "../../core/nearest-name";
import { type Path, valueAt } from "../../views/view";
import { CHECK_SCHEMAS, type Check, isGroup, withIds } from "./check-schema";
import { ENTRY_FIELDS, type Task, taskSchema } from "./schema";

export interface TaskProblem {
  path: Path;
  /** Follows the path in a sentence. */
  message: string;
  /** The fault is in the member's key and not in its value. */
  atKey?: boolean;
}

const FIELDS_BY_KIND: ReadonlyMap<string, string[]> = new Map(
  CHECK_SCHEMAS.flatMap(({ shape }) => [...shape.kind.values].map((kind) => [kind, Object.keys(shape)] as const)),
);

function advice(typed: string, valid: readonly string[]): string {
  const nearest = nearestName(typed, valid);
  return nearest ? `did you mean "${nearest}"?` : `the choices are ${valid.join(", ")}`;
}

function describeIssue(task: Json, issue: z.core.$ZodIssue): TaskProblem[] {
  const path = issue.path as Path;
  const found = valueAt(task, path);
  if (issue.code === "unrecognized_keys") {
    const checkKind = path.length > 0 && isJsonObject(found) ? String(found.kind) : "a task";
    const [kind, fields] = ENTRY_FIELDS.get(path[0]) ?? [
      checkKind,
      FIELDS_BY_KIND.get(checkKind) ?? Object.keys(taskSchema.shape),
    ];
    return issue.keys.map((key) => {
      return { path: [...path, key], atKey: true, message: `is not a field of ${kind}; ${advice(key, fields)}` };
    });
  }
  const problem = (message: string) => [{ path, message }];
  if (found === undefined) return problem("is required");
  if (issue.code === "invalid_union" || issue.code === "invalid_value") {
    const valid = issue.code === "invalid_value" ? issue.values.map(String) : [...FIELDS_BY_KIND.keys()];
    return problem(
      `cannot be ${JSON.stringify(found).slice(0, 80)}; ${advice(String(JSON.stringify(found)).replaceAll('"', ""), valid)}`,
    );
  }
  if (issue.code === "invalid_type") {
    const wanted = issue.expected === "int" ? "integer" : issue.expected;
    return problem(`must be ${/^[aeiou]/.test(wanted) ? "an" : "a"} ${wanted}`);
  }
  if (issue.code === "too_small")
    return problem(issue.origin === "number" ? "must not be negative" : "must not be empty");
  return problem(issue.message);
}

function repeatedIds(checks: readonly Check[], path: Path, seen: Set<string>): TaskProblem[] {
  return checks.flatMap((check, index) => {
    const isRepeated = check.id !== undefined && seen.has(check.id);
    if (check.id !== undefined) seen.add(check.id);
    return [
      ...(isRepeated ? [{ path: [...path, index, "id"], message: "is the id of an earlier check" }] : []),
      ...(isGroup(check) ? repeatedIds(check.checks, [...path, index, "checks"], seen) : []),
    ];
  });
}

const innerIds = (checks: readonly Check[]): (string | undefined)[] =>
  checks.filter(isGroup).flatMap((group) => [...group.checks.map(({ id }) => id), ...innerIds(group.checks)]);

function goalProblems({ goals = [], checks }: Task): TaskProblem[] {
  const ids = withIds(checks).map(({ id }) => id);
  const faultOf = (id: string, earlier: readonly string[]): string | undefined => {
    if (earlier.includes(id)) return "is listed twice in this goal";
    if (ids.indexOf(id) !== ids.lastIndexOf(id)) return 'names two checks; give each its own "id"';
    if (ids.includes(id)) return undefined;
    if (innerIds(checks).includes(id)) return "is a check inside a group; name the whole group";
    return `is not the id of a check; ${advice(id, ids)}`;
  };
  return goals.flatMap((goal, index) => [
    ...(goals.findIndex(({ id }) => id === goal.id) < index
      ? [{ path: ["goals", index, "id"], message: "is the id of an earlier goal" }]
      : []),
    ...goal.checks.flatMap((id, at) => {
      const message = faultOf(id, goal.checks.slice(0, at));
      return message ? [{ path: ["goals", index, "checks", at], message }] : [];
    }),
  ]);
}

/** What is wrong with a task, in words. A misspelt field comes before the missing field that it causes. */
export function problemsOf(task: Json, parsed: z.ZodSafeParseResult<Task>): TaskProblem[] {
  if (parsed.success) return [...repeatedIds(parsed.data.checks, ["checks"], new Set()), ...goalProblems(parsed.data)];
  const problems = parsed.error.issues.flatMap((issue) => describeIssue(task, issue));
  return problems.toSorted((left, right) => Number(right.atKey ?? false) - Number(left.atKey ?? false));
}
