import { type Element, flatten, LABEL_ROLES, STRUCTURE_ROLES, WHOLE_CONTROLS } from "../atspi/element";
import type { Connections } from "../connections";
import { DriverError } from "../errors";
import { contains, type Point } from "../geometry";
import { nameOf } from "./outline";
import { isUnderPopup, type Scene, type SceneWindow } from "./scene";
import { readWindowTree } from "./window-tree";

/** A menu's items hang under the bar or the button that opened it, which lies within this distance of it. */
const OPENER_DISTANCE = 8;

export interface Hit {
  role: string;
  name: string;
}

/** What one look at a window has found around a point. */
export interface Surroundings {
  root: Element;
  /** All that the open menus hold was read, so other points on them can be looked up too. */
  ofPopups: boolean;
}

/** Undefined when the application has no tree, or does not answer. */
export async function readSurroundings(
  connections: Connections,
  place: { scene: Scene; window: SceneWindow; point: Point },
  signal: AbortSignal,
): Promise<Surroundings | undefined> {
  const ofPopups = isUnderPopup(place.scene, place.point);
  const aroundPopups = (ofPopups ? place.scene.popups : []).map(({ bounds: { x, y, width, height } }) => ({
    x: x - OPENER_DISTANCE,
    y: y - OPENER_DISTANCE,
    width: width + 2 * OPENER_DISTANCE,
    height: height + 2 * OPENER_DISTANCE,
  }));
  try {
    const near = [{ ...place.point, width: 1, height: 1 }, ...aroundPopups];
    return { root: (await readWindowTree(connections, place.window, { signal, near })).root, ofPopups };
  } catch (error) {
    if (error instanceof DriverError && error.code !== "session_unavailable") return undefined;
    throw error;
  }
}

/** What a person would say lies at the point: a button rather than its label, and never a mere container. */
export function elementAt({ root, ofPopups }: Surroundings, point: Point): Element | undefined {
  const there = root.children
    .flatMap((child) => flatten(child))
    .filter(
      ({ box, floating, role }) => box && contains(box, point) && floating === ofPopups && !STRUCTURE_ROLES.has(role),
    );
  const isDecoration = ({ role }: Element): boolean => LABEL_ROLES.has(role) || role === "icon" || role === "image";
  const innermost = there.at(-1);
  const control = there.findLast(({ role }) => WHOLE_CONTROLS.test(role) || role === "page tab" || role === "link");
  return innermost && isDecoration(innermost) && control?.name ? control : innermost;
}

export function hitAt(surroundings: Surroundings, point: Point): Hit | undefined {
  const element = elementAt(surroundings, point);
  return element && { role: element.role, name: nameOf(element) };
}
