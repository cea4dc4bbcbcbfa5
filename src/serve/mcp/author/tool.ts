import { z } from "zod";
import type { AuthoringSession } from "../../../author/session/authoring-session";
import { asReaError } from "../../../core/errors";
import { ExitStatus } from "../../../core/exit-status";
import type { Job } from "../../../core/progress";
import { errorJsonOf } from "../../../driver/errors";
import { parseInput } from "../../../driver/operation";
import type { Tool } from "../../tools";

export const offset = z.int().min(0).optional().describe("The nextOffset of the previous answer, for more");

/** A tool of `rea mcp --author`, still to be given its session. A refused call counts as not attempted. */
export function authorTool<Fields extends z.ZodRawShape>(definition: {
  name: string;
  description: string;
  fields: Fields;
  mutation: boolean;
  run(session: AuthoringSession, input: z.infer<z.ZodObject<Fields>>, job: Job): object | Promise<object>;
}): (session: AuthoringSession) => Tool {
  const { name, description, mutation, run } = definition;
  const input = z.strictObject(definition.fields);
  return (session) => ({
    name,
    description,
    mutation,
    input,
    async call(given, signal, progress) {
      try {
        const parsed = parseInput(input, given);
        const result = await session.perform(name, { signal, progress }, (job) => run(session, parsed, job));
        return { dispatched: mutation, result };
      } catch (thrown) {
        const error = asReaError(thrown);
        return { dispatched: mutation && error.exitStatus !== ExitStatus.refused, error: errorJsonOf(error) };
      }
    },
  });
}
