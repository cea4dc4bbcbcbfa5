import { readTask } from "../../../author/session/task-editing";
import { authorTool, offset } from "./tool";

export const readTaskTool = authorTool({
  name: "readTask",
  description: "Gives the task: its prompt, and its checks with their ids.",
  fields: { offset },
  mutation: false,
  run: ({ workspace }, input) => readTask(workspace, input.offset),
});
