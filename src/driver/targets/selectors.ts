import { nearestName } from "../../core/nearest-name";
import { type Element, shownStates } from "../atspi/element";
import { DriverError } from "../errors";
import { collapse, nameOf, type Outline } from "../observing/outline";
import type { Selector } from "../schemas";

const MAX_CANDIDATES = 20;

/** The names of ARIA and of newer toolkits, for the roles that they cover. */
const ROLE_ALIASES = new Map(
  Object.entries({
    button: ["push button", "toggle button", "push button menu"],
    textbox: ["text", "entry", "password text"],
    cell: ["table cell"],
    tab: ["page tab"],
    radio: ["radio button"],
  }),
);

function foldRole(role: string): string {
  return role.toLowerCase().replace(/[\s_-]/g, "");
}

/** "Save As…", "Save As..." and "Name:" are found without their last marks. */
function foldName(name: string): string {
  const folded = collapse(name).toLowerCase();
  return folded.replace(/ ?(\.\.\.|…|:)$/, "") || folded;
}

function textOf({ name, text, value }: Element): string {
  return collapse(`${name} ${text ?? value ?? ""}`);
}

export function matching(elements: readonly Element[], { role, name, text, states = [] }: Selector): Element[] {
  const roles = role === undefined ? undefined : (ROLE_ALIASES.get(foldRole(role)) ?? [role]).map(foldRole);
  const found = elements.filter(
    (element) =>
      (roles?.includes(foldRole(element.role)) ?? true) &&
      (name === undefined || foldName(nameOf(element)) === foldName(name)) &&
      (text === undefined || textOf(element).toLowerCase().includes(collapse(text).toLowerCase())) &&
      states.every((state) => shownStates(element).includes(state)),
  );
  const exact = found.filter((element) => nameOf(element) === name);
  return exact.length > 0 ? exact : found;
}

export function describeSelector({ role, name, text, states, nth }: Selector): string {
  return [
    states?.join(", "),
    role ?? "element",
    name !== undefined && `named "${name}"`,
    text !== undefined && `containing "${text}"`,
    nth !== undefined && `(match ${nth})`,
  ]
    .filter(Boolean)
    .join(" ");
}

/** The one element that a selector means. */
export function select(outline: Outline, selector: Selector): Element {
  const found = matching(outline.selectable, selector);
  const chosen = selector.nth !== undefined || found.length === 1 ? found[selector.nth ?? 0] : undefined;
  if (chosen) return chosen;
  const candidatesOf = (elements: Element[]) =>
    elements
      .slice(0, MAX_CANDIDATES)
      .map((element, nth) => ({ nth, role: element.role, name: nameOf(element), bounds: element.box }));
  if (found.length > 1 && selector.nth === undefined) {
    const candidates = candidatesOf(found);
    const listed = candidates.map(({ nth, role, name }) => `${nth}: ${role} "${name}"`).join(", ");
    const message = `${found.length} elements match ${describeSelector(selector)}: ${listed}.`;
    throw new DriverError("ambiguous_target", message, { details: { candidates } });
  }
  const nearest = selector.name && nearestName(selector.name, outline.selectable.map(nameOf).filter(Boolean));
  const similar = outline.selectable.find((element) => nameOf(element) === nearest);
  const hint = similar ? ` The nearest is ${similar.role} "${nearest}".` : "";
  const cut = outline.cuts.length > 0 ? " Part of the tree was cut." : "";
  throw new DriverError("element_not_found", `The window shows no ${describeSelector(selector)}.${hint}${cut}`);
}

/** A selector that finds this element again in another run of the application. */
export function selectorOf(outline: Outline, element: Element): Selector {
  const selector = { role: element.role, name: nameOf(element) };
  const found = matching(outline.selectable, selector);
  return found.length > 1 ? { ...selector, nth: found.indexOf(element) } : selector;
}
