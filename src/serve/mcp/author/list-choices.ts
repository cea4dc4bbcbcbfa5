import { listChoices } from "../../../author/session/choices";
import { authorTool, offset } from "./tool";

export const listChoicesTool = authorTool({
  name: "listChoices",
  description:
    "The decisions that the draft could not make from evidence, such as whether a new line must stand where the " +
    "demonstration put it. A held choice fails a solution that does otherwise, which is fair only if the prompt " +
    "says so: each has a statement to add to the prompt.",
  fields: { offset },
  mutation: false,
  run: ({ workspace }, input) => listChoices(workspace, input.offset),
});
