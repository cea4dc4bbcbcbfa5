import { witnessBundle } from "../../../author/session/building";
import { authorTool } from "./tool";

export const witnessBundleTool = authorTool({
  name: "witnessBundle",
  description:
    "Proves the bundle live, exporting it first if needed. In a new desktop each, doing nothing and every wrong " +
    "solution must fail, the demonstration and every right one must pass, and a reset must fail again. This can " +
    "take minutes. Only the outcome proven is a success; otherwise mend the task or the solution, and call it " +
    "again.",
  fields: {},
  mutation: true,
  run: (session, _, job) => witnessBundle(session, job),
});
