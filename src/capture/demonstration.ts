import type { CapturedSession } from "../capture-format/session";
import type { Job } from "../core/progress";
import { desktopAccessOf } from "../driver/desktop-access";
import type { OwnedProcess } from "../host/owned-process";
import { checkpointAnnouncer, deathUpdate, noWindowUpdate } from "./announcements";
import { Ending } from "./ending";
import type { StateRecorder } from "./files/recorder";
import { sessionLimitations } from "./limitations";
import type { CapturePlan } from "./plan";
import { relevanceIn } from "./relevance";
import { NO_WINDOW_MS, runSession, type SessionParts } from "./sampling";
import { adoptNewTwins } from "./scope";
import type { QuietSpans } from "./watch/quiet-spans";
import { Watcher } from "./watch/watcher";
import type { WindowList } from "./watch/window-list";

export interface DemonstrationParts {
  plan: CapturePlan;
  launched: OwnedProcess;
  recorder: StateRecorder;
  windowList: WindowList;
  /** Aborted a few seconds after a cancellation, in which the windows may still close. */
  graceOver: AbortSignal;
  /** Sets aside room for more of the record. */
  reserve(bytes: number): boolean;
}

export interface Demonstration {
  session: CapturedSession;
  limitations: string[];
  diedAtLaunch: boolean;
  /** The files that the application's processes mapped as code or ran. */
  code: string[];
  quiet: QuietSpans;
}

/** From the launch to the `exit` checkpoint. A cancelled session is a result like any other. */
export async function watchDemonstration(
  { plan, launched, recorder, windowList, graceOver, reserve }: DemonstrationParts,
  job: Job,
): Promise<Demonstration> {
  const { application, scope, limits, request } = plan;
  const [startedAt, start] = [new Date(), performance.now()];
  const clock = (): number => Math.round(performance.now() - start);
  const watcher = new Watcher(application, launched, windowList, scope, clock, request.company && plan.others);
  const announce = checkpointAnnouncer(scope.home);
  let reservedBytes = 0;

  const checkpoint = async (name: string, running = watcher.presence() !== "gone"): Promise<void> => {
    const sessionBytes = Buffer.byteLength(JSON.stringify(watcher.findings()));
    if (reserve(Math.max(0, sessionBytes - reservedBytes))) reservedBytes = Math.max(reservedBytes, sessionBytes);
    adoptNewTwins(scope);
    const relevance = relevanceIn(scope, watcher);
    job.progress(
      announce(
        await recorder.takeCheckpoint({ name, at_ms: clock(), application_running: running }, relevance, watcher),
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
  const { name } = application;
  const { env, input, atTerminal } = request;
  const ending = new Ending(
    {
      name,
      atTerminal,
      launched,
      watcher,
      env,
      signal: graceOver,
      checkpoint: (last) => closingCheckpoint(last, true),
    },
    job,
  );
  const failedAlone = launched.exited.then((exit) => {
    const failed = !ending.begun && exit.code !== 0 && !watcher.sawWindow;
    if (failed) job.progress(deathUpdate(name, exit, launched.stderrTail));
    return failed;
  });

  const windowTroubles = new Set<string>();
  const parts: SessionParts = {
    ...{ watcher, input, clock, checkpoint, windowTroubles },
    exited: launched.exited,
    maxDurationMs: limits.max_duration_seconds * 1000,
    mayStop: (cause) => ending.mayStop(cause),
    onNoWindow: () => job.progress(noWindowUpdate(name, NO_WINDOW_MS, Boolean(desktopAccessOf(env).wayland))),
  };
  const untilEnded = async () => {
    const reason = await runSession(parts, job);
    return { reason, ...(await ending.finish(reason)) };
  };
  const { reason, cleanup, ...how } = await untilEnded().catch(async (error: unknown) => {
    // A failure of the capture is no reason to lose the user's work.
    await ending.finish("cancelled");
    throw error;
  });
  const died = launched.exit !== undefined && (await failedAlone) && !watcher.sawWindow;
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
    quiet: watcher.quiet,
    diedAtLaunch: died,
    limitations: sessionLimitations(session, { windowTroubles, died, strangers, ...how }),
  };
}
