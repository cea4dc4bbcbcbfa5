import { existsSync } from "node:fs";
import { asReaError, type ReaError } from "../core/errors";
import type { Job } from "../core/progress";
import { diskFilledByOthers } from "../desktop/full-disk";
import { join } from "../host/path";
import { publishPrivateFile } from "../host/private-files";
import { type EndPlan, type EndState, readEndState } from "./end-state";
import type { Environment } from "./environment";

/** Whoever works the desktop between the start of an episode and its end. One that throws ends it without an end state. */
export type Actor = (environment: Environment, job: Job) => Promise<void>;

/** When the window was ready, when the actor's work had come to rest, and when the application was found at fault. */
export const MOMENTS = ["before", "after", "failure"] as const;
type Moment = (typeof MOMENTS)[number];

export interface EpisodePlan extends Omit<EndPlan, "atRest"> {
  actor: Actor;
  /** Each moment's picture goes to `folder`, such as `before.png`. */
  screenshots?: { folder: string; moments: readonly Moment[] } | undefined;
}

export type Episode = {
  /** The paths of those that were asked for and could be taken. */
  screenshots: Partial<Record<Moment, string>>;
  /** A part that was not reached took 0. */
  timingsMs: { boot: number; act: number; settle: number };
} & ({ end: EndState; error?: undefined } | { end?: undefined; error: ReaError });

/**
 * Resets the environment, lets the actor work, and reads the end state. Whatever goes wrong is the episode's `error`: only
 * an interruption is thrown. The desktop stays until the caller resets or disposes of the environment.
 */
export async function play(environment: Environment, plan: EpisodePlan, job: Job): Promise<Episode> {
  const { signal } = job;
  const screenshots: Episode["screenshots"] = {};
  const timingsMs = { boot: 0, act: 0, settle: 0 };
  const timed = <T>(part: keyof typeof timingsMs, work: () => Promise<T>): Promise<T> => {
    const began = performance.now();
    return work().finally(() => {
      timingsMs[part] = Math.round(performance.now() - began);
    });
  };
  const pathOf = (moment: Moment) =>
    plan.screenshots?.moments.includes(moment) ? join(plan.screenshots.folder, `${moment}.png`) : undefined;
  const photograph = async (moment: Moment): Promise<void> => {
    const path = pathOf(moment);
    const png = path && (await environment.application.screenshot());
    if (!png) return;
    publishPrivateFile(path, png);
    screenshots[moment] = path;
  };

  const failureScreenshot = pathOf("failure");
  try {
    await timed("boot", () => environment.reset(signal, failureScreenshot));
    await photograph("before");
    try {
      await timed("act", () => plan.actor(environment, job));
      // An actor's last step may only begin a save, whose dialog would still be in an earlier picture.
      const atRest = () => photograph("after");
      const end = await timed("settle", () => readEndState(environment, { ...plan, atRest }, signal));
      return { screenshots, timingsMs, end };
    } catch (error) {
      if (!screenshots.after) await photograph("after");
      // A step goes astray when the application complains of the disk, and that is not the step's fault.
      throw diskFilledByOthers(environment.desktop) ?? error;
    }
  } catch (thrown) {
    signal.throwIfAborted();
    return { screenshots, timingsMs, error: asReaError(thrown) };
  } finally {
    // The application takes this one itself, because its error names the file.
    if (failureScreenshot && existsSync(failureScreenshot)) screenshots.failure = failureScreenshot;
  }
}
