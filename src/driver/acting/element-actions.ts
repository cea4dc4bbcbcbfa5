import { type AccessibleApplication, unlessRefused } from "../atspi/application";
import { type Element, isTextField } from "../atspi/element";
import { has, type State, type States } from "../atspi/vocabulary";
import { DriverError } from "../errors";
import { nameOf } from "../observing/outline";
import type { Action } from "./action";
import { type ActionOutcome, indeterminate, verified } from "./define-action";
import { approach, obstacleAt, placeOn, requireEnabled } from "./pointing";

/** In order of preference. Action 0 is never run blindly: in a text view it may delete a line. */
const CLICK_ACTIONS = [
  "click",
  "press",
  "jump",
  "check",
  "uncheck",
  "toggle",
  "showmenu",
  "activate",
  "invoke",
  "select",
  "open",
];
export const TOGGLE_ROLES = new Set(["check box", "toggle button", "check menu item", "switch"]);

export async function statesNow(application: AccessibleApplication, { ref }: Element): Promise<States | undefined> {
  const states = await application.call<States>(ref, "Accessible", "GetState").catch(unlessRefused);
  return states && !has(states, "defunct") ? states : undefined;
}

export function isOn(states: States): boolean {
  return has(states, "checked") || has(states, "pressed");
}

/** Asks the application to run one of the element's actions. False when it declines. */
export async function runNamedAction(action: Action, element: Element, name: string): Promise<boolean> {
  const { application } = (await action.view()).tree;
  action.dispatch();
  return application.call<boolean>(element.ref, "Action", "DoAction", "i", element.actions.indexOf(name));
}

function clickActionOf(element: Element): string | undefined {
  // In a text field, "activate" is the Enter key.
  if (isTextField(element)) return undefined;
  return CLICK_ACTIONS.map((wanted) => element.actions.find((name) => name.toLowerCase() === wanted)).find(Boolean);
}

/**
 * A plain click. The pointer is preferred: an application that opens a dialog from inside a named action stops
 * answering until that dialog closes. Named actions serve where the pointer cannot reach or the place is uncertain.
 */
export async function clickElement(action: Action, element: Element): Promise<"pointer" | "accessibility"> {
  const named = clickActionOf(requireEnabled(element));
  // A wrapped link need not pass through the middle of its box.
  const { point, covered } = (named && element.role === "link" ? undefined : await placeOn(action, element)) ?? {};
  // A page often lays a drawing of its own over a check box, and a toolkit may be wrong about which control is on top.
  const isOnlyDrawnOver =
    named && (!element.inPage || TOGGLE_ROLES.has(element.role) || element.role === "radio button");
  const obstacle = point && ((await obstacleAt(action, point, element)) ?? (isOnlyDrawnOver ? undefined : covered));
  if (point && !obstacle && !covered) {
    (await approach(action, point)).click(1);
    return "pointer";
  }
  const described = `The ${element.role} "${nameOf(element)}"`;
  if (!named || obstacle?.code === "element_not_clickable") {
    throw (
      obstacle ??
      new DriverError("element_not_clickable", `${described} has no click action, and the pointer cannot reach it.`)
    );
  }
  if (await runNamedAction(action, element, named)) return "accessibility";
  throw new DriverError("element_not_clickable", `${described} declined the click.`);
}

type Expectation = [state: string, holds: (states: States) => boolean];

function becomes(state: State, wanted = true): Expectation {
  return [wanted ? state : `not ${state}`, (states) => has(states, state) === wanted];
}

/** The change of state that shows that a click, or the named action, did its work. */
function expectationOf(element: Element, name: string): Expectation | undefined {
  const { role, states } = element;
  if (/expand|collapse|contract/i.test(name)) return becomes("expanded", !has(states, "expanded"));
  if (/^set ?focus$/i.test(name)) return becomes("focused");
  if (!CLICK_ACTIONS.includes(name.toLowerCase())) return undefined;
  if (TOGGLE_ROLES.has(role)) return [isOn(states) ? "not checked" : "checked", (now) => isOn(now) !== isOn(states)];
  if (role.startsWith("radio")) return becomes("checked");
  if (/^(page tab|list item|tree item|table cell)$/.test(role) && /^(click|select)$/i.test(name)) {
    return ["selected", (now) => has(now, "selected") || has(now, "focused")];
  }
  return name === "click" && (isTextField(element) || element.secret) ? becomes("focused") : undefined;
}

/** Verified only when the element's state has changed as it should: one that held before proves nothing. */
export async function outcomeOf(
  action: Action,
  application: AccessibleApplication,
  element: Element,
  name: string,
  path: string,
): Promise<ActionOutcome> {
  const [state, holds] = expectationOf(element, name) ?? [];
  if (!holds || holds(element.states))
    return indeterminate("It was delivered. Its effect cannot be read back; see freshState.");
  const changed = await action.readBack(async () => {
    const now = await statesNow(application, element);
    return now && holds(now);
  });
  return changed
    ? verified({ action: name, path, state })
    : indeterminate(`It was delivered, but the element does not read as ${state}.`);
}
