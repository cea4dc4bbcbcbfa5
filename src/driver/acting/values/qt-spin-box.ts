import { takeKeyboard } from "../focus";
import { focusPart, press, type Setting } from "./setting";

// Qt's tree does not say that a spin box is read-only, and its value and its actions change one all the same. Its keys do not.

type Control = Pick<Setting, "action" | "application" | "element">;

/** Whether only a key can tell if a person may change the element. Under Wayland there are no keys to try. */
export function needsArrowKey({ action, application, element }: Control): boolean {
  const isSpinBox = application.toolkit === "qt" && element.role === "spin button" && !element.inPage;
  return isSpinBox && action.subject.window.client !== undefined;
}

export async function pressArrowKey(control: Control, upward: boolean): Promise<void> {
  const keyboard = await takeKeyboard(control.action);
  await focusPart(control, control.element);
  await press(control.action, keyboard, upward ? "Up" : "Down");
}
