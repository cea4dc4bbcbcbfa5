import { unlessRefused } from "../../atspi/application";
import { readField } from "../../atspi/text-field";
import { type ActionOutcome, indeterminate } from "../define-action";
import { takeKeyboard } from "../focus";
import { paste, type } from "../typing";
import { judge, notSettable, press, type Setting } from "./setting";

export async function replaceByKeyboard({ action, application, element, target, value }: Setting): Promise<void> {
  const keyboard = await takeKeyboard(action, target);
  await press(action, keyboard, "Control_L", "a");
  if (value === "") return press(action, keyboard, "BackSpace");
  // As keys, these two would leave the field.
  if (/[\t\n]/.test(value)) await paste(action, keyboard, value, { application, element });
  else await type(action, keyboard, value, { application, element });
}

export async function setText(setting: Setting): Promise<ActionOutcome> {
  const { action, application, element, value } = setting;
  const change = async (): Promise<void> => {
    if (!element.interfaces.includes("EditableText")) return replaceByKeyboard(setting);
    action.dispatch();
    await application.call(element.ref, "EditableText", "SetTextContents", "s", value).catch(unlessRefused);
  };
  const read = async () => {
    const text = (await readField(application, element.ref))?.text;
    // A page keeps a line break in an editable element that was emptied.
    return element.inPage && value === "" && text === "\n" ? "" : text;
  };
  if (!element.secret) return judge(action, read, (found) => found === value, change);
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
