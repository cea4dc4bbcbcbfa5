import { type AccessibleApplication, type ObjectRef, unlessRefused } from "../atspi/application";
import type { Element } from "../atspi/element";
import { has } from "../atspi/vocabulary";
import { contains, intersection, type Point } from "../geometry";
import type { PointTarget } from "../schemas";
import type { Action } from "./action";
import { aim, obstacleAt } from "./pointing";

/** Where else to turn the wheel, as shares of the width and the height. */
const SHARES = [0.5, 0.25, 0.75, 0.1, 0.9, 0.02, 0.98];

export interface WheelAim {
  point: Point;
  /** When the target scrolls by itself: the other things at the point that do, within it and around it. */
  rivals: Element[];
}

async function scrollsByItself(application: AccessibleApplication, element: Element): Promise<boolean> {
  const { ref, role, inPage, states } = element;
  if (!inPage && role !== "document web") return role === "scroll pane";
  if (!application.isFirefox) return (await application.actionNames(ref)).includes("scrollDown");
  // Firefox does not say. It lets what scrolls have the focus, and such an element's content sticks out of it.
  if (!has(states, "focusable")) return false;
  const children = (await application.call<ObjectRef[]>(ref, "Accessible", "GetChildren").catch(unlessRefused)) ?? [];
  const ends = [...children.slice(0, 1), ...children.slice(-1)];
  const [own, ...inner] = await Promise.all([ref, ...ends].map((each) => application.extents(each)));
  return inner.some((box) => own && box && box.width * box.height > 0 && !Bun.deepEquals(intersection(box, own), box));
}

/** The wheel moves the innermost thing under it that scrolls, so a target that scrolls is met beside those that it holds. */
export async function aimWheel(action: Action, target: PointTarget): Promise<WheelAim> {
  const { point: middle, element } = await aim(action, "target", target);
  if (!element?.box) return { point: middle, rivals: [] };
  const { application, elements } = (await action.view()).tree;
  const known = new Map<Element, Promise<boolean>>();
  const scrolls = (each: Element): Promise<boolean> => {
    const answer = known.get(each) ?? scrollsByItself(application, each);
    known.set(each, answer);
    return answer;
  };
  if (!(await scrolls(element))) return { point: middle, rivals: [] };

  const scrollersAt = async (point: Point): Promise<Element[]> => {
    const there = elements.filter(({ box }) => box && contains(box, point));
    const answers = await Promise.all(there.map(scrolls));
    return there.filter((_, at) => answers[at]);
  };
  const { x, y, width, height } = element.box;
  const others = SHARES.flatMap((down) =>
    SHARES.map((across) => ({ x: Math.floor(x + width * across), y: Math.floor(y + height * down) })),
  );
  let point = middle;
  for (const each of [middle, ...others]) {
    if ((await scrollersAt(each)).at(-1) !== element) continue;
    if (each !== middle && (await obstacleAt(action, each, element))) continue;
    point = each;
    break;
  }
  return { point, rivals: (await scrollersAt(point)).filter((each) => each !== element) };
}
