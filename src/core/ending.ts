import * as z from "zod";

export const MAX_ANSWER_LENGTH = 100_000;
export const ENDING_STATUSES = ["done", "infeasible"] as const;

/** What an actor says when it ends an episode. */
export const endingSchema = z.strictObject({
  status: z.enum(ENDING_STATUSES).optional().describe('"done" by default, or "infeasible" if the task cannot be done'),
  answer: z.string().max(MAX_ANSWER_LENGTH).optional().describe("The answer alone, if the task asks a question"),
});

export type Ending = z.infer<typeof endingSchema>;

/** What every agent is told, whatever its task, so that the words give away no kind of task. */
export const HOW_TO_FINISH =
  "Call finish once the task is done, with the answer alone if it asks a question. If it cannot be done, change nothing and call finish with the status infeasible.";
