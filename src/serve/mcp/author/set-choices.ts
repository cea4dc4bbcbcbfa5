import { z } from "zod";
import { setChoices } from "../../../author/session/choices";
import { authorTool } from "./tool";

const names = z.array(z.string().min(1).max(1000)).default([]);

export const setChoicesTool = authorTool({
  name: "setChoices",
  description:
    "Frees or holds choices, each by its id or all of a kind as kind:KIND, and drafts again without a replay. The " +
    "recipe keeps them. Free only what the prompt leaves open: a freed place is no longer checked.",
  fields: {
    free: names.describe("Solutions may differ from the demonstration in these"),
    hold: names.describe("Solutions must do as the demonstration did in these"),
    discardEdits: z.boolean().optional().describe("Replace a task that was edited"),
  },
  mutation: true,
  run: setChoices,
});
