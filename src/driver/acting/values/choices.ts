import { type AccessibleApplication, type ObjectRef, unlessRefused } from "../../atspi/application";
import { flatten, isTextField } from "../../atspi/element";
import { readField } from "../../atspi/text-field";
import { has, ROLES, type States } from "../../atspi/vocabulary";
import { collapse } from "../../observing/outline";
import { type ActionOutcome, indeterminate } from "../define-action";
import { clickElement, isOn, statesNow } from "../element-actions";
import { takeKeyboard } from "../focus";
import { type } from "../typing";
import { focusPart, judge, notSettable, press, type Setting } from "./setting";

const SWITCH_WORDS = new Map(Object.entries({ true: true, on: true, 1: true, false: false, off: false, 0: false }));
const LISTED_OPTIONS = 20;
/** The list itself, a group in it, and an option. */
const OPTION_DEPTH = 3;

export function setSwitch({ action, application, element, value }: Setting): Promise<ActionOutcome> {
  const wanted = SWITCH_WORDS.get(value.toLowerCase());
  if (wanted === undefined) throw notSettable(`A ${element.role} is set to true or false.`, "Give true or false.");
  const read = () => statesNow(application, element).then((states) => states && isOn(states));
  const change = async () => (isOn(element.states) === wanted ? action.dispatch() : clickElement(action, element));
  return judge(action, read, (found) => found === wanted, change);
}

/** A closed list does not show its options, so they are not in the window's tree. */
async function optionsOf(
  application: AccessibleApplication,
  ref: ObjectRef,
  depth = 0,
): Promise<{ ref: ObjectRef; name: string }[]> {
  if (/^(menu|list) item$/.test(ROLES[await application.call<number>(ref, "Accessible", "GetRole")] ?? ""))
    return [{ ref, name: collapse(await application.get<string>(ref, "Accessible", "Name")) }];
  const children = depth < OPTION_DEPTH ? await application.call<ObjectRef[]>(ref, "Accessible", "GetChildren") : [];
  return (await Promise.all(children.map((child) => optionsOf(application, child, depth + 1)))).flat();
}

/** Chooses from a web page's list, by the option's text. */
export async function setOption({ action, application, element, value }: Setting): Promise<ActionOutcome> {
  const options = await optionsOf(application, element.ref);
  const option =
    options.find(({ name }) => name === collapse(value)) ??
    options.find(({ name }) => name.toLowerCase() === collapse(value).toLowerCase());
  if (!option) {
    const names = options.slice(0, LISTED_OPTIONS).map(({ name }) => JSON.stringify(name));
    throw notSettable(
      `The list has no such option. It has: ${names.join(", ") || "none"}.`,
      "Name one, or open the list with a click.",
    );
  }
  const statesOf = (ref: ObjectRef) => application.call<States>(ref, "Accessible", "GetState").catch(unlessRefused);
  if (!has((await statesOf(option.ref)) ?? [], "enabled"))
    throw notSettable("That option is disabled.", "Name another.");
  const read = () => statesOf(option.ref).then((states) => states && has(states, "selected"));
  return judge(action, read, Boolean, async () => {
    action.dispatch();
    if (!(await read())) await application.call(option.ref, "Action", "DoAction", "i", 0);
  });
}

/** Chromium shows a colour field as a button. Unlike every other input that is one, it is clicked rather than pressed. */
export async function isColourField({ application, element }: Setting): Promise<boolean> {
  const isButton = element.inPage && element.role === "push button" && element.actions[0] === "click";
  return isButton && (await application.attributes(element.ref)).tag === "input";
}

/** The colour is known only to the field's picker, so it is typed and read there. */
export async function setColour(setting: Setting): Promise<ActionOutcome> {
  const { action, application, element, value } = setting;
  const wanted = /^#(..)(..)(..)$/
    .exec(value)
    ?.slice(1)
    .map((pair) => String(Number(`0x${pair}`)));
  if (!wanted || wanted.includes("NaN")) throw notSettable("That is no colour.", "Give it as #3366cc.");
  const keyboard = await takeKeyboard(action);
  const channelsNow = async () => {
    action.forgetView();
    const field = (await action.view()).tree.elements.find(({ key }) => key === element.key);
    return field ? flatten(field).filter(isTextField) : [];
  };
  if ((await channelsNow()).length === 0) await clickElement(action, element);
  if (!(await action.readBack(async () => (await channelsNow()).length === wanted.length)))
    return indeterminate("The field was clicked, and showed no picker with three channels.");
  const channels = await channelsNow();
  const read = () => Promise.all(channels.map(async ({ ref }) => (await readField(application, ref))?.text));
  const outcome = await judge(
    action,
    read,
    (found) => Bun.deepEquals(found, wanted),
    async () => {
      for (const [at, channel] of channels.entries()) {
        await focusPart(setting, channel);
        await press(action, keyboard, "Control_L", "a");
        await type(action, keyboard, wanted[at] ?? "", undefined);
      }
    },
  );
  await press(action, keyboard, "Return");
  return outcome;
}
