import { z } from "zod";
import { MAX_APPLICATIONS, recipeSchema } from "../../../author/recipe";
import { nameSchema } from "../../../author/session/authoring-folder";
import { startApplication } from "../../../author/session/starting";
import { homeFields } from "../../../author/session/starting-home";
import { authorTool } from "./tool";

const application = z.string().min(1).max(255).describe("From listInstalledApplications");

export const startApplicationTool = authorTool({
  name: "startApplication",
  description:
    "Begins a new environment: starts an application in a private desktop, in a home (/home/user) that holds only " +
    "the given files, and answers when its window is ready. Give one of the answer's apps to getAppState. From " +
    "here on every action is logged. To make a document or settings in the application itself, start without them " +
    "and see setStartingHome.",
  fields: {
    name: nameSchema.describe("For the environment and its folders, such as mousepad-room"),
    application,
    ...homeFields,
    arguments: recipeSchema.shape.arguments.describe(
      "Words for its command, such as the path in the home of a document to open",
    ),
    packages: recipeSchema.shape.packages.describe(
      "Installed apt packages that it needs beside its own, such as plugins",
    ),
    windowClass: recipeSchema.shape.window_class.describe(
      "The main window's WM_CLASS, where another window comes first",
    ),
    otherApplications: z
      .array(
        z.strictObject({
          application,
          arguments: recipeSchema.shape.arguments,
          windowClass: recipeSchema.shape.window_class,
        }),
      )
      .max(MAX_APPLICATIONS - 1)
      .optional()
      .describe("For a task across applications: they start too, behind the first, and share its home and clipboard"),
    services: recipeSchema.shape.services.describe(
      "Programs without a window, such as a local web site. Each starts first, in the home, and must listen on its port",
    ),
  },
  mutation: true,
  run: startApplication,
});
