import { z } from "zod";
import { CHECK_KINDS, describeCheck } from "../../../author/session/task-editing";
import { authorTool } from "./tool";

export const describeChecksTool = authorTool({
  name: "describeChecks",
  description:
    "Gives the fields of one kind of check, for editTask. A pointer is RFC 6901 into what viewFile shows. On an " +
    "array a step may be a selector that matches one member: [KEY=VALUE] for a field, [@KEY=VALUE] for an XML " +
    "attribute, [.=VALUE] for its text, [>CHILD=VALUE] for a child's text; *= is contains. A place is a pointer " +
    "that may hold * and **. A bound is equals, or at_least and at_most.",
  fields: { kind: z.enum(CHECK_KINDS) },
  mutation: false,
  run: (_, { kind }) => describeCheck(kind),
});
