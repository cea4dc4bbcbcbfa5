import { z } from "zod";
import { draftTask } from "../../../author/session/drafting";
import { authorTool } from "./tool";

export const draftTaskTool = authorTool({
  name: "draftTask",
  description:
    "Drafts the task's goals and guards from the prompt and the demonstration, which it replays and alters in new " +
    "desktops to learn what is noise. That can take minutes, once: a new prompt alone replays nothing. Read the " +
    "goals, choices, notes and verdicts: does a goal ask for each thing in the prompt, and for nothing else?",
  fields: {
    prompt: z
      .string()
      .trim()
      .min(1)
      .max(10_000)
      .describe("What an agent will be asked, in English. Name the files, and state every value that must be entered"),
    answer: z
      .array(z.string().trim().min(1).max(1000))
      .min(1)
      .optional()
      .describe("Makes it a question: the right answer, and any other spellings of it. It then needs no demonstration"),
    infeasible: z
      .boolean()
      .optional()
      .describe("The task cannot be done, and must be refused. It needs no demonstration"),
    learnFromSolutions: z
      .boolean()
      .optional()
      .describe(
        "Also fit the draft to the right and wrong solutions, which are then no independent test of it. The result counts as edited",
      ),
    discardEdits: z.boolean().optional().describe("Replace a task that was edited"),
  },
  mutation: true,
  run: draftTask,
});
