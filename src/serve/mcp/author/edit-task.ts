import { z } from "zod";
import { editTask } from "../../../author/session/task-editing";
import { taskSchema } from "../../../checks/task/schema";
import { authorTool } from "./tool";

export const editTaskTool = authorTool({
  name: "editTask",
  description:
    "Changes the task, and answers with its verdicts on the starting home and on each saved solution. An invalid " +
    "edit changes nothing. From then on the recipe carries this task in place of a draft.",
  fields: {
    prompt: z.string().trim().min(1).max(10_000).optional(),
    name: taskSchema.shape.name.optional(),
    readAfter: taskSchema.shape.read_after,
    goals: taskSchema.shape.goals.describe(
      "Replaces the goals: the parts of the work, each with the ids of its checks. A check in no goal is a guard",
    ),
    freed: taskSchema.shape.freed.describe("Adds places that the checks leave open on purpose, for the audit"),
    remove: z.array(z.string().max(200)).default([]).describe("The ids of checks to take out"),
    put: z
      .array(z.looseObject({ kind: z.string() }))
      .default([])
      .describe(
        'Checks to add; one with an existing id replaces that check. Such as {"id": "room", "kind": "lines_present", "file": "notes.txt", "lines": ["Room: Maple"]}',
      ),
  },
  mutation: true,
  run: ({ workspace }, input) => editTask(workspace, input),
});
