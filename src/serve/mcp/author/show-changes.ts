import { z } from "zod";
import { NOW, OPENED } from "../../../author/session/checkpoints";
import { showChanges } from "../../../author/session/looking";
import { homePathSchema } from "../../../author/session/starting-home";
import { authorTool, offset } from "./tool";

export const showChangesTool = authorTool({
  name: "showChanges",
  description:
    "Shows what changed in the home's files between two moments, documents first, with the pointers that checks " +
    "use. A task can check only what reaches a file. Some applications write only as they close: markCheckpoint " +
    "with quit shows that. A moment is start (the starting home), opened (when the window was ready), now, a " +
    "checkpoint, or a saved solution such as solve.",
  fields: {
    from: z.string().max(100).default(OPENED),
    to: z.string().max(100).default(NOW),
    path: homePathSchema
      .optional()
      .describe("One file, with all of its changes. By default each file has its first few"),
    offset,
  },
  mutation: false,
  run: showChanges,
});
