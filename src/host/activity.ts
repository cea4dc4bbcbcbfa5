import { closeSync, openSync, readdirSync, readSync, statSync } from "node:fs";

const buffer = Buffer.alloc(4096);

function read(path: string): string {
  try {
    const descriptor = openSync(path, "r");
    try {
      return buffer.toString("latin1", 0, readSync(descriptor, buffer));
    } finally {
      closeSync(descriptor);
    }
  } catch {
    return "";
  }
}

function threadsOf(pid: number): string[] {
  try {
    return readdirSync(`/proc/${pid}/task`).map((thread) => `/proc/${pid}/task/${thread}`);
  } catch {
    return [];
  }
}

/** By inode, because a sandbox knows the file by another path. */
export function executableOf(pid: number): string | undefined {
  try {
    const { dev, ino } = statSync(`/proc/${pid}/exe`);
    return `${dev}:${ino}`;
  } catch {
    return undefined;
  }
}

/** Running, waiting for a processor, or waiting for the disk. Unlike elapsed time, this holds on a loaded machine. */
function isAtWork(thread: string): boolean {
  const line = read(`${thread}/stat`);
  return /[RD]/.test(line.charAt(line.lastIndexOf(")") + 2));
}

export function hasWorkToDo(pid: number): boolean {
  return threadsOf(pid).some(isAtWork);
}

/** What some processes did between two looks. */
export interface Activity {
  ranMs: number;
  /** The time that they were kept waiting for a processor. */
  queuedMs: number;
  /** One of them is at work now, or has begun a thread. */
  atWork: boolean;
}

interface ThreadTimes {
  ran: number;
  queued: number;
  children: number[];
}

/** Measures the work of some processes and of all that they start. A rea among them is only watching, and is left out. */
export class ActivityMeter {
  readonly #rea = executableOf(process.pid);
  #times = new Map<string, ThreadTimes>();

  /** Undefined when none of the processes can be seen. */
  measure(roots: readonly number[]): Activity | undefined {
    const pids = new Set(roots);
    const times = new Map<string, ThreadTimes>();
    const activity = { ranMs: 0, queuedMs: 0, atWork: false };
    for (const pid of pids) {
      const counts = executableOf(pid) !== this.#rea;
      for (const thread of threadsOf(pid)) {
        const [ran = 0, queued = 0] = read(`${thread}/schedstat`)
          .split(" ")
          .map((nanoseconds) => Number(nanoseconds) / 1e6);
        const before = this.#times.get(thread);
        // A thread that has not run has started nothing. Orphans, though, go to a first thread without its doing.
        const asBefore = before?.ran === ran && !thread.endsWith(`/${pid}`);
        const children = asBefore ? before.children : (read(`${thread}/children`).match(/\d+/g) ?? []).map(Number);
        for (const child of children) pids.add(child);
        if (!counts) continue;
        times.set(thread, { ran, queued, children });
        activity.ranMs += ran - (before?.ran ?? ran);
        activity.queuedMs += queued - (before?.queued ?? queued);
        activity.atWork ||= !before || isAtWork(thread);
      }
    }
    this.#times = times;
    return times.size > 0 ? activity : undefined;
  }
}
