import * as z from "zod";
import type { Action } from "../acting/action";
import { type ActionOutcome, defineAction, indeterminate, verified } from "../acting/define-action";
import { clickElement, isOn, statesNow, TOGGLE_ROLES } from "../acting/element-actions";
import { takeKeyboard } from "../acting/focus";
import { requireEnabled } from "../acting/pointing";
import { paste, pressChord, type } from "../acting/typing";
import { type AccessibleApplication, unlessRefused } from "../atspi/application";
import { type Element, flatten, isTextField } from "../atspi/element";
import { readField } from "../atspi/text-field";
import { has } from "../atspi/vocabulary";
import { DriverError } from "../errors";
import { type ElementTarget, elementTarget, enteredText, protectedInput } from "../schemas";
import { keysymNamed } from "../x11/keysyms";

const SWITCH_WORDS = new Map(Object.entries({ true: true, on: true, 1: true, false: false, off: false, 0: false }));

interface Setting {
  action: Action;
  application: AccessibleApplication;
  element: Element;
  value: string;
}

function notSettable(message: string, remediation?: string): DriverError {
  return new DriverError("value_not_settable", message, { remediation });
}

/** Verified when `read` gives what was wanted, failed when it gives what it gave before. */
async function judge<T>(
  action: Action,
  read: () => Promise<T | undefined>,
  isWanted: (found: T) => boolean,
  change: () => Promise<unknown>,
): Promise<ActionOutcome> {
  const before = await read();
  await change();
  let found: T | undefined;
  const matches = await action.readBack(async () => {
    found = await read();
    return found === undefined ? undefined : isWanted(found);
  });
  if (matches) return verified({ readBack: "value" });
  if (found === undefined) return indeterminate("The value cannot be read back.");
  if (found !== before) return indeterminate("The value changed, but not to exactly this one.");
  return { state: "failed", error: notSettable("The element kept its value.").toJSON() };
}

function setSwitch({ action, application, element, value }: Setting): Promise<ActionOutcome> {
  const wanted = SWITCH_WORDS.get(value.toLowerCase());
  if (wanted === undefined) throw notSettable(`A ${element.role} is set to true or false.`, "Give true or false.");
  const read = () => statesNow(application, element).then((states) => states && isOn(states));
  const change = async () => (isOn(element.states) === wanted ? action.dispatch() : clickElement(action, element));
  return judge(action, read, (found) => found === wanted, change);
}

async function setNumber({ action, application, element: { ref, role }, value }: Setting): Promise<ActionOutcome> {
  const property = (name: string) => application.get<number>(ref, "Value", name).catch(unlessRefused);
  const wanted = value.trim() === "" ? Number.NaN : Number(value);
  const [least = Number.NEGATIVE_INFINITY, most = Number.POSITIVE_INFINITY] = await Promise.all([
    property("MinimumValue"),
    property("MaximumValue"),
  ]);
  if (!Number.isFinite(wanted) || (least < most && (wanted < least || wanted > most))) {
    throw notSettable(`This ${role} takes a number from ${least} to ${most}.`, "Give a number in that range.");
  }
  // Browsers keep these numbers in single precision.
  const isWanted = (found: number): boolean => found === wanted || found === Math.fround(wanted);
  return judge(
    action,
    () => property("CurrentValue"),
    isWanted,
    async () => {
      action.dispatch();
      await application.setNumber(ref, "Value", "CurrentValue", wanted).catch(unlessRefused);
    },
  );
}

async function replaceByKeyboard(
  { action, application, element, value }: Setting,
  target: ElementTarget,
): Promise<void> {
  const keyboard = await takeKeyboard(action, target);
  await pressChord(action, keyboard, [keysymNamed("Control_L"), keysymNamed("a")]);
  if (value === "") return pressChord(action, keyboard, [keysymNamed("BackSpace")]);
  // As keys, these two would leave the field.
  if (/[\t\n]/.test(value)) await paste(action, keyboard, value, { application, element });
  else await type(action, keyboard, value, { application, element });
}

async function setText(setting: Setting, target: ElementTarget): Promise<ActionOutcome> {
  const { action, application, element, value } = setting;
  const change = async (): Promise<void> => {
    if (!element.interfaces.includes("EditableText")) return replaceByKeyboard(setting, target);
    action.dispatch();
    await application.call(element.ref, "EditableText", "SetTextContents", "s", value).catch(unlessRefused);
  };
  if (!element.secret)
    return judge(
      action,
      async () => (await readField(application, element.ref))?.text,
      (found) => found === value,
      change,
    );
  await change();
  return indeterminate("A password field is never read back.");
}

/** A sheet's cell has no text interface to write to: it is selected, and the value is entered over it. */
function setCell({ action, element, value }: Setting, target: ElementTarget): Promise<ActionOutcome> {
  if (/[\t\n]/.test(value))
    throw notSettable("A tab or a line break would leave the cell.", "Paste the text into the cell.");
  const read = async () => {
    action.forgetView();
    const cell = (await action.viewIfAny())?.tree.elements.find(({ key }) => key === element.key);
    return cell?.name === element.name ? cell.text : undefined;
  };
  return judge(
    action,
    read,
    (found) => found === value,
    async () => {
      const keyboard = await takeKeyboard(action, target);
      await type(action, keyboard, value, undefined);
      // Delete also drops what the sheet offers as a completion.
      await pressChord(action, keyboard, [keysymNamed("Delete")]);
      if (value !== "") await pressChord(action, keyboard, [keysymNamed("Return")]);
    },
  );
}

export const setValue = defineAction({
  description:
    "Replaces the text of a field or a sheet's cell, sets a slider or spin button to a number, or a check box to true or false.",
  fields: { target: elementTarget, value: z.union([enteredText, z.number(), z.boolean()]), protectedInput },
  async act(action, { target, value }) {
    const named = requireEnabled(await action.element("target", target));
    const element = (named.role === "combo box" && flatten(named).findLast(isTextField)) || named;
    const setting = { action, application: (await action.view()).tree.application, element, value: String(value) };
    if (TOGGLE_ROLES.has(element.role) || element.role === "radio button") return setSwitch(setting);
    if (element.value !== undefined && !/progress|level|status/.test(element.role)) return setNumber(setting);
    if (isTextField(element)) return setText(setting, target);
    const inSheet =
      element.role === "table cell" && element.interfaces.includes("Value") && has(element.states, "editable");
    if (inSheet) return setCell(setting, target);
    throw notSettable(`A ${element.role} has no value to set.`);
  },
});
