import * as z from "zod";
import type { ScreenAction } from "../actions";
import { type Coordinate, LIMITS, onScreen, pixel, rowNamed, type Surface, typedText } from "../fields";
import { heldKeys, PLAIN_WAIT, pressedKeys, scrolls, translation } from "./shared";

/** About what a notch scrolls in a browser, which is where these models learnt their distances. */
const PIXELS_PER_NOTCH = 120;

const CLICKS = {
  left: "left_click",
  right: "right_click",
  wheel: "middle_click",
  back: "back_click",
  forward: "forward_click",
} as const;

const pointed = { x: pixel, y: pixel, keys: heldKeys };

function at({ x, y, keys }: { x: number; y: number; keys?: string | undefined }, surface: Surface) {
  return { coordinate: onScreen([x, y], surface, "x", "y"), text: keys };
}

const ACTIONS = {
  click: translation(
    { ...pointed, button: z.enum(["left", "right", "wheel", "back", "forward"]).default("left") },
    (read, surface) => [{ action: CLICKS[read.button], ...at(read, surface) }],
  ),
  double_click: translation(pointed, (read, surface) => [{ action: "double_click", ...at(read, surface) }]),
  move: translation(pointed, (read, surface) => [{ action: "mouse_move", ...at(read, surface) }]),
  drag: translation(
    {
      path: z
        .array(z.strictObject({ x: pixel, y: pixel }))
        .min(2)
        .max(LIMITS.pathPoints),
      keys: heldKeys,
    },
    ({ path, keys }, surface) => {
      const points = path.map(({ x, y }, at): Coordinate => onScreen([x, y], surface, `path.${at}.x`, `path.${at}.y`));
      const ends = { start_coordinate: points[0], coordinate: points.at(-1) };
      return [{ action: "left_click_drag", ...ends, path: points.slice(1, -1), text: keys }];
    },
  ),
  scroll: translation(
    { ...pointed, scroll_x: z.number().default(0), scroll_y: z.number().default(0) },
    (read, surface) => scrolls(read.scroll_x / PIXELS_PER_NOTCH, read.scroll_y / PIXELS_PER_NOTCH, at(read, surface)),
  ),
  keypress: translation({ keys: pressedKeys }, ({ keys }) => [{ action: "key", text: keys }]),
  type: translation({ text: typedText }, ({ text }) => [{ action: "type", text }]),
  wait: translation({}, () => [PLAIN_WAIT]),
  screenshot: translation({}, () => [{ action: "screenshot" }]),
};

/** An action of a `computer_call` of the Responses API. */
export function readOpenAiAction({ type, ...fields }: Record<string, unknown>, surface: Surface): ScreenAction[] {
  return rowNamed(ACTIONS, type, "type")(fields, surface);
}
