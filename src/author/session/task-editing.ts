import { z } from "zod";
import { CHECK_SCHEMAS, withIds } from "../../checks/task/check-schema";
import { formatTask, MAX_TASK_BYTES, parseTaskText } from "../../checks/task/file";
import type { Task } from "../../checks/task/schema";
import { refusal } from "../../core/errors";
import { publishPrivateFile } from "../../host/private-files";
import { abridged, page, shortList } from "./brief";
import { checkpointAt, OPENED } from "./checkpoints";
import { gradeOn, gradeSolution } from "./solutions";
import { TASK_FILE, type Workspace } from "./workspace";

export interface TaskEdits {
  name?: string;
  prompt?: string;
  readAfter?: Task["read_after"];
  goals?: Task["goals"];
  freed?: Task["freed"];
  remove: string[];
  put: Record<string, unknown>[];
}

export function readTask(workspace: Workspace, offset?: number) {
  const { name, prompt, read_after = "settle", goals = [], checks } = workspace.requireTask();
  return {
    name,
    prompt: abridged(prompt),
    readAfter: read_after,
    edited: workspace.hasOwnTask,
    goals: shortList(goals),
    checks: page(withIds(checks), offset),
  };
}

/** The task's verdict on the starting home and on each recorded solution. Those that do not hold come first. */
export function verdictsOf(workspace: Workspace, task: Task) {
  const verdicts = [
    {
      solution: "(doing nothing)",
      ...gradeOn(workspace, task, workspace.path("home"), "fail", { windows: checkpointAt(workspace, OPENED).windows }),
    },
    ...workspace.solutions.map((solution) => gradeSolution(workspace, task, solution)),
  ];
  return shortList(verdicts.toSorted((left, right) => Number(left.holds !== false) - Number(right.holds !== false)));
}

/** From here on a build takes this task in place of a draft. */
export function adoptTask(workspace: Workspace, task: Task): void {
  publishPrivateFile(workspace.path(TASK_FILE), formatTask(task));
  workspace.define({ prompt: task.prompt.trim() || undefined });
  workspace.outdate("export");
}

/** An edit that would leave the task invalid changes nothing. */
export function editTask(
  workspace: Workspace,
  { remove, put, readAfter, goals: newGoals, freed = [], ...named }: TaskEdits,
) {
  const earlier = workspace.requireTask();
  const known = withIds(earlier.checks);
  const ids = known.map(({ id }) => id);
  const unknown = remove.find((id) => !ids.includes(id));
  if (unknown !== undefined) {
    throw refusal("check_not_found", `The task has no check "${unknown}".`, "readTask gives each check's id.");
  }
  const kept = known.filter(({ id }) => !remove.includes(id));
  const replacementOf = (id: string) => put.find((check) => check.id === id);
  const replaced = kept.map((check) => replacementOf(check.id) ?? check);
  const checks = [...replaced, ...put.filter((check) => !replaced.includes(check))];
  const goals = earlier.goals
    ?.map((goal) => ({ ...goal, checks: goal.checks.filter((id) => checks.some((check) => check.id === id)) }))
    .filter((goal) => goal.checks.length > 0);
  const edited = {
    ...earlier,
    ...named,
    read_after: readAfter ?? earlier.read_after,
    goals: newGoals ?? goals,
    freed: freed.length > 0 ? [...(earlier.freed ?? []), ...freed] : earlier.freed,
    checks,
  };
  const text = JSON.stringify(edited, null, 2);
  if (Buffer.byteLength(text) >= MAX_TASK_BYTES) {
    const message = `The task would be larger than ${MAX_TASK_BYTES / 1024 / 1024} MiB.`;
    throw refusal("task_too_large", message, "Guard large content with `unchanged` instead of spelling it out.");
  }
  const task = parseTaskText(text, TASK_FILE);
  adoptTask(workspace, task);
  return { checks: shortList(withIds(task.checks).map(({ id }) => id)), verdicts: verdictsOf(workspace, task) };
}

const kindsOf = (schema: (typeof CHECK_SCHEMAS)[number]): string[] => [...schema.shape.kind.values];

export const CHECK_KINDS = CHECK_SCHEMAS.flatMap(kindsOf);

/** The JSON Schema of one kind of check. A group's own checks are left open, or it would hold every other kind. */
export function describeCheck(kind: string) {
  const schema = CHECK_SCHEMAS.find((each) => kindsOf(each).includes(kind));
  const { properties, required } = z.toJSONSchema(schema ?? z.never(), { io: "input" });
  const inner = properties?.checks && { checks: { type: "array", description: "Checks of any kind." } };
  return { kind, fields: { ...properties, ...inner }, required };
}
