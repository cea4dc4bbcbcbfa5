import { closeSync } from "node:fs";
import { randomBytes } from "../core/random-bytes";
import { within } from "../core/within";
import { Lineage } from "./lineage";
import { spawnable } from "./path-bytes";
import { drainElsewhere, openPipe } from "./pipe";
import { isAlive, listPids, type ProcessIdentity, type ProcessStatus, readStatus, readVariable } from "./procfs";
import type { Variables } from "./programs";

/** Holds one token for each rea above the process, joined by colons, so that runs may nest. */
export const RUN_TOKEN_VARIABLE = "REA_RUN_TOKEN";

const STDERR_TAIL_BYTES = 8 * 1024;
const GRACE_MS = 5000;
const KILL_WAIT_MS = 5000;
const LAST_WORDS_MS = 50;
const POLL_MS = 25;

export interface ExitFacts {
  code: number | null;
  signal: string | null;
}

/** Pids that were sent SIGTERM, that then needed SIGKILL, and that are still running. */
export interface Cleanup {
  terminated: number[];
  killed: number[];
  remaining: number[];
}

/**
 * A program in a session and process group of its own, marked by a lineage and by a run token in its environment. What
 * it starts stays ours through a double fork or setsid as long as it keeps either. No other process is ever signalled.
 */
export class OwnedProcess implements ProcessIdentity {
  readonly pid: number;
  readonly startTime: number;
  /** Settles when the launched process itself has ended, and what it wrote last is in `stderrTail`. */
  readonly exited: Promise<ExitFacts>;
  exit: ExitFacts | undefined;

  private readonly token = randomBytes(16).toString("hex");
  private readonly lineage = new Lineage("program");
  private readonly stderr: { read(): Promise<{ value?: Uint8Array }>; cancel(): Promise<void> };
  private readonly drained: Promise<void>;
  private readonly child: Bun.Subprocess;
  private readonly pipeEnd: number | undefined;
  private tail = Buffer.alloc(0);
  private groupGone = false;
  private released: Promise<Cleanup> | undefined;

  /** Throws the system's error when the program cannot be started. */
  constructor(command: readonly string[], options: { env: Variables; cwd?: string }) {
    const tokens = [options.env[RUN_TOKEN_VARIABLE], this.token].filter(Boolean).join(":");
    const pipe = openPipe();
    this.pipeEnd = pipe?.reading;
    try {
      this.child = this.lineage.marking(() =>
        Bun.spawn(spawnable(command), {
          env: { ...options.env, [RUN_TOKEN_VARIABLE]: tokens },
          cwd: options.cwd,
          stdio: ["ignore", "ignore", pipe?.writing ?? "pipe"],
          detached: true,
        }),
      );
    } catch (error) {
      if (pipe) closeSync(pipe.reading);
      throw error;
    } finally {
      if (pipe) closeSync(pipe.writing);
    }
    this.pid = this.child.pid;
    this.startTime = (readStatus(this.pid) ?? readStatus(process.pid))?.startTime ?? 0;
    this.stderr = (
      pipe ? Bun.file(pipe.reading).stream() : (this.child.stderr as ReadableStream<Uint8Array>)
    ).getReader();
    this.drained = this.drain().catch(() => {});
    this.exited = this.child.exited.then(async () => {
      const exit = { code: this.child.exitCode, signal: this.child.signalCode?.toString() ?? null };
      this.exit = exit;
      await within(LAST_WORDS_MS, this.drained);
      return exit;
    });
  }

  /** The last 8 KiB that the processes wrote to stderr. */
  get stderrTail(): string {
    return this.tail.toString();
  }

  /** The token also marks what an inner rea has started, under a lineage of its own. */
  isMarked({ pid, startTime }: ProcessIdentity): boolean {
    if (startTime < this.startTime) return false;
    return (
      this.lineage.includes(pid) || (readVariable(pid, RUN_TOKEN_VARIABLE)?.split(":").includes(this.token) ?? false)
    );
  }

  /** The live processes that may be signalled: the launch group and the marked ones. */
  members(): ProcessStatus[] {
    const recent = listPids()
      .flatMap((pid) => readStatus(pid) ?? [])
      .filter(({ startTime }) => startTime >= this.startTime);
    // The session's number is free for a stranger once its last member is gone.
    this.groupGone ||=
      this.exit !== undefined &&
      (recent.some(({ pid }) => pid === this.pid) || !recent.some(({ session }) => session === this.pid));
    const inGroup = (status: ProcessStatus): boolean => !this.groupGone && status.group === this.pid;
    return recent.filter((status) => !status.ended && (inGroup(status) || this.isMarked(status)));
  }

  /** Sends every member one SIGTERM, waits up to `graceMs`, then kills what is left. Later calls share the outcome. */
  release(graceMs = GRACE_MS): Promise<Cleanup> {
    this.released ??= this.end(graceMs);
    return this.released;
  }

  /** In place of `release`: signals nothing, and lets the members outlive rea. */
  leaveRunning(): Promise<Cleanup> {
    this.released ??= (async () => {
      if (this.pipeEnd !== undefined) drainElsewhere(this.pipeEnd);
      await this.letGo();
      return { terminated: [], killed: [], remaining: this.members().map(({ pid }) => pid) };
    })();
    return this.released;
  }

  private async end(graceMs: number): Promise<Cleanup> {
    const asked = this.members();
    const terminated = asked.filter((member) => send(member, "SIGTERM")).map(({ pid }) => pid);
    // A stopped process acts on SIGTERM only once it runs.
    for (const member of asked) send(member, "SIGCONT");
    await this.awaitMembers(graceMs, () => {});
    const killed = new Set<number>();
    const remaining = await this.awaitMembers(KILL_WAIT_MS, (member) => {
      if (send(member, "SIGKILL")) killed.add(member.pid);
    });
    // A stranger may hold the pipe open, and a process stuck in the kernel may never end.
    await within(500, Promise.all([this.exited, this.drained]));
    await this.letGo();
    return { terminated, killed: [...killed], remaining: remaining.map(({ pid }) => pid) };
  }

  private async letGo(): Promise<void> {
    await this.stderr.cancel().catch(() => {});
    if (this.pipeEnd !== undefined) closeSync(this.pipeEnd);
    this.child.unref();
  }

  private async awaitMembers(limitMs: number, act: (member: ProcessStatus) => void): Promise<ProcessStatus[]> {
    const deadline = performance.now() + limitMs;
    let left = this.members();
    while (left.length > 0 && performance.now() < deadline) {
      left.forEach(act);
      do await Bun.sleep(POLL_MS);
      while (left.some(isAlive) && performance.now() < deadline);
      left = this.members();
    }
    return left;
  }

  private async drain(): Promise<void> {
    for (let read = await this.stderr.read(); read.value; read = await this.stderr.read()) {
      this.tail = Buffer.concat([this.tail, read.value.subarray(-STDERR_TAIL_BYTES)]).subarray(-STDERR_TAIL_BYTES);
    }
  }
}

/** Signals a process only while its pid still names it. */
export function send(target: ProcessIdentity, signal: NodeJS.Signals): boolean {
  try {
    return isAlive(target) && process.kill(target.pid, signal);
  } catch {
    return false;
  }
}
