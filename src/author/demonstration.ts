import { howItEnded } from "../capture/announcements";
import type { Capture } from "../capture-format/reader";
import { failure, messageOf } from "../core/errors";
import type { Job } from "../core/progress";
import { flushServices } from "../desktop/quit";
import { writeActionLog } from "../driver/log/action-log";
import { nobody, person } from "../episode/actors";
import { loggedActor } from "../episode/logged-actor";
import { type Actor, MOMENTS, play } from "../episode/play";
import type { Conditions } from "../episode/setup";
import { join } from "../host/path";
import { writeRunRecord } from "./calibration";
import { LiveCapture } from "./live-capture";
import { applicationsOf, type Recipe } from "./recipe";

/** The checkpoint between the demonstration's end and the closing of the application. */
const DONE_CHECKPOINT = "done";

function crashOf({ result: { application, session } }: Capture, screenshot: string) {
  const { code, signal } = session.exit;
  if (!code && !signal) return undefined;
  const stderr = session.stderr_tail.trim();
  const message = `${application.name} ${howItEnded(session.exit)} during the demonstration. Its stderr ${stderr ? `ends:\n${stderr.slice(-1500)}` : "is empty."}`;
  return failure("application_crashed", message, `Look at the screenshot ${screenshot}.`, { screenshot, stderr });
}

function demonstrator({ prompt = "" }: Recipe): Actor {
  const message = `Do this in the window, then press Enter here or quit the application: ${prompt}`;
  return person({
    invitation: ({ env }) => ({ phase: "capture", message, event: { kind: "demonstrate", display: env.DISPLAY } }),
  });
}

/** A checkpoint comes before the window is closed, so that what is written only on exit can be told apart. */
async function finishCapture(
  live: LiveCapture,
  hasSeveral: boolean,
  lastScreenshot: string,
  signal: AbortSignal,
): Promise<Capture> {
  const { application, desktop } = live.environment;
  const endedByItself = desktop.processes.application().length === 0;
  if (!endedByItself) {
    await live.checkpoint(DONE_CHECKPOINT, signal);
    // The services must write their settings now: the capture stops watching when the application closes.
    await flushServices(desktop.processes, signal);
    // The capture ends only the application that it started.
    await (hasSeveral ? application.quit(signal) : application.closeWindows(signal));
  }
  const capture = await live.finish(signal);
  const crash = endedByItself && crashOf(capture, lastScreenshot);
  if (crash) throw crash;
  return capture;
}

/**
 * Captures the recipe's demonstration, or if it has none a person's on a desktop that is shown, into `output`. Pictures and the home go to `folder`, and
 * its steps to `log` if it had any. A script may also do what no recorder sees, such as write a file, so only a replay shows
 * that its log does the same.
 */
export async function captureDemonstration(
  recipe: Recipe,
  places: { output: string; folder: string; log: string; hidden: readonly string[] },
  conditions: Conditions,
  job: Job,
): Promise<void> {
  const { output, folder, hidden } = places;
  await using live = new LiveCapture(recipe, { ...conditions, output, hidden, patient: true });
  await using logged = loggedActor(
    recipe.demonstration ?? (conditions.show ? demonstrator(recipe) : nobody),
    conditions,
    { prompt: recipe.prompt, byPerson: !recipe.demonstration },
  );
  const afterRest = async (): Promise<void> => {
    // The capture is worth keeping even without a log, and the build says that it has none.
    const steps = await logged.steps().catch((error: unknown) => {
      job.progress({ phase: "capture", message: messageOf(error) });
      return [];
    });
    if (steps.length > 0) writeActionLog(places.log, steps);
    const hasSeveral = applicationsOf(recipe).length > 1;
    const { result } = await finishCapture(live, hasSeveral, join(folder, "after.png"), job.signal);
    // A script can be played again, and every later build would otherwise go on from a capture that lacks files.
    if (recipe.demonstration && result.state.omissions.some(({ reason }) => reason === "disk_full"))
      throw failure("disk_full", "Some of the demonstration's files did not fit on the disk.", "Free some space.");
  };
  const { end, error } = await play(
    live.environment,
    {
      actor: logged.actor,
      readAfter: "settle",
      readsWindows: true,
      afterRest,
      keepHome: join(folder, "home"),
      screenshots: { folder, moments: MOMENTS },
    },
    job,
  );
  if (error) throw error;
  writeRunRecord(folder, end);
}
