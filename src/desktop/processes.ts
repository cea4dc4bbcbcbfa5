import { executableOf, hasWorkToDo } from "../host/activity";
import {
  listPids,
  type ProcessStatus,
  readCommand,
  readListeningPorts,
  readStatus,
  readVariable,
} from "../host/procfs";

const SAMPLE_INTERVAL_MS = 10;
const PAUSE_POLL_MS = 2;
const BUSY_SHARE = 0.3;
/** Marks the processes of a recipe's service. */
export const SERVICE_VARIABLE = "REA_SERVICE";
const ACCESSIBILITY_PROGRAM = /(^|\/)(at-spi[^/]*|dbus-[^/]*)$/;

/**
 * Whether processes did little more over `durationMs` than blink a caret. Listing them takes a while, so the first
 * sample may be of those `justListed`.
 */
export async function restedFor(
  list: () => number[],
  durationMs: number,
  justListed?: readonly number[],
): Promise<boolean> {
  const end = performance.now() + durationMs;
  const interval = Math.max(SAMPLE_INTERVAL_MS, durationMs / 10);
  let pids = justListed ? undefined : list();
  const busy = [(pids ?? justListed ?? []).some(hasWorkToDo)];
  do {
    await Bun.sleep(busy.length > 1 ? Math.min(interval, Math.ceil(end - performance.now())) : interval);
    pids ??= list();
    busy.push(pids.some(hasWorkToDo));
  } while (performance.now() < end);
  return !busy.at(-1) && busy.filter(Boolean).length < busy.length * BUSY_SHARE;
}

/** The processes of one private desktop, as the host sees them. */
export class DesktopProcesses {
  private readonly since: number;

  constructor(
    private readonly serverPid: number,
    private readonly sessionPid: number,
    private readonly runtimeFolder: string,
  ) {
    this.since = Math.min(...[serverPid, sessionPid].map((pid) => readStatus(pid)?.startTime ?? 0));
  }

  /** Descendants of the display and the session, and the orphans that still name the desktop's runtime folder. */
  all(): ProcessStatus[] {
    const recent = listPids()
      .flatMap((pid) => readStatus(pid) ?? [])
      .filter(({ startTime, ended }) => startTime >= this.since && !ended);
    const children = Map.groupBy(recent, ({ parentPid }) => parentPid);
    const recentPids = new Set(recent.map(({ pid }) => pid));
    const isRoot = ({ pid, parentPid }: ProcessStatus): boolean =>
      parentPid === process.pid
        ? pid === this.serverPid || pid === this.sessionPid
        : !recentPids.has(parentPid) && readVariable(pid, "XDG_RUNTIME_DIR") === this.runtimeFolder;
    const found = recent.filter(isRoot);
    for (const { pid } of found) found.push(...(children.get(pid) ?? []));
    const rea = executableOf(process.pid);
    // A rea that captures the application is only watching, and never rests.
    return found.filter(({ pid }) => executableOf(pid) !== rea);
  }

  /** The launched program and what it started. They are the ones outside the sessions of the display and the buses. */
  application(): ProcessStatus[] {
    return this.all().filter(({ session }) => session !== this.serverPid && session !== this.sessionPid);
  }

  /** What the session bus has started on the application's behalf, such as a settings daemon, and the local services. */
  services(): ProcessStatus[] {
    return this.all().filter(
      ({ pid, session }) =>
        session === this.sessionPid &&
        ["DBUS_STARTER_ADDRESS", SERVICE_VARIABLE].some((name) => readVariable(pid, name) !== undefined) &&
        !ACCESSIBILITY_PROGRAM.test(readCommand(pid)[0] ?? ""),
    );
  }

  /** Whether something listens on a TCP port of the desktop's own network. The sandbox's first process is outside that. */
  listensOn(port: number): boolean {
    const inside = this.all().find(({ pid, session }) => session === this.sessionPid && pid !== this.sessionPid);
    return inside !== undefined && readListeningPorts(inside.pid).includes(port);
  }

  /** The X server is left out: it works only when another process asks it to. */
  private workers(): number[] {
    return this.all().flatMap(({ pid, session }) => (session === this.serverPid ? [] : pid));
  }

  /** Waits for a moment at which no process has work to do, but no longer than `timeoutMs`. Gives those that it watched. */
  async nextPause(timeoutMs: number): Promise<number[]> {
    const end = performance.now() + timeoutMs;
    const pids = this.workers();
    while (pids.some(hasWorkToDo) && performance.now() < end) await Bun.sleep(PAUSE_POLL_MS);
    return pids;
  }

  restedFor(durationMs: number, justListed?: readonly number[]): Promise<boolean> {
    return restedFor(() => this.workers(), durationMs, justListed);
  }
}
