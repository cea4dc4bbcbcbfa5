import type { Keymap } from "../x11/keymap";
import { canonicalKeysym, characterOf, keysymNamed, keysymOfCharacter, nameOfKeysym } from "../x11/keysyms";
import { beginsSequence, composed } from "./compose";

const MASKS = { ctrl: 4, alt: 8, super: 64, shift: 1 };
type Modifier = keyof typeof MASKS;
const MODIFIERS = Object.keys(MASKS) as Modifier[];
const MODIFIER_KEYS: Record<Modifier, RegExp> = {
  ctrl: /^Control_/,
  alt: /^(Alt|Meta)_/,
  super: /^(Super|Hyper)_/,
  shift: /^Shift_/,
};
/** Keys whose whole effect shows in what the next keys write. */
const SILENT_KEYS = /^(ISO_(?!Left_Tab|Enter)|Mode_switch$|(Caps|Shift|Num)_Lock$)/;
const CAPS_LOCK_MASK = 2;
const GROUPS = [0, 1, 2, 3];
/** Each key of the US layout with what Shift makes of it. A replay has that layout. */
const US_SHIFTED = new Set("`~ 1! 2@ 3# 4$ 5% 6^ 7& 8* 9( 0) -_ =+ [{ ]} \\| ;: '\" ,< .> /?".split(" "));
/** After this time, a keymap that is read from the server has the change, or whatever has replaced it. */
const REMAP_MS = 2000;

/** What a key meant: some text, or a key with its modifiers first, such as `["ctrl", "s"]`. */
export type Stroke = { text: string } | { keys: string[] };

export interface KeyEvent {
  at: number;
  down: boolean;
  keycode: number;
  state: number;
}

/** Turns key codes into what a person would say they typed. */
export class KeyReader {
  readonly #held = new Map<number, Modifier>();
  readonly #remapped = new Map<number, { at: number; keysyms: [plain: number, shifted: number] }>();
  #keymap: Keymap | undefined;
  #sequence: number[] = [];
  /** Alt or Super, while nothing else has happened since it went down. Alone, it opens a menu. */
  #tapped: Modifier | undefined;

  /** The modifiers that are down, which a click is about to use. */
  takeModifiers(): string[] {
    this.#tapped = undefined;
    this.#sequence = [];
    return MODIFIERS.filter((name) => [...this.#held.values()].includes(name));
  }

  /** Follows a ChangeKeyboardMapping request. xdotool lends a key to a character for just one press. */
  remap(request: Buffer, at: number): void {
    const [count, first, width] = [request.readUInt8(1), request.readUInt8(4), request.readUInt8(5)];
    if (width === 0 || request.length < 8 + count * width * 4) return;
    for (let index = 0; index < count; index++) {
      const level = (number: number) => (number < width ? request.readUInt32LE(8 + (index * width + number) * 4) : 0);
      const [plain, shifted] = [canonicalKeysym(level(0)), canonicalKeysym(level(1))];
      // The server gives a lone letter both its cases, unless it is named by its Unicode number.
      const letter = !shifted && level(0) < 0xfe00 ? characterOf(plain) : undefined;
      const inCase = (text?: string) => (text?.length === 1 ? keysymOfCharacter(text) : plain);
      const keysyms: [number, number] = [inCase(letter?.toLowerCase()), shifted || inCase(letter?.toUpperCase())];
      this.#remapped.set(first + index, { at, keysyms });
    }
  }

  /** Without `keymap`, the last one serves. */
  read({ at, down, keycode, state }: KeyEvent, keymap: Keymap | undefined): Stroke[] {
    this.#keymap = keymap ?? this.#keymap;
    for (const [code, remapped] of keymap ? this.#remapped : [])
      if (at - remapped.at > REMAP_MS) this.#remapped.delete(code);
    if (!down) {
      const tapped = this.#held.get(keycode) === this.#tapped ? this.#tapped : undefined;
      this.#held.delete(keycode);
      this.#tapped = undefined;
      return tapped ? [{ keys: [tapped] }] : [];
    }
    const remapped = this.#remapped.get(keycode);
    const keysymWith = (modifiers: number, group = (state >> 13) & 3): number =>
      remapped
        ? remapped.keysyms[modifiers & MASKS.shift ? 1 : 0]
        : (this.#keymap?.keysymOf(keycode, group, modifiers & 0xff) ?? 0);
    const keysym = keysymWith(state);
    const name = nameOfKeysym(keysym) ?? "";
    const modifier = MODIFIERS.find((each) => MODIFIER_KEYS[each].test(name));
    this.#tapped = (modifier === "alt" || modifier === "super") && this.#held.size === 0 ? modifier : undefined;
    if (modifier) this.#held.set(keycode, modifier);
    if (modifier || !keysym || SILENT_KEYS.test(name)) return [];

    const modifiers = MODIFIERS.filter((each) => state & MASKS[each]);
    if (modifiers.every((each) => each === "shift")) {
      const shiftedSpace = name === "space" && modifiers.length > 0;
      const written = shiftedSpace ? undefined : this.#written(keysym);
      if (written) return written;
    }
    this.#sequence = [];
    return chordOf(modifiers, (shift, group) =>
      keysymWith((state & ~(MASKS.ctrl | MASKS.alt | MASKS.shift | CAPS_LOCK_MASK)) | (shift ? MASKS.shift : 0), group),
    );
  }

  /** Undefined for a key that is no part of any text. */
  #written(keysym: number): Stroke[] | undefined {
    if (this.#sequence.length === 0 && !beginsSequence(keysym)) {
      const text = characterOf(keysym);
      return text === undefined ? undefined : [{ text }];
    }
    const sequence = [...this.#sequence, keysym];
    const text = composed(sequence);
    this.#sequence = text === null ? sequence : [];
    if (text !== undefined) return text === null ? [] : [{ text }];
    if (keysym === keysymNamed("BackSpace")) return [];
    // Toolkits differ in what they make of a sequence that means nothing, so its very keys are kept.
    return sequence.flatMap((each): Stroke[] => {
      const [character, name] = [characterOf(each), nameOfKeysym(each)];
      return character ? [{ text: character }] : name ? [{ keys: [name] }] : [];
    });
  }
}

/** Names a chord so that it means the same on the US layout: on a German one, ctrl+shift+7 is ctrl+/. */
function chordOf(modifiers: readonly Modifier[], keysymWith: (shift: boolean, group?: number) => number): Stroke[] {
  // Under a Cyrillic or Greek layout, a shortcut takes its letter from the Latin one.
  const isForeign = keysymWith(false) > 0xff && /\p{L}/u.test(characterOf(keysymWith(false)) ?? "");
  const group = isForeign ? GROUPS.find((each) => keysymWith(false, each) < 0x80) : undefined;
  const [plain, shifted] = [keysymWith(false, group), keysymWith(true, group)];
  const [base = "", symbol] = [characterOf(plain), characterOf(shifted)];
  const isOtherSymbol =
    modifiers.includes("shift") && symbol && symbol !== base.toUpperCase() && !US_SHIFTED.has(base + symbol);
  const name = nameOfKeysym(isOtherSymbol ? shifted : plain);
  return name ? [{ keys: [...modifiers.filter((each) => !isOtherSymbol || each !== "shift"), name] }] : [];
}
