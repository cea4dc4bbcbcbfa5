import table from "x11/lib/keysyms";
import { nearestName } from "../../core/nearest-name";
import { DriverError } from "../errors";

const UNICODE_KEYSYMS = 0x1000000;
const BY_NAME = new Map<string, number>();
const NAMES = new Map<number, string>();
const BY_FOLDED_NAME = new Map<string, number>();
const OLD_CHARACTER_KEYSYMS = new Map<number, number>();

for (const [prefixed, entry] of Object.entries(table)) {
  if (typeof entry === "number") continue;
  const name = prefixed.replace(/^XK_/, "");
  BY_NAME.set(name, entry.code);
  if (!NAMES.has(entry.code)) NAMES.set(entry.code, name);
  BY_FOLDED_NAME.set(fold(name), entry.code);
  const character = /^\((.)\) /u.exec(entry.description ?? "")?.[1];
  if (character && entry.code > 0xff && entry.code < UNICODE_KEYSYMS) {
    OLD_CHARACTER_KEYSYMS.set(entry.code, keysymOfCharacter(character));
  }
}

/** Everyday and W3C names that are not also the names of keysyms. */
// biome-ignore format: a packed list
const ALIASES = new Map(Object.entries({
  ctrl: "Control_L", control: "Control_L", controlleft: "Control_L", controlright: "Control_R", cmdorctrl: "Control_L",
  commandorcontrol: "Control_L", shift: "Shift_L", shiftleft: "Shift_L", shiftright: "Shift_R", alt: "Alt_L",
  option: "Alt_L", altleft: "Alt_L", altright: "Alt_R", altgr: "ISO_Level3_Shift", altgraph: "ISO_Level3_Shift",
  super: "Super_L", meta: "Super_L", metaleft: "Super_L", metaright: "Super_R", win: "Super_L", cmd: "Super_L",
  command: "Super_L", enter: "Return", esc: "Escape", del: "Delete", ins: "Insert", pgup: "Prior", pgdn: "Next",
  arrowleft: "Left", arrowright: "Right", arrowup: "Up", arrowdown: "Down", contextmenu: "Menu", printscreen: "Print",
  spacebar: "space", backquote: "grave", quote: "apostrophe", numpaddivide: "KP_Divide",
}));

function fold(name: string): string {
  return name.toLowerCase().replaceAll("_", "");
}

export function keysymNamed(name: string): number {
  return BY_NAME.get(name) ?? 0;
}

export function keysymOfCharacter(character: string): number {
  if (character === "\n") return keysymNamed("Return");
  if (character === "\t") return keysymNamed("Tab");
  const code = character.codePointAt(0) ?? 0;
  return code <= 0xff ? code : UNICODE_KEYSYMS + code;
}

/** Many characters have an older keysym beside their Unicode one. This gives the same number for both. */
export function canonicalKeysym(keysym: number): number {
  if (keysym >= UNICODE_KEYSYMS && keysym <= UNICODE_KEYSYMS + 0xff) return keysym - UNICODE_KEYSYMS;
  return OLD_CHARACTER_KEYSYMS.get(keysym) ?? keysym;
}

export function isModifier(keysym: number): boolean {
  const isLock = keysym === keysymNamed("Caps_Lock");
  return (
    (keysym >= keysymNamed("Shift_L") && keysym <= keysymNamed("Hyper_R") && !isLock) ||
    keysym === keysymNamed("ISO_Level3_Shift")
  );
}

/** Whether the key puts a character into a text field. */
function isCharacter(keysym: number): boolean {
  const onKeypad = keysym >= keysymNamed("KP_Multiply") && keysym <= keysymNamed("KP_9");
  return keysym < 0xfe00 || keysym >= UNICODE_KEYSYMS || onKeypad;
}

const COMMAND_MODIFIERS = ["Control_L", "Alt_L", "Super_L"].map(keysymNamed);

/** Whether a chord writes into a field, and so may be part of a password. */
export function writesText(chord: readonly number[]): boolean {
  return chord.some(isCharacter) && !chord.some((keysym) => COMMAND_MODIFIERS.includes(keysym));
}

export function modifiersFirst(chord: readonly number[]): number[] {
  return [...chord.filter(isModifier), ...chord.filter((keysym) => !isModifier(keysym))];
}

/** What a key of a canonical keysym puts into a text field, if anything. */
export function characterOf(keysym: number): string | undefined {
  if (keysym >= keysymNamed("KP_Multiply") && keysym <= keysymNamed("KP_9")) return String.fromCharCode(keysym & 0x7f);
  const code = keysym <= 0xff ? keysym : keysym - UNICODE_KEYSYMS;
  const character = code >= 0 && code <= 0x10ffff ? String.fromCodePoint(code) : "";
  return /^[^\p{Cc}\p{Cs}]$/u.test(character) ? character : undefined;
}

/** A name that `parseKey` reads back as this keysym. */
export function nameOfKeysym(keysym: number): string | undefined {
  const character = keysym >> 8 === 0xff ? undefined : characterOf(keysym);
  return character?.trim() || NAMES.get(keysym) || character;
}

/** A key by its character, its X keysym name or its W3C name. */
export function parseKey(name: string): number {
  if ([...name].length === 1 && !/[^\P{Cc}\n\t]/u.test(name)) return keysymOfCharacter(name);
  const folded = fold(name);
  const code = /^U\+?([0-9a-f]{4,5})$/i.exec(name)?.[1];
  const found =
    BY_NAME.get(ALIASES.get(folded) ?? name) ??
    BY_NAME.get(/^(?:key(?=[a-z]$)|digit(?=\d$))(.)/.exec(folded)?.[1] ?? "") ??
    BY_FOLDED_NAME.get(folded.replace(/^numpad/, "kp")) ??
    (code ? keysymOfCharacter(String.fromCodePoint(Number.parseInt(code, 16))) : undefined);
  if (found) return canonicalKeysym(found);
  const nearest = nearestName(name, [
    ...ALIASES.keys(),
    ...[...BY_NAME].flatMap(([key, at]) => (at >> 8 === 0xff ? [key] : [])),
  ]);
  const remediation = `${nearest ? `Did you mean "${nearest}"? ` : ""}Give a character, an X keysym or a W3C key name.`;
  throw new DriverError("invalid_argument", `There is no key named "${name.slice(0, 40)}".`, { remediation });
}

export function splitChord(chord: string): string[] {
  return /^U\+[0-9a-f]{4,5}$/i.test(chord) ? [chord] : chord.split(/(?<=[^+])\+/);
}

/** The keys of `ctrl+shift+s` or `ctrl++`, in order. Beside a modifier, `S` means the key and not the capital. */
export function parseChord(parts: readonly string[]): number[] {
  const names = parts.flatMap(splitChord);
  return names.map((name) => parseKey(names.length > 1 && /^\p{Lu}$/u.test(name) ? name.toLowerCase() : name));
}
