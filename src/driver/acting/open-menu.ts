import { type Element, isTextField } from "../atspi/element";
import { DriverError } from "../errors";
import { PASSIVE_POPUPS } from "../x11/grab";
import { listPopups } from "../x11/windows";
import type { Action } from "./action";

/** A list of completions opens over its field too, but is there to be typed through, and has no menu items. */
async function showsOwnMenu(action: Action): Promise<boolean> {
  const x = (await action.connections.display())?.x;
  const { pid } = action.subject.application;
  const popups = x && (await listPopups(x)).filter((each) => each.pid === pid && !PASSIVE_POPUPS.has(each.type));
  if (popups?.length === 0) return false;
  const { application, elements = [] } = (await action.viewIfAny())?.tree ?? {};
  // Qt leaves a context menu out of its tree.
  if (application?.toolkit === "qt" && popups?.some(({ type }) => type.endsWith("menu"))) return true;
  return elements.some(({ floating, inPage, role }) => floating && !inPage && role.endsWith("menu item"));
}

/** An open menu has the keyboard, so no person could change a field now. The field's own interface would still let the driver. */
export async function requireNoMenuOver(action: Action, field: Element | undefined): Promise<void> {
  const diversion = (await action.connections.display()) && (await action.diversion("window_not_focused"));
  if (diversion) throw diversion;
  // A menu may have a field of its own.
  if ((field?.floating && (isTextField(field) || field.value !== undefined)) || !(await showsOwnMenu(action))) return;
  throw new DriverError("window_not_focused", "An open menu has the keyboard.", { remediation: "Press Escape first." });
}
