import type { XConnection } from "./connection";
import { canonicalKeysym, keysymNamed } from "./keysyms";

export const CORE_KEYBOARD = 0x100;
export const CAPS_LOCK = 2;
const GET_MAP = 8;
const SET_MAP = 9;
const KEY_TYPES = 1;
const KEY_SYMS = 2;
const MODIFIER_MAP = 4;
const TWO_LEVEL_TYPE = 1;

/** How to produce one keysym: hold `modifiers` (keycodes) and press `keycode`, in a layout `group`. */
export interface Stroke {
  keycode: number;
  modifiers: number[];
  group: number;
}

interface KeyType {
  mask: number;
  levels: Map<number, number>;
}

/** The keyboard's layout, from XKB: the core protocol cannot tell a second layout from a third level. */
export class Keymap {
  readonly #types: KeyType[] = [];
  /** Each key's record as the server sent it: four types, a group count, a width, a count, and the keysyms. */
  readonly #keys = new Map<number, Buffer>();
  readonly #modifierMasks = new Map<number, number>();
  readonly #range: Buffer;

  private constructor(
    private readonly x: XConnection,
    private readonly opcode: number,
    reply: Buffer,
  ) {
    this.#range = reply.subarray(2, 4);
    let at = 32;
    for (let left = reply.readUInt8(7); left > 0; left--) {
      const type: KeyType = { mask: reply.readUInt8(at), levels: new Map() };
      const entries = reply.readUInt8(at + 5);
      const preserved = reply.readUInt8(at + 6) ? entries * 4 : 0;
      for (let entry = at + 8; entry < at + 8 + entries * 8; entry += 8) {
        if (reply[entry]) type.levels.set(reply.readUInt8(entry + 1), reply.readUInt8(entry + 2));
      }
      this.#types.push(type);
      at += 8 + entries * 8 + preserved;
    }
    for (let index = 0; index < reply.readUInt8(12); index++) {
      const end = at + 8 + reply.readUInt16LE(at + 6) * 4;
      this.#keys.set(reply.readUInt8(9) + index, reply.subarray(at, end));
      at = end;
    }
    for (let left = reply.readUInt8(25); left > 0; left--, at += 2) {
      this.#modifierMasks.set(reply.readUInt8(at), reply.readUInt8(at + 1));
    }
  }

  static async read(x: XConnection, opcode: number): Promise<Keymap> {
    const request = Buffer.alloc(28);
    request.set([opcode, GET_MAP, 7]);
    request.writeUInt16LE(CORE_KEYBOARD, 4);
    request.writeUInt16LE(KEY_TYPES | KEY_SYMS | MODIFIER_MAP, 6);
    return new Keymap(x, opcode, await x.rawRequest(request));
  }

  #keysym(key: Buffer, group: number, modifiers: number): number {
    const groups = key.readUInt8(4) & 15;
    if (groups === 0) return 0;
    const type = this.#types[key.readUInt8(group % groups)];
    const level = type?.levels.get(modifiers & type.mask) ?? 0;
    return canonicalKeysym(key.readUInt32LE(8 + ((group % groups) * key.readUInt8(5) + level) * 4));
  }

  keysymOf(keycode: number, group: number, modifiers: number): number {
    const key = this.#keys.get(keycode);
    return key ? this.#keysym(key, group, modifiers) : 0;
  }

  #modifierKey(name: string, group: number): [keycode: number, mask: number] | undefined {
    return [...this.#modifierMasks].find(([keycode]) => {
      const key = this.#keys.get(keycode);
      return key && this.#keysym(key, group, 0) === keysymNamed(name);
    });
  }

  /** The simplest stroke for every keysym that the layouts have, the active layout first. */
  strokes(activeGroup: number, lockedModifiers: number): Map<number, Stroke> {
    const strokes = new Map<number, Stroke>();
    const groups = Math.max(...[...this.#keys.values()].map((key) => key.readUInt8(4) & 15));
    for (const group of new Set([activeGroup, ...Array(groups).keys()])) {
      const shift = this.#modifierKey("Shift_L", group);
      const third = this.#modifierKey("ISO_Level3_Shift", group);
      for (const held of [[], [shift], [third], [shift, third]]) {
        if (!held.every((modifier) => modifier !== undefined)) continue;
        const mask = held.reduce((all, [, each]) => all | each, lockedModifiers & ~CAPS_LOCK);
        for (const [keycode, key] of this.#keys) {
          const keysym = this.#keysym(key, group, mask);
          // Keys past the main block repeat characters such as "(" and "€", but browsers take them for commands.
          if (!keysym || strokes.has(keysym) || (keycode > 135 && keysym >> 8 !== 0xff && keysym >> 8 !== 0xfe))
            continue;
          strokes.set(keysym, { keycode, modifiers: held.map(([each]) => each), group });
        }
      }
    }
    return strokes;
  }

  /** The keycodes that produce nothing. Toolkits ignore the lowest one. */
  get spareKeycodes(): number[] {
    return [...this.#keys]
      .filter(([keycode, key]) => keycode > 8 && key.readUInt16LE(6) === 0)
      .map(([keycode]) => keycode);
  }

  /**
   * Gives spare keys a plain and a shifted keysym; an empty map restores the layout. It is one request, because the
   * window manager spends a tenth of a second on each.
   */
  lend(assignments: ReadonlyMap<number, readonly [number, number]>): void {
    const records = [...this.#keys].map(([keycode, original]) => {
      const keysyms = assignments.get(keycode);
      if (!keysyms) return original;
      const record = Buffer.alloc(16);
      record.set([TWO_LEVEL_TYPE, 0, 0, 0, 1, 2, 2]);
      record.writeUInt32LE(keysyms[0], 8);
      record.writeUInt32LE(keysyms[1], 12);
      return record;
    });
    const request = Buffer.concat([Buffer.alloc(36), ...records]);
    request.set([this.opcode, SET_MAP]);
    request.writeUInt16LE(request.length / 4, 2);
    request.writeUInt16LE(CORE_KEYBOARD, 4);
    request.writeUInt16LE(KEY_SYMS, 6);
    request.set(this.#range, 10);
    request.set([Math.min(...this.#keys.keys()), records.length], 14);
    request.writeUInt16LE((request.length - 36 - records.length * 8) / 4, 16);
    this.x.sendRaw(request);
  }
}
