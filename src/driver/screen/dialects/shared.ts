import * as z from "zod";
import type { ActionNamed, ScreenAction } from "../actions";
import { chord, LIMITS, readFields, type Surface } from "../fields";

/** How long a wait takes that names no time. It is OSWorld's pause. */
export const PLAIN_WAIT: ScreenAction = { action: "wait", duration: 2 };

export type Translation = (given: Record<string, unknown>, surface: Surface) => ScreenAction[];

/** One action of a dialect: its fields, and what they mean. */
export function translation<Fields extends z.ZodRawShape>(
  fields: Fields,
  translate: (read: z.output<z.ZodObject<Fields>>, surface: Surface) => ScreenAction[],
): Translation {
  const schema = z.strictObject(fields);
  return (given, surface) => translate(readFields(schema, given), surface);
}

/** pyautogui's names for keys that X and the W3C call otherwise. Models that learnt it use them in every dialect. */
// biome-ignore format: a packed list
const PYAUTOGUI_KEYS = new Map(Object.entries({
  " ": "space", "+": "plus", "\r": "Return", "\b": "BackSpace", ctrlleft: "Control_L", ctrlright: "Control_R",
  winleft: "Super_L", winright: "Super_R", optionleft: "Alt_L", optionright: "Alt_R", apps: "Menu", add: "KP_Add",
  subtract: "KP_Subtract", multiply: "KP_Multiply", divide: "KP_Divide", decimal: "KP_Decimal",
  separator: "KP_Separator", prntscrn: "Print", prtsc: "Print", prtscr: "Print",
}));

export const keyName = z
  .string()
  .transform((name) => PYAUTOGUI_KEYS.get(name.toLowerCase()) ?? name.replace(/^num(?=\d$)/i, "KP_"))
  .pipe(chord);

/** A list of keys that are pressed together, as one chord. A letter names its key, in either case. */
const keyList = z
  .array(keyName)
  .max(LIMITS.chordKeys)
  .transform((names) => names.map((name) => (/^\p{Lu}$/u.test(name) ? name.toLowerCase() : name)).join("+"));

export const pressedKeys = keyList.refine((text) => text !== "", "is empty").pipe(chord);
export const heldKeys = keyList.transform((text) => text || undefined).optional();

/** Turns of the wheel: positive is right, and down. More than the limit scrolls as far as the limit does. */
export function scrolls(
  right: number,
  down: number,
  more: Pick<ActionNamed<"scroll">, "coordinate" | "text">,
): ScreenAction[] {
  const scroll = (notches: number, direction: ActionNamed<"scroll">["scroll_direction"]): ScreenAction => ({
    action: "scroll",
    scroll_direction: direction,
    scroll_amount: Math.min(LIMITS.notches, Math.ceil(Math.abs(notches))),
    ...more,
  });
  return [
    ...(right === 0 ? [] : [scroll(right, right < 0 ? "left" : "right")]),
    ...(down === 0 && right !== 0 ? [] : [scroll(down, down < 0 ? "up" : "down")]),
  ];
}
