import * as z from "zod";
import type { ScreenAction } from "../actions";
import {
  BadField,
  type Coordinate,
  LIMITS,
  onScreen,
  repeatCount,
  rowNamed,
  type Surface,
  seconds,
  typedText,
} from "../fields";
import type { PythonCall } from "./python-calls";
import { keyName, pressedKeys, scrolls, type Translation, translation } from "./shared";

type Button = "left" | "middle" | "right";

export const button = z
  .string()
  .transform((name) => ({ primary: "left", secondary: "right" })[name.toLowerCase()] ?? name.toLowerCase())
  .pipe(z.enum(["left", "middle", "right"]))
  .default("left");

export const place = { x: z.number().optional(), y: z.number().optional() };
const offset = { xOffset: z.number().default(0), yOffset: z.number().default(0) };
const keyNames = z.preprocess((keys) => [keys].flat(), z.array(keyName).max(LIMITS.actions));

/**
 * Undefined when neither is given. One that is left out stays as it is. Fractions up to 1 are shares of the screen, as
 * AgentNet writes them.
 */
export function placeOf({ x, y }: z.output<z.ZodObject<typeof place>>, surface: Surface): Coordinate | undefined {
  if (x === undefined && y === undefined) return undefined;
  const { width, height, cursor } = surface;
  const [givenX, givenY] = [x ?? cursor[0], y ?? cursor[1]];
  const given = [givenX, givenY];
  if (given.every((each) => each >= 0 && each <= 1) && !given.every(Number.isInteger)) {
    return nearestOnScreen(givenX * width, givenY * height, surface);
  }
  return onScreen([Math.round(givenX), Math.round(givenY)], surface, "x", "y");
}

function nearestOnScreen(x: number, y: number, { width, height }: Surface): Coordinate {
  const along = (value: number, side: number): number => Math.max(0, Math.min(side - 1, Math.round(value)));
  return [along(x, width), along(y, height)];
}

function offsetOf({ xOffset, yOffset }: z.output<z.ZodObject<typeof offset>>, surface: Surface): Coordinate {
  return nearestOnScreen(surface.cursor[0] + xOffset, surface.cursor[1] + yOffset, surface);
}

export function clicks(button: Button, count: number, coordinate: Coordinate | undefined): ScreenAction[] {
  if (button === "left" && count === 2) return [{ action: "double_click", coordinate }];
  if (button === "left" && count === 3) return [{ action: "triple_click", coordinate }];
  if (count === 0 && coordinate) return [{ action: "mouse_move", coordinate }];
  return Array(count).fill({ action: `${button}_click`, coordinate });
}

function drag(button: Button, coordinate: Coordinate, mouseDownUp: boolean): ScreenAction[] {
  if (!mouseDownUp) return [{ action: "mouse_move", coordinate }];
  if (button === "left") return [{ action: "left_click_drag", coordinate }];
  return [
    { action: "mouse_down", button },
    { action: "mouse_up", button, coordinate },
  ];
}

const click = (count: number, fixed?: Button) =>
  translation({ ...place, button, clicks: repeatCount.default(count) }, (read, surface) =>
    clicks(fixed ?? read.button, read.clicks, placeOf(read, surface)),
  );
const press = (action: "mouse_down" | "mouse_up") =>
  translation({ ...place, button }, (read, surface) => [
    { action, button: read.button, coordinate: placeOf(read, surface) },
  ]);
const wheel = (right: number, down: number) =>
  translation({ ...place, clicks: z.number() }, (read, surface) =>
    scrolls(read.clicks * right, read.clicks * down, { coordinate: placeOf(read, surface) }),
  );
const dragFields = { button, mouseDownUp: z.boolean().default(true) };

export const moveTo = translation(place, (read, surface) => [
  { action: "mouse_move", coordinate: placeOf(read, surface) ?? surface.cursor },
]);
export const dragTo = translation({ ...place, ...dragFields }, (read, surface) =>
  drag(read.button, placeOf(read, surface) ?? surface.cursor, read.mouseDownUp),
);
export const mouseDown = press("mouse_down");
export const mouseUp = press("mouse_up");
export const rightClick = click(1, "right");
export const doubleClick = click(2);
export const keyDown = translation({ key: keyName }, ({ key }) => [{ action: "key_down", text: key }]);
export const keyUp = translation({ key: keyName }, ({ key }) => [{ action: "key_up", text: key }]);
export const hotkey = translation({ keys: pressedKeys }, ({ keys }) => [{ action: "key", text: keys }]);

