import type { Point } from "../geometry";
import type { ContextStore } from "../observing/contexts";

const DOUBLE_CLICK_MS = 520;
const DOUBLE_CLICK_DISTANCE = 8;

/** Whether an application may count presses at these two points as one double click. */
export function isSamePlace(first: Point, second: Point): boolean {
  return Math.hypot(first.x - second.x, first.y - second.y) <= DOUBLE_CLICK_DISTANCE;
}

/** How long a press at `point` must wait, so as not to merge with the last click. */
export function msUntilSeparateClick({ lastClick }: ContextStore, point: Point): number {
  if (!lastClick || !isSamePlace(lastClick, point)) return 0;
  return Math.min(DOUBLE_CLICK_MS, Math.max(0, lastClick.at + DOUBLE_CLICK_MS - Date.now()));
}
