import { closeSync, readFileSync } from "node:fs";
import { messageOf } from "../../core/errors";
import { type Format, Unviewable } from "../view";
import { CHANNEL, Hangup, READER_FLAG, type Reply, receive, send } from "./frames";

// Views are synchronous, and some decoders are not. Those run in a child process, on which the caller blocks. Unlike a
// thread it can be stopped inside native code, its memory can be told apart, and its crash takes nothing with it.

export interface Bounds {
  seconds: number;
  /** Resident memory of the reading process. */
  mebibytes: number;
}

const USUAL_BOUNDS: Bounds = { seconds: 120, mebibytes: 1024 };
/** A process that holds more than this after a file is replaced, so that no file is charged for an earlier one. */
const REUSABLE_MEBIBYTES = 160;
const IDLE_MS = 2000;

class ReadingProcess {
  private readonly child: Bun.Subprocess;
  private readonly socket: number;
  private readonly idle = setTimeout(() => this.end(), IDLE_MS).unref();
  isEnded = false;

  constructor() {
    const fromSource = ["--no-env-file", "--config=/dev/null", "--no-install", `${import.meta.dir}/reading-process.ts`];
    this.child = Bun.spawn([process.execPath, ...(Bun.main.startsWith("/$bunfs/") ? [READER_FLAG] : fromSource)], {
      stdio: ["ignore", "ignore", "ignore", "socket-fd"],
      // It dies with this process even while a decoder keeps it busy, and reports no crash to anyone.
      env: { TZ: "UTC", BUN_FEATURE_FLAG_NO_ORPHANS: "1", DO_NOT_TRACK: "1" },
      cwd: "/",
    });
    this.socket = this.child.stdio[CHANNEL] as number;
    this.child.unref();
  }

  private mebibytes(): number {
    try {
      return Number(/^RssAnon:\s*(\d+)/m.exec(readFileSync(`/proc/${this.child.pid}/status`, "latin1"))?.[1]) / 1024;
    } catch {
      return Number.NaN;
    }
  }

  holdsMoreThan(mebibytes: number): boolean {
    return this.mebibytes() > mebibytes;
  }

  end(): void {
    if (this.isEnded) return;
    this.isEnded = true;
    clearTimeout(this.idle);
    this.child.kill("SIGKILL");
    closeSync(this.socket);
  }

  /** Undefined if the process is gone. */
  ask(format: Format, input: unknown, { seconds, mebibytes }: Bounds): Reply | undefined {
    const started = performance.now();
    const wait = (): void => {
      const waited = performance.now() - started;
      // A slow machine says nothing about the file.
      if (waited > seconds * 1000) throw new Unviewable("unknown", `It was not read within ${seconds} seconds.`);
      if (waited > 1 && this.mebibytes() > mebibytes)
        throw new Unviewable("limit_exceeded", `Reading it takes more than ${mebibytes} MiB of memory.`);
    };
    try {
      send(this.socket, { format, input }, wait);
      const reply = receive<Reply>(this.socket, wait);
      this.idle.refresh();
      if (this.mebibytes() > REUSABLE_MEBIBYTES) this.end();
      return reply;
    } catch (error) {
      this.end();
      if (error instanceof Hangup) return undefined;
      throw error;
    }
  }
}

let running: ReadingProcess | undefined;

function start(): ReadingProcess {
  try {
    return new ReadingProcess();
  } catch (error) {
    throw new Unviewable("unknown", `No process could be started to read it: ${messageOf(error)}`);
  }
}

/** Runs the `apart` of a format's row, and returns what that returns. Throws `Unviewable`. */
export function runApart<Result>(format: Format, input: unknown, bounds: Partial<Bounds> = {}): Result {
  const ask = (reader: ReadingProcess) => reader.ask(format, input, { ...USUAL_BOUNDS, ...bounds });
  // A tight bound has no room for what earlier files have left.
  if (running?.holdsMoreThan((bounds.mebibytes ?? USUAL_BOUNDS.mebibytes) / 4)) running.end();
  // One that is being reused may have been ended by something else while it was idle.
  let reply = running && !running.isEnded ? ask(running) : undefined;
  if (!reply) {
    running = start();
    reply = ask(running);
  }
  if (!reply) throw new Unviewable("unknown", "The process that was reading it ended.");
  if ("error" in reply) throw new Unviewable(reply.error.code, reply.error.message);
  return reply.result as Result;
}
