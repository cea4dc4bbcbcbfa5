import { z } from "zod";
import { listInstalled } from "../../../author/session/installed";
import { authorTool, offset } from "./tool";

export const listInstalledApplicationsTool = authorTool({
  name: "listInstalledApplications",
  description:
    "Lists the desktop applications that are installed on this machine and can be started with startApplication.",
  fields: {
    search: z.string().max(200).optional().describe("Part of an id, a name or a command"),
    offset,
  },
  mutation: false,
  run: (_, input) => listInstalled(input),
});
