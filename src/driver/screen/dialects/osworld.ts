import * as z from "zod";
import { isJsonObject } from "../../../core/json";
import type { ScreenAction } from "../actions";
import { repeatCount, rowNamed, type Surface, typedText } from "../fields";
import * as pyautogui from "./pyautogui";
import { readPythonCalls } from "./python-calls";
import { keyName, PLAIN_WAIT, scrolls, translation } from "./shared";

const WORDS = new Map<string, ScreenAction>([
  ["WAIT", PLAIN_WAIT],
  ["DONE", { action: "finish", status: "done" }],
  ["FAIL", { action: "finish", status: "infeasible" }],
]);

const COMPUTER_13 = {
  MOVE_TO: pyautogui.moveTo,
  CLICK: translation(
    { ...pyautogui.place, button: pyautogui.button, num_clicks: repeatCount.default(1) },
    (read, surface) => pyautogui.clicks(read.button, read.num_clicks, pyautogui.placeOf(read, surface)),
  ),
  MOUSE_DOWN: pyautogui.mouseDown,
  MOUSE_UP: pyautogui.mouseUp,
  RIGHT_CLICK: pyautogui.rightClick,
  DOUBLE_CLICK: pyautogui.doubleClick,
  DRAG_TO: pyautogui.dragTo,
  SCROLL: translation({ dx: z.number().default(0), dy: z.number().default(0) }, ({ dx, dy }) => scrolls(dx, -dy, {})),
  TYPING: translation({ text: typedText }, ({ text }) => [{ action: "type", text }]),
  PRESS: translation({ key: keyName }, ({ key }) => [{ action: "key", text: key }]),
  KEY_DOWN: pyautogui.keyDown,
  KEY_UP: pyautogui.keyUp,
  HOTKEY: pyautogui.hotkey,
  ...Object.fromEntries([...WORDS].map(([word, action]) => [word, translation({}, () => [action])])),
};

/** An action of the space `computer_13`, whose fields stand beside its type or in `parameters`. */
export function readComputer13Action(given: Record<string, unknown>, surface: Surface): ScreenAction[] {
  const { action_type, ...fields } = given;
  const translate = rowNamed(COMPUTER_13, action_type, "action_type");
  return translate(isJsonObject(fields.parameters) ? fields.parameters : fields, surface);
}

/** An action of the space `pyautogui`. Each call is read once those before it have moved the surface's cursor. */
export function* readPyautoguiAction(source: string, surface: Surface): Generator<ScreenAction> {
  const word = WORDS.get(source.trim());
  if (word) yield word;
  else for (const call of readPythonCalls(source)) yield* pyautogui.translateCall(call, surface);
}
