import { failure, type ReaError } from "../core/errors";
import type { Service } from "../core/services";
import { shellQuote } from "../core/shell-quote";
import { within } from "../core/within";
import type { Desktop } from "./desktop";
import { describeStatus, describeStderr } from "./output";
import { SERVICE_VARIABLE } from "./processes";
import type { Launch, SideProgram } from "./session-shell";

const LOOK_MS = 20;
/** The service of a desktop that has just ended may hold its port a moment longer. */
const RELEASE_MS = 2000;
const REMEDY = "A service starts in the home, must listen on its port, and must stay in the foreground.";

/** Without isolation all desktops have one loopback, so those of this process take turns. */
let earlierTurns: Promise<unknown> = Promise.resolve();

interface Running extends Service {
  program: SideProgram;
  status?: number | null;
}

function failureOf({ command, port, program }: Running, what: string): ReaError {
  const stderr = program.stderrTail();
  const message = `The service ${command.map(shellQuote).join(" ")} ${what}. ${describeStderr(stderr)}`;
  return failure("service_failed", message, REMEDY, { port, stderr });
}

/** Whether `holds` came true in time. */
async function comesTrue(holds: () => boolean, timeoutMs: number, signal: AbortSignal): Promise<boolean> {
  const deadline = performance.now() + timeoutMs;
  while (!holds()) {
    if (performance.now() > deadline) return false;
    await Bun.sleep(LOOK_MS);
    signal.throwIfAborted();
  }
  return true;
}

/** The programs without a window that a desktop's applications rely on. They end with the desktop. */
export class LocalServices {
  private readonly running: Running[] = [];

  constructor(private readonly desktop: Desktop) {}

  /** Starts each once the one before it listens. */
  async start(
    services: readonly Service[],
    env: Launch["env"],
    timeoutSeconds: number,
    signal: AbortSignal,
  ): Promise<void> {
    const { desktop } = this;
    if (services.length > 0 && !desktop.isolated) {
      const turn = earlierTurns;
      earlierTurns = turn.then(() => desktop.ended);
      await within(Number.POSITIVE_INFINITY, turn, signal);
    }
    for (const service of services) {
      const { command, port } = service;
      const listens = () => desktop.processes.listensOn(port);
      if (!(await comesTrue(() => !listens(), RELEASE_MS, signal))) {
        const message = `Another program listens on port ${port}, which a service needs.`;
        throw failure(
          "service_failed",
          message,
          "Choose another port. With --no-isolation, run one desktop at a time.",
          { port },
        );
      }
      const program = desktop.startBeside({ command, env: { ...env, [SERVICE_VARIABLE]: "1" } });
      const running: Running = { ...service, program };
      this.running.push(running);
      void program.exited.then((status) => {
        running.status = status;
      });
      const isOver = () => running.status !== undefined || listens();
      if (!(await comesTrue(isOver, timeoutSeconds * 1000, signal)))
        throw failureOf(running, `did not listen on port ${port} in ${timeoutSeconds} s`);
      const fault = this.fault();
      if (fault) throw fault;
    }
  }

  /** The error to report if one has ended. */
  fault(): ReaError | undefined {
    const ended = this.running.find(({ status }) => typeof status === "number");
    return ended && failureOf(ended, describeStatus(ended.status));
  }
}
