import { type AccessibleApplication, type ObjectRef, unlessRefused } from "../../atspi/application";
import type { Element } from "../../atspi/element";
import { has } from "../../atspi/vocabulary";
import { DriverError } from "../../errors";
import type { ElementTarget } from "../../schemas";
import type { Keyboard } from "../../x11/input";
import { keysymNamed } from "../../x11/keysyms";
import type { Action } from "../action";
import { type ActionOutcome, indeterminate, verified } from "../define-action";
import { statesNow } from "../element-actions";
import { pressChord } from "../typing";

const FOCUS_TIMEOUT_MS = 4000;

/** One value on its way into one element. */
export interface Setting {
  action: Action;
  application: AccessibleApplication;
  element: Element;
  target: ElementTarget;
  value: string;
}

export function notSettable(message: string, remediation?: string): DriverError {
  return new DriverError("value_not_settable", message, { remediation });
}

/** Firefox tells it of a page's field only by leaving out "editable". */
export async function isReadOnly({ application, element: { ref, states, inPage } }: Setting): Promise<boolean> {
  if (has(states, "readOnly")) return true;
  if (!application.isFirefox || !inPage || has(states, "editable")) return false;
  return /^(number|date|time|datetime-local)$/.test((await application.attributes(ref))["text-input-type"] ?? "");
}

/** Verified when `read` gives what was wanted, failed when it gives what it gave before. */
export async function judge<T>(
  action: Action,
  read: () => Promise<T | undefined>,
  isWanted: (found: T) => boolean,
  change: () => Promise<unknown>,
): Promise<ActionOutcome> {
  const before = await read();
  await change();
  // What was there before proves nothing until the page has dealt with the input.
  if (action.inBrowser) await action.awaitPage();
  let found: T | undefined;
  const matches = await action.readBack(async () => {
    found = await read();
    return found === undefined ? undefined : isWanted(found);
  });
  if (matches) return verified({ readBack: "value" });
  if (found === undefined) return indeterminate("The value cannot be read back.");
  if (!Bun.deepEquals(found, before)) return indeterminate("The value changed, but not to exactly this one.");
  return { state: "failed", error: notSettable("The element kept its value.").toJSON() };
}

export const press = (action: Action, keyboard: Keyboard, ...names: string[]): Promise<void> =>
  pressChord(action, keyboard, names.map(keysymNamed));

/** Gives the keyboard to an element without a click, which might change its value. */
export async function focusPart(
  { action, application }: Pick<Setting, "action" | "application">,
  part: Element,
): Promise<void> {
  // Keys that are still on their way belong to the part before.
  await action.awaitPage();
  action.dispatch();
  await application.call(part.ref, "Component", "GrabFocus").catch(unlessRefused);
  for (const deadline = performance.now() + FOCUS_TIMEOUT_MS; performance.now() < deadline; ) {
    await action.awaitPage();
    if (has((await statesNow(application, part)) ?? [], "focused")) return;
    action.signal.throwIfAborted();
    await Bun.sleep(10);
  }
  throw notSettable(`The ${part.role} did not take the keyboard's focus.`);
}

export const numberOf = (application: AccessibleApplication, ref: ObjectRef, property: string) =>
  application.get<number>(ref, "Value", property).catch(unlessRefused);
