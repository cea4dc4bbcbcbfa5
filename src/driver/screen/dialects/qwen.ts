import * as z from "zod";
import type { ScreenAction } from "../actions";
import { type Coordinate, rowNamed, type Surface, seconds, typedText } from "../fields";
import { heldKeys, PLAIN_WAIT, pressedKeys, scrolls, translation } from "./shared";

/** The grid runs from 0 to this on both axes. Models are also told of 1000 cells, and 1000 is the edge too. */
const LAST_CELL = 999;
const OFF_GRID = `is not on the grid from 0 to ${LAST_CELL}`;

const cell = z
  .number()
  .min(0, OFF_GRID)
  .max(LAST_CELL + 1, OFF_GRID);
const gridPoint = z.tuple([cell, cell], "must be [x, y]");
const pointed = { coordinate: gridPoint.optional(), keys: heldKeys };

function inPixels([x, y]: Coordinate, { width, height }: Surface): Coordinate {
  const along = (cell: number, side: number): number => Math.min(side - 1, Math.floor((cell * side) / LAST_CELL));
  return [along(x, width), along(y, height)];
}

function at({ coordinate, keys }: z.output<z.ZodObject<typeof pointed>>, surface: Surface) {
  return { coordinate: coordinate && inPixels(coordinate, surface), text: keys };
}

const click = (action: `${"left" | "right" | "middle" | "double" | "triple"}_click`) =>
  translation(pointed, (read, surface) => [{ action, ...at(read, surface) }]);

// OSWorld hands `pixels` to pyautogui, for which it is notches, and positive is up or right.
const wheel = { ...pointed, pixels: z.number() };

const ACTIONS = {
  key: translation({ keys: pressedKeys }, ({ keys }) => [{ action: "key", text: keys }]),
  type: translation({ text: typedText }, ({ text }) => [{ action: "type", text }]),
  mouse_move: translation({ coordinate: gridPoint }, ({ coordinate }, surface) => [
    { action: "mouse_move", coordinate: inPixels(coordinate, surface) },
  ]),
  left_click: click("left_click"),
  right_click: click("right_click"),
  middle_click: click("middle_click"),
  double_click: click("double_click"),
  triple_click: click("triple_click"),
  left_click_drag: translation({ ...pointed, coordinate: gridPoint }, (read, surface) => [
    { action: "left_click_drag", ...at(read, surface) },
  ]),
  scroll: translation(wheel, (read, surface) => scrolls(0, -read.pixels, at(read, surface))),
  hscroll: translation(wheel, (read, surface) => scrolls(read.pixels, 0, at(read, surface))),
  wait: translation({ time: seconds.optional() }, ({ time }) => [
    time === undefined ? PLAIN_WAIT : { action: "wait", duration: time },
  ]),
  terminate: translation({ status: z.enum(["success", "failure"]).optional() }, ({ status }) => [
    { action: "finish", status: status === "failure" ? "infeasible" : "done" },
  ]),
  answer: translation({ text: z.string().max(100_000) }, ({ text }) => [
    { action: "finish", status: "done", answer: text },
  ]),
};

/** The arguments of Qwen's function `computer_use`. */
export function readQwenAction({ action, ...fields }: Record<string, unknown>, surface: Surface): ScreenAction[] {
  return rowNamed(ACTIONS, action, "action")(fields, surface);
}
