import { z } from "zod";
import { taskSchema } from "./schema";

/** What docs/task.schema.json holds. */
export function taskJsonSchema(): object {
  return { title: "rea task", ...z.toJSONSchema(taskSchema, { io: "input" }) };
}
