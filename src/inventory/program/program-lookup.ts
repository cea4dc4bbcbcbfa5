import { accessSync, constants } from "node:fs";
import { refusal } from "../../core/errors";
import { basename, isAbsolute, resolve } from "../../host/path";
import { systemPath } from "../../host/path-bytes";
import type { Variables } from "../../host/programs";
import { isFile } from "../files";

export interface Program {
  /** Which word of the command it is. */
  index: number;
  path: string;
  /** The environment that it starts with, after any `env` prefix. */
  env: Variables;
}

/** Where execvp looks when PATH is not set. */
const DEFAULT_PATH = "/bin:/usr/bin";

function isRunnable(path: string): boolean {
  try {
    accessSync(systemPath(path), constants.X_OK);
    return isFile(path);
  } catch {
    return false;
  }
}

function lookUp(word: string, searchPath: string | undefined, cwd: string, isHostPath: boolean): string {
  if (word.includes("/")) {
    const path = resolve(cwd, word);
    if (isRunnable(path)) return path;
    throw isFile(path)
      ? refusal("program_not_executable", `${path} is not executable.`, "Make it executable with chmod +x.")
      : refusal("program_not_found", `There is no program at ${path}.`, "Check the path, or install the application.");
  }
  const folder = (searchPath ?? DEFAULT_PATH).split(":").find((entry) => isRunnable(resolve(cwd, entry, word)));
  if (folder === undefined) {
    throw refusal("program_not_found", `The program ${word} is not on PATH.`, "Install it, or give its full path.");
  }
  const path = resolve(cwd, folder, word);
  if (isHostPath && !isAbsolute(folder)) {
    throw refusal(
      "program_on_relative_path",
      `${word} is found through ${folder ? `the relative entry ${folder}` : "an empty entry"} of PATH, so the command would run something else on another computer.`,
      `Name it by its full path, ${path}, or take that entry out of PATH.`,
    );
  }
  return path;
}

/** Applies the options and assignments of the `env` at `start`, and returns the index of the word after them. */
function applyEnvPrefix(command: readonly string[], start: number, env: Map<string, string | undefined>): number {
  let index = start + 1;
  for (let word = command[index]; word?.startsWith("-"); word = command[index]) {
    index++;
    if (word === "--") break;
    if (["-", "-i", "--ignore-environment"].includes(word)) env.clear();
    else if (word === "-u" || word === "--unset") env.delete(command[index++] ?? "");
    else if (/^(-u|--unset=)/.test(word)) env.delete(word.replace(/^(-u|--unset=)/, ""));
    else {
      throw refusal(
        "env_option_unsupported",
        `The command starts with env ${word}, and rea cannot tell which program that runs.`,
        "Name the program with --executable. An env prefix may use NAME=value, -u and -i.",
      );
    }
  }
  for (let word = command[index]; word?.includes("="); word = command[++index]) {
    env.set(word.slice(0, word.indexOf("=")), word.slice(word.indexOf("=") + 1));
  }
  return index;
}

/** Finds the program of a command in the order that launching it from `cwd` would, looking past `env` prefixes. */
export function findProgram(command: readonly string[], hostEnv: Variables, cwd: string): Program {
  const env = new Map(Object.entries(hostEnv));
  for (let index = 0, isHostPath = true; ; ) {
    const word = command[index];
    if (!word) throw refusal("program_not_found", "The command names no program.", "Name one with --executable.");
    const path = lookUp(word, env.get("PATH"), cwd, isHostPath);
    if (basename(word) !== "env") return { index, path, env: Object.fromEntries(env) };
    const next = applyEnvPrefix(command, index, env);
    if (command.slice(index, next).some((setting) => setting.startsWith("PATH="))) isHostPath = false;
    index = next;
  }
}
