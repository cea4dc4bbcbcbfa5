import type { CapturedSession } from "../capture-format/session";
import type { Job } from "../core/progress";
import type { OwnedProcess } from "../host/owned-process";
import { checkpointAnnouncer, deathUpdate } from "./announcements";
import type { StateRecorder } from "./files/recorder";
import { sessionLimitations } from "./limitations";
import type { CapturePlan } from "./plan";
import { relevanceIn } from "./relevance";
import { runSession } from "./sampling";
import { adoptNewTwins } from "./scope";
import { Watcher } from "./watch/watcher";
import type { WindowList } from "./watch/window-list";

export interface DemonstrationParts {
  plan: CapturePlan;
  launched: OwnedProcess;
  recorder: StateRecorder;
  windowList: WindowList;
}

export interface Demonstration {
  session: CapturedSession;
  limitations: string[];
  diedAtLaunch: boolean;
  /** The files that the application's processes mapped as code or ran. */
  code: string[];
}

/** From the launch to the `exit` checkpoint. A cancelled session is a result like any other. */
export async function watchDemonstration(
  { plan, launched, recorder, windowList }: DemonstrationParts,
  job: Job,
): Promise<Demonstration> {
  const { application, scope, limits, request } = plan;
  const [startedAt, start] = [new Date(), performance.now()];
  const clock = (): number => Math.round(performance.now() - start);
  const watcher = new Watcher(application, launched, windowList, scope, clock);
  const announce = checkpointAnnouncer(scope.home);

  const checkpoint = async (name: string, running = watcher.presence() !== "gone"): Promise<void> => {
    adoptNewTwins(scope);
    const relevance = relevanceIn(scope, watcher);
    job.progress(
      announce(
        await recorder.takeCheckpoint({ name, at_ms: clock(), application_running: running }, relevance),
        relevance,
      ),
    );
  };
  /** False when it was cancelled. */
  const closingCheckpoint = (name: string, running: boolean): Promise<boolean> =>
    checkpoint(name, running).then(
      () => true,
      (error: unknown) => (job.signal.aborted ? false : Promise.reject(error)),
    );

  job.progress({
    phase: "launch",
    message: `Launched ${application.name}.`,
    event: { kind: "launched", pid: launched.pid },
  });
  let releasing = false;
  const failedAlone = launched.exited.then((exit) => {
    const failed = !releasing && exit.code !== 0 && !watcher.sawWindow;
    if (failed) job.progress(deathUpdate(application.name, exit, launched.stderrTail));
    return failed;
  });

  const windowTroubles = new Set<string>();
  const maxDurationMs = limits.max_duration_seconds * 1000;
  const reason = await runSession(
    { watcher, input: request.input, exited: launched.exited, maxDurationMs, clock, checkpoint, windowTroubles },
    job,
  );
  if ((reason === "stop" || reason === "time_limit") && watcher.presence() !== "gone") {
    await closingCheckpoint(reason === "stop" ? "stop" : "time-limit", true);
  }
  const died = launched.exit !== undefined && (await failedAlone) && !watcher.sawWindow;
  releasing = true;
  job.progress({
    phase: "release",
    message: reason === "exit" ? `${application.name} has exited.` : `Ending ${application.name}.`,
    event: { kind: "ending", reason },
  });
  const cleanup = await launched.release();
  const survivors = watcher.survivors();
  const finished = await closingCheckpoint(
    "exit",
    cleanup.remaining.length > 0 || survivors.some(({ hadWindow }) => hadWindow),
  );

  const session: CapturedSession = {
    started_at: startedAt.toISOString(),
    duration_ms: clock(),
    end_reason: finished ? reason : "cancelled",
    ...watcher.findings(),
    exit: launched.exit ?? { code: null, signal: null },
    stderr_tail: launched.stderrTail,
    cleanup,
  };
  const strangers = survivors.map(({ pid }) => pid).filter((pid) => !cleanup.remaining.includes(pid));
  return {
    session,
    code: watcher.loadedCode.paths,
    diedAtLaunch: died,
    limitations: sessionLimitations(session, { windowTroubles, died, strangers }),
  };
}
