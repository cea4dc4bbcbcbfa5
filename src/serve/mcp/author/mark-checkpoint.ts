import { z } from "zod";
import { nameSchema } from "../../../author/session/authoring-folder";
import { markCheckpoint } from "../../../author/session/checkpoints";
import { authorTool } from "./tool";

export const markCheckpointTool = authorTool({
  name: "markCheckpoint",
  description:
    "Keeps the home and the log as they are now, under a name, for showChanges, viewFile, setStartingHome and " +
    "saveSolution. It holds only what the application has saved. It survives a reset, and replaces an earlier one " +
    "of that name.",
  fields: {
    name: nameSchema,
    quit: z
      .boolean()
      .optional()
      .describe("First close the application, since many write their settings only then. This ends the desktop"),
  },
  mutation: true,
  run: markCheckpoint,
});
