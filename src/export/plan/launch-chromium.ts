import type { LaunchWord } from "../../bundle/launch-schema";
import type { Application } from "../../capture-format/application";
import type { CapturedProcess, CapturedWindow } from "../../capture-format/session";
import { BROWSER_FLAGS } from "../../desktop/toolkit-variables";

export const NO_SANDBOX = "--no-sandbox";
/** An Electron application reads its own command line too, so it gets no more than it needs. */
const ELECTRON_FLAGS = [NO_SANDBOX, "--force-renderer-accessibility"];

/** Chromium rewrites its command line as one word. */
const commandLine = ({ command }: CapturedProcess): string => command.join(" ");

/** Whatever it is called, a program built on Chromium starts copies of itself with `--type=zygote` or the like. */
export function findChromium(
  windows: readonly CapturedWindow[],
  processes: readonly CapturedProcess[],
): CapturedProcess | undefined {
  const helpers = processes.filter((each) => / --type=(zygote|renderer|gpu-process)\b/.test(commandLine(each)));
  return processes.find(
    ({ pid, executable }) =>
      windows.some((window) => window.pid === pid) &&
      helpers.some((helper) => helper.parent_pid === pid && helper.executable === executable),
  );
}

/** Lets Chromium or Electron start in a container, with an accessibility tree. Other commands stay as they are. */
export function withChromiumFlags(
  command: readonly LaunchWord[],
  { electron, launch }: Application,
  chromium: CapturedProcess | undefined,
): { command: LaunchWord[]; sandboxIsOff: boolean } {
  if (!electron && !chromium) return { command: [...command], sandboxIsOff: false };
  const given = launch.command.slice(launch.program_index + 1);
  const flags = (electron ? ELECTRON_FLAGS : BROWSER_FLAGS).filter((flag) => !given.includes(flag));
  // A program that kept its arguments to itself, as `sh -c` does, would take the flags for its own.
  const passesArgumentsOn = electron || given.every((word) => chromium && commandLine(chromium).includes(word));
  const variables = [`CHROME_EXTRA_FLAGS=${BROWSER_FLAGS.join(" ")}`, "ELECTRON_DISABLE_SANDBOX=1"];
  return {
    command: passesArgumentsOn
      ? command.toSpliced(launch.program_index + 1, 0, ...flags)
      : ["env", ...variables, ...command],
    sandboxIsOff: true,
  };
}
