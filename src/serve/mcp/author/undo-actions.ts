import { z } from "zod";
import { undoActions } from "../../../author/session/undo";
import { authorTool } from "./tool";

export const undoActionsTool = authorTool({
  name: "undoActions",
  description:
    "Takes the last actions out of the log, and undoes what they did, even if they saved: it opens a new desktop and " +
    "plays the others again. Each action and each waitFor counts as one. Call getAppState afterwards, since " +
    "element indexes and context tokens belong to the old desktop.",
  fields: { count: z.int().min(1).default(1).describe("How many actions to take back") },
  mutation: true,
  run: undoActions,
});
