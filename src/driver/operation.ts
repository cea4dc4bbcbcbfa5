import type * as z from "zod";
import { DriverError } from "./errors";
import type { LoggedStep } from "./log/action-log";
import type { Session } from "./session";

/** One request while it runs. */
export interface Call {
  session: Session;
  signal: AbortSignal;
  /** To be called just before anything is sent to an application. It throws when the request has been given up. */
  dispatch(): void;
  /** Present when actions are being logged. */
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
