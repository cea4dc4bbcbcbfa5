import { rmSync } from "node:fs";
import { keepWindows } from "../bundle/windows-file";
import type { Ending } from "../core/ending";
import type { ReaError } from "../core/errors";
import type { ShownWindow } from "../core/shown-windows";
import { diskFilledByOthers } from "../desktop/full-disk";
import { copyHome } from "../desktop/home-files";
import { givenEnding } from "../driver/ending-file";
import { systemPath } from "../host/path-bytes";
import type { Conclusion, Environment, ReadAfter } from "./environment";

/** How to read what an actor has left. */
export interface EndPlan {
  readAfter: ReadAfter;
  /** Whether to read the home although the application has crashed, hung or lost its display. By default, never. */
  toleratesFault?(fault: ReaError): boolean;
  /** Runs when the application has finished its work, and before it is asked to quit. */
  atRest?(): Promise<void>;
  /** Runs once the files are at rest. What it makes the application write is part of the end state. */
  afterRest?(): Promise<void>;
  readsWindows?: boolean;
  /** A new folder for a copy of the home. The windows are kept beside it. */
  keepHome?: string | undefined;
}

export interface EndState extends Conclusion {
  /** The kept copy, or else the live home, which goes at the next reset. */
  home: string;
  /** The path by which the application knew the home, and so how the seed was spelled. */
  homeSpelling: string;
  ending?: Ending | undefined;
  /** As they were at rest, before the application was asked to quit. */
  windows?: ShownWindow[] | undefined;
  /** The fault that the plan tolerated. */
  fault: ReaError | undefined;
}

/** Leaves no part of a home behind, which a later step would take for what the actor did. */
function keepWhole(home: string, folder: string): void {
  try {
    copyHome(home, folder);
  } catch (error) {
    rmSync(systemPath(folder), { recursive: true, force: true });
    throw error;
  }
}

/**
 * The second half of `play`: looks for a fault, brings the home to rest, and keeps it. A server calls this itself, because
 * its client decides when an episode ends, and may ask more than once.
 */
export async function readEndState(environment: Environment, plan: EndPlan, signal: AbortSignal): Promise<EndState> {
  // Asked first: the time that a busy application takes to answer may be time in which it has not yet read that input.
  const idleMs = await environment.application.idleMs();
  const fault = await environment.application.fault(signal);
  if (fault && !plan.toleratesFault?.(fault)) throw fault;
  let windows: EndState["windows"];
  const atRest = async (): Promise<void> => {
    await plan.atRest?.();
    if (!plan.readsWindows) return;
    const { readShownWindows } = await import("./shown-windows");
    windows = await readShownWindows(environment.desktop, fault?.code === "application_hung", signal);
  };
  const conclusion = await environment.conclude(plan.readAfter, signal, atRest, idleMs);
  await plan.afterRest?.();
  const noRoom = diskFilledByOthers(environment.desktop);
  if (noRoom) throw noRoom;
  const { home, homeSpelling, endingFile } = environment.desktop;
  if (plan.keepHome !== undefined) keepWhole(home, plan.keepHome);
  if (plan.keepHome !== undefined && plan.readsWindows) keepWindows(plan.keepHome, windows);
  return { ...conclusion, home: plan.keepHome ?? home, homeSpelling, ending: givenEnding(endingFile), windows, fault };
}
