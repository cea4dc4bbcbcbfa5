import { readFileSync, statSync } from "node:fs";
import { readExecutable, readStatus } from "../../host/procfs";
import type { Bindings } from "../observing/contexts";

const TICKS_PER_SECOND = 100;
let boot: { id: string; seconds: number } | undefined;

/** Tells a process from a later one with the same pid, and from itself after an exec. */
export function processIdentity(pid: number, inOurNamespace: boolean): Bindings["process"] {
  const status = inOurNamespace ? readStatus(pid) : undefined;
  if (!status) return { pid, startedAt: null, executableId: null };
  let executableId: string | null = null;
  try {
    boot ??= {
      id: readFileSync("/proc/sys/kernel/random/boot_id", "utf8").trim(),
      seconds: Number(/^btime (\d+)/m.exec(readFileSync("/proc/stat", "utf8"))?.[1] ?? 0),
    };
    const { dev, ino } = statSync(`/proc/${pid}/exe`);
    executableId = [readExecutable(pid), dev, ino, boot.id, status.startTime].join(":");
  } catch {
    // Another user's process: its start alone identifies it.
  }
  const startedAt = new Date(((boot?.seconds ?? 0) + status.startTime / TICKS_PER_SECOND) * 1000).toISOString();
  return { pid, startedAt, executableId };
}

export function isSameProcess(before: Bindings["process"], now: Bindings["process"]): boolean {
  return before.pid === now.pid && (before.executableId ?? before.startedAt) === (now.executableId ?? now.startedAt);
}
