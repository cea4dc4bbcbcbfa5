import type { Box, Space } from "../geometry";
import type { ObjectRef } from "./application";
import { has, type States } from "./vocabulary";

export interface Element {
  ref: ObjectRef;
  /** The same for as long as the object lives, and different for its replacement. */
  key: string;
  role: string;
  /** Its own name, else that of its label, else its description. */
  name: string;
  id: string;
  states: States;
  /** Without the `org.a11y.atspi.` before them. */
  interfaces: readonly string[];
  /** The part that is not scrolled or clipped away, on the screen. */
  box: Box | undefined;
  /** How the places that it reports lie on the screen. */
  space: Space;
  actions: readonly string[];
  /** Never read from a secret element. */
  text: string | undefined;
  value: number | undefined;
  secret: boolean;
  /** It lies in a menu or list that opens over the window. */
  floating: boolean;
  /** It is a part of a web page. */
  inPage: boolean;
  children: Element[];
}

export const SHOWN_STATES = [
  "checked",
  "mixed",
  "pressed",
  "selected",
  "expanded",
  "collapsed",
  "disabled",
  "focused",
] as const;
export type ShownState = (typeof SHOWN_STATES)[number];

const SECRET_WORDS = /password|passcode|passphrase|secret|one-time code|verification code|(?<![a-z])pin(?![a-z])/i;
const VALUE_ROLES = new Set(["text", "entry", "spin button", "combo box", "editbar"]);
/** Roles that only arrange or describe other elements. */
export const STRUCTURE_ROLES = new Set([
  "panel",
  "filler",
  "unknown",
  "section",
  "viewport",
  "redundant object",
  "invalid",
]);
/** Controls that do the same wherever they are clicked. */
export const WHOLE_CONTROLS = /^(push button|toggle button|check box|radio button|menu|(check |radio )?menu item)$/;
export const LABEL_ROLES = new Set(["label", "static"]);

export function isSecret({ role, name, id, states }: Pick<Element, "role" | "name" | "id" | "states">): boolean {
  if (role === "password text") return true;
  const holdsInput = VALUE_ROLES.has(role) || (has(states, "editable") && !/^(document|table$)/.test(role));
  return holdsInput && SECRET_WORDS.test(`${name} ${id}`);
}

/** GTK 4 sets only "sensitive", and LibreOffice at times only "enabled". Page tabs may have neither and still work. */
export function isDisabled({ role, states }: Element): boolean {
  return !has(states, "enabled") && !has(states, "sensitive") && role !== "page tab" && !STRUCTURE_ROLES.has(role);
}

export function isTextField({ role, states, interfaces }: Element): boolean {
  return has(states, "editable") && !has(states, "readOnly") && interfaces.includes("Text") && role !== "table cell";
}

export function shownStates(element: Element): ShownState[] {
  return SHOWN_STATES.filter((state) => {
    if (state === "disabled") return isDisabled(element);
    if (state === "collapsed") return has(element.states, "expandable") && !has(element.states, "expanded");
    return has(element.states, state);
  });
}

/** The element and all below it, in document order. */
export function flatten(element: Element, into: Element[] = []): Element[] {
  into.push(element);
  for (const child of element.children) flatten(child, into);
  return into;
}

/** Containers claim the focus along with what they contain, so a text field wins, and then the innermost. */
export function focusedIn(elements: readonly Element[]): Element | undefined {
  const focused = elements.filter(({ states }) => has(states, "focused"));
  return focused.findLast((element) => element.secret || isTextField(element)) ?? focused.at(-1);
}
