import { z } from "zod";
import { deleteSolution } from "../../../author/session/solutions";
import { authorTool } from "./tool";

export const deleteSolutionTool = authorTool({
  name: "deleteSolution",
  description:
    "Deletes a saved solution that was recorded or labelled by mistake. If the task misjudges a solution, mend " +
    "the task instead.",
  fields: {
    solution: z.string().max(100).describe("As saveSolution named it, such as wrong-1"),
  },
  mutation: true,
  run: ({ workspace }, { solution }) => deleteSolution(workspace, solution),
});
