import { focusedIn, isTextField } from "../atspi/element";
import { has } from "../atspi/vocabulary";
import { meansNoTree, readWindowTree } from "../observing/window-tree";
import type { Call, LoggedStep } from "../operation";
import { listApplications } from "../targets/applications";
import type { Subject } from "../targets/subject";
import { writesText } from "../x11/keysyms";
import type { ScreenAction } from "./actions";
import { keysOf } from "./fields";

/** Where an action is about to go. */
export interface Destination {
  window: LoggedStep["window"];
  secret: boolean;
  /** The keys after which the focus may be in another field. */
  leaving: RegExp;
}

function writes(action: ScreenAction): boolean {
  if (action.action === "type") return /[^\t\r\n]/.test(action.text);
  if (!action.action.includes("key") || !("text" in action) || !action.text) return false;
  return writesText(keysOf(action.text));
}

async function activeWindow({ connections }: Call): Promise<Subject | undefined> {
  const open = (await listApplications(connections)).filter(({ blocked }) => !blocked);
  return open
    .flatMap((application) => application.windows.map((window) => ({ application, window })))
    .find(({ window }) => window.active);
}

export async function destinationOf(call: Call, action: ScreenAction): Promise<Destination> {
  const subject = await activeWindow(call);
  const window = subject && { title: subject.window.title, dialog: subject.window.dialog };
  const plain = { window, secret: false, leaving: /[\t\r\n]/ };
  if (!subject || !writes(action)) return plain;
  try {
    const { elements, application } = await readWindowTree(call.connections, subject, { signal: call.signal });
    const focused = focusedIn(elements);
    // Where the focus cannot be seen, any password field in the window may have it.
    const secret = focused ? focused.secret : elements.some((element) => element.secret);
    const inEditor = focused && !secret && isTextField(focused) && has(focused.states, "multiLine");
    const staysIn = inEditor && focused.role !== "paragraph" && application.toolkit !== "browser";
    return { window, secret, leaving: staysIn ? /\t/ : plain.leaving };
  } catch (error) {
    call.signal.throwIfAborted();
    // An application that has a tree and does not answer may be asking for a password.
    return { ...plain, secret: !meansNoTree(error) };
  }
}

/** The start of a text that stays in one field, or else the keys that leave it. */
export function firstPiece(text: string, { leaving }: Destination): string {
  const end = text.search(leaving);
  return end === 0 ? (/^[\t\r\n]+/.exec(text)?.[0] ?? text) : end < 0 ? text : text.slice(0, end);
}

/** A password is left out of its action. The input's own `text` takes it when the log is played. */
export function stepOf(actions: readonly ScreenAction[], { window, secret }: Destination, screen: string): LoggedStep {
  const logged = secret ? actions.map((action) => ({ ...action, text: undefined })) : actions;
  return { input: { actions: logged, screen }, window, ...(secret && { withheld: ["text"] }) };
}
