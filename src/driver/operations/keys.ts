import * as z from "zod";
import type { Action } from "../acting/action";
import { defineAction, indeterminate } from "../acting/define-action";
import { focusOf, takeKeyboard } from "../acting/focus";
import { pressChord } from "../acting/typing";
import { DriverError } from "../errors";
import { keyboardTarget, type PointTarget } from "../schemas";
import { modifiersFirst, parseChord, writesText } from "../x11/keysyms";

const MAX_KEYS = 5;
const key = z.string().min(1).max(100);

async function press(action: Action, target: PointTarget | undefined, names: readonly string[]) {
  const keysyms = parseChord(names);
  if (keysyms.length > MAX_KEYS) throw new DriverError("invalid_argument", `A chord has at most ${MAX_KEYS} keys.`);
  const keyboard = await takeKeyboard(action, target);
  if (!writesText(keysyms)) action.secret = false;
  else if (action.call.log) await focusOf(action);
  await pressChord(action, keyboard, modifiersFirst(keysyms));
  return indeterminate("The keys were delivered. Their effect cannot be read back; see freshState.");
}

export const pressKey = defineAction({
  description: "Presses one key, named as a character, an X keysym (Return) or a W3C key (ArrowLeft).",
  fields: { target: keyboardTarget, key },
  act: (action, input) => press(action, input.target, [input.key]),
});

export const hotkey = defineAction({
  description: 'Presses keys together, such as ["ctrl", "s"].',
  fields: {
    target: keyboardTarget,
    keys: z
      .array(key)
      .min(2, "a hotkey has at least two keys; press a single one with pressKey (press-key)")
      .max(MAX_KEYS),
  },
  act: (action, input) => press(action, input.target, input.keys),
});
