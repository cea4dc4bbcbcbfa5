import type { Point } from "../geometry";
import { WHEEL_BUTTONS } from "../x11/input";
import { type ActionNamed, BUTTONS, pointsOf, type ScreenAction } from "./actions";
import { type Coordinate, keysOf } from "./fields";
import type { Hands } from "./hands";

const CLICKS = {
  left_click: [BUTTONS.left, 1],
  double_click: [BUTTONS.left, 2],
  triple_click: [BUTTONS.left, 3],
  right_click: [BUTTONS.right, 1],
  middle_click: [BUTTONS.middle, 1],
  back_click: [BUTTONS.back, 1],
  forward_click: [BUTTONS.forward, 1],
} as const;
/** How many moves a drag is made of, if its path has fewer points. */
const DRAG_STEPS = 12;

export const pointAt = ([x, y]: Coordinate): Point => ({ x, y });
const heldKeys = (text: string | undefined): number[] => (text === undefined ? [] : keysOf(text));

export const isClick = (action: ScreenAction): action is ActionNamed<keyof typeof CLICKS> => action.action in CLICKS;

/** Whether it only looks, and so leaves nothing to wait for or to replay. */
export const onlyLooks = ({ action }: ScreenAction): boolean =>
  action === "screenshot" || action === "cursor_position" || action === "zoom";

async function drag(hands: Hands, action: ActionNamed<"left_click_drag">): Promise<void> {
  const points = pointsOf(action).map(([, point]) => pointAt(point));
  await hands.aim(points.length > 1 ? points.shift() : undefined);
  for (const point of points) await hands.requireReach(point);
  await hands.holding(heldKeys(action.text), async () => {
    await hands.button(BUTTONS.left, true);
    try {
      await hands.catchUp();
      for (const point of points)
        await hands.moveTo(point, Math.ceil(DRAG_STEPS / points.length), point === points.at(-1));
      // A drop counts only once the application has accepted it at the last position.
      await hands.settle();
    } finally {
      await hands.button(BUTTONS.left, false);
    }
  });
}

/** Sends one action's input. It does not wait for the effect. */
export async function perform(hands: Hands, action: ScreenAction): Promise<void> {
  const point = "coordinate" in action && action.coordinate ? pointAt(action.coordinate) : undefined;
  const click = async (button: number, count: number, text: string | undefined): Promise<void> => {
    await hands.aim(point);
    await hands.holding(heldKeys(text), () => hands.click(button, count));
  };
  if (isClick(action)) return click(CLICKS[action.action][0], CLICKS[action.action][1], action.text);
  switch (action.action) {
    case "scroll":
      return click(WHEEL_BUTTONS[action.scroll_direction], action.scroll_amount, action.text);
    case "mouse_move":
      return hands.holding(heldKeys(action.text), () => hands.moveTo(pointAt(action.coordinate)));
    case "left_mouse_down":
    case "left_mouse_up":
    case "mouse_down":
    case "mouse_up":
      if (point) await hands.aim(point);
      return hands.button(BUTTONS[("button" in action && action.button) || "left"], action.action.endsWith("down"));
    case "left_click_drag":
      return drag(hands, action);
    case "type":
      return hands.type(action.text);
    case "key":
      return hands.press(keysOf(action.text), action.repeat ?? 1);
    case "hold_key":
      return hands.holding(keysOf(action.text), () => hands.pause(action.duration * 1000));
    case "key_down":
      return hands.keyDown(keysOf(action.text));
    case "key_up":
      return hands.keyUp(keysOf(action.text));
    case "wait":
      return hands.pause(action.duration * 1000);
  }
}
