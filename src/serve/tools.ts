import type * as z from "zod";
import { nearestName } from "../core/nearest-name";
import { type Job, QUIET_JOB } from "../core/progress";
import { Slots } from "../core/slots";
import { cancellation, type Driver } from "../driver/driver";
import { DriverError, errorJsonOf } from "../driver/errors";
import { parseInput, type Reply } from "../driver/operation";
import { OPERATION_NAMES, OPERATIONS, type OperationName } from "../driver/operations/table";

/** An operation as the line server and the MCP server offer it. */
export interface Tool {
  name: string;
  description: string;
  input: z.ZodType;
  mutation: boolean;
  /** Its answer may be longer than a line server's limit. */
  unbounded?: boolean;
  call(input: unknown, signal: AbortSignal, progress: Job["progress"]): Promise<Reply>;
}

/** A tool beside the driver's. Its input is validated, and what `run` throws becomes the error. */
export function defineTool<Input>(
  definition: Omit<Tool, "input" | "call"> & {
    input: z.ZodType<Input>;
    run(input: Input, signal: AbortSignal, progress: Job["progress"]): Promise<object>;
  },
): Tool {
  const { run, ...described } = definition;
  return {
    ...described,
    async call(input, signal, progress) {
      let dispatched = false;
      try {
        const parsed = parseInput(definition.input, input);
        dispatched = definition.mutation;
        return { dispatched, result: await run(parsed, signal, progress) };
      } catch (error) {
        return { dispatched, error: errorJsonOf(signal.aborted ? cancellation() : error) };
      }
    },
  };
}

/** It is asked for each request, so the driver may be replaced between two. */
export type CurrentDriver = () => Driver | Promise<Driver>;

export function driverTool(name: OperationName, current: CurrentDriver): Tool {
  const { description, input, mutation } = OPERATIONS[name];
  return {
    name,
    description,
    input,
    mutation,
    call: async (given, signal) => (await current()).perform(name, given, signal),
  };
}

/** The driver's operations on applications and their windows. `act` has tools of its own, and `finish` is an episode's. */
export function driverTools(current: CurrentDriver): Tool[] {
  return OPERATION_NAMES.filter((name) => name !== "act" && name !== "finish").map((name) => driverTool(name, current));
}

export type Dispatcher = (
  name: string,
  input: unknown,
  signal: AbortSignal,
  progress?: Job["progress"],
) => Promise<Reply>;

/** Calls tools by name, one at a time, and never rejects. */
export function dispatcherOf(tools: readonly Tool[]): Dispatcher {
  const oneAtATime = new Slots(1);
  return async (name, input, signal, progress = QUIET_JOB.progress) => {
    try {
      const tool = tools.find((each) => each.name === name);
      if (tool) return await oneAtATime.take(() => tool.call(input, signal, progress), signal);
      const names = tools.map((each) => each.name);
      const nearest = nearestName(name, names);
      const remediation = nearest ? `Did you mean ${nearest}?` : `The operations are: ${names.join(", ")}.`;
      throw new DriverError("invalid_argument", `There is no operation "${name.slice(0, 100)}".`, { remediation });
    } catch (error) {
      return { dispatched: false, error: errorJsonOf(signal.aborted ? cancellation() : error) };
    }
  };
}

/** A reply as one object, for the command line and MCP: a failed action also says how far it got. */
export function flattenReply({ dispatched, result, error }: Reply, mutation: boolean): Record<string, unknown> {
  if (!error) return { ...result, ...(mutation && { dispatched }) };
  const outcome = dispatched ? { state: "indeterminate", reason: error.message } : { state: "not_attempted", error };
  return { error, dispatched, ...(mutation && { outcome }) };
}
