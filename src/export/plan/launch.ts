import type { LaunchPlan, LaunchWord } from "../../bundle/launch-schema";
import type { Application } from "../../capture-format/application";
import type { CapturedProcess, CapturedWindow } from "../../capture-format/session";
import { commandHoldsSecret } from "../seed/private-data";
import { findChromium, NO_SANDBOX, withChromiumFlags } from "./launch-chromium";
import { chooseMainWindow } from "./launch-window";
import { type PathMapping, Respelling, wordOf } from "./launch-words";

export interface LaunchRequest extends PathMapping {
  windows: readonly CapturedWindow[];
  processes: readonly CapturedProcess[];
  /** The class that the caller expects of the main window, such as a recipe's. */
  windowClass?: string;
}

const URL_WITH_PASSWORD = /:\/\/[^/?#\s:]*:[^/?#\s]*@/g;

function namesHome(word: LaunchWord, home: string): boolean {
  const whole = new RegExp(`(?<![\\w.-])${RegExp.escape(home)}(?![\\w.-])`);
  return home !== "/" && typeof word === "string" && whole.test(word);
}

/** How another computer starts the application as the capture did, and tells that it has started. */
export function planLaunch(
  application: Application,
  request: LaunchRequest,
): { launch: LaunchPlan; limitations: string[] } {
  const { command: captured, program_index: programIndex, working_directory: folder } = application.launch;
  const expected = [request.windowClass, application.desktop_entry?.startup_wm_class].flatMap((name) => name || []);
  const { window, limitations } = chooseMainWindow(request.windows, expected);

  const words = captured.map((word) => word.replace(URL_WITH_PASSWORD, "://"));
  if (words.some((word, index) => word !== captured[index])) {
    limitations.push("A URL in the launch command held a user name and password, which are left out.");
  }
  if (commandHoldsSecret(words)) {
    limitations.push(
      "The launch command holds what looks like a token or password. It is in the bundle, where the agent can read it.",
    );
  }

  const respelling = new Respelling(request, folder);
  const command = words.map((word, index) => {
    if (index < programIndex) return wordOf(respelling.setting(word));
    return wordOf(index === programIndex ? respelling.program(word) : respelling.argument(word));
  });
  const workingDirectory = respelling.needsWorkingDirectory ? wordOf(respelling.folder()) : null;
  if (respelling.strays.size > 0) {
    limitations.push(
      `The launch command names paths that the computer may not have: ${[...respelling.strays].join(", ")}.`,
    );
  }
  if (command.some((word) => request.homes.some((home) => namesHome(word, home)))) {
    limitations.push("The launch command holds the captured home inside a longer word, where it is not respelled.");
  }

  const mainWindows = request.windows.filter((each) => each.class === window.class);
  const started = withChromiumFlags(command, application, findChromium(mainWindows, request.processes));
  if (started.sandboxIsOff) {
    limitations.push(
      `${application.name} runs with ${NO_SANDBOX}: Chromium's sandbox is off, because it needs user namespaces that the computer's container does not grant.`,
    );
  }
  const no_sandbox = started.sandboxIsOff || command.includes(NO_SANDBOX);
  return {
    launch: { command: started.command, working_directory: workingDirectory, window, no_sandbox },
    limitations,
  };
}
