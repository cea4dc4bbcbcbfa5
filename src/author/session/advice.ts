import { ReaError } from "../../core/errors";
import { isJsonObject } from "../../core/json";
import { screenshotAt } from "./brief";

const RECORD_AGAIN =
  "Call resetDesktop and record it again. Act on elements by role and name, and call waitFor before a slow window.";
const CHECK_THE_START = "Look at the screenshot, and check the arguments, the files and windowClass.";

/** The command line's next steps name flags and files, which an agent with only these tools cannot use. */
const NEXT_STEPS: Readonly<Record<string, string>> = {
  script_failed: RECORD_AGAIN,
  script_timed_out: RECORD_AGAIN,
  application_crashed: "Call resetDesktop, and try another way.",
  application_exited: CHECK_THE_START,
  application_hung: CHECK_THE_START,
  no_window: CHECK_THE_START,
  nothing_to_check: "Record the demonstration again, and save in the application. showChanges shows what was saved.",
  choice_unknown: "listChoices gives the id and the kind of each choice.",
  replay_astray: RECORD_AGAIN,
  task_invalid: "Correct the checks. describeChecks gives the fields of each kind.",
  task_fails_at_end: "Mend the check with editTask, or record the demonstration again.",
};

const MESSAGE_CHARACTERS = 4000;

/** The error with a next step that the tools can take, and with the screen itself in place of a screenshot's path. */
export function forAgent({ exitStatus, code, message, remediation, details }: ReaError): ReaError {
  const screenshot = details?.screenshot;
  const shown =
    typeof screenshot === "string" ? screenshotAt(screenshot) : isJsonObject(screenshot) ? { screenshot } : undefined;
  return new ReaError(exitStatus, code, message.slice(0, MESSAGE_CHARACTERS), NEXT_STEPS[code] ?? remediation, shown);
}
