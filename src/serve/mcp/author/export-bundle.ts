import { exportBundle } from "../../../author/session/building";
import { exportFields } from "../../../author/session/workspace";
import { authorTool } from "./tool";

export const exportBundleTool = authorTool({
  name: "exportBundle",
  description:
    "Writes the environment and its task as a bundle, replacing an earlier one. Refuses a task that passes at the " +
    "start or fails after the demonstration.",
  fields: exportFields,
  mutation: true,
  run: exportBundle,
});
