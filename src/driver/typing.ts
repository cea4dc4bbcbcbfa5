import type { Action } from "./action";
import { listApplications } from "./applications";
import { type AccessibleApplication, unlessRefused } from "./atspi/application";
import { type Element, flatten, focusedIn, isTextField } from "./atspi/element";
import { insertAtCaret, readField, showsTyped } from "./atspi/text-field";
import { has } from "./atspi/vocabulary";
import { indeterminate, type Outcome, verified } from "./define-action";
import { clickElement } from "./element-actions";
import { DriverError } from "./errors";
import { requireEnabled } from "./pointing";
import type { ElementTarget, PointTarget } from "./schemas";
import { currentWindow, restore } from "./subject";
import { readWindowTree } from "./window-tree";
import { Keyboard } from "./x11/input";
import { keysymNamed, keysymOfCharacter } from "./x11/keysyms";
import { hasWindowManager, waitForWindows } from "./x11/windows";

const FOCUS_GRACE_MS = 300;
const KEYS_PER_BURST = 100;
/** Longer text goes into a field in one piece. */
const MAX_KEYED_CHARACTERS = 1000;
/** Generous, because an application that asks after the clipboard is back would paste what the user had on it. */
const PASTE_TIMEOUT_MS = 6000;
/** For an application that cannot say when it has read its keys. */
const UNANSWERED_PAUSE_MS = 200;

/** The element that has the keyboard. */
export interface Focus {
  application: AccessibleApplication;
  element: Element;
}

/** Focusing leaves the caret wherever the click fell. */
async function moveCaretToEnd(application: AccessibleApplication, element: Element): Promise<void> {
  const field = isTextField(element) ? await readField(application, element.ref) : undefined;
  if (!field) return;
  const end = field.countsUnits ? field.text.length : [...field.text].length;
  if (field.start !== end) await application.call(element.ref, "Text", "SetCaretOffset", "i", end).catch(unlessRefused);
}

async function focusElement(action: Action, target: ElementTarget): Promise<void> {
  const element = requireEnabled(await action.element("target", target));
  if (has(element.states, "focused")) return;
  const { application } = (await action.view()).tree;
  const isFocused = async (): Promise<boolean> => {
    action.forgetView();
    const { elements } = (await action.view()).tree;
    const now = elements.find(({ key }) => key === element.key);
    // GTK 4 gives the focus to a part of a field, or tells of no focus at all; a table may only select its cell.
    const parts = now ? flatten(now) : [];
    return parts.some(({ states }) => has(states, "focused") || has(states, "selected")) || !focusedIn(elements);
  };
  if (isTextField(element) || element.secret || element.role === "table cell") {
    await clickElement(action, element);
  } else {
    action.dispatch();
    await application.call(element.ref, "Component", "GrabFocus").catch(unlessRefused);
  }
  if (await action.readBack(isFocused)) return moveCaretToEnd(application, element);
  throw new DriverError(
    "action_not_supported",
    `The ${element.role} did not take the keyboard's focus, so nothing was typed.`,
  );
}

/** The keyboard, once it is certain that its keys go to the subject's window, and to `target` in it. */
export async function takeKeyboard(action: Action, target?: PointTarget): Promise<Keyboard> {
  const x = await action.session.requireDisplay("keyboard input");
  const { client, title } = action.subject.window;
  if (!client?.active) {
    if (!(await hasWindowManager(x))) await restore(action.session, action.subject, action.signal);
    const wait = { timeoutMs: FOCUS_GRACE_MS, signal: action.signal };
    if (!(await waitForWindows(x, (all) => all.some(({ id, active }) => id === client?.id && active), wait))) {
      throw new DriverError("window_not_focused", `"${title}" is not the active window.`);
    }
  }
  if (target?.kind === "element") await focusElement(action, target);
  return Keyboard.open(x);
}

export async function focusOf(action: Action): Promise<Focus | undefined> {
  const tree = (await action.viewIfAny())?.tree;
  const element = tree && focusedIn(tree.elements);
  // Where the focus cannot be seen, any password field in the window may have it.
  action.secret ||= element ? element.secret : (tree?.elements.some(({ secret }) => secret) ?? false);
  return tree && element && { application: tree.application, element };
}

/** The active window, which keys such as Enter can change. Typing must never run on into another application. */
async function activeSubject(action: Action) {
  const application = (await listApplications(action.session)).find(({ windows }) =>
    windows.some(({ active }) => active),
  );
  if (application && application.pid === action.subject.application.pid && !application.blocked) {
    return { application, window: currentWindow(application) };
  }
  throw new DriverError("window_not_focused", "The application lost the focus, so only part of the text was typed.");
}

/** The focus after Tab or Enter, in whichever of the application's windows it now is. */
async function movedFocus(action: Action): Promise<Focus | undefined> {
  await action.settle();
  const subject = await activeSubject(action);
  if (subject.window.key === action.subject.window.key) return focusOf(action);
  const tree = await readWindowTree(action.session, subject, { signal: action.signal }).catch(() => undefined);
  action.secret ||= tree?.elements.some(({ secret }) => secret) ?? false;
  return undefined;
}

