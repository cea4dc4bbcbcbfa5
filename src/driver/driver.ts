import { Slots } from "../core/slots";
import { Connections } from "./connections";
import type { DesktopAccess } from "./desktop-access";
import { givenEnding } from "./ending-file";
import { DriverError, errorJsonOf } from "./errors";
import type { CallListener, HeardCall } from "./listener";
import { ContextStore } from "./observing/contexts";
import { asAccessibilityError } from "./observing/window-tree";
import { type Call, type Operation, parseInput, type Reply, refuseIntent } from "./operation";
import { PROVIDER } from "./operations/capabilities";
import { OPERATIONS, type OperationName, type ResultOf } from "./operations/table";
import { withBareReferencesWrapped } from "./targets/references";

export const PROVIDER_PROTOCOL = 1;
const DEADLINE_MS = 30_000;
/** How long a request that was given up may take to release its button and restore the clipboard. */
const CLEAN_UP_MS = 1000;

export interface DriverOptions {
  listeners?: readonly CallListener[];
  /** By default contexts are kept in memory. */
  contexts?: ContextStore;
  deadlineMs?: number;
}

export function cancellation(): DriverError {
  return new DriverError("cancelled", "The request was cancelled.");
}

/** Reads and controls one desktop, one request at a time. Making one connects to nothing yet. */
export class Driver {
  readonly connections: Connections;
  readonly #oneAtATime = new Slots(1);

  constructor(
    access: DesktopAccess,
    private readonly options: DriverOptions = {},
  ) {
    // Listeners and replays ask the display too, outside any request's deadline.
    const silenceSeconds = Math.ceil((2 * (options.deadlineMs ?? DEADLINE_MS)) / 1000);
    this.connections = new Connections(access, options.contexts ?? new ContextStore(), silenceSeconds);
  }

  /** Never rejects: bad input, a lost desktop, the deadline and `signal` all come back as an error. */
  async perform<Name extends OperationName>(
    name: Name,
    input: unknown,
    signal?: AbortSignal,
    prepared?: Call["prepared"],
  ): Promise<Reply<ResultOf<Name>>> {
    const { listeners = [] } = this.options;
    const heard: HeardCall = { operation: name, input, connections: this.connections };
    const givenUp = new AbortController();
    const cancel = (): void => givenUp.abort(cancellation());
    let dispatched = false;
    const call: Call = {
      connections: this.connections,
      signal: givenUp.signal,
      prepared,
      dispatch() {
        givenUp.signal.throwIfAborted();
        if (!dispatched) call.connections.contexts.advanceEpoch();
        dispatched = true;
      },
      log: listeners.some(({ step }) => step)
        ? (step) => {
            for (const listener of listeners) listener.step?.(heard, step);
          }
        : undefined,
    };
    const failed = (error: unknown): Reply => ({
      dispatched,
      error: errorJsonOf(givenUp.signal.reason ?? asAccessibilityError(error, "The accessibility bus")),
    });
    const attempt = async (): Promise<Reply> => {
      for (const listener of listeners) await listener.before?.(heard);
      givenUp.signal.throwIfAborted();
      refuseIntent(input);
      const operation: Operation = OPERATIONS[name];
      if (operation.mutation && name !== "finish" && givenEnding(this.connections.access.endingFile)) {
        throw new DriverError("episode_over", "The episode has been given its ending.");
      }
      const parsed = parseInput(operation.input, withBareReferencesWrapped(input));
      const limitMs = (this.options.deadlineMs ?? DEADLINE_MS) + (operation.extraTimeMs?.(parsed) ?? 0);
      const result = await withDeadline(() => operation.run(call, parsed), givenUp, limitMs);
      return { dispatched, result };
    };
    const answer = async (): Promise<Reply> => {
      const reply = await attempt().catch(failed);
      // A display that is lost has no episode left to grade.
      if (dispatched && name !== "finish") await this.connections.noteInput().catch(() => {});
      for (const listener of listeners) await listener.after?.(heard, reply);
      return reply;
    };
    signal?.addEventListener("abort", cancel);
    if (signal?.aborted) cancel();
    const reply = await this.#oneAtATime.take(answer, givenUp.signal).catch(failed);
    signal?.removeEventListener("abort", cancel);
    return reply as Reply<ResultOf<Name>>;
  }

  /** The first line of the line protocol, without its `type`. */
  async handshake() {
    const { result: capabilities } = await this.perform("capabilities", {});
    return {
      provider: PROVIDER,
      providerVersion: capabilities?.providerVersion,
      providerProtocol: PROVIDER_PROTOCOL,
      publicContract: "1.1.0",
      generation: this.connections.generation,
      graphicalSessionId: this.connections.id,
      capabilities,
    };
  }

  /** Lets go of the keys and buttons that `act` left down. */
  releaseHeld(): Promise<void> {
    return this.connections.releaseHeld();
  }

  close(): void {
    this.connections.close();
  }

  [Symbol.dispose](): void {
    this.close();
  }
}

async function withDeadline<T>(work: () => Promise<T>, givenUp: AbortController, limitMs: number): Promise<T> {
  const { promise: abandoned, reject } = Promise.withResolvers<never>();
  const timers = [
    setTimeout(() => givenUp.abort(new DriverError("timeout", `The request took over ${limitMs / 1000} s.`)), limitMs),
  ];
  const abandon = (): void => void timers.push(setTimeout(reject, CLEAN_UP_MS, givenUp.signal.reason));
  givenUp.signal.addEventListener("abort", abandon);
  try {
    return await Promise.race([work(), abandoned]);
  } finally {
    givenUp.signal.removeEventListener("abort", abandon);
    for (const timer of timers) clearTimeout(timer);
  }
}