const moveBy = translation(offset, (read, surface) => [{ action: "mouse_move", coordinate: offsetOf(read, surface) }]);
const dragBy = translation({ ...offset, ...dragFields }, (read, surface) =>
  drag(read.button, offsetOf(read, surface), read.mouseDownUp),
);
const pressKeys = translation({ keys: keyNames, presses: repeatCount.default(1) }, ({ keys, presses }) => {
  if (keys.length === 1) return keys.map((text) => ({ action: "key", text, repeat: presses }));
  if (keys.length * presses > LIMITS.actions) throw new BadField("presses", `makes over ${LIMITS.actions} actions`);
  return Array.from({ length: presses }, () => keys.map((text): ScreenAction => ({ action: "key", text }))).flat();
});
const writeText = translation({ message: typedText }, ({ message }) => [{ action: "type", text: message }]);
const writeKeys = translation({ message: keyNames }, ({ message }) => message.map((text) => ({ action: "key", text })));
const write: Translation = (given, surface) => (Array.isArray(given.message) ? writeKeys : writeText)(given, surface);
const sleep = translation({ seconds }, (read) => [{ action: "wait", duration: read.seconds }]);

/** Each function's parameters, in pyautogui's order. */
const FUNCTIONS: Record<string, [parameters: string, translate: Translation]> = {
  click: ["x y clicks interval button duration tween", click(1)],
  leftClick: ["x y interval duration tween", click(1, "left")],
  rightClick: ["x y interval duration tween", rightClick],
  middleClick: ["x y interval duration tween", click(1, "middle")],
  doubleClick: ["x y interval button duration tween", doubleClick],
  tripleClick: ["x y interval button duration tween", click(3)],
  mouseDown: ["x y button duration tween", mouseDown],
  mouseUp: ["x y button duration tween", mouseUp],
  moveTo: ["x y duration tween", moveTo],
  move: ["xOffset yOffset duration tween", moveBy],
  moveRel: ["xOffset yOffset duration tween", moveBy],
  dragTo: ["x y duration tween button", dragTo],
  drag: ["xOffset yOffset duration tween button", dragBy],
  dragRel: ["xOffset yOffset duration tween button", dragBy],
  scroll: ["clicks x y", wheel(0, -1)],
  vscroll: ["clicks x y", wheel(0, -1)],
  hscroll: ["clicks x y", wheel(1, 0)],
  write: ["message interval", write],
  typewrite: ["message interval", write],
  press: ["keys presses interval", pressKeys],
  hotkey: ["keys", hotkey],
  keyDown: ["key", keyDown],
  keyUp: ["key", keyUp],
  sleep: ["seconds", sleep],
  screenshot: ["", translation({}, () => [{ action: "screenshot" }])],
  position: ["", translation({}, () => [{ action: "cursor_position" }])],
};

/** These set pyautogui's pace, and `act` keeps its own. */
const PACING = new Set(["interval", "duration", "tween", "logScreenshot", "_pause"]);

export function translateCall({ name, positional, named }: PythonCall, surface: Surface): ScreenAction[] {
  const bare = name === "time.sleep" ? "sleep" : name.replace(/^pyautogui\./, "");
  const [signature, translate] = rowNamed(FUNCTIONS, bare, "");
  const parameters = signature.match(/\w+/g) ?? [];
  const values = bare === "hotkey" && positional.length > 0 ? [positional.flat()] : positional;
  if (values.length > parameters.length) throw new BadField(bare, `takes at most ${parameters.length} arguments`);
  const given = new Map([...values.map((value, at) => [parameters[at] ?? "", value] as const), ...named]);
  for (const [first, second] of [["x", "y"] as const, ["xOffset", "yOffset"] as const]) {
    const pair = given.get(first);
    if (Array.isArray(pair) && pair.length === 2) given.set(first, pair[0] ?? null).set(second, pair[1] ?? null);
  }
  try {
    return translate(Object.fromEntries([...given].filter(([parameter]) => !PACING.has(parameter))), surface);
  } catch (error) {
    throw error instanceof BadField ? new BadField(`${bare}.${error.field}`, error.message) : error;
  }
}
