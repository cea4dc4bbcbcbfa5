import { within } from "../../core/within";
import { isTextField } from "../atspi/element";
import { insertAtCaret, readField, showsTyped } from "../atspi/text-field";
import { has } from "../atspi/vocabulary";
import { DriverError } from "../errors";
import type { Keyboard } from "../x11/input";
import { keysymNamed, keysymOfCharacter } from "../x11/keysyms";
import type { Action } from "./action";
import { type ActionOutcome, indeterminate, verified } from "./define-action";
import { activeSubject, type Focus, movedFocus, requireKeysReach } from "./focus";
import { requireNoMenuOver } from "./open-menu";

const KEYS_PER_BURST = 100;
/** Longer text goes into a field in one piece. */
const MAX_KEYED_CHARACTERS = 1000;
/** Generous, because an application that asks after the clipboard is back would paste what the user had on it. */
const PASTE_TIMEOUT_MS = 6000;
/** How long a browser gets to finish a paste that cannot be watched. */
const UNSEEN_PASTE_MS = 1500;
/** For keys that are already on their way. It is well within the time that a cancelled request has to clean up. */
const CANCELLED_PASTE_MS = 400;
/** For an application that cannot say when it has read its keys. */
const UNANSWERED_PAUSE_MS = 200;

async function readByApplication(action: Action): Promise<void> {
  if (!(await action.awaitApplication())) await Bun.sleep(UNANSWERED_PAUSE_MS);
}

/** Runs `press` with the keys on the keyboard, lending spare keys to those that the layout lacks. */
function withKeys(action: Action, keyboard: Keyboard, keysyms: readonly number[], press: () => void): Promise<void> {
  return keyboard.borrowing(keysyms, async () => {
    if (keyboard.isBorrowing) await readByApplication(action);
    await requireKeysReach(action, keysyms);
    action.dispatch();
    press();
    if (keyboard.isBorrowing) await readByApplication(action);
  });
}

export function pressChord(action: Action, keyboard: Keyboard, keysyms: readonly number[]): Promise<void> {
  return withKeys(action, keyboard, keysyms, () => keyboard.hold(keysyms));
}

/** The text's keysyms, in pieces for each of which there are enough spare keys. */
function* burstsOf(keyboard: Keyboard, text: string): Generator<number[]> {
  const keysyms = Array.from(text, keysymOfCharacter);
  for (let start = 0; start < keysyms.length; ) {
    const missing = new Set<number>();
    let end = start;
    for (const keysym of keysyms.slice(start, start + KEYS_PER_BURST)) {
      if (!keyboard.has(keysym) && missing.add(keysym).size > keyboard.spareCapacity && end > start) break;
      end++;
    }
    yield keysyms.slice(start, end);
    start = end;
  }
}

async function typeKeys(action: Action, keyboard: Keyboard, text: string): Promise<void> {
  for (const [index, burst] of [...burstsOf(keyboard, text)].entries()) {
    if (index > 0) {
      await action.awaitApplication();
      await activeSubject(action);
    }
    await withKeys(action, keyboard, burst, () => {
      for (const keysym of burst) keyboard.hold([keysym]);
    });
  }
}

/** Lets the application read each key before the next, as under a person's hands, and stops if another window takes the focus. */
export async function typeOneByOne(action: Action, keyboard: Keyboard, text: string): Promise<void> {
  const x = await action.connections.requireDisplay("keyboard input");
  const { client, title } = action.subject.window;
  await requireKeysReach(action, Array.from(text, keysymOfCharacter));
  for (const burst of burstsOf(keyboard, text)) {
    await keyboard.borrowing(burst, async () => {
      if (keyboard.isBorrowing) await readByApplication(action);
      for (const keysym of burst) {
        const [active = client?.id] = await x.numbers(x.root, "_NET_ACTIVE_WINDOW");
        if (active !== client?.id)
          throw new DriverError("window_not_focused", `"${title}" lost the focus, so not all of the text was typed.`);
        action.dispatch();
        keyboard.hold([keysym]);
        await action.awaitApplication();
      }
      if (keyboard.isBorrowing) await readByApplication(action);
    });
  }
}

/** Undefined unless the focus is in a text field that may be read. */
async function readFocusedField(focus: Focus | undefined) {
  const readable = focus && isTextField(focus.element) && !focus.element.secret;
  return readable ? readField(focus.application, focus.element.ref) : undefined;
}

/** Pastes, then gives the user's clipboard back. False when the application never asked for the text. */
export async function paste(
  action: Action,
  keyboard: Keyboard,
  text: string,
  focus: Focus | undefined,
): Promise<boolean> {
  const clipboard = await action.connections.clipboard();
  const saved = await clipboard.read(action.signal);
  const before = await readFocusedField(focus);
  const chord = ["Control_L", ...(focus?.element.role === "terminal" ? ["Shift_L"] : []), "v"].map(keysymNamed);
  await clipboard.hold(await clipboard.textContents(text));
  let givenBack: Promise<void> | undefined;
  const giveBack = (): Promise<void> => {
    givenBack ??= Bun.sleep(action.signal.aborted ? CANCELLED_PASTE_MS : 0).then(
      () => clipboard.held && clipboard.hold(saved),
    );
    return givenBack;
  };
  // A cancelled request is abandoned soon, whatever it is waiting for. `finally` reports a failure to give back.
  const cancel = (): void => void giveBack().catch(() => {});
  action.signal.addEventListener("abort", cancel);
  try {
    await action.awaitApplication();
    await pressChord(action, keyboard, chord);
    await action.awaitApplication();
    const served = clipboard.served.then(() => true);
    const fetched = (await within(PASTE_TIMEOUT_MS, served, action.signal)) ?? false;
    await action.settle();
    // A browser fetches the text once before the paste itself, so the clipboard stays until the field has changed.
    if (fetched && before) await action.readBack(async () => (await readFocusedField(focus))?.text !== before.text);
    else if (fetched && action.inBrowser) await Bun.sleep(UNSEEN_PASTE_MS);
    return fetched;
  } finally {
    action.signal.removeEventListener("abort", cancel);
    await giveBack();
  }
}

/**
 * Enters text that stays in one field. Keys are best, but long text takes long, and a character that the layout lacks needs
 * a remapped key, which stalls the window manager. Such text goes into a text field in one piece.
 */
async function typeRun(action: Action, keyboard: Keyboard, text: string, focus: Focus | undefined): Promise<void> {
  const keyable =
    text.length <= MAX_KEYED_CHARACTERS && [...text].every((each) => keyboard.has(keysymOfCharacter(each)));
  // A single key may be meant for the menu.
  if (!keyable || text.length > 1) await requireNoMenuOver(action, focus?.element);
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
): Promise<ActionOutcome> {
  const before = await readFocusedField(focus);
  await enter();
  if (!focus || !before) {
    return indeterminate(
      focus?.element.secret ? "A password field is never read back." : "No readable text field had the focus.",
    );
  }

  const matches = await action.readBack(async () => {
    const after = await readFocusedField(focus);
    return after && showsTyped(focus.application, before, after, text);
  });
  if (matches) return verified({ readBack: "text", characters: [...text].length });
  return indeterminate("The field does not hold exactly this text: the application may have changed or refused it.");
}
