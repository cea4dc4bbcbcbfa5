import { z } from "zod";
import { nameSchema } from "../../../author/session/authoring-folder";
import { SOLUTION_KINDS, saveSolution } from "../../../author/session/solutions";
import { authorTool } from "./tool";

export const saveSolutionTool = authorTool({
  name: "saveSolution",
  description:
    "Keeps every action since the last reset as a solution, and closes the desktop. Kinds: demonstration (the " +
    "task done right; needed, and drafted from), right (done another way; must pass), wrong (a near miss, or the " +
    "task with damage on the side; must fail), idle (the application used and saved without doing the task; must " +
    "fail, and shows the draft what is noise). A new demonstration or idle replaces the old one, and needs a new " +
    "draftTask. Once there is a task, the answer has its verdict.",
  fields: {
    kind: z.enum(SOLUTION_KINDS),
    name: nameSchema.optional().describe("Tells right and wrong ones apart. Default: a number"),
    checkpoint: nameSchema
      .optional()
      .describe("Keep the actions up to this checkpoint instead, such as a task half done. The desktop stays open"),
    passwords: z
      .array(z.string())
      .optional()
      .describe("What you typed into password fields, in order. It is written into the solution, so use made-up ones"),
  },
  mutation: true,
  run: saveSolution,
});
