import { failure } from "../../core/errors";
import type { Variables } from "../../host/programs";
import { type DesktopAccess, desktopAccessOf } from "../desktop-access";
import type { LogStep } from "../log/step";
import type { DisplayAddress } from "../x11/address";
import type { Order, Report } from "./messages";

const WORKER = Bun.main.startsWith("/$bunfs/")
  ? "./driver/recorder/recorder.worker.ts"
  : new URL("./recorder.worker.ts", import.meta.url).href;

/** Far beyond what a busy machine takes to start or to stop a recording. */
const ANSWER_TIMEOUT_MS = 120_000;

/** A desktop that rea has started. The recorder hears every key, so it is never given the user's own display. */
export interface PrivateDesktop {
  address: DisplayAddress;
  env: Variables;
  home: string;
}

export interface RecorderOptions {
  /** Text that it states is recorded even where its field was gone too soon to tell. */
  prompt?: string | undefined;
  /** Then text is marked `maybePassword` where the application cannot say whether it is one. */
  byPerson?: boolean;
  /** Called once for each password, as soon as its keys are known to go to a password field. */
  onPassword?(): void;
  /** Called now and then with all the steps so far. The last of them may still change. */
  onSteps?(steps: LogStep[]): void;
  /** The recording fails when its start, a count or its stop takes longer, as on a display that is frozen. */
  answerTimeoutMs?: number;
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
  const { answerTimeoutMs = ANSWER_TIMEOUT_MS, prompt = "", byPerson = false } = options;
  const started = Promise.withResolvers<void>();
  const stopped = Promise.withResolvers<LogStep[]>();
  const awaitingCount: ((count: number) => void)[] = [];
  const fail = (message: string): void => {
    const error = failure("recorder_failed", `The demonstration could not be recorded: ${message}`, "Try again.");
    for (const { reject } of [started, stopped]) reject(error);
  };
  const ask = <T>(order: Order, answer: Promise<T>): Promise<T> => {
    worker.postMessage(order);
    const timer = setTimeout(
      fail,
      answerTimeoutMs,
      `the recorder did not ${order.kind} within ${answerTimeoutMs / 1000} s.`,
    );
    return answer.finally(() => clearTimeout(timer));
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
  await ask(
    { kind: "start", access, home: desktop.home, prompt, byPerson, reportsSteps: options.onSteps !== undefined },
    started.promise,
  );

  let stopping: Promise<LogStep[]> | undefined;
  const stop = (): Promise<LogStep[]> => {
    stopping ??= ask(
      { kind: "stop" },
      ended.then(() => stopped.promise),
    );
    return stopping;
  };
  return {
    countSteps() {
      const atStop = stopped.promise.then((steps) => steps.length);
      if (stopping) return atStop;
      const counted = new Promise<number>((resolve) => awaitingCount.push(resolve));
      return ask({ kind: "count" }, Promise.race([counted, atStop]));
    },
    stop,
    [Symbol.asyncDispose]: () =>
      stop().then(
        () => {},
        () => {},
      ),
  };
}
