import { type AccessibleApplication, type ObjectRef, unlessRefused } from "../../atspi/application";
import { type Element, flatten, isTextField } from "../../atspi/element";
import { readField } from "../../atspi/text-field";
import { has, ROLES, type States } from "../../atspi/vocabulary";
import { collapse } from "../../observing/outline";
import { type ActionOutcome, indeterminate } from "../define-action";
import { clickElement, isOn, runNamedAction, statesNow } from "../element-actions";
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
  const read = () => statesNow(application, element).then((now) => now && (has(now, "mixed") ? "mixed" : isOn(now)));
  const change = async (): Promise<void> => {
    action.dispatch();
    // The way to or from the third state of a check box may take a second click.
    for (let clicks = 0, first = await read(), now = first; now !== wanted && clicks < 2; clicks++) {
      const before = now;
      await clickElement(action, element);
      await action.readBack(async () => {
        now = await read();
        return now !== before;
      });
      if (now === before || (first !== "mixed" && now !== "mixed")) return;
    }
  };
  return judge(action, read, (found) => found === wanted, change);
}

/** A closed list does not show its options, so they are not in the window's tree. */
async function optionsOf(
  application: AccessibleApplication,
  ref: ObjectRef,
  depth = 0,
): Promise<{ ref: ObjectRef; name: string }[]> {
  if (/(menu|list) item$/.test(ROLES[await application.call<number>(ref, "Accessible", "GetRole")] ?? ""))
    return [{ ref, name: collapse(await application.get<string>(ref, "Accessible", "Name")) }];
  const children = depth < OPTION_DEPTH ? await application.call<ObjectRef[]>(ref, "Accessible", "GetChildren") : [];
  return (await Promise.all(children.map((child) => optionsOf(application, child, depth + 1)))).flat();
}

/** Firefox shows a drop-down list as a menu of its own, and takes a choice only there. */
async function chooseInMenu({ action, application, element }: Setting, name: string): Promise<void> {
  await clickElement(action, element);
  let menu: Element | undefined;
  const isItem = ({ floating, inPage, role }: Element): boolean => floating && !inPage && role.endsWith("menu item");
  await action.readBack(async () => {
    action.forgetView();
    const { elements } = (await action.view()).tree;
    menu = elements.findLast((each) => each.role.endsWith("menu") && flatten(each).some(isItem));
    return menu !== undefined;
  });
  // The tree has only the items on show.
  const items = menu ? await optionsOf(application, menu.ref) : [];
  const item = items.find((each) => each.name === name);
  if (!item) return press(action, await takeKeyboard(action), "Escape");
  action.dispatch();
  await application.call(item.ref, "Action", "DoAction", "i", 0);
}

/** Chooses from a web page's list, by the option's text. */
export async function setOption(setting: Setting): Promise<ActionOutcome> {
  const { action, application, element, value } = setting;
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
  const isSelected = (ref: ObjectRef) => statesOf(ref).then((states) => states && has(states, "selected"));
  const others = has(element.states, "multiselectable") ? options.filter((each) => each !== option) : [];
  const read = () => Promise.all([option, ...others].map(({ ref }) => isSelected(ref)));
  const isOnlyChoice = ([own, ...rest]: (boolean | undefined)[]) => own === true && !rest.includes(true);
  return judge(action, read, isOnlyChoice, async () => {
    action.dispatch();
    if (element.role === "combo box" && application.isFirefox && !(await isSelected(option.ref)))
      return chooseInMenu(setting, option.name);
    for (const each of [option, ...others]) {
      const wanted = each === option;
      if (Boolean(await isSelected(each.ref)) === wanted) continue;
      action.dispatch();
      await application.call(each.ref, "Action", "DoAction", "i", 0);
      // One choice may have dropped the others, and then a click would bring them back.
      if (others.length > 0) await action.readBack(async () => (await isSelected(each.ref)) === wanted);
    }
  });
}

/** Chromium shows a colour field as a button. Unlike every other input that is one, it is clicked rather than pressed. */
export async function isColourField({ application, element }: Setting): Promise<boolean> {
  const isButton = element.inPage && element.role === "push button" && element.actions[0] === "click";
  return isButton && (await application.attributes(element.ref)).tag === "input";
}

/** What the open picker of a colour field holds. */
async function pickerOf({ action, element }: Setting): Promise<Element[]> {
  action.forgetView();
  const field = (await action.view()).tree.elements.find(({ key }) => key === element.key);
  return field ? flatten(field).slice(1) : [];
}

/** The picker's fields for red, green and blue. It is opened if need be. */
async function openChannels(setting: Setting): Promise<Element[]> {
  const { action, element } = setting;
  let parts = await pickerOf(setting);
  const showsAny = (isWanted: (part: Element) => boolean) =>
    action.readBack(async () => {
      parts = await pickerOf(setting);
      return parts.some(isWanted);
    });
  const isButton = ({ role }: Element): boolean => role === "push button";
  if (parts.length === 0) {
    await clickElement(action, element);
    await showsAny((part) => isTextField(part) || isButton(part));
  }
  // A field with suggestions shows those first, and below them the button for any other colour.
  const other = parts.some(isTextField) ? undefined : parts.findLast(isButton);
  if (other?.actions[0]) {
    await runNamedAction(action, other, other.actions[0]);
    await showsAny(isTextField);
  }
  return parts.filter(isTextField);
}

/** The colour is known only to the field's picker. The page may decline it when that closes, so it is opened again to read. */
export async function setColour(setting: Setting): Promise<ActionOutcome> {
  const { action, application, value } = setting;
  const wanted = /^#([\da-f]{2})([\da-f]{2})([\da-f]{2})$/i
    .exec(value)
    ?.slice(1)
    .map((pair) => String(Number(`0x${pair}`)));
  if (!wanted) throw notSettable("That is no colour.", "Give it as #3366cc.");
  const keyboard = await takeKeyboard(action);
  const closeWith = async (key: string): Promise<boolean> => {
    await press(action, keyboard, key);
    return action.readBack(async () => (await pickerOf(setting)).length === 0);
  };
  const channels = await openChannels(setting);
  if (channels.length !== wanted.length)
    return indeterminate("The field was clicked, and showed no picker with three channels.");
  let isCurrent = true;
  const read = async () => {
    const shown = isCurrent ? await openChannels(setting) : undefined;
    return shown && Promise.all(shown.map(async ({ ref }) => (await readField(application, ref))?.text));
  };
  const change = async (): Promise<void> => {
    for (const [at, channel] of channels.entries()) {
      await focusPart(setting, channel);
      await press(action, keyboard, "Control_L", "a");
      await type(action, keyboard, wanted[at] ?? "", undefined);
    }
    isCurrent = await closeWith("Return");
  };
  const outcome = await judge(action, read, (found) => Bun.deepEquals(found, wanted), change);
  if (isCurrent) await closeWith("Escape");
  return outcome;
}
