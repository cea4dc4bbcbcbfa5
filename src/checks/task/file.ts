import { closeSync, openSync, readSync } from "node:fs";
import {
  createScanner,
  findNodeAtLocation,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from "jsonc-parser";
import { errnoOf, messageOf, type ReaError, refusal } from "../../core/errors";
import { refuseNewerFormat } from "../../core/format-version";
import { isJsonObject, type Json, type JsonObject } from "../../core/json";
import { systemPath } from "../../host/path-bytes";
import { decodeText } from "../../views/formats/decode";
import { readJson } from "../../views/formats/json";
import { pointerOfPath } from "../../views/pointer/syntax";
import { migrated } from "./migrate";
import { problemsOf, type TaskProblem } from "./problems";
import { TASK_FORMAT_VERSION, type Task, taskSchema } from "./schema";

export const MAX_TASK_BYTES = 64 * 1024 * 1024;
export const MAX_TASK_DEPTH = 100;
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

function positionAt(text: string, offset: number): { line: number; column: number } {
  const lines = text.slice(0, offset).split("\n");
  return { line: lines.length, column: (lines.at(-1)?.length ?? 0) + 1 };
}

/** The offset at which nesting passes the limit. The parser recurses, so this comes first. */
function tooDeepAt(text: string): number | undefined {
  const scanner = createScanner(text, true);
  for (let depth = 0; scanner.getPosition() < text.length; ) {
    scanner.scan();
    const first = text[scanner.getTokenOffset()];
    if (first === "}" || first === "]") depth = Math.max(0, depth - 1);
    if ((first === "{" || first === "[") && ++depth > MAX_TASK_DEPTH) return scanner.getTokenOffset();
  }
  return undefined;
}

/** As the parser's own `getNodeValue`, but no number is rounded and no repeated key goes unnoticed. */
function valueOfNode(node: Node, text: string, fail: (offset: number, message: string) => ReaError): Json {
  if (node.type === "array") return (node.children ?? []).map((child) => valueOfNode(child, text, fail));
  if (node.type === "number") return readJson(text.slice(node.offset, node.offset + node.length));
  if (node.type !== "object") return node.value;
  const object: JsonObject = Object.create(null);
  for (const { children: [key, value] = [] } of node.children ?? []) {
    if (!key || !value) continue;
    if (key.value in object) throw fail(key.offset, `${JSON.stringify(key.value)} is given twice`);
    object[key.value] = valueOfNode(value, text, fail);
  }
  return object;
}

/** Reads JSON that may have comments and trailing commas. */
export function parseTaskText(text: string, origin: string): Task {
  const fail = (offset: number, message: string) =>
    invalid(origin, [{ path: [], message }], () => positionAt(text, offset));
  const deep = tooDeepAt(text);
  if (deep !== undefined) throw fail(deep, `nested more than ${MAX_TASK_DEPTH} levels deep`);
  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, { allowTrailingComma: true });
  const [error] = errors;
  if (error || !tree) {
    const words = error && printParseErrorCode(error.error).replace(/(?<=.)(?=[A-Z])/g, " ");
    throw fail(error?.offset ?? 0, `not JSON: ${words?.toLowerCase() ?? "it is empty"}`);
  }
  return parseTask(valueOfNode(tree, text, fail), origin, ({ path, atKey }) => {
    for (let length = path.length; ; length--) {
      const node = findNodeAtLocation(tree, path.slice(0, length));
      if (node) return positionAt(text, ((atKey && node.parent) || node).offset);
    }
  });
}

/** Stops one byte past the limit, and so also suits a pipe. */
function readAtMost(path: string, limit: number): Buffer {
  const descriptor = openSync(systemPath(path), "r");
  try {
    const buffer = Buffer.allocUnsafe(limit + 1);
    let length = 0;
    for (let got = 1; got > 0 && length <= limit; length += got) {
      got = readSync(descriptor, buffer, length, buffer.length - length, null);
    }
    return buffer.subarray(0, length);
  } finally {
    closeSync(descriptor);
  }
}

export function readTaskFile(path: string): Task {
  let bytes: Buffer;
  try {
    bytes = readAtMost(path, MAX_TASK_BYTES);
  } catch (error) {
    const cause = errnoOf(error) === "ENOENT" ? "does not exist" : `cannot be read: ${messageOf(error)}`;
    throw refusal(
      "task_unreadable",
      `The task file ${path} ${cause}.`,
      "Name a task file, such as `rea draft` writes.",
    );
  }
  if (bytes.length > MAX_TASK_BYTES) {
    const message = `The task file ${path} is larger than ${MAX_TASK_BYTES / 1024 / 1024} MiB.`;
    throw refusal("task_too_large", message, "Guard large content with `unchanged` instead of spelling it out.");
  }
  const text = decodeText(bytes)?.text;
  if (text === undefined) throw invalid(path, [{ path: [], message: "not text" }], () => undefined);
  return parseTaskText(text, path);
}

export const formatTask = (task: Task): string => `${JSON.stringify(task, null, 2)}\n`;
