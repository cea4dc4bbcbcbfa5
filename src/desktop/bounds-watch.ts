import { lstatSync } from "node:fs";
import { errnoOf } from "../core/errors";
import { freeBytes, usedBytes } from "../host/free-space";
import type { Lineage } from "../host/lineage";
import { send } from "../host/owned-process";
import { join } from "../host/path";
import { listNames, systemPath } from "../host/path-bytes";
import { listPids, type ProcessStatus, readMemoryMounts, readStatus, readUsage } from "../host/procfs";
import { BOUND_VARIABLES, type Bounds, MEGABYTE } from "./bounds";
import type { DesktopProcesses } from "./processes";

const LOOK_MS = 500;
/** The files are counted again once the disk has lost this share of the bound, to whomever. */
const RECOUNT_AFTER = 1 / 16;
/** Even an empty file takes room on a disk. */
const SMALLEST_FILE_BYTES = 4096;
/** Files are stamped by a clock that lags a little. */
const STAMP_LAG_MS = 20;
const KILLING_ROUNDS = 20;

export interface Excess {
  /** Such as "used more than 8192 MB of memory". */
  what: string;
  /** The variable that raises the bound. */
  variable: string;
}

export interface Watched {
  /** Its first folder is the home. */
  folders: readonly [string, ...string[]];
  lineage: Lineage;
  processes: DesktopProcesses;
  serverPid: number;
  sessionPid: number;
  isolated: boolean;
}

/** By their apparent size, because that is what a copy of the home takes. Counting stops at `enough`. */
function bytesWritten(folders: readonly string[], sinceMs: number, enough: number): number {
  const pending = [...folders];
  let total = 0;
  for (let path = pending.pop(); path !== undefined && total < enough; path = pending.pop()) {
    try {
      const found = lstatSync(systemPath(path));
      if (found.ctimeMs >= sinceMs) total += Math.max(found.size, SMALLEST_FILE_BYTES);
      if (found.isDirectory()) for (const name of listNames(path)) pending.push(join(path, name));
    } catch (error) {
      // The application may remove a file, or lock a folder, at any moment.
      if (!errnoOf(error)) throw error;
    }
  }
  return total;
}

/**
 * Adds up what a desktop uses, twice a second, and kills its application once that passes a bound. The kernel could do
 * this only in a control group, which neither an ordinary user nor a container can count on.
 */
export class BoundsWatch {
  private excess: Excess | undefined;
  private timer: Timer | undefined;
  private launchedAtMs = Number.POSITIVE_INFINITY;
  private free = 0;
  private lostSinceCount = 0;
  /** Whether each of the machine's processes is the desktop's. Asking only about new ones keeps a look cheap. */
  private isMember = new Map<number, boolean>();

  constructor(
    private readonly bounds: Bounds,
    private readonly watched: Watched,
  ) {}

  start(): void {
    this.launchedAtMs = Date.now() - STAMP_LAG_MS;
    this.free = freeBytes(this.watched.folders[0]);
    this.timer = setInterval(() => this.look(this.hasDiskShrunk()), LOOK_MS).unref();
  }

  stop(): void {
    clearInterval(this.timer);
  }

  /** The bound that was passed, by now or at any earlier look. */
  passed(): Excess | undefined {
    this.look(true);
    return this.excess;
  }

  bytesWritten(enough: number): number {
    return bytesWritten(this.watched.folders, this.launchedAtMs, enough);
  }

  private look(countsFiles: boolean): void {
    this.excess ??= this.excessOfProcesses() ?? (countsFiles ? this.excessOfFiles() : undefined);
    if (this.excess) this.killApplication();
  }

  private members(): number[] {
    const { lineage, serverPid, sessionPid } = this.watched;
    const earlier = this.isMember;
    const judge = (pid: number): boolean => {
      const { session, parentPid = 0 } = readStatus(pid) ?? {};
      return session === serverPid || session === sessionPid || this.isMember.get(parentPid) || lineage.includes(pid);
    };
    this.isMember = new Map();
    for (const pid of listPids()) this.isMember.set(pid, earlier.get(pid) ?? judge(pid));
    return [...this.isMember].flatMap(([pid, isMember]) => (isMember ? pid : []));
  }

  private excessOfProcesses(): Excess | undefined {
    const usages = this.members().flatMap((pid) => readUsage(pid) ?? []);
    const { processes, memoryMb } = this.bounds;
    if (usages.reduce((sum, { threads }) => sum + threads, 0) > processes) {
      return { what: `ran more than ${processes} processes and threads`, variable: BOUND_VARIABLES.processes };
    }
    // The sandbox's own /tmp and /dev/shm lie in memory. Its second process is the session's shell.
    const shell = usages.find(({ pid, innerPid }) => innerPid === 2 && this.inSession(pid));
    const mounts = shell && this.watched.isolated ? readMemoryMounts(shell.pid) : [];
    const used = [...usages.map(({ bytes }) => bytes), ...mounts.map(usedBytes)].reduce((sum, each) => sum + each, 0);
    if (used <= memoryMb * MEGABYTE) return undefined;
    return { what: `used more than ${memoryMb} MB of memory`, variable: BOUND_VARIABLES.memoryMb };
  }

  private inSession(pid: number): boolean {
    return readStatus(pid)?.session === this.watched.sessionPid;
  }

  private hasDiskShrunk(): boolean {
    const free = freeBytes(this.watched.folders[0]);
    this.lostSinceCount += Math.max(0, this.free - free);
    this.free = free;
    return this.lostSinceCount >= this.bounds.diskMb * MEGABYTE * RECOUNT_AFTER;
  }

  private excessOfFiles(): Excess | undefined {
    const { diskMb } = this.bounds;
    this.lostSinceCount = 0;
    if (this.bytesWritten(diskMb * MEGABYTE) < diskMb * MEGABYTE) return undefined;
    return { what: `wrote ${diskMb} MB of files or more`, variable: BOUND_VARIABLES.diskMb };
  }

  /** The display and the buses stay, so that the episode can be looked at and graded. */
  private killApplication(): void {
    const { serverPid, sessionPid, processes } = this.watched;
    const isApplication = ({ session, ended }: ProcessStatus) => !ended && ![serverPid, sessionPid].includes(session);
    for (let round = 0; round < KILLING_ROUNDS; round++) {
      const running = this.members().flatMap((pid) => readStatus(pid) ?? []);
      const doomed = running.filter(isApplication);
      if (doomed.length === 0) break;
      for (const member of [...doomed, ...processes.services()]) send(member, "SIGKILL");
    }
  }
}
