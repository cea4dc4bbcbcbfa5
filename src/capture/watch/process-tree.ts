import type { CapturedProcess } from "../../capture-format/session";
import type { OwnedProcess } from "../../host/owned-process";
import { listPids, type ProcessStatus, readCommand, readExecutable, readStatus } from "../../host/procfs";

/** A stranger may be handed the run token when it executes its program, so a new process is asked more than once. */
const LOOKS_AT_A_STRANGER = 3;

function isAncestorOfRea(pid: number): boolean {
  let ancestor = process.pid;
  while (ancestor > 0 && ancestor !== pid) ancestor = readStatus(ancestor)?.parentPid ?? 0;
  return ancestor === pid;
}

/** The application's processes over time. Each sample reads only those, and the machine's new ones. */
export class ProcessTree {
  readonly seen: CapturedProcess[] = [];
  private readonly live = new Map<number, CapturedProcess>();
  private looks = new Map<number, number>();

  constructor(private readonly launched: OwnedProcess) {}

  pids(): Iterable<number> {
    return this.live.keys();
  }

  has(pid: number): boolean {
    return this.live.has(pid);
  }

  sample(now: number): void {
    for (const [pid, known] of this.live) {
      const status = readStatus(pid);
      if (status?.startTime === known.start_time && !status.ended) this.describe(known, now);
      else this.live.delete(pid);
    }
    const looks = new Map<number, number>();
    const candidates: ProcessStatus[] = [];
    for (const pid of listPids()) {
      if (this.live.has(pid)) continue;
      const earlier = this.looks.get(pid) ?? 0;
      looks.set(pid, earlier + 1);
      const status = earlier < LOOKS_AT_A_STRANGER ? readStatus(pid) : undefined;
      if (status && !status.ended) candidates.push(status);
    }
    this.looks = looks;
    // Parents first, so that one pass finds a whole family.
    for (const status of candidates.sort((left, right) => left.startTime - right.startTime || left.pid - right.pid)) {
      const parent = this.live.get(status.parentPid);
      const started = parent?.started_by_capture || this.isLaunched(status) || this.launched.isMarked(status);
      if (started || parent) this.add(status, started, now);
    }
  }

  /** Follows the owner of one of the application's windows, whoever started it. */
  follow(pid: number, now: number): void {
    const status = this.live.has(pid) ? undefined : readStatus(pid);
    // A sandboxed application reports a pid of its own namespace, such as 1 or 2, which here is everybody's ancestor.
    if (!status || status.ended || !readExecutable(pid) || isAncestorOfRea(pid)) return;
    this.add(status, this.live.get(status.parentPid)?.started_by_capture || this.launched.isMarked(status), now);
    // Its children were taken for strangers.
    this.looks.clear();
  }

  /** The launched process, or an orphan that is still in its session and so descends from it. */
  private isLaunched({ session, startTime }: ProcessStatus): boolean {
    const { pid, exit } = this.launched;
    return session === pid && startTime >= this.launched.startTime && (!exit || !readStatus(pid));
  }

  private add({ pid, startTime, parentPid }: ProcessStatus, started: boolean, now: number): void {
    const record: CapturedProcess = {
      pid,
      start_time: startTime,
      parent_pid: parentPid,
      executable: null,
      command: [],
      started_by_capture: started,
      first_seen_ms: now,
      last_seen_ms: now,
    };
    this.describe(record, now);
    this.live.set(pid, record);
    this.seen.push(record);
  }

  /** A launcher script may become the application at any time. */
  private describe(record: CapturedProcess, now: number): void {
    record.last_seen_ms = now;
    const executable = readExecutable(record.pid) ?? record.executable;
    if (executable === record.executable && record.command.length > 0) return;
    record.executable = executable;
    record.command = readCommand(record.pid);
  }
}
