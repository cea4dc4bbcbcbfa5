import { type Element, isDisabled } from "../atspi/element";
import { DriverError } from "../errors";
import { centreOf, contains, intersection, type Point } from "../geometry";
import { nameOf } from "../observing/outline";
import type { PointTarget } from "../schemas";
import { listApplications } from "../targets/applications";
import { requireHandsOff } from "../x11/held-by-others";
import { Keyboard, Pointer } from "../x11/input";
import { isModifier, parseKey } from "../x11/keysyms";
import { listPopups, topLevelAt, topLevelOf } from "../x11/windows";
import type { Action } from "./action";
import { msUntilSeparateClick } from "./double-click";
import { pointOn } from "./under-point";

export interface Aim {
  /** On the screen. */
  point: Point;
  element?: Element;
}

export function requireEnabled(element: Element): Element {
  if (!isDisabled(element)) return element;
  throw new DriverError("element_not_clickable", `The ${element.role} "${nameOf(element)}" is disabled.`);
}

/** Why the pointer at `point` would not reach the window, or the element in it. Undefined when it would. */
export async function obstacleAt(action: Action, point: Point, element?: Element): Promise<DriverError | undefined> {
  const x = await action.connections.requireDisplay("moving the pointer");
  const { application, window } = action.subject;
  const at = `(${point.x - window.bounds.x}, ${point.y - window.bounds.y})`;
  if (!window.client || window.minimized)
    return new DriverError("window_unavailable", "The window is minimized, or on another workspace.");
  const [screen, hit, own, popups] = await Promise.all([
    x.screen(),
    topLevelAt(x, point),
    topLevelOf(x, window.client.id),
    listPopups(x),
  ]);
  const popup = popups.find(({ id }) => id === hit);
  if (popup?.pid === application.pid) {
    if (!element || element.floating || popup.type === "tooltip") return undefined;
    return new DriverError("element_not_clickable", "An open menu covers the element.", {
      remediation: "Press Escape first.",
    });
  }
  if (hit === own && contains(screen, point)) return action.diversion("window_unavailable");
  if (!contains(window.bounds, point)) {
    return new DriverError(
      "invalid_argument",
      `${at} lies outside the window, which is ${window.bounds.width}×${window.bounds.height}.`,
      {
        remediation: "Count from the top left corner of the window's screenshot.",
      },
    );
  }
  if (!contains(screen, point)) return new DriverError("element_not_clickable", `${at} lies off the screen.`);
  const covering = (await listApplications(action.connections)).find(({ windows }) =>
    windows.some((each) => each.key !== window.key && !each.minimized && contains(each.bounds, point)),
  );
  return new DriverError("window_unavailable", `Another window${covering ? ` (${covering.name})` : ""} covers ${at}.`);
}

/** Where to press the element, within the part of it that is on the screen. Undefined when no part is. */
export async function placeOn(
  action: Action,
  element: Element,
): Promise<{ point: Point; covered?: DriverError } | undefined> {
  const x = (await action.connections.display())?.x;
  const visible = x && element.box && intersection(element.box, await x.screen());
  if (!visible) return undefined;
  const { point, cover } = await pointOn(action, element, visible);
  if (!cover) return { point };
  const message = `The ${element.role} "${nameOf(element)}" lies under a ${cover.role} "${nameOf(cover)}".`;
  return {
    point,
    covered: new DriverError("element_not_clickable", message, { remediation: "Close or move what covers it." }),
  };
}

async function locate(action: Action, field: string, target: PointTarget): Promise<Aim> {
  const {
    window: { bounds },
    context,
  } = action.subject;
  if (target.kind === "context-window") return { point: centreOf(bounds) };
  if (target.kind === "element") {
    const element = await action.element(field, target);
    const place = await placeOn(action, element);
    if (place?.covered) throw place.covered;
    if (place) return { point: place.point, element };
    throw new DriverError(
      "element_not_clickable",
      `The ${element.role} "${nameOf(element)}" has no place on the screen.`,
    );
  }
  if (target.space === "screenshot" && !context) {
    throw new DriverError("interaction_context_invalid", "Screenshot coordinates need the context of that screenshot.");
  }
  const scale = target.space === "screenshot" ? (context?.screenshotScale ?? 1) : 1;
  const origin = target.space === "screen" ? { x: 0, y: 0 } : bounds;
  const point = { x: origin.x + Math.round(target.x / scale), y: origin.y + Math.round(target.y / scale) };
  action.logged[field] = { kind: "coordinate", x: point.x - bounds.x, y: point.y - bounds.y };
  return { point };
}

/** Where the input's `field` points, once it is certain that the pointer would reach it there. */
export async function aim(action: Action, field: string, target: PointTarget): Promise<Aim> {
  await action.connections.requireDisplay("moving the pointer");
  const found = await locate(action, field, target);
  const obstacle = action.call.prepared
    ? await action.diversion("window_unavailable")
    : await obstacleAt(action, found.point, found.element);
  if (obstacle) throw obstacle;
  return found;
}

function parseModifier(name: string): number {
  const keysym = parseKey(name);
  if (isModifier(keysym)) return keysym;
  throw new DriverError("invalid_argument", `"${name}" is no modifier.`, {
    remediation: "Use ctrl, shift, alt or super.",
  });
}

/** Gives the function that does something with the pointer while these keys are held. Refuses keys that cannot be held. */
export async function holderOf(
  action: Action,
  modifiers: readonly string[] = [],
): Promise<(work: () => void | Promise<void>) => Promise<void>> {
  if (modifiers.length === 0) return async (work) => work();
  const held = modifiers.map(parseModifier);
  const keyboard = await Keyboard.open(await action.connections.requireDisplay("modifiers"));
  if (held.every((keysym) => keyboard.has(keysym))) return (work) => keyboard.holdDuring(held, work);
  throw new DriverError("unsupported_capability", `The keyboard layout lacks one of: ${modifiers.join(", ")}.`);
}

/** Moves the pointer there, ready to press. Two presses in one place are kept from merging into a double click. */
export async function approach(action: Action, point: Point, toPress = true): Promise<Pointer> {
  const x = await action.connections.requireDisplay("moving the pointer");
  const held = (await action.connections.display())?.held;
  const [pointer] = await Promise.all([Pointer.open(x), requireHandsOff({ x, held }, "pointer", action.signal)]);
  const { contexts } = action.connections;
  if (toPress) await Bun.sleep(msUntilSeparateClick(contexts, point));
  action.dispatch();
  // Menus take a press only from a pointer that they have seen moving.
  pointer.move({ x: point.x + 1, y: point.y });
  pointer.move(point);
  await action.awaitApplication();
  if (toPress) contexts.noteClick(point);
  return pointer;
}
