import { asReaError, interruption } from "../core/errors";
import { ExitStatus } from "../core/exit-status";
import type { Job } from "../core/progress";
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
  if (!forPeople(options, process.stdout)) process.stdout.write(`${JSON.stringify({ error })}\n`);
  if (forPeople(options, process.stderr)) {
    const label = painterFor(process.stderr)("red", `error (${error.code}):`);
    process.stderr.write(`${label} ${printableLines(`${error.message}\n${error.remediation}`)}\n`);
  } else {
    jsonProgress().show({ phase: "error", message: `${error.message} ${error.remediation}` });
  }
  if (options.debug && thrown instanceof Error) process.stderr.write(`${printableLines(thrown.stack ?? "")}\n`);
  return error.exitStatus;
}

/** Runs a command's body and sets the exit status from what it returns (nothing means done) or throws. */
export async function invoke(
  options: OutputOptions,
  body: (invocation: Invocation) => Promise<ExitStatus | undefined> | Promise<void>,
): Promise<void> {
  const interactive = forPeople(options, process.stderr);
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
      const human = forPeople(options, process.stdout);
      process.stdout.write(`${human ? describe(painterFor(process.stdout)).join("\n") : JSON.stringify(value)}\n`);
    },
  };
  try {
    process.exitCode = (await body(invocation)) ?? ExitStatus.done;
  } catch (error) {
    display.clear();
    process.exitCode = reportError(error, options);
  }
}
