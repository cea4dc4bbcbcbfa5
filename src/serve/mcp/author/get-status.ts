import { statusOf } from "../../../author/session/status";
import { authorTool } from "./tool";

export const getStatusTool = authorTool({
  name: "getStatus",
  description:
    "Lists the environments in the output folder, and says how far the current one is: checkpoints, solutions, " +
    "task, export, witness and recipe.",
  fields: {},
  mutation: false,
  run: statusOf,
});
