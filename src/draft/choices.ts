import { z } from "zod";

export const choiceSchema = z.object({
  id: z.string().describe("Derives from the file and the place, so it survives a redraft."),
  kind: z.string().describe("`--free kind:KIND` and `--hold kind:KIND` flip every choice of a kind."),
  description: z.string().describe("What the demonstration did, in plain words."),
  held: z.boolean().describe("Whether a solution must do the same."),
  because: z.string(),
  statement: z.string().describe("A sentence that the prompt could add to make holding it fair."),
});

/** A decision that the evidence left open. */
export type Choice = z.infer<typeof choiceSchema>;
