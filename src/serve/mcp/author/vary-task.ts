import { z } from "zod";
import { parametersSchema } from "../../../author/family/recipe-parameters";
import { varyTask } from "../../../author/session/varying";
import { authorTool } from "./tool";

export const varyTaskTool = authorTool({
  name: "varyTask",
  description:
    "Makes the task a family: replays the demonstration with other values of the prompt, and proves sample " +
    "variants. Later exports hold the family. This can take minutes.",
  fields: {
    parameters: parametersSchema.optional().describe("By name, each with values or min and max. Default: find them"),
    off: z.boolean().optional().describe("Make it one task again"),
  },
  mutation: true,
  run: varyTask,
});
