import { appendFileSync } from "node:fs";
import { messageOf, refusal } from "../../core/errors";
import { refuseNewerFormat } from "../../core/format-version";
import { type InputKind, readInput } from "../../host/input-file";
import { systemPath } from "../../host/path-bytes";
import { publishPrivateFile } from "../../host/private-files";
import type { CallListener, HeardCall } from "../listener";
import { type LoggedStep, parseInput } from "../operation";
import { numberPasswords, PASSWORD_VARIABLE } from "./passwords";
import { inputSchemaOf, LOG_FORMAT, type LogStep, missingField, type ReplayStep, stepSchema } from "./step";

/** The operations of format 1, each with the fields of its input that came later. */
const FORMAT_1: Partial<Record<string, readonly string[]>> = {
  ...Object.fromEntries(
    "click performSecondaryAction typeText pressKey hotkey pasteText setValue waitFor"
      .split(" ")
      .map((name) => [name, []]),
  ),
  scroll: ["notches", "modifiers"],
  drag: ["via", "button", "modifiers"],
};

const LOG_INPUT: InputKind = {
  code: "invalid_argument",
  remedy: "Name a file that --log wrote.",
  maxBytes: 512 * 1024 * 1024,
  mayBePipe: true,
};

function lineOf(step: LogStep, format = LOG_FORMAT): string {
  return `${JSON.stringify({ format_version: format, ...stepSchema.parse(step) })}\n`;
}

export const actionLogText = (steps: readonly LogStep[]): string => steps.map((step) => lineOf(step)).join("");

/** Writes a whole log at once, in place of any that is there. */
export function writeActionLog(path: string, steps: readonly LogStep[]): void {
  publishPrivateFile(path, actionLogText(steps));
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
    const text = readInput(path, LOG_INPUT);
    if (!/^\s*(\{.*"operation"|$)/.test(text)) {
      throw refusal("invalid_argument", `${path} is not an action log.`, "Name a new file, or a log to add to.");
    }
    if (!text.endsWith("\n")) appendFileSync(systemPath(path), "\n");
  }

  step({ operation }: HeardCall, logged: LoggedStep): void {
    const format = FORMAT_1[operation]?.every((field) => !(field in logged.input)) ? 1 : LOG_FORMAT;
    appendFileSync(systemPath(this.path), lineOf({ operation, ...logged }, format), { mode: 0o600 });
  }
}

/** Every step of a log, checked before any is played. */
export function readActionLog(path: string): ReplayStep[] {
  const text = readInput(path, LOG_INPUT);
  const steps = text.split("\n").flatMap((source, index): ReplayStep[] => {
    if (source.trim() === "") return [];
    const invalid = (problem: string) =>
      refusal("invalid_argument", `${path}, line ${index + 1}: ${problem}`, "Correct that line.");
    const checked = <T>(read: () => T): T => {
      try {
        return read();
      } catch (error) {
        throw invalid(messageOf(error));
      }
    };
    const json = checked(() => JSON.parse(source));
    refuseNewerFormat("action log", path, json?.format_version, LOG_FORMAT);
    const parsed = checked(() => parseInput(stepSchema, json));
    const version = json.format_version ?? 1;
    if (version !== 1 && version !== LOG_FORMAT) throw invalid(`format_version: expected 1 or ${LOG_FORMAT}.`);
    if (!missingField(parsed)) checked(() => parseInput(inputSchemaOf(parsed), parsed.input));
    return [{ ...parsed, line: index + 1, ...(version === 1 && { anyTitle: true }) }];
  });
  if (steps.length === 0) throw refusal("invalid_argument", `${path} holds no actions.`, "Record some with --log.");
  return numberPasswords(steps);
}

/** Refuses steps that cannot be played because a password was left out of one. */
export function requireWhole(steps: readonly ReplayStep[]): void {
  for (const step of steps) {
    const missing = missingField(step);
    if (!missing) continue;
    const message = `The log cannot be played, at line ${step.line}: its ${missing} went to a password field and was not logged.`;
    throw refusal("invalid_argument", message, `Set ${PASSWORD_VARIABLE}, or add "${missing}" to that line's input.`);
  }
}
