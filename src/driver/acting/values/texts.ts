import { unlessRefused } from "../../atspi/application";
import { readField, readPageText } from "../../atspi/text-field";
import { type ActionOutcome, indeterminate } from "../define-action";
import { takeKeyboard } from "../focus";
import { paste, type } from "../typing";
import { judge, notSettable, press, type Setting } from "./setting";

export async function replaceByKeyboard({ action, application, element, target, value }: Setting): Promise<void> {
  const keyboard = await takeKeyboard(action, target, "anywhere");
  await press(action, keyboard, "Control_L", "a");
  if (value === "") return press(action, keyboard, "BackSpace");
  // As keys, these two would leave the field.
  if (/[\t\n]/.test(value)) await paste(action, keyboard, value, { application, element });
  else await type(action, keyboard, value, { application, element });
}

export async function setText(setting: Setting): Promise<ActionOutcome> {
  const { action, application, element, value } = setting;
  const change = async (): Promise<void> => {
    // Firefox offers the interface for a page's fields, and ignores what it is given.
    const prefersKeys = element.inPage && action.subject.window.client?.active === true;
    if (prefersKeys || !element.interfaces.includes("EditableText")) return replaceByKeyboard(setting);
    action.dispatch();
    await application.call(element.ref, "EditableText", "SetTextContents", "s", value).catch(unlessRefused);
  };
  const read = async () =>
    element.inPage ? readPageText(application, element.ref) : (await readField(application, element.ref))?.text;
  const isEditor = element.inPage && !/^(input|textarea)$/.test((await application.attributes(element.ref)).tag ?? "");
  const isWanted = (found: string): boolean => {
    // An editor turns spaces that would collapse into no-break spaces, and a page holds an empty last line open with a break.
    const plain = isEditor ? found.replaceAll("\u00a0", " ") : found;
    return found === value || plain === value || (element.inPage && /(^|\n)$/.test(value) && plain === `${value}\n`);
  };
  if (!element.secret) return judge(action, read, isWanted, change);
  await change();
  return indeterminate("A password field is never read back.");
}

/** A sheet's cell has no text interface to write to: it is selected, and the value is entered over it. */
export function setCell({ action, element, target, value }: Setting): Promise<ActionOutcome> {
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
      await press(action, keyboard, "Delete");
      if (value !== "") await press(action, keyboard, "Return");
    },
  );
}
