import { type AccessibleApplication, unlessRefused } from "../atspi/application";
import { type Element, flatten, focusedIn, isTextField } from "../atspi/element";
import { readField } from "../atspi/text-field";
import { has } from "../atspi/vocabulary";
import { DriverError } from "../errors";
import { readWindowTree } from "../observing/window-tree";
import type { ElementTarget, PointTarget } from "../schemas";
import { listApplications } from "../targets/applications";
import { currentWindow, restore } from "../targets/subject";
import { requireHandsOff } from "../x11/held-by-others";
import { Keyboard } from "../x11/input";
import { isModifier, keysymNamed } from "../x11/keysyms";
import { hasWindowManager, listWindows, waitForWindows } from "../x11/windows";
import type { Action } from "./action";
import { clickElement } from "./element-actions";
import { placeOn, requireEnabled } from "./pointing";

const FOCUS_GRACE_MS = 300;

/** The element that has the keyboard. */
export interface Focus {
  application: AccessibleApplication;
  element: Element;
}

/** Where the caret should be in a field that is given the focus. */
type Caret = "end" | "anywhere";

/** Focusing leaves the caret wherever the click fell. */
async function moveCaretToEnd(action: Action, application: AccessibleApplication, element: Element): Promise<void> {
  const field = isTextField(element) ? await readField(application, element.ref) : undefined;
  if (!field) return;
  const end = field.countsUnits ? field.text.length : [...field.text].length;
  if (field.start === end) return;
  await application.call(element.ref, "Text", "SetCaretOffset", "i", end).catch(unlessRefused);
  // A page takes keys ahead of this request.
  await action.awaitPage();
}

async function focusElement(action: Action, target: ElementTarget, caret: Caret): Promise<void> {
  const element = requireEnabled(await action.element("target", target));
  if (has(element.states, "focused")) return;
  const { application } = (await action.view()).tree;
  const isFocused = async (): Promise<boolean> => {
    action.forgetView();
    const { elements } = (await action.view()).tree;
    const now = elements.find(({ key }) => key === element.key);
    // GTK 4 gives the focus to a part of a field, or tells of no focus at all; a table may only select its cell.
    const parts = now ? flatten(now) : [];
    const focused = focusedIn(elements);
    if (!focused || parts.some(({ states }) => has(states, "focused"))) return true;
    // What is selected stays so while another field has the keyboard.
    const elsewhere = (focused.secret || isTextField(focused)) && element.role !== "table cell";
    return !elsewhere && parts.some(({ states }) => has(states, "selected"));
  };
  // A page's editor may keep its real field under the text that it draws.
  const isHidden = element.inPage && (await placeOn(action, element))?.covered;
  if (!isHidden && (isTextField(element) || element.secret || element.role === "table cell")) {
    await clickElement(action, element);
  } else {
    action.dispatch();
    await application.call(element.ref, "Component", "GrabFocus").catch(unlessRefused);
  }
  if (await action.readBack(isFocused))
    return caret === "end" ? moveCaretToEnd(action, application, element) : undefined;
  throw new DriverError(
    "action_not_supported",
    `The ${element.role} did not take the keyboard's focus, so nothing was typed.`,
  );
}

/** The keyboard, once it is certain that its keys go to the subject's window, and to `target` in it. */
export async function takeKeyboard(action: Action, target?: PointTarget, caret: Caret = "end"): Promise<Keyboard> {
  const x = await action.connections.requireDisplay("keyboard input");
  const { client, title } = action.subject.window;
  if (!client?.active) {
    if (!(await hasWindowManager(x))) await restore(action.connections, action.subject, action.signal);
    const wait = { timeoutMs: FOCUS_GRACE_MS, signal: action.signal };
    if (!(await waitForWindows(x, (all) => all.some(({ id, active }) => id === client?.id && active), wait))) {
      throw new DriverError("window_not_focused", `"${title}" is not the active window.`);
    }
  }
  if (target?.kind === "element") await focusElement(action, target, caret);
  return Keyboard.open(x);
}

/** The last look before keys are sent: reading a tree or a clipboard leaves time for the keyboard to move on. */
export async function requireKeysReach(action: Action, keysyms: readonly number[]): Promise<void> {
  const { application } = action.subject;
  const x = await action.connections.requireDisplay("keyboard input");
  const held = (await action.connections.display())?.held;
  // Pressing a modifier alone is how a stuck one is freed.
  if (!keysyms.every(isModifier)) await requireHandsOff({ x, held }, "keys", action.signal);
  const [windows, diversion] = await Promise.all([listWindows(x), action.diversion("window_not_focused")]);
  // Escape is the way out of such a menu.
  if (diversion && keysyms.some((keysym) => keysym !== keysymNamed("Escape"))) throw diversion;
  if (windows.some(({ active, pid = 0 }) => active && pid !== application.pid))
    throw new DriverError("window_not_focused", `${application.name} lost the focus to another application.`);
}

export async function focusOf(action: Action): Promise<Focus | undefined> {
  const tree = (await action.viewIfAny())?.tree;
  const element = tree && focusedIn(tree.elements);
  // Where the focus cannot be seen, any password field in the window may have it.
  action.secret ||= element ? element.secret : (tree?.elements.some(({ secret }) => secret) ?? false);
  return tree && element && { application: tree.application, element };
}

/** The active window, which keys such as Enter can change. Typing must never run on into another application. */
export async function activeSubject(action: Action) {
  const application = (await listApplications(action.connections)).find(({ windows }) =>
    windows.some(({ active }) => active),
  );
  if (application && application.pid === action.subject.application.pid && !application.blocked) {
    return { application, window: currentWindow(application) };
  }
  throw new DriverError("window_not_focused", "The application lost the focus, so only part of the text was typed.");
}

/** The focus after Tab or Enter, in whichever of the application's windows it now is. */
export async function movedFocus(action: Action): Promise<Focus | undefined> {
  await action.settle();
  const subject = await activeSubject(action);
  if (subject.window.key === action.subject.window.key) return focusOf(action);
  const tree = await readWindowTree(action.connections, subject, { signal: action.signal }).catch(() => undefined);
  action.secret ||= tree?.elements.some(({ secret }) => secret) ?? false;
  return undefined;
}
