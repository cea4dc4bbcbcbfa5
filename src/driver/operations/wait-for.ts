import * as z from "zod";
import { DriverError } from "../errors";
import { observe } from "../observing/app-state";
import { outlineOf } from "../observing/outline";
import { readWindowTree } from "../observing/window-tree";
import { type Call, defineOperation } from "../operation";
import { appName, MAX_TEXT_CHARACTERS, selectorFields, subjectFields, windowSelector } from "../schemas";
import { describeSelector, matching } from "../targets/selectors";
import { findSubject, type Subject } from "../targets/subject";

const DEFAULT_TIMEOUT_MS = 10_000;
/** Text changes announce themselves only to listeners, which slow every application down, so this asks again. */
const ASK_AGAIN_MS = 60;
const ABSENT = ["app_not_found", "window_not_found"];
const NOT_YET = ["app_unavailable", "accessibility_error"];

const input = z.strictObject({
  app: appName,
  window: windowSelector.optional(),
  ...selectorFields,
  gone: z.boolean().optional().describe("Wait until it is no longer there"),
  timeoutMs: z.int().min(0).max(600_000).optional().describe(`Default ${DEFAULT_TIMEOUT_MS}`),
  captureScreenshot: subjectFields.captureScreenshot,
});
type Input = z.infer<typeof input>;

/** `present` is undefined when the driver cannot tell, which satisfies neither kind of wait. */
async function look(
  { connections, signal }: Call,
  wanted: Input,
): Promise<{ present?: boolean; subject?: Subject; why: string }> {
  try {
    const subject = await findSubject(connections, wanted);
    const { role, name, text, states } = wanted;
    if ((role ?? name ?? text ?? states) === undefined)
      return { present: true, subject, why: "The window is still open." };
    const tree = await readWindowTree(connections, subject, { signal, textLimit: MAX_TEXT_CHARACTERS });
    const found = matching(outlineOf(tree).selectable, wanted).length > 0;
    const unread = [...tree.cuts].some((cut) => cut !== "children_limit");
    const why = `The window ${found ? "still shows a" : "shows no"} ${describeSelector(wanted)}.`;
    return { present: found || (unread ? undefined : false), subject, why };
  } catch (error) {
    if (!(error instanceof DriverError) || ![...ABSENT, ...NOT_YET].includes(error.code)) throw error;
    return { present: ABSENT.includes(error.code) ? false : undefined, why: error.message };
  }
}

export const waitFor = defineOperation({
  description:
    "Waits until an application's window, an element or a text is there, or is gone. Answers with the state.",
  input,
  mutation: false,
  extraTimeMs: ({ timeoutMs = DEFAULT_TIMEOUT_MS }) => timeoutMs,
  async run(call, wanted) {
    const { connections, signal } = call;
    const { timeoutMs = DEFAULT_TIMEOUT_MS, gone = false } = wanted;
    const startedAt = performance.now();
    for (; ; await Bun.sleep(ASK_AGAIN_MS)) {
      signal.throwIfAborted();
      const { present, subject, why } = await look(call, wanted);
      const waitedMs = Math.round(performance.now() - startedAt);
      if (present === !gone) {
        const { captureScreenshot, window, app, ...condition } = wanted;
        const byTitle = window && { title: window.title ?? subject?.window.title };
        // A pid or an id means nothing in another run, and neither does waiting for one to go.
        const lastingName = /^(pid:|linux:)?\d+(:|$)/.test(app) ? subject?.application.name : app;
        if (lastingName && (!byTitle || byTitle.title))
          call.log?.({ input: { app: lastingName, window: byTitle, ...condition } });
        return { waitedMs, ...(subject && (await observe(connections, subject, wanted, signal))) };
      }
      if (waitedMs >= timeoutMs) {
        throw new DriverError("timeout", `Gave up after ${timeoutMs} ms. ${why}`, {
          remediation: "Read the state, or wait longer.",
        });
      }
    }
  },
});
