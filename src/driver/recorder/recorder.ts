import { failure } from "../../core/errors";
import type { Variables } from "../../host/programs";
import { type DesktopAccess, desktopAccessOf } from "../desktop-access";
import type { LogStep } from "../log/step";
import type { DisplayAddress } from "../x11/address";
import type { Order, Report } from "./messages";

const WORKER = Bun.main.startsWith("/$bunfs/")
  ? "./driver/recorder/recorder.worker.ts"
  : new URL("./recorder.worker.ts", import.meta.url).href;

/** A desktop that rea has started. The recorder hears every key, so it is never given the user's own display. */
export interface PrivateDesktop {
  address: DisplayAddress;
  env: Variables;
  home: string;
}

export interface RecorderOptions {
  /** Called once for each password, as soon as its keys are known to go to a password field. */
  onPassword?(): void;
  /** Called now and then with all the steps so far. The last of them may still change. */
  onSteps?(steps: LogStep[]): void;
}

export interface Recorder extends AsyncDisposable {
  /** How many steps there are by now. `onSteps` lags behind, the more so while typed text is being judged. */
  countSteps(): Promise<number>;
  /** Gives the steps, also after the display was lost. It may be called again. */
  stop(): Promise<LogStep[]>;
}

/**
 * Resolves once every key and click on the desktop is being heard. The recorder has a thread of its own, because it must
 * look at the windows as they change, however busy its caller is.
 */
export async function startRecorder(desktop: PrivateDesktop, options: RecorderOptions = {}): Promise<Recorder> {
  const access: DesktopAccess = { ...desktopAccessOf(desktop.env), ...desktop.address };
  const worker = new Worker(WORKER, { smol: true });
  const order = (message: Order): void => worker.postMessage(message);
  const started = Promise.withResolvers<void>();
  const stopped = Promise.withResolvers<LogStep[]>();
  const awaitingCount: ((count: number) => void)[] = [];
  const fail = (message: string): void => {
    const error = failure("recorder_failed", `The demonstration could not be recorded: ${message}`, "Try again.");
    for (const { reject } of [started, stopped]) reject(error);
  };
  worker.onerror = ({ message }) => fail(message);
  worker.onmessage = ({ data }: MessageEvent<Report>) => {
    if (data.kind === "started") started.resolve();
    else if (data.kind === "password") options.onPassword?.();
    else if (data.kind === "steps") options.onSteps?.(data.steps);
    else if (data.kind === "counted") awaitingCount.shift()?.(data.count);
    else if (data.kind === "stopped") stopped.resolve(data.steps);
    else fail(data.message);
  };
  const ended = stopped.promise.catch(() => {}).then(() => worker.terminate());
  order({ kind: "start", access, home: desktop.home, reportsSteps: options.onSteps !== undefined });
  await started.promise;

  let stopping: Promise<LogStep[]> | undefined;
  const stop = (): Promise<LogStep[]> => {
    if (!stopping) order({ kind: "stop" });
    stopping ??= ended.then(() => stopped.promise);
    return stopping;
  };
  return {
    countSteps() {
      const counted = new Promise<number>((resolve) => awaitingCount.push(resolve));
      if (!stopping) order({ kind: "count" });
      return Promise.race([counted, stopped.promise.then((steps) => steps.length)]);
    },
    stop,
    [Symbol.asyncDispose]: () =>
      stop().then(
        () => {},
        () => {},
      ),
  };
}
