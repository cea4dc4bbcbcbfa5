import { resetDesktop } from "../../../author/session/starting";
import { authorTool } from "./tool";

export const resetDesktopTool = authorTool({
  name: "resetDesktop",
  description:
    "Opens a new desktop at the starting home, with an empty log. Call it after exploring, and before recording " +
    "each solution. Actions that no solution or checkpoint holds are lost.",
  fields: {},
  mutation: true,
  run: (session, _, job) => resetDesktop(session, job),
});
