import type * as z from "zod";
import type { Connections } from "./connections";
import { DriverError, type DriverErrorJson } from "./errors";
import type { Subject } from "./targets/subject";

/** `dispatched` says whether anything was sent to an application, and is to be believed with an error too. */
export type Reply<Result = object> =
  | { dispatched: boolean; result: Result; error?: undefined }
  | { dispatched: boolean; error: DriverErrorJson; result?: undefined };

/** A call in the form that a replay can repeat: elements by role and name, and no password. */
export interface LoggedStep {
  input: Record<string, unknown>;
  window?: { title: string; dialog: boolean };
  outcome?: string;
  withheld?: string[];
}

/** One request while it runs. */
export interface Call {
  connections: Connections;
  signal: AbortSignal;
  /** To be called just before anything is sent to an application. It throws when the request has been given up. */
  dispatch(): void;
  /** Given by a replay, which has found the window and does its own waiting. The action then only sends its input. */
  prepared?: Subject;
  /** Present when a listener wants the steps. */
  log?: (step: LoggedStep) => void;
}

export interface Operation<Input = unknown, Result extends object = object> {
  description: string;
  input: z.ZodType<Input>;
  mutation: boolean;
  /** Time that the input itself asks for, which is added to the deadline. */
  extraTimeMs?(input: Input): number;
  run(call: Call, input: Input): Promise<Result>;
}

export function defineOperation<Input, Result extends object>(operation: Operation<Input, Result>) {
  return operation;
}

/** A target may be asked for by its purpose. That is a feature which this driver lacks, not a mistake in the input. */
export function refuseIntent(input: unknown): void {
  const { goal, target, from, to } = Object(input);
  if (goal === undefined && [target, from, to].every((each) => each?.kind !== "intent")) return;
  throw new DriverError("intent_unavailable", "The driver has no model that could find a target from a goal.");
}

export function parseInput<Input>(schema: z.ZodType<Input>, input: unknown): Input {
  const parsed = schema.safeParse(input ?? {}, {
    error: (issue) => (issue.code === "invalid_type" && issue.input === undefined ? "is missing" : undefined),
  });
  if (parsed.success) return parsed.data;
  const problems = parsed.error.issues
    .slice(0, 5)
    .map(({ path, message }) => `${path.join(".") || "input"}: ${message.slice(0, 300)}`);
  throw new DriverError("invalid_argument", `${problems.join("; ")}.`);
}
