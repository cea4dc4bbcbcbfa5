import { isJsonObject } from "../../core/json";
import type { LogStep } from "../../driver/log/step";
import { keysymNamed, parseChord, splitChord } from "../../driver/x11/keysyms";

/**
 * What a step can do, by the conventions of the desktop and not of any application.
 * - `view`: looks, waits, scrolls or arranges a window.
 * - `aim`: moves the cursor or selects.
 * - `edit`: enters, removes or moves content.
 * - `switch`: sets a check box or the like.
 * - `command`: a shortcut, a button or a menu, which may do anything, saving included.
 * - `unsure`: a key or a click that may only aim, or may do more.
 */
export type Nature = "view" | "aim" | "edit" | "switch" | "command" | "unsure";

const ROLES: readonly (readonly [Nature, RegExp])[] = [
  ["view", /^scroll bar$/],
  ["switch", /^(check box|radio button|toggle button|switch)$/],
  ["command", /^(push button( menu)?|button|combo box|link|(check |radio )?menu( item)?)$/],
  ["aim", /^(page tab|table cell|table row|(list|tree) item|icon|text|entry|paragraph|heading|document .*)$/],
];

const KEYS: readonly (readonly [Nature, RegExp])[] = [
  ["view", /^Escape$/],
  ["aim", /^(ctrl\+)?(shift\+)?(Up|Down|Left|Right|Home|End|Prior|Next)$|^ctrl\+a$/],
  ["edit", /^(ctrl\+)?(shift\+)?(Delete|BackSpace)$|^ctrl\+[vxyz]$|^F2$/],
  ["unsure", /^(shift\+)?(Tab|Return|other)$/],
];

const MODIFIERS = { ctrl: "Control_L", alt: "Alt_L", super: "Super_L", shift: "Shift_L" };
const NAMED_KEYS = "Escape Up Down Left Right Home End Prior Next Delete BackSpace Tab Return".split(" ");

/** A step that was given on the whole screen, as the driver's operation that does the same. */
function plain(step: LogStep): Pick<LogStep, "operation" | "input"> {
  const [given] = step.operation === "act" && Array.isArray(step.input.actions) ? step.input.actions : [];
  if (!isJsonObject(given)) return step;
  const { action, text } = given;
  if (action === "key") return { operation: "pressKey", input: { key: text } };
  if (action === "type") return { operation: "typeText", input: { text } };
  if (action === "left_click_drag") return { operation: "drag", input: {} };
  return /click|_down|_up|hold/.test(String(action)) ? { operation: "click", input: {} } : step;
}

export function keysOf(step: LogStep): string[] | undefined {
  const { operation, input } = plain(step);
  if (operation === "pressKey" && typeof input.key === "string") return splitChord(input.key);
  return operation === "hotkey" && Array.isArray(input.keys) ? input.keys.map(String) : undefined;
}

/** One spelling for a chord, such as `ctrl+shift+Home`, since a log may name a key in several ways. */
export function chordOf(step: LogStep): string | undefined {
  const keys = keysOf(step);
  if (!keys) return undefined;
  let keysyms: number[];
  try {
    keysyms = parseChord(keys);
  } catch {
    // The replay refuses this step, and says why.
    return keys.join("+");
  }
  const held = Object.entries(MODIFIERS).flatMap(([word, name]) => (keysyms.includes(keysymNamed(name)) ? word : []));
  const names = [...NAMED_KEYS, ...Array.from({ length: 12 }, (_, at) => `F${at + 1}`)];
  const named = names.find((name) => keysyms.includes(keysymNamed(name)));
  const isCommand = held.some((word) => word !== "shift");
  return [...held, named ?? (isCommand ? keys.at(-1)?.toLowerCase() : "other")].join("+");
}

/** What a click or a value went to, as far as the log knows. */
export function elementOf({ hit, input: { target } }: LogStep): { role?: string; name?: string } {
  if (hit || !isJsonObject(target)) return hit ?? {};
  const { role, name } = target;
  return { ...(typeof role === "string" && { role }), ...(typeof name === "string" && { name }) };
}

export function natureOf(step: LogStep): Nature {
  const chord = chordOf(step);
  if (chord) return KEYS.find(([, pattern]) => pattern.test(chord))?.[0] ?? "command";
  switch (plain(step).operation) {
    case "typeText":
    case "pasteText":
    case "setValue":
      return "edit";
    case "drag":
      return elementOf(step).role === "scroll bar" ? "view" : "edit";
    case "closeWindow":
    case "performSecondaryAction":
      return "command";
    case "click": {
      const nature = ROLES.find(([, pattern]) => pattern.test(elementOf(step).role ?? ""))?.[0] ?? "unsure";
      const isPlain = (step.input.clickCount ?? 1) === 1 && (step.input.button ?? "left") === "left";
      return nature === "aim" && !isPlain ? "unsure" : nature;
    }
    case "scroll":
      return /^(spin button|slider|combo box)$/.test(elementOf(step).role ?? "") ? "switch" : "view";
    default:
      return "view";
  }
}

/** What a step entered, with one text for each field. A password is none, and neither is a letter that picks from a menu. */
export function textsOf(step: LogStep): string[] {
  const [{ withheld, popup }, { operation, input }] = [step, plain(step)];
  const entered = operation === "setValue" ? input.value : /Text$/.test(operation) ? input.text : undefined;
  if (withheld || (typeof entered !== "string" && typeof entered !== "number")) return [];
  if (popup && String(entered).length === 1) return [];
  return String(entered)
    .split(/[\t\r\n]/)
    .map((text) => text.trim())
    .filter(Boolean);
}
