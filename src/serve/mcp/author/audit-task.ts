import { auditCurrentTask } from "../../../author/session/drafting";
import { authorTool } from "./tool";

export const auditTaskTool = authorTool({
  name: "auditTask",
  description:
    "Tests the task without recording anything: alters the solved home in ways that must fail and ways that must " +
    "pass, and grades each saved solution. A survivor is an alteration that got the wrong verdict: mend it with " +
    "editTask.",
  fields: {},
  mutation: false,
  run: (session, _, job) => auditCurrentTask(session, job),
});
