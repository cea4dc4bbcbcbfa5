import { appendFileSync, readFileSync } from "node:fs";
import * as z from "zod";
import { messageOf, refusal } from "../../core/errors";
import { refuseNewerFormat } from "../../core/format-version";
import { systemPath } from "../../host/path-bytes";
import type { CallListener, HeardCall } from "../listener";
import { type LoggedStep, type Operation, parseInput } from "../operation";
import { OPERATION_NAMES, OPERATIONS, type OperationName } from "../operations/table";

const FORMAT = 1;

const step = z.object({
  format_version: z.literal(FORMAT).optional(),
  operation: z.enum(OPERATION_NAMES),
  input: z.record(z.string(), z.unknown()),
  /** The window that the action went to. */
  window: z.object({ title: z.string(), dialog: z.boolean() }).optional(),
  outcome: z.string().optional(),
  /** The fields of `input` that were left out because they went to a password field. */
  withheld: z.array(z.string()).optional(),
});

export interface ReplayStep extends LoggedStep {
  operation: OperationName;
  line: number;
}

/** A file of JSON lines, one for each action that was dispatched. Several commands may append to one in turn. */
export class ActionLog implements CallListener {
  /** Refuses now, before any action, a file that cannot be written or that holds something else. */
  constructor(readonly path: string) {
    try {
      appendFileSync(systemPath(path), "", { mode: 0o600 });
    } catch (error) {
      throw refusal(
        "invalid_argument",
        `Cannot write the action log: ${messageOf(error)}`,
        "Name a file that you may write.",
      );
    }
    if (Bun.file(path).size === 0) return;
    const text = readFileSync(systemPath(path), "utf8");
    if (!/^\ufeff?\s*(\{.*"operation"|$)/.test(text)) {
      throw refusal("invalid_argument", `${path} is not an action log.`, "Name a new file, or a log to add to.");
    }
    if (!text.endsWith("\n")) appendFileSync(systemPath(path), "\n");
  }

  step({ operation }: HeardCall, logged: LoggedStep): void {
    appendFileSync(systemPath(this.path), `${JSON.stringify({ format_version: FORMAT, operation, ...logged })}\n`, {
      mode: 0o600,
    });
  }
}

/** Every step of a log, checked before any is played. */
export function readActionLog(path: string): ReplayStep[] {
  let text: string;
  try {
    text = readFileSync(systemPath(path), "utf8").replace(/^\ufeff/, "");
  } catch (error) {
    throw refusal(
      "invalid_argument",
      `Cannot read the action log: ${messageOf(error)}`,
      "Name a file that --log wrote.",
    );
  }
  const steps = text.split("\n").flatMap((source, index): ReplayStep[] => {
    if (source.trim() === "") return [];
    const invalid = (problem: string, remedy = "Correct that line.") =>
      refusal("invalid_argument", `${path}, line ${index + 1}: ${problem}`, remedy);
    const checked = <T>(read: () => T): T => {
      try {
        return read();
      } catch (error) {
        throw invalid(messageOf(error));
      }
    };
    const json = checked(() => JSON.parse(source));
    refuseNewerFormat("action log", path, json?.format_version, FORMAT);
    const parsed = checked(() => parseInput(step, json));
    const missing = parsed.withheld?.find((field) => !(field in parsed.input));
    if (missing)
      throw invalid(
        `its ${missing} went to a password field and was not logged.`,
        `Add "${missing}" to that line's input.`,
      );
    const operation: Operation = OPERATIONS[parsed.operation];
    checked(() => parseInput(operation.input, parsed.input));
    return [{ ...parsed, line: index + 1 }];
  });
  if (steps.length === 0) throw refusal("invalid_argument", `${path} holds no actions.`, "Record some with --log.");
  return steps;
}
