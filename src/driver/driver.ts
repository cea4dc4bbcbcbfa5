import type { DriverEnvironment } from "./environment";
import { DriverError, type DriverErrorJson, errorJsonOf } from "./errors";
import type { ActionLog } from "./log/action-log";
import { ContextStore } from "./observing/contexts";
import { asAccessibilityError } from "./observing/window-tree";
import { type Call, type Operation, parseInput, refuseIntent } from "./operation";
import { PROVIDER } from "./operations/capabilities";
import { OPERATIONS, type OperationName, type ResultOf } from "./operations/table";
import { Session } from "./session";
import { Turns } from "./turns";

export const PROVIDER_PROTOCOL = 1;
const DEADLINE_MS = 30_000;
/** How long a request that was given up may take to release its button and restore the clipboard. */
const CLEAN_UP_MS = 1000;

/** `dispatched` says whether anything was sent to an application, and is to be believed with an error too. */
export type Reply<Result = object> =
  | { dispatched: boolean; result: Result; error?: undefined }
  | { dispatched: boolean; error: DriverErrorJson; result?: undefined };

export interface DriverOptions {
  log?: ActionLog;
  /** By default contexts are kept in memory. */
  contexts?: ContextStore;
  deadlineMs?: number;
}

export function cancellation(): DriverError {
  return new DriverError("cancelled", "The request was cancelled.");
}

/** Reads and controls one desktop, one request at a time. Making one connects to nothing yet. */
export class Driver {
  readonly session: Session;
  readonly #turns = new Turns();

  constructor(
    environment: DriverEnvironment,
    private readonly options: DriverOptions = {},
  ) {
    this.session = new Session(environment, options.contexts ?? new ContextStore());
  }

  /** Never rejects: bad input, a lost desktop, the deadline and `signal` all come back as an error. */
  async perform<Name extends OperationName>(
    name: Name,
    input: unknown,
    signal?: AbortSignal,
  ): Promise<Reply<ResultOf<Name>>> {
    const operation: Operation = OPERATIONS[name];
    const {
      session,
      options: { log },
    } = this;
    const givenUp = new AbortController();
    const cancel = (): void => givenUp.abort(cancellation());
    let dispatched = false;
    const call: Call = {
      session,
      signal: givenUp.signal,
      dispatch() {
        givenUp.signal.throwIfAborted();
        if (!dispatched) session.contexts.advanceEpoch();
        dispatched = true;
      },
      log: log && ((step) => log.append(name, step)),
    };
    signal?.addEventListener("abort", cancel);
    if (signal?.aborted) cancel();
    try {
      refuseIntent(input);
      const parsed = parseInput(operation.input, input);
      const limitMs = (this.options.deadlineMs ?? DEADLINE_MS) + (operation.extraTimeMs?.(parsed) ?? 0);
      const result = await this.#turns.take(
        () => withDeadline(() => operation.run(call, parsed), givenUp, limitMs),
        givenUp.signal,
      );
      return { dispatched, result: result as ResultOf<Name> };
    } catch (error) {
      return {
        dispatched,
        error: errorJsonOf(givenUp.signal.reason ?? asAccessibilityError(error, "The accessibility bus")),
      };
    } finally {
      signal?.removeEventListener("abort", cancel);
    }
  }

  /** The first line of the line protocol, without its `type`. */
  async handshake() {
    const { result: capabilities } = await this.perform("capabilities", {});
    return {
      provider: PROVIDER,
      providerVersion: capabilities?.providerVersion,
      providerProtocol: PROVIDER_PROTOCOL,
      publicContract: "1.1.0",
      generation: this.session.generation,
      graphicalSessionId: this.session.id,
      capabilities,
    };
  }

  close(): void {
    this.session.close();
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
