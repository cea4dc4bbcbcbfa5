import * as z from "zod";
import { isJsonObject } from "../../core/json";
import { DriverError, type DriverErrorJson } from "../errors";
import { type AppState, observe } from "../observing/app-state";
import { asAccessibilityError } from "../observing/window-tree";
import type { Call, Operation } from "../operation";
import { subjectFields } from "../schemas";
import { referencesIn, requireBound } from "../targets/references";
import { currentWindow, findSubject, modalOver, refreshed, restore, stale } from "../targets/subject";
import { Action } from "./action";

export type ActionOutcome =
  | { state: "verified"; evidence: Record<string, unknown> }
  | { state: "indeterminate"; reason: string }
  | { state: "failed" | "not_attempted"; error: DriverErrorJson };

export interface ActionResult {
  outcome: ActionOutcome;
  /** False when the screen was still changing. */
  settled: boolean;
  /** Absent when it was not wanted, or the application has no window left. */
  freshState?: AppState;
}

const actionFields = {
  ...subjectFields,
  returnState: z.boolean().optional().describe("Default true. False leaves freshState out, which is quicker"),
};
type SubjectInput = z.infer<z.ZodObject<typeof actionFields>>;

export function verified(evidence: Record<string, unknown>): ActionOutcome {
  return { state: "verified", evidence };
}

export function indeterminate(reason: string): ActionOutcome {
  return { state: "indeterminate", reason };
}

/** The state after an action follows the user's attention: to a dialog that opened, or back from one that closed. */
async function stateAfter(action: Action, input: SubjectInput): Promise<AppState | undefined> {
  const { connections, subject, signal } = action;
  const { application, window } = await refreshed(connections, subject);
  if (!application || application.blocked) return undefined;
  const isNew = application.windows.some(
    ({ key, active }) => active && !subject.application.windows.some((old) => old.key === key),
  );
  const shown = window && !isNew && !modalOver(application, window) ? window : currentWindow(application);
  return observe(connections, { application, window: shown }, input, signal);
}

function logAction(
  action: Action,
  input: SubjectInput & { protectedInput?: boolean },
  outcome: ActionOutcome["state"],
): void {
  const { contextToken, captureScreenshot, restoreWindow, returnState, window, protectedInput, ...rest } = input;
  const {
    application,
    window: { title, dialog },
  } = action.subject;
  const logged: Record<string, unknown> = { ...rest, ...action.logged, app: application.name };
  // A reference to a window means nothing in another run.
  for (const [field, value] of Object.entries(logged))
    if (isJsonObject(value) && value.kind === "context-window") logged[field] = { kind: value.kind };
  const withheld =
    action.secret || protectedInput ? ["text", "value", "key", "keys"].filter((field) => field in logged) : [];
  for (const field of withheld) delete logged[field];
  action.call.log?.({ input: logged, window: { title, dialog }, outcome, ...(withheld.length > 0 && { withheld }) });
}

/** An operation that acts on a window: it finds the window, runs `act`, waits, logs, and reads the new state. */
export function defineAction<Fields extends z.ZodRawShape>(definition: {
  description: string;
  fields: Fields;
  extraTimeMs?(input: z.infer<z.ZodObject<Fields>>): number;
  act(action: Action, input: z.infer<z.ZodObject<Fields>>): Promise<ActionOutcome>;
}): Operation<z.infer<z.ZodObject<Fields>> & SubjectInput, ActionResult> {
  type Input = z.infer<z.ZodObject<Fields>> & SubjectInput;
  const run = async (call: Call, input: Input): Promise<ActionResult> => {
    const { connections, signal } = call;
    using _lock = await (await connections.display())?.lock.acquire(signal);
    const references = referencesIn(input as object);
    let subject =
      call.prepared ??
      (await findSubject(connections, {
        ...input,
        contextToken: input.contextToken ?? references.find((each) => each.contextToken)?.contextToken,
      }));
    if (subject.context && subject.context.bindings.desktopEpoch !== connections.contexts.epoch) {
      throw stale("an action has been performed since it was read");
    }
    for (const reference of references) if (subject.context) requireBound(reference, subject.context);
    if (input.restoreWindow) subject = await restore(connections, subject, signal);
    const action = new Action(call, subject);
    let outcome: ActionOutcome | undefined;
    try {
      await action.requireReady();
      outcome = await definition.act(action, input);
      if (!call.prepared) await action.settle();
    } catch (thrown) {
      const error = asAccessibilityError(thrown, subject.application.name);
      // Work that the action itself started, such as a long save, is not its failure.
      if (!outcome || !(error instanceof DriverError) || error.code !== "app_unavailable") throw error;
    } finally {
      if (action.dispatched) logAction(action, input, outcome?.state ?? "indeterminate");
    }
    const freshState = input.returnState === false ? undefined : await stateAfter(action, input);
    return { outcome, settled: action.settled ?? false, ...(freshState && { freshState }) };
  };
  const input = z.strictObject({ ...actionFields, ...definition.fields }) as z.ZodType as z.ZodType<Input>;
  return { description: definition.description, input, mutation: true, extraTimeMs: definition.extraTimeMs, run };
}
