import type { Connections } from "./connections";
import type { LoggedStep, Reply } from "./operation";
import type { OperationName } from "./operations/table";

/** A request to the driver, as its listeners see it. */
export interface HeardCall {
  operation: OperationName;
  /** As the caller gave it: it may be invalid, and it may hold a password. What is stored should come from `step`. */
  input: unknown;
  /** For a listener that looks at the desktop. It cannot call the driver, which would wait for this call to end. */
  connections: Connections;
}

/** Hears a driver's calls. No other call begins between one's `before` and its `after`. */
export interface CallListener {
  /** To refuse the call, throw: nothing is sent, and the caller gets the error. */
  before?(call: HeardCall): void | Promise<void>;
  /** An action that was sent, or a wait that ended, as a replay would repeat it. Having this makes clicks a little slower. */
  step?(call: HeardCall, step: LoggedStep): void;
  /** Hears failed and refused calls too. */
  after?(call: HeardCall, reply: Reply): void | Promise<void>;
}
