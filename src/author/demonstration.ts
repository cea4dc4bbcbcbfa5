import { howItEnded } from "../capture/announcements";
import type { Capture } from "../capture-format/reader";
import { failure } from "../core/errors";
import type { Job } from "../core/progress";
import { copyHome } from "../desktop/home-files";
import { flushServices } from "../desktop/quit";
import { runScript } from "../desktop/script";
import type { Environment } from "../episode/environment";
import { personFinishes } from "../episode/run";
import type { Conditions } from "../episode/setup";
import { join } from "../host/path";
import { publishPrivateFile } from "../host/private-files";
import { LiveCapture } from "./live-capture";
import type { Recipe } from "./recipe";

/** The checkpoint between the demonstration's end and the closing of the application. */
const DONE_CHECKPOINT = "done";

export async function photograph(environment: Environment, path: string): Promise<void> {
  const png = await environment.application.screenshot();
  if (png) publishPrivateFile(path, png);
}

function crashOf({ result: { application, session } }: Capture, screenshot: string) {
  const { code, signal } = session.exit;
  if (!code && !signal) return undefined;
  const stderr = session.stderr_tail.trim();
  const message = `${application.name} ${howItEnded(session.exit)} during the demonstration. Its stderr ${stderr ? `ends:\n${stderr.slice(-1500)}` : "is empty."}`;
  return failure("application_crashed", message, `Look at the screenshot ${screenshot}.`, { screenshot, stderr });
}

/**
 * Captures the recipe's solution, or a person's when it has none, into `output`. Screenshots and the end home go to
 * `folder`. A checkpoint comes before the window is closed, so that what is written only on exit can be told apart.
 */
export async function captureDemonstration(
  recipe: Recipe,
  places: { output: string; folder: string; hidden: readonly string[] },
  conditions: Conditions,
  job: Job,
): Promise<void> {
  const { signal } = job;
  const { output, folder, hidden } = places;
  const failureScreenshot = join(folder, "failure.png");
  await using live = new LiveCapture(recipe, { ...conditions, output, hidden, patient: true, failureScreenshot });
  const { environment } = live;
  await live.start(signal);
  await photograph(environment, join(folder, "before.png"));
  try {
    if (recipe.solution) await runScript(environment.desktop, recipe.solution, signal, conditions.scriptTimeoutSeconds);
    else {
      const message = `Do this in the window, then press Enter here or quit the application: ${recipe.prompt ?? ""}`;
      job.progress({
        phase: "capture",
        message,
        event: { kind: "demonstrate", display: environment.desktop.env.DISPLAY },
      });
      await personFinishes(environment, signal, false);
    }
  } finally {
    await photograph(environment, join(folder, "after.png"));
  }

  const fault = await environment.application.fault(signal);
  if (fault) throw fault;
  await environment.conclude("settle", signal);
  const endedByItself = environment.desktop.processes.application().length === 0;
  if (!endedByItself) {
    await live.checkpoint(DONE_CHECKPOINT, signal);
    // Not afterwards, because the capture ends with the application.
    await flushServices(environment.desktop.processes, signal);
    await environment.application.closeWindows(signal);
  }
  const capture = await live.finish(signal);
  const crash = endedByItself && crashOf(capture, join(folder, "after.png"));
  if (crash) throw crash;
  copyHome(environment.desktop.home, join(folder, "home"));
}
