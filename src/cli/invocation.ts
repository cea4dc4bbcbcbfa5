import { asReaError, interruption } from "../core/errors";
import { ExitStatus } from "../core/exit-status";
import { jsonPieces } from "../core/json";
import type { Job } from "../core/progress";
import { stderr, stdout } from "../host/standard-streams";
import { jsonProgress, terminalProgress } from "./progress-display";
import { type Paint, painterFor, printableLines } from "./terminal";

export interface OutputOptions {
  format?: "json" | "text";
  json?: boolean;
  debug?: boolean;
}

/** One run of a command: where its result and progress go, and the signal that interrupts it. */
export interface Invocation extends Job {
  /** Whether progress is being read by a person. */
  interactive: boolean;
  /** Prints the result: `value` as JSON, or the lines of `describe`, whose user text must be `printable`. */
  print(value: unknown, describe: (paint: Paint) => readonly string[]): void;
  /** As `print`, for a value too large to hold as text as well. It goes no faster than it is read. */
  printLarge(value: unknown, describe: (paint: Paint) => readonly string[]): Promise<void>;
}

function forPeople(options: OutputOptions, stream: { isTTY?: boolean }): boolean {
  if (options.json || options.format === "json") return false;
  return options.format === "text" || stream.isTTY === true;
}

/** Listening starts when a command first asks for the signal. One that never asks is simply ended by Ctrl-C. */
function interruptSignal(): AbortSignal {
  const controller = new AbortController();
  for (const name of ["SIGINT", "SIGTERM", "SIGHUP"] as const) process.on(name, () => controller.abort(interruption()));
  return controller.signal;
}

export function reportError(thrown: unknown, options: OutputOptions): ExitStatus {
  const error = asReaError(thrown);
  if (!forPeople(options, stdout)) stdout.write(`${JSON.stringify({ error })}\n`);
  if (forPeople(options, stderr)) {
    const label = painterFor(stderr)("red", `error (${error.code}):`);
    stderr.write(`${label} ${printableLines(`${error.message}\n${error.remediation}`)}\n`);
  } else {
    jsonProgress().show({ phase: "error", message: `${error.message} ${error.remediation}` });
  }
  const origin = error.cause ?? error;
  if (options.debug && origin instanceof Error) stderr.write(`${printableLines(origin.stack ?? "")}\n`);
  return error.exitStatus;
}

/** Runs a command's body and sets the exit status from what it returns (nothing means done) or throws. */
export async function invoke(
  options: OutputOptions,
  body: (invocation: Invocation) => Promise<ExitStatus | undefined> | Promise<void>,
): Promise<void> {
  const interactive = forPeople(options, stderr);
  const display = interactive ? terminalProgress() : jsonProgress();
  let signal: AbortSignal | undefined;
  const invocation: Invocation = {
    interactive,
    get signal() {
      signal ??= interruptSignal();
      return signal;
    },
    progress: display.show,
    print(value, describe) {
      display.clear();
      const human = forPeople(options, stdout);
      stdout.write(`${human ? describe(painterFor(stdout)).join("\n") : JSON.stringify(value)}\n`);
    },
    async printLarge(value, describe) {
      if (forPeople(options, stdout)) return invocation.print(value, describe);
      display.clear();
      for (const piece of jsonPieces(value)) {
        stdout.write(piece);
        await stdout.drained();
      }
      stdout.write("\n");
    },
  };
  try {
    process.exitCode = (await body(invocation)) ?? ExitStatus.done;
  } catch (error) {
    display.clear();
    process.exitCode = reportError(error, options);
  }
}
