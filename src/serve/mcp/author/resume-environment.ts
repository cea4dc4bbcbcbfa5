import { nameSchema } from "../../../author/session/authoring-folder";
import { resumeEnvironment } from "../../../author/session/starting";
import { authorTool } from "./tool";

export const resumeEnvironmentTool = authorTool({
  name: "resumeEnvironment",
  description:
    "Goes on with an environment of the output folder, such as one from an earlier connection. resetDesktop then " +
    "opens its application.",
  fields: { name: nameSchema.describe("From getStatus") },
  mutation: true,
  run: resumeEnvironment,
});
