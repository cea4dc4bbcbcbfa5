import { lstatSync, readdirSync, rmSync } from "node:fs";
import { failure, type ReaError } from "../core/errors";
import { randomBytes } from "../core/random-bytes";
import { listPids, readStatus, readVariable, waitsAloneForLock } from "../host/procfs";
import { findFaketime } from "./requirements";

/** 400 days, 7 hours and 13 minutes, so that year, month, day, weekday, hour and minute all differ. */
const SHIFT_SECONDS = ((400 * 24 + 7) * 60 + 13) * 60;
const MARK = "REA_CLOCK_SHIFT";
const LOOK_INTERVAL_MS = 500;
const LOOKS_AT_A_DEADLOCK = 5;
const SHARED_MEMORY = "/dev/shm";

/** Errors that say the application itself did not work. A script that failed would fail on any day. */
const APPLICATION_FAULTS = ["application_exited", "application_crashed", "application_hung", "no_window"];

/** Runs an application with these variables added. It gives the error with which that failed, or undefined. */
export type Attempt = (variables: Record<string, string>, signal: AbortSignal) => Promise<ReaError | undefined>;

export interface ShiftedOutcome {
  error: ReaError | undefined;
  /** Why it ran on the real clock after all. */
  unshifted?: string;
}

export const canShiftClock = (): boolean => findFaketime() !== undefined;

function faketimeFiles(): { path: string; pid: number }[] {
  const names = lstatSync(SHARED_MEMORY, { throwIfNoEntry: false }) ? readdirSync(SHARED_MEMORY) : [];
  return names.flatMap((name) => {
    const pid = /^(?:sem\.faketime_sem|faketime_shm)_(\d+)$/.exec(name)?.[1];
    return pid ? [{ path: `${SHARED_MEMORY}/${name}`, pid: Number(pid) }] : [];
  });
}

/** libfaketime removes its shared memory only when a process exits in good order. A sandbox has a /dev/shm of its own. */
function sweepingLeftovers(): Disposable {
  const earlier = new Set(faketimeFiles().map(({ path }) => path));
  return {
    [Symbol.dispose]() {
      for (const { path, pid } of faketimeFiles()) {
        const isOurs = !earlier.has(path) && lstatSync(path, { throwIfNoEntry: false })?.uid === process.getuid?.();
        if (isOurs && (readStatus(pid)?.ended ?? true)) rmSync(path, { force: true });
      }
    },
  };
}

/**
 * libfaketime allocates memory as it starts. An allocator that reads the clock as it starts, such as Firefox's, then
 * waits for its own lock. `signal` is aborted when a process that carries `mark` stays like that.
 */
function watchForDeadlock(mark: string): Disposable & { signal: AbortSignal } {
  const deadlock = new AbortController();
  let looks = new Map<number, number>();
  const timer = setInterval(() => {
    const waiting = listPids().filter((pid) => waitsAloneForLock(pid) && readVariable(pid, MARK) === mark);
    looks = new Map(waiting.map((pid) => [pid, (looks.get(pid) ?? 0) + 1]));
    if (looks.values().some((count) => count >= LOOKS_AT_A_DEADLOCK)) deadlock.abort();
  }, LOOK_INTERVAL_MS);
  return { signal: deadlock.signal, [Symbol.dispose]: () => clearInterval(timer) };
}

async function attemptShifted(library: string, attempt: Attempt, signal: AbortSignal): Promise<ReaError | undefined> {
  const mark = randomBytes(8).toString("hex");
  using _leftovers = sweepingLeftovers();
  using deadlock = watchForDeadlock(mark);
  const variables = {
    [MARK]: mark,
    LD_PRELOAD: library,
    FAKETIME: `+${SHIFT_SECONDS}`,
    // Faked file times stop some applications from saving, and a faked monotonic clock makes others spin.
    NO_FAKE_STAT: "1",
    FAKETIME_DONT_FAKE_MONOTONIC: "1",
    FAKETIME_FORCE_MONOTONIC_FIX: "0",
    // libfaketime 0.9.10 and older do not know this one.
    FAKETIME_DISABLE_SHM: "1",
  };
  try {
    return await attempt(variables, AbortSignal.any([signal, deadlock.signal]));
  } catch (error) {
    if (signal.aborted || !deadlock.signal.aborted) throw error;
    return failure("application_hung", "The application deadlocks under libfaketime.", "Use the real clock.");
  }
}

/** Makes the attempt on another day. An application that does not work with libfaketime gets the real clock instead. */
export async function onAnotherDay(attempt: Attempt, signal: AbortSignal): Promise<ShiftedOutcome> {
  const library = findFaketime();
  if (!library) return { error: await attempt({}, signal), unshifted: "faketime is not installed." };
  const error = await attemptShifted(library, attempt, signal);
  if (!error || !APPLICATION_FAULTS.includes(error.code)) return { error };
  return { error: await attempt({}, signal), unshifted: error.message };
}
