import { readsSource, wantsRefusal } from "../../checks/sources";
import type { Task } from "../../checks/task/schema";
import { type ReaError, refusal } from "../../core/errors";

export const NO_ENDING = "agentenv tells a verifier neither an agent's answer nor that it refused";

/** Why agentenv could not grade a task, as the rest of a sentence. Undefined when it could. */
export function beyondAgentenv(task: Task): string | undefined {
  if (readsSource(task, "ending"))
    return `${wantsRefusal(task) ? "is to be refused" : "asks for an answer"}, and ${NO_ENDING}`;
  if (readsSource(task, "windows")) return "is graded on its windows, and an agentenv environment serves only files";
  return undefined;
}

export const notOnAgentenv = (name: string, why: string): ReaError =>
  refusal(
    "target_cannot_express",
    `The task "${name}" ${why}.`,
    "Pass --target harbor. `rea run` and `rea eval` take such a bundle too.",
  );
