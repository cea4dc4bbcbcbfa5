import { type AccessibleApplication, NULL_PATH, type ObjectRef, unlessRefused } from "../atspi/application";
import { type Element, flatten, isTextField, WHOLE_CONTROLS } from "../atspi/element";
import { childAt } from "../atspi/grid";
import { MAX_DEPTH } from "../atspi/tree-reader";
import { type Box, centreOf, contains, inSpace, type Point } from "../geometry";
import type { Action } from "./action";

/** Where else to try when the middle is covered, as shares of the width and the height. */
const OTHER_PLACES = [
  [0.85, 0.5],
  [0.15, 0.5],
  [0.5, 0.15],
  [0.5, 0.85],
] as const;

const isControl = (element: Element): boolean =>
  WHOLE_CONTROLS.test(element.role) ||
  /^(link|page tab|combo box|slider)$/.test(element.role) ||
  isTextField(element) ||
  element.secret;
const idOf = (ref: ObjectRef): string => ref.join("");

/** The innermost object at a point, as the application itself sees it. */
async function objectAt(application: AccessibleApplication, root: Element, point: Point): Promise<ObjectRef> {
  const { x, y } = inSpace(point, root.space);
  let found = root.ref;
  for (let depth = 0; depth < MAX_DEPTH; depth++) {
    const child = await childAt(application, found, x, y);
    if (!child) break;
    found = child;
    // A page answers with its innermost object at once.
    if (root.role === "document web") break;
  }
  return found;
}

/** That object, or else the nearest one around it that the tree has. */
async function knownAround(application: AccessibleApplication, ref: ObjectRef, elements: readonly Element[]) {
  let next: ObjectRef | undefined = ref;
  for (let depth = 0; next && next[1] !== NULL_PATH && depth < MAX_DEPTH; depth++) {
    const id = idOf(next);
    const known = elements.find((each) => idOf(each.ref) === id);
    if (known) return known;
    next = await application.get<ObjectRef>(next, "Accessible", "Parent").catch(unlessRefused);
  }
  return undefined;
}

/** What would take a press at `point` in place of the element. Undefined when the element would, or nobody can say. */
async function coverAt(action: Action, element: Element, point: Point): Promise<Element | undefined> {
  const { application, root, elements } = (await action.view()).tree;
  const holds = (outer: Element, inner: Element): boolean => flatten(outer).some(({ key }) => key === inner.key);
  const isStranger = (other: Element): boolean => !holds(element, other) && !holds(other, element);
  const liesThere = (other: Element): boolean => other.box !== undefined && contains(other.box, point);
  // Toolkits answer this question less well than pages do, so they are believed only about a control that overlaps.
  const rivals = element.inPage
    ? undefined
    : elements.filter((each) => isControl(each) && liesThere(each) && isStranger(each));
  const page = elements.find((each) => each.role === "document web" && holds(each, element));
  if (rivals?.length === 0) return undefined;
  if (page) {
    // Chromium answers with a guess, and then finds out for the next time that it is asked.
    await objectAt(application, page, point);
    await action.awaitPage();
  }
  const found = await knownAround(application, await objectAt(application, page ?? root, point), elements);
  if (!found || !isStranger(found)) return undefined;
  return rivals ? rivals.find((rival) => holds(rival, found)) : found;
}

/** A point of `box` at which a press reaches the element. Where there is none, it is the middle, with what covers that. */
export async function pointOn(action: Action, element: Element, box: Box): Promise<{ point: Point; cover?: Element }> {
  const middle = centreOf(box);
  // A replay presses where a person did.
  if (!isControl(element) || element.floating || action.call.prepared) return { point: middle };
  const cover = await coverAt(action, element, middle);
  if (!cover) return { point: middle };
  for (const [across, down] of OTHER_PLACES) {
    const point = { x: Math.floor(box.x + box.width * across), y: Math.floor(box.y + box.height * down) };
    if (!(await coverAt(action, element, point))) return { point };
  }
  return { point: middle, cover };
}
