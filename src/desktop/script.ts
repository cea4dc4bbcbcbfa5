import { accessSync, constants, readFileSync, statSync } from "node:fs";
import { failure, messageOf, ReaError, refusal } from "../core/errors";
import { within } from "../core/within";
import { OwnedProcess } from "../host/owned-process";
import { resolve } from "../host/path";
import { systemPath } from "../host/path-bytes";
import { selfCommand } from "../host/programs";
import type { Desktop } from "./desktop";
import { describeStderr } from "./output";

export const DEFAULT_SCRIPT_TIMEOUT_SECONDS = 600;

/** A trusted program that works a desktop from the host. */
export interface Script {
  path: string;
  command: string[];
  cwd: string;
}

export function isActionLog({ path }: Pick<Script, "path">): boolean {
  return path.endsWith(".jsonl");
}

function commandFor(path: string): string[] {
  if (isActionLog({ path })) return [...selfCommand(), "computer", "replay", path];
  const start = readFileSync(systemPath(path)).subarray(0, 256).toString();
  // Archives and some checkouts drop the executable bit, so the first line is honoured either way.
  const [, interpreter, argument] = /^#![ \t]*(\S+)[ \t]*([^\r\n]*)/.exec(start) ?? [];
  const isShell = interpreter ? /[/ ](ba|da|z)?sh\b/.test(`${interpreter} ${argument}`) : !start.includes("\0");
  // A shell plays on through the errors that these cause, and the script would seem to have done its work.
  if (isShell && /^\ufeff|^[^\n]*\r\n/.test(start)) {
    const message = `The script ${path} has Windows line ends or a byte-order mark, which a shell misreads.`;
    throw refusal("script_invalid", message, "Save it as UTF-8 with LF line ends, for instance with dos2unix.");
  }
  if (interpreter) return [interpreter, ...(argument?.trim() ? [argument.trim()] : []), path];
  if (isShell) return ["/bin/sh", path];
  accessSync(path, constants.X_OK);
  return [path];
}

/** Any executable, a shell script, or a driver action log (`.jsonl`). Refuses a file that cannot be run. */
export function readScript(named: string, cwd = process.cwd()): Script {
  const path = resolve(named);
  try {
    if (!statSync(systemPath(path)).isFile()) throw new Error("it is not a file");
    accessSync(systemPath(path), constants.R_OK);
    return { path, command: commandFor(path), cwd };
  } catch (error) {
    if (error instanceof ReaError) throw error;
    const message = `The script ${named} cannot be run: ${messageOf(error)}`;
    throw refusal("script_invalid", message, "Name an executable file, or a driver action log ending in .jsonl.");
  }
}

/** Runs a script to its end. One that cannot start, exits with an error or overruns is a failure, and no verdict. */
export async function runScript(
  desktop: Desktop,
  script: Script,
  signal: AbortSignal,
  timeoutSeconds = DEFAULT_SCRIPT_TIMEOUT_SECONDS,
): Promise<void> {
  const remedy = "Mend the script. `rea run BUNDLE --show -- SCRIPT` shows what it does.";
  let child: OwnedProcess;
  try {
    child = new OwnedProcess(script.command, { env: desktop.env, cwd: script.cwd });
  } catch (error) {
    throw failure("script_failed", `${script.path} did not start: ${messageOf(error)}`, remedy);
  }
  const exit = await within(timeoutSeconds * 1000, child.exited, signal).finally(() => child.release(1000));
  if (exit?.code === 0) return;
  const stderr = child.stderrTail.trim();
  const said = stderr && ` ${describeStderr(stderr)}`;
  if (!exit) {
    const message = `${script.path} did not finish in ${timeoutSeconds} s.${said}`;
    throw failure("script_timed_out", message, "Mend the script, or raise --script-timeout.", { stderr });
  }
  const how = exit.signal ? `was ended by ${exit.signal}` : `exited with status ${exit.code}`;
  throw failure("script_failed", `${script.path} ${how}.${said}`, remedy, { stderr });
}
