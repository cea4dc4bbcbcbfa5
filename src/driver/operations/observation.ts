import * as z from "zod";
import { DriverError } from "../errors";
import { observe } from "../observing/app-state";
import { screenScreenshot } from "../observing/screenshots";
import { defineOperation } from "../operation";
import { appName, subjectFields } from "../schemas";
import { describeApplication, describeWindow, findApplication, listApplications } from "../targets/applications";
import { findSubject, restore } from "../targets/subject";

export const listApps = defineOperation({
  description: "Lists the applications that have a window.",
  input: z.strictObject({}),
  mutation: false,
  async run({ connections }) {
    return { apps: (await listApplications(connections)).filter(({ blocked }) => !blocked).map(describeApplication) };
  },
});

export const listWindows = defineOperation({
  description: "Lists an application's windows, with their places on the screen.",
  input: z.strictObject({ app: appName }),
  mutation: false,
  async run({ connections }, { app }) {
    const application = await findApplication(connections, app);
    return { windows: application.windows.map((window) => describeWindow(application, window)) };
  },
});

export const getAppState = defineOperation({
  description:
    "Reads a window: its numbered elements, a screenshot, and a context token. " +
    "A token serves one action, whose freshState has the next.",
  input: z.strictObject({
    ...subjectFields,
    includeHidden: z.boolean().optional().describe("Also list what is not showing, such as closed menus"),
    includeElements: z.boolean().optional().describe("Also give the elements as records with their bounds"),
  }),
  mutation: false,
  async run({ connections, signal }, input) {
    const subject = await findSubject(connections, input);
    return observe(
      connections,
      input.restoreWindow ? await restore(connections, subject, signal) : subject,
      input,
      signal,
    );
  },
});

export const screenshot = defineOperation({
  description:
    'Pictures the whole screen, open menus included. Points in it, divided by its scale, have space "screen".',
  input: z.strictObject({}),
  mutation: false,
  async run({ connections }) {
    const { screenshot, hiddenWindows } = await screenScreenshot(connections);
    const hidden = new DriverError("app_blocked", "The windows of a blocked application are painted black.");
    return { screenshot, issues: hiddenWindows > 0 ? [hidden.toJSON()] : [] };
  },
});
