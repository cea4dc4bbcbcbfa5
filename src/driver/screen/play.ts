import { isSamePlace, msUntilSeparateClick } from "../acting/double-click";
import type { Point } from "../geometry";
import type { Call } from "../operation";
import { pointsOf, type ScreenAction } from "./actions";
import type { Hands } from "./hands";
import { destinationOf, firstPiece, stepOf } from "./logging";
import { isClick, onlyLooks, perform, pointAt } from "./perform";

/** Where a click lands. Undefined for other actions. */
function clickPoint(action: ScreenAction | undefined, cursor: Point): Point | undefined {
  if (!action || !isClick(action)) return undefined;
  return action.coordinate ? pointAt(action.coordinate) : cursor;
}

/** Where an action presses a button, which an application may count as a further click. */
function pressPoint(action: ScreenAction, cursor: Point): Point | undefined {
  const points = pointsOf(action).map(([, point]) => pointAt(point));
  if (action.action === "left_click_drag") return points.length > 1 ? points[0] : cursor;
  return isClick(action) || action.action.endsWith("mouse_down") ? (points[0] ?? cursor) : undefined;
}

/**
 * Takes the first action, with the clicks in the same place that directly follow it. Whether two such clicks are a double
 * click must not depend on anybody's speed: they are if they stand together in a batch, and otherwise they are not.
 */
function takeGesture(queue: ScreenAction[], cursor: Point): ScreenAction[] {
  const point = clickPoint(queue[0], cursor);
  const isJoined = (action: ScreenAction): boolean => {
    const next = point && clickPoint(action, point);
    return next !== undefined && isSamePlace(next, point ?? next);
  };
  const end = queue.findIndex((action, at) => at > 0 && !isJoined(action));
  return queue.splice(0, end < 0 ? queue.length : end);
}

async function performGesture({ connections }: Call, hands: Hands, gesture: readonly ScreenAction[]): Promise<void> {
  const point = gesture[0] && pressPoint(gesture[0], hands.cursor);
  if (point) await hands.pause(msUntilSeparateClick(connections.contexts, point));
  const name = gesture[0]?.action;
  if (point || name === "scroll") await hands.requireHandsOff("pointer");
  else if (name === "type" || name === "key") await hands.requireHandsOff("keys");
  for (const action of gesture) await perform(hands, action);
  if (point) connections.contexts.noteClick(point);
}

/** Plays actions, each once the screen has settled after the one before. Answers whether it did after the last. */
export async function play(
  call: Call,
  hands: Hands,
  actions: readonly ScreenAction[],
  { screen, pictured }: { screen: string; pictured: boolean },
): Promise<boolean> {
  let settled = true;
  for (const queue = actions.filter((action) => !onlyLooks(action)); queue[0]; ) {
    const [first] = queue;
    const destination = call.log && (await destinationOf(call, first));
    // A log must know of each field whether it is a password's.
    const text = destination && first.action === "type" ? firstPiece(first.text, destination) : undefined;
    if (text && first.action === "type" && text !== first.text) {
      queue.splice(0, 1, { ...first, text }, { ...first, text: first.text.slice(text.length) });
    }
    const gesture = takeGesture(queue, hands.cursor);
    await performGesture(call, hands, gesture);
    if (destination) call.log?.(stepOf(gesture, destination, screen));
    if (first.action === "finish") break;
    // A key that is down starts to repeat, and how often must not depend on the machine's load.
    if (first.action === "key_down" && queue.length > 0) continue;
    const isShown = pictured && queue.every(({ action }) => action === "finish");
    settled = await (isShown ? hands.settleForPicture(first.action === "mouse_move") : hands.settle());
  }
  return settled;
}
