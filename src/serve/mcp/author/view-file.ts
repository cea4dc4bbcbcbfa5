import { z } from "zod";
import { NOW } from "../../../author/session/checkpoints";
import { viewHomeFile } from "../../../author/session/looking";
import { homePathSchema } from "../../../author/session/starting-home";
import { authorTool, offset } from "./tool";

export const viewFileTool = authorTool({
  name: "viewFile",
  description:
    "Shows a file of the desktop's home as checks see it (text, JSON, XML, key file, dconf, SQLite, or a zip such " +
    "as an office document), or lists a folder. What is too large is cut, and marked with …: give a pointer to " +
    "see that part.",
  fields: {
    path: homePathSchema.optional().describe("Relative to the home. Default: list the whole home"),
    at: z.string().max(100).default(NOW).describe("A moment, as for showChanges"),
    pointer: z.string().max(10_000).optional().describe("Such as /lines or /root/children/[name=row][@id=3]"),
    offset,
  },
  mutation: false,
  run: viewHomeFile,
});
