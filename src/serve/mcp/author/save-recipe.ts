import { saveRecipe } from "../../../author/session/save-recipe";
import { witnessOutcomeOf } from "../../../author/session/status";
import { authorTool } from "./tool";

export const saveRecipeTool = authorTool({
  name: "saveRecipe",
  description:
    "Saves the recipe (the application, the starting home, the solutions, and the task if it was edited), from " +
    "which `rea build` makes the same environment again. Call it last, and again after any change.",
  fields: {},
  mutation: true,
  run: async ({ workspace }) => ({ ...(await saveRecipe(workspace)), witnessed: witnessOutcomeOf(workspace) }),
});