/** Runs `press` with the keys on the keyboard, lending spare keys to those that the layout lacks. */
export function withKeys(
  action: Action,
  keyboard: Keyboard,
  keysyms: readonly number[],
  press: () => void,
): Promise<void> {
  const borrowed = !keysyms.every((keysym) => keyboard.has(keysym));
  return keyboard.borrowing(keysyms, async () => {
    const readByApplication = async (): Promise<void> => {
      if (!(await action.awaitApplication())) await Bun.sleep(UNANSWERED_PAUSE_MS);
    };
    if (borrowed) await readByApplication();
    action.dispatch();
    press();
    if (borrowed) await readByApplication();
  });
}

export function pressChord(action: Action, keyboard: Keyboard, keysyms: readonly number[]): Promise<void> {
  return withKeys(action, keyboard, keysyms, () => keyboard.hold(keysyms));
}

async function typeKeys(action: Action, keyboard: Keyboard, text: string): Promise<void> {
  const keysyms = Array.from(text, keysymOfCharacter);
  for (let start = 0; start < keysyms.length; ) {
    const missing = new Set<number>();
    let end = start;
    for (const keysym of keysyms.slice(start, start + KEYS_PER_BURST)) {
      if (!keyboard.has(keysym) && missing.add(keysym).size > keyboard.spareCapacity && end > start) break;
      end++;
    }
    const burst = keysyms.slice(start, end);
    if (start > 0) await activeSubject(action);
    await withKeys(action, keyboard, burst, () => {
      for (const keysym of burst) keyboard.hold([keysym]);
    });
    start = end;
    if (start < keysyms.length) await action.awaitApplication();
  }
}

/** Pastes, then gives the user's clipboard back. False when the application never asked for the text. */
export async function paste(
  action: Action,
  keyboard: Keyboard,
  text: string,
  focus: Focus | undefined,
): Promise<boolean> {
  const clipboard = await action.session.clipboard();
  const saved = await clipboard.read(action.signal);
  const chord = ["Control_L", ...(focus?.element.role === "terminal" ? ["Shift_L"] : []), "v"].map(keysymNamed);
  await clipboard.hold(await clipboard.textContents(text));
  try {
    await action.awaitApplication();
    await pressChord(action, keyboard, chord);
    await action.awaitApplication();
    const { promise: late, resolve } = Promise.withResolvers<false>();
    const timer = setTimeout(resolve, PASTE_TIMEOUT_MS, false);
    const fetched = await Promise.race([clipboard.served.then(() => true), late]).finally(() => clearTimeout(timer));
    await action.settle();
    return fetched;
  } finally {
    if (clipboard.held) await clipboard.hold(saved);
  }
}

/** Text that stays in one field. Keys are best, but lending one stalls the window manager, and many take long. */
async function typeRun(action: Action, keyboard: Keyboard, text: string, focus: Focus | undefined): Promise<void> {
  const keyable =
    text.length <= MAX_KEYED_CHARACTERS && [...text].every((each) => keyboard.has(keysymOfCharacter(each)));
  if (keyable || !focus || !isTextField(focus.element)) return typeKeys(action, keyboard, text);
  const { application, element } = focus;
  if (element.interfaces.includes("EditableText")) {
    await action.awaitApplication();
    action.dispatch();
    if (await insertAtCaret(application, element.ref, text)) return;
  }
  if (element.secret || !(await paste(action, keyboard, text, focus))) await typeKeys(action, keyboard, text);
}

/** Types as a keyboard would: Tab and Enter do what they do in the focused element. */
export async function type(
  action: Action,
  keyboard: Keyboard,
  text: string,
  initial: Focus | undefined,
): Promise<void> {
  let focus = initial;
  for (let rest = text; rest !== ""; ) {
    const multiLine =
      focus &&
      isTextField(focus.element) &&
      has(focus.element.states, "multiLine") &&
      focus.element.role !== "paragraph";
    // In an editor Enter stays in the field, and so does Tab outside a web page.
    const leaving = !multiLine ? /[\t\n]/ : focus?.application.toolkit === "browser" ? /\t/ : undefined;
    const end = leaving ? rest.search(leaving) : -1;
    const run = end < 0 ? rest : rest.slice(0, end);
    if (run) await typeRun(action, keyboard, run, focus);
    if (end < 0) return;
    await typeKeys(action, keyboard, rest.charAt(end));
    rest = rest.slice(end + 1);
    if (rest) focus = await movedFocus(action);
  }
}

/** Runs `enter`, which should put `text` in place of the selection, and reads the field back. */
export async function enterAndVerify(
  action: Action,
  focus: Focus | undefined,
  text: string,
  enter: () => Promise<unknown>,
): Promise<Outcome> {
  const readable = focus && isTextField(focus.element) && !focus.element.secret;
  const before = readable ? await readField(focus.application, focus.element.ref) : undefined;
  await enter();
  if (!focus || !before) {
    return indeterminate(
      focus?.element.secret ? "A password field is never read back." : "No readable text field had the focus.",
    );
  }

  const matches = await action.readBack(async () => {
    const after = await readField(focus.application, focus.element.ref);
    return after && showsTyped(focus.application, before, after, text);
  });
  if (matches) return verified({ readBack: "text", characters: [...text].length });
  return indeterminate("The field does not hold exactly this text: the application may have changed or refused it.");
}
