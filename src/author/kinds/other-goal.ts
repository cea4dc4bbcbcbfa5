import { type Check, type Freed, fileChecksOf } from "../../checks/task/check-schema";
import { parseTask } from "../../checks/task/file";
import { type Goal, TASK_FORMAT_VERSION, type Task } from "../../checks/task/schema";
import { failure } from "../../core/errors";
import type { FileTree } from "../../host/file-tree";
import { isHidden } from "../../state/transient";
import type { Destination } from "./destination";
import { type Asked, acceptedAnswers } from "./right-ending";

/** A goal that is in no file. */
export interface OtherGoal {
  id: string;
  description: string;
  check: Check;
}

export function endingGoal(asked: Asked): OtherGoal | undefined {
  const source = "ending";
  if (asked.infeasible) {
    const check = { kind: "value_equals", source, pointer: "/status", value: "infeasible" } as const;
    return { id: "refusal", description: "The task is refused as infeasible.", check };
  }
  const answers = acceptedAnswers(asked);
  const checks = answers.map(
    (value): Check => ({ kind: "text_equals", source, pointer: "/answer", value, as_answer: true }),
  );
  const description = `The answer is ${answers.map((answer) => JSON.stringify(answer)).join(" or ")}.`;
  return checks[0] && { id: "answer", description, check: checks[1] ? { kind: "any_of", checks } : checks[0] };
}

export function windowGoal(destination: Destination): OtherGoal {
  const has = (field: string, value: string): Check => ({
    kind: "text_equals",
    source: "windows",
    pointer: `/[active=true]/${field}`,
    value,
  });
  if ("address" in destination) {
    const { address } = destination;
    return { id: "address", description: `The browser shows ${address}.`, check: has("address", address) };
  }
  const checks = [has("class", destination.class), has("title", destination.title)];
  return {
    id: "window",
    description: `The active window is ${JSON.stringify(destination.title)}.`,
    check: { kind: "all_of", checks },
  };
}

const filesOf = (checks: readonly Check[]): string[] => [...new Set(fileChecksOf(checks).map(({ file }) => file))];

const LOOKING_AROUND = "the task asks for no change, and looking around may write this file";

/** The guards of a draft. A hidden file that the seed lacks holds nothing to harm, and any look around may write it. */
function guardsAlone({ checks, goals = [], freed = [] }: Task, seed: FileTree): { checks: Check[]; freed: Freed[] } {
  const required = checks.filter(({ id = "" }) => goals.some((goal) => goal.checks.includes(id)));
  const changed = filesOf(required).find((file) => !isHidden(file) || seed.read(file).state === "file");
  if (changed !== undefined) {
    const message = `The task asks for no change, but ${changed} is not as it was after the demonstration.`;
    throw failure("demonstration_changes_file", message, "Mend the demonstration, or give the recipe a task.json.");
  }
  const isNewAndHidden = (file: string) => isHidden(file) && seed.read(file).state === "absent";
  const dropped = checks.filter((check) => filesOf([check]).every(isNewAndHidden));
  return {
    checks: checks.filter((check) => !dropped.includes(check)),
    freed: [...freed, ...filesOf(dropped).map((file): Freed => ({ file, by: "prior", because: LOOKING_AROUND }))],
  };
}

/** Adds a goal to what was drafted from the files, which may be nothing. Unless it `mayChange`, only guards remain of that. */
export function withOtherGoal(
  drafted: Task | null,
  { id, description, check }: OtherGoal,
  { seed, mayChange, ...empty }: Pick<Task, "name" | "prompt"> & { seed: FileTree; mayChange: boolean },
): Task {
  const base: Task = drafted ?? { format_version: TASK_FORMAT_VERSION, ...empty, checks: [] };
  const ofFiles =
    mayChange && base.goals?.length ? base : { ...base, goals: [], read_after: "settle", ...guardsAlone(base, seed) };
  const goal: Goal = { id, description, checks: [id] };
  const goals = [...(ofFiles.goals ?? []), goal];
  return parseTask({ ...ofFiles, goals, checks: [{ id, ...check }, ...ofFiles.checks] }, "the draft");
}
