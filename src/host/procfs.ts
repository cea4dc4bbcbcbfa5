import { closeSync, lstatSync, openSync, readdirSync, readFileSync, readlinkSync, readSync } from "node:fs";
import { attempt } from "./attempt";
import { pathFromBytes } from "./path-bytes";

// A process may end, or belong to another user, at any moment. Every reader here answers "nothing" then.

/** A pid is used again; a pid with a start time is not. */
export interface ProcessIdentity {
  pid: number;
  /** In clock ticks since boot. */
  startTime: number;
}

export interface ProcessStatus extends ProcessIdentity {
  parentPid: number;
  group: number;
  session: number;
  /** It has ended, and only waits for its parent to notice. */
  ended: boolean;
}

export function listPids(): number[] {
  return readdirSync("/proc").map(Number).filter(Number.isInteger);
}

const statLine = Buffer.alloc(2048);

export function readStatus(pid: number): ProcessStatus | undefined {
  const line = attempt(() => {
    const descriptor = openSync(`/proc/${pid}/stat`, "r");
    try {
      return statLine.toString("latin1", 0, readSync(descriptor, statLine));
    } finally {
      closeSync(descriptor);
    }
  });
  if (!line) return undefined;
  // The name, in parentheses, may itself hold spaces and parentheses.
  const fields = line.slice(line.lastIndexOf(")") + 2).split(" ");
  const threads = Number(fields[17]);
  return {
    pid,
    startTime: Number(fields[19]),
    parentPid: Number(fields[1]),
    group: Number(fields[2]),
    session: Number(fields[3]),
    ended: fields[0] === "X" || (fields[0] === "Z" && threads <= 1),
  };
}

export function isAlive({ pid, startTime }: ProcessIdentity): boolean {
  const status = readStatus(pid);
  return status?.startTime === startTime && !status.ended;
}

function readWords(pid: number, file: "cmdline" | "environ"): string[] {
  const text = pathFromBytes(attempt(() => readFileSync(`/proc/${pid}/${file}`)) ?? Buffer.alloc(0));
  return text === "" ? [] : text.replace(/\0$/, "").split("\0");
}

export function readCommand(pid: number): string[] {
  return readWords(pid, "cmdline");
}

/** One variable of the environment that the process started with. */
export function readVariable(pid: number, name: string): string | undefined {
  return readWords(pid, "environ")
    .find((entry) => entry.startsWith(`${name}=`))
    ?.slice(name.length + 1);
}

/** The TCP ports that are listened on in a process's network. */
export function readListeningPorts(pid: number): number[] {
  const tables = ["tcp", "tcp6"]
    .map((name) => attempt(() => readFileSync(`/proc/${pid}/net/${name}`, "latin1")) ?? "")
    .join("\n");
  return [...tables.matchAll(/^ *\d+: \w+:(\w{4}) \S+ 0A /gm)].map(([, port = ""]) => Number.parseInt(port, 16));
}

/** The table of resource limits, which any user may read. */
export function readLimits(pid: number): string {
  return attempt(() => readFileSync(`/proc/${pid}/limits`, "latin1")) ?? "";
}

function readLink(path: string): string | undefined {
  return attempt(() => pathFromBytes(readlinkSync(path, "buffer")));
}

export function readExecutable(pid: number): string | undefined {
  return readLink(`/proc/${pid}/exe`);
}

/** The paths that the process holds open, among those that `wanted` accepts. */
export function readOpenPaths(pid: number, wanted: (path: string) => boolean): { path: string; written: boolean }[] {
  return (attempt(() => readdirSync(`/proc/${pid}/fd`)) ?? []).flatMap((descriptor) => {
    const link = `/proc/${pid}/fd/${descriptor}`;
    const path = readLink(link);
    if (!path?.startsWith("/") || !wanted(path)) return [];
    // The link's own permission bits tell how the file was opened.
    const mode = attempt(() => lstatSync(link).mode);
    return mode === undefined ? [] : [{ path, written: (mode & 0o200) !== 0 }];
  });
}

/** How much the process, with the children that it has waited for, has written to files on disks. */
export function readWrittenBytes(pid: number): number | undefined {
  const count = /^write_bytes: (\d+)$/m.exec(attempt(() => readFileSync(`/proc/${pid}/io`, "latin1")) ?? "")?.[1];
  return count === undefined ? undefined : Number(count);
}

/** The size of the process's address space, which changes when it maps something. */
export function readMappedSize(pid: number): string | undefined {
  return attempt(() => readFileSync(`/proc/${pid}/statm`, "latin1").split(" ")[0]);
}

/** The files that the process has mapped. One that was replaced since, as by an upgrade, keeps its path. */
export function readMappings(pid: number): { path: string; executable: boolean; shared: boolean }[] {
  const text = pathFromBytes(attempt(() => readFileSync(`/proc/${pid}/maps`)) ?? Buffer.alloc(0));
  return [...text.matchAll(/^\S+ ..(.)(.) \S+ \S+ \d+ +(\/.*?)(?: \(deleted\))?$/gm)].map(
    ([, mode, sharing, path = ""]) => ({
      path,
      executable: mode === "x",
      shared: sharing === "s",
    }),
  );
}

/** Whether the process has one thread, and that waits for a lock. Unless another process shares the lock, it is stuck. */
export function waitsAloneForLock(pid: number): boolean {
  const waitsIn = attempt(() => readFileSync(`/proc/${pid}/wchan`, "latin1")) ?? "";
  return waitsIn.includes("futex") && attempt(() => readdirSync(`/proc/${pid}/task`).length) === 1;
}

export interface ProcessUsage {
  pid: number;
  /** Its number in the innermost pid namespace. */
  innerPid: number;
  threads: number;
  /** The memory that no file on a disk backs, swapped out or not. */
  bytes: number;
}

export function readUsage(pid: number): ProcessUsage | undefined {
  const text = attempt(() => readFileSync(`/proc/${pid}/status`, "latin1"));
  if (!text) return undefined;
  const field = (name: string) => Number(new RegExp(`^${name}:.*?(\\d+)(?: kB)?$`, "m").exec(text)?.[1] ?? 0);
  const bytes = 1024 * (field("RssAnon") + field("RssShmem") + field("VmSwap"));
  return { pid, innerPid: field("NSpid"), threads: field("Threads"), bytes };
}

/** The whole, writable file systems in memory that the process sees, as paths that lead there from here. */
export function readMemoryMounts(pid: number): string[] {
  const text = attempt(() => readFileSync(`/proc/${pid}/mountinfo`, "utf8")) ?? "";
  return [...text.matchAll(/^\S+ \S+ \S+ \/ (\S+) rw\b.* - tmpfs /gm)].map(([, path]) => `/proc/${pid}/root${path}`);
}
