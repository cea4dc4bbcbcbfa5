import { type ReaError, refusal } from "../../core/errors";
import { refuseNewerFormat } from "../../core/format-version";
import { isJsonObject, type Json } from "../../core/json";
import { type InputKind, readInput } from "../../host/input-file";
import { parseWrittenJson } from "../../host/written-json";
import { readJson } from "../../views/formats/json";
import { pointerOfPath } from "../../views/pointer/syntax";
import { migrated } from "./migrate";
import { problemsOf, type TaskProblem } from "./problems";
import { TASK_FORMAT_VERSION, type Task, taskSchema } from "./schema";

export const MAX_TASK_BYTES = 64 * 1024 * 1024;
const SHOWN_PROBLEMS = 10;
const REMEDY = "Mend the task file; `rea check --help` lists the kinds, and `rea check --schema` prints every field.";

type Locate = (problem: TaskProblem) => { line: number; column: number } | undefined;

function invalid(origin: string, problems: readonly TaskProblem[], locate: Locate): ReaError {
  const shown = problems.slice(0, SHOWN_PROBLEMS).map((problem) => {
    const { path, message } = problem;
    return { ...locate(problem), pointer: pointerOfPath(path), message };
  });
  const lines = shown.map(({ line, column, pointer, message }) => {
    return `${origin}${line ? `:${line}:${column}` : ""}: ${pointer && `${pointer} `}${message}`;
  });
  if (problems.length > shown.length) lines.push(`and ${problems.length - shown.length} more`);
  return refusal("task_invalid", lines.join("\n"), REMEDY, { problems: shown });
}

/** Validates a task that is already a value. `origin` names it in an error. */
export function parseTask(value: unknown, origin: string, locate: Locate = () => undefined): Task {
  refuseNewerFormat("task", origin, isJsonObject(value) ? value.format_version : undefined, TASK_FORMAT_VERSION);
  const parsed = taskSchema.safeParse(value, { jitless: true });
  const problems = problemsOf(value as Json, parsed);
  if (parsed.success && problems.length === 0) return migrated(parsed.data);
  throw invalid(origin, problems, locate);
}

/** Reads JSON that may have comments and trailing commas. No number is rounded. */
export function parseTaskText(text: string, origin: string): Task {
  const { value, placeOf } = parseWrittenJson(
    text,
    (message, place) => invalid(origin, [{ path: [], message }], () => place),
    { numberOf: readJson },
  );
  return parseTask(value, origin, ({ path, atKey }) => placeOf(path, atKey));
}

export const TASK_INPUT: InputKind = {
  code: "task_invalid",
  remedy: REMEDY,
  maxBytes: MAX_TASK_BYTES,
  mayBePipe: true,
  unreadable: (cause, message) =>
    cause === "too_large"
      ? refusal(
          "task_too_large",
          `The task file ${message}`,
          "Guard large content with `unchanged` instead of spelling it out.",
        )
      : refusal("task_unreadable", `The task file ${message}`, "Name a task file, such as `rea draft` writes."),
};

export const readTaskFile = (path: string): Task => parseTaskText(readInput(path, TASK_INPUT), path);

export const formatTask = (task: Task): string => `${JSON.stringify(task, null, 2)}\n`;
