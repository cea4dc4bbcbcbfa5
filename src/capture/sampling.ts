import type { EndReason } from "../capture-format/session";
import type { Job } from "../core/progress";
import { within } from "../core/within";
import { refusedUpdate, windowUpdate } from "./announcements";
import { Instructions } from "./instructions";
import type { Watcher } from "./watch/watcher";

export type StopCause = "stop" | "end_of_input";

export interface SessionParts {
  watcher: Pick<Watcher, "sample">;
  input: AsyncIterable<Uint8Array>;
  /** Settles when the launched process ends. */
  exited: Promise<unknown>;
  maxDurationMs: number;
  clock(): number;
  checkpoint(name: string): Promise<void>;
  /** Receives each reason for which the window list could not be read. */
  windowTroubles: Set<string>;
  /** Called once, when the application has run for NO_WINDOW_MS without showing anything. */
  onNoWindow(): void;
  /** Called on `stop` and at the end of the input. False keeps the session going. */
  mayStop(cause: StopCause): Promise<boolean>;
}

const SAMPLE_INTERVAL_MS = 500;
export const NO_WINDOW_MS = 5000;
/** Samples that lines of stdin bring forward do not shorten the wait for an application that restarts itself. */
const GONE_FOR_MS = 400;

/** Samples the application and follows the instructions until the session ends. Checkpoints run beside the sampling. */
export async function runSession(parts: SessionParts, job: Job): Promise<EndReason> {
  let alarm = Promise.withResolvers<void>();
  const wake = (): void => alarm.resolve();
  const instructions = new Instructions(parts.input, wake);
  job.signal.addEventListener("abort", wake);
  void parts.exited.then(wake);

  const checkpoint: { running: boolean; failure?: { error: unknown } } = { running: false };
  const startCheckpoint = async (name: string): Promise<void> => {
    checkpoint.running = true;
    await parts.checkpoint(name).catch((error: unknown) => {
      checkpoint.failure = { error };
    });
    checkpoint.running = false;
    wake();
  };

  let windowAnnounced = false;
  let expectsWindow = true;
  let goneSince: number | undefined;
  let exited = false;
  while (!job.signal.aborted) {
    if (checkpoint.failure) throw checkpoint.failure.error;
    alarm = Promise.withResolvers<void>();
    const began = parts.clock();
    const overdue = began >= parts.maxDurationMs;
    const instruction = checkpoint.running || overdue || exited ? undefined : instructions.take();
    if (instruction?.kind === "checkpoint") void startCheckpoint(instruction.name);
    if (instruction?.kind === "refused") job.progress(refusedUpdate(instruction));

    const { presence, windows, trouble } = await parts.watcher.sample();
    if (job.signal.aborted) break;
    exited = presence === "gone" && goneSince !== undefined && parts.clock() - goneSince >= GONE_FOR_MS;
    goneSince = presence === "gone" ? (goneSince ?? parts.clock()) : undefined;
    const shown = windows.find(({ types }) => !types.includes("splash"));
    if (shown && !windowAnnounced) job.progress(windowUpdate(shown));
    windowAnnounced ||= shown !== undefined;
    expectsWindow &&= windows.length === 0;
    if (expectsWindow && presence === "running" && trouble === undefined && began >= NO_WINDOW_MS) {
      expectsWindow = false;
      parts.onNoWindow();
    }
    if (trouble !== undefined && !parts.windowTroubles.has(trouble)) {
      parts.windowTroubles.add(trouble);
      const message = `The window list cannot be read (${trouble}), so rea cannot tell when the application exits.`;
      job.progress({ phase: "session", message, event: { kind: "windows_unreadable", reason: trouble } });
    }

    if (!checkpoint.running && !checkpoint.failure) {
      if (exited) return "exit";
      const cause = instruction?.kind;
      if ((cause === "stop" || cause === "end_of_input") && (await parts.mayStop(cause))) return "stop";
      if (overdue) return "time_limit";
      if (instructions.waiting) continue;
    }
    const next = Math.min(began + SAMPLE_INTERVAL_MS, overdue ? Number.POSITIVE_INFINITY : parts.maxDurationMs);
    await within(Math.max(0, next - parts.clock()), alarm.promise);
  }
  return "cancelled";
}
