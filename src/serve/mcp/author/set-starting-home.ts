import { z } from "zod";
import { recipeSchema } from "../../../author/recipe";
import { nameSchema } from "../../../author/session/authoring-folder";
import { setStartingHome } from "../../../author/session/starting";
import { homeFields, homePathSchema } from "../../../author/session/starting-home";
import { authorTool } from "./tool";

export const setStartingHomeTool = authorTool({
  name: "setStartingHome",
  description:
    "Changes what the task starts from, and opens a new desktop there with an empty log. With checkpoint, that " +
    "checkpoint's home becomes the start: use it after you have made documents, dismissed first-run dialogs or " +
    "chosen settings in the application, and marked that with quit. All checkpoints and an unedited draft are " +
    "dropped. Saved solutions stay, and will be replayed from the new start.",
  fields: {
    checkpoint: nameSchema.optional().describe("Default: the present starting home"),
    ...homeFields,
    remove: z.array(homePathSchema).default([]).describe("Files and folders to take out of it"),
    arguments: recipeSchema.shape.arguments.unwrap().optional().describe("New words for the application's command"),
  },
  mutation: true,
  run: setStartingHome,
});
