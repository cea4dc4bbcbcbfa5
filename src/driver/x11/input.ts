import type { Extensions } from "x11";
import { within } from "../../core/within";
import { DriverError } from "../errors";
import type { Point } from "../geometry";
import type { XConnection } from "./connection";
import { CAPS_LOCK, CORE_KEYBOARD, Keymap, type Stroke } from "./keymap";
import { keysymNamed } from "./keysyms";

const [KEY_PRESS, KEY_RELEASE, BUTTON_PRESS, BUTTON_RELEASE, MOTION] = [2, 3, 4, 5, 6];
export const BUTTONS = { left: 1, middle: 2, right: 3 };
export const WHEEL_BUTTONS = { up: 4, down: 5, left: 6, right: 7 };
const LOWEST_KEYCODE = 8;
const GET_POINTER_MAPPING = 117;
const RELEASE_TIMEOUT_MS = 2000;
/** Chromium takes two presses with one timestamp for the same press. */
const REPEAT_DELAY_MS = 3;

export async function required<Name extends "xtest" | "xkb" | "record">(
  x: XConnection,
  name: Name,
): Promise<Extensions[Name]> {
  const extension = await x.extension(name);
  if (extension) return extension;
  throw new DriverError("unsupported_capability", `The X server lacks the ${name.toUpperCase()} extension.`);
}

/** What each of the mouse's own buttons stands for, from the first on. A left-handed user has swapped two of them. */
async function readButtonMap(x: XConnection): Promise<Buffer> {
  return (await x.rawRequest(Buffer.of(GET_POINTER_MAPPING, 0, 1, 0))).subarray(24);
}

/** Its buttons are those that applications see, however the user has mapped them. */
export class Pointer {
  private constructor(
    private readonly x: XConnection,
    private readonly xtest: Extensions["xtest"],
    private readonly buttonMap: Buffer,
  ) {}

  static async open(x: XConnection): Promise<Pointer> {
    return new Pointer(x, ...(await Promise.all([required(x, "xtest"), readButtonMap(x)])));
  }

  move(point: Point): void {
    if (this.x.isOpen) this.xtest.FakeInput(MOTION, 0, 0, this.x.root, point.x, point.y);
  }

  button(button: number, down: boolean, delayMs = 0): void {
    const physical = this.buttonMap.indexOf(button) + 1;
    if (!physical) throw new DriverError("unsupported_capability", `The pointer's map has no button ${button}.`);
    if (this.x.isOpen) this.xtest.FakeInput(down ? BUTTON_PRESS : BUTTON_RELEASE, physical, delayMs, 0, 0, 0);
  }

  click(button: number, count = 1): void {
    for (let done = 0; done < count; done++) {
      this.button(button, true, done > 0 ? REPEAT_DELAY_MS : 0);
      this.button(button, false);
    }
  }
}

/** The keys and buttons that stay down between requests. The server would keep them down after we have gone. */
export class HeldInput {
  readonly keycodes = new Set<number>();
  readonly buttons = new Set<number>();

  constructor(private readonly x: XConnection) {}

  get isEmpty(): boolean {
    return !this.x.isOpen || this.keycodes.size + this.buttons.size === 0;
  }

  async release(): Promise<void> {
    if (this.isEmpty) return;
    const [buttons, keycodes] = [[...this.buttons], [...this.keycodes]];
    this.buttons.clear();
    this.keycodes.clear();
    const letGo = async (): Promise<void> => {
      const [xtest, pointer] = await Promise.all([required(this.x, "xtest"), Pointer.open(this.x)]);
      for (const button of buttons) pointer.button(button, false);
      for (const keycode of keycodes) xtest.FakeInput(KEY_RELEASE, keycode, 0, 0, 0, 0);
      await this.x.sync();
    };
    // A display that has gone holds nothing, and one that is frozen is not waited for.
    await within(RELEASE_TIMEOUT_MS, letGo()).catch(() => {});
  }
}

/** The keyboard as it is now. Only `keyDown` leaves a key held, and no method leaves the locks or the layout changed. */
export class Keyboard {
  #strokes: Map<number, Stroke>;
  isBorrowing = false;

  private constructor(
    private readonly x: XConnection,
    private readonly xtest: Extensions["xtest"],
    private readonly xkb: Extensions["xkb"],
    private readonly keymap: Keymap,
    private readonly state: { lockedMods: number; group: number; lockedGroup: number },
    private readonly held: Set<number>,
  ) {
    this.#strokes = keymap.strokes(state.group, state.lockedMods);
  }

  /** The keycodes in `held` stay down, also through a chord that names them. */
  static async open(x: XConnection, held = new Set<number>()): Promise<Keyboard> {
    const [xtest, xkb] = await Promise.all([required(x, "xtest"), required(x, "xkb")]);
    // The server shows the layout of whichever keyboard spoke last. Releasing a key that is not down makes that ours.
    xtest.FakeInput(KEY_RELEASE, LOWEST_KEYCODE, 0, 0, 0, 0);
    await x.sync();
    const [keymap, state] = await Promise.all([
      Keymap.read(x, xkb.majorOpcode),
      x.reply<Keyboard["state"]>((done) => xkb.GetState(CORE_KEYBOARD, done)),
    ]);
    return new Keyboard(x, xtest, xkb, keymap, state, held);
  }

  has(keysym: number): boolean {
    return this.#strokes.has(keysym);
  }

  /** How many keysyms from outside the layout `borrowing` can add at a time. */
  get spareCapacity(): number {
    return this.keymap.spareKeycodes.length * 2;
  }

  #lock(capsLock: number, group: number): void {
    this.xkb.LatchLockState(CORE_KEYBOARD, CAPS_LOCK, capsLock, true, group, 0, 0, false, 0);
  }

  /** Presses the keys in order, and releases them in reverse. */
  hold(keysyms: readonly number[]): void {
    this.#press(keysyms)();
  }

  async holdDuring(keysyms: readonly number[], during: () => void | Promise<void>): Promise<void> {
    const release = this.#press(keysyms);
    try {
      await during();
    } finally {
      release();
    }
  }

  #keycodes(keysyms: readonly number[]): number[] {
    const strokes = keysyms.flatMap((keysym) => this.#strokes.get(keysym) ?? []);
    return [...new Set(strokes.flatMap(({ modifiers, keycode }) => [...modifiers, keycode]))];
  }

  /** Returns the keycodes that were not down yet. */
  keyDown(keysyms: readonly number[]): number[] {
    const pressed = this.#keycodes(keysyms).filter((keycode) => this.x.isOpen && !this.held.has(keycode));
    for (const keycode of pressed) {
      this.xtest.FakeInput(KEY_PRESS, keycode, 0, 0, 0, 0);
      this.held.add(keycode);
    }
    return pressed;
  }

  keyUp(keysyms: readonly number[]): void {
    this.release(this.#keycodes(keysyms));
  }

  release(keycodes: readonly number[]): void {
    for (const keycode of keycodes.toReversed()) {
      if (this.held.delete(keycode) && this.x.isOpen) this.xtest.FakeInput(KEY_RELEASE, keycode, 0, 0, 0, 0);
    }
  }

  /** Returns the function that releases the keys. */
  #press(keysyms: readonly number[]): () => void {
    if (!this.x.isOpen) return () => {};
    const strokes = keysyms.flatMap((keysym) => this.#strokes.get(keysym) ?? []);
    const group = strokes.at(-1)?.group ?? this.state.group;
    const capsLock = this.state.lockedMods & CAPS_LOCK;
    const relock = (group !== this.state.group || capsLock) && !keysyms.includes(keysymNamed("Caps_Lock"));
    const keycodes = this.#keycodes(keysyms).filter((keycode) => !this.held.has(keycode));
    if (relock) this.#lock(0, group);
    for (const keycode of keycodes) this.xtest.FakeInput(KEY_PRESS, keycode, 0, 0, 0, 0);
    return () => {
      if (!this.x.isOpen) return;
      for (const keycode of keycodes.reverse()) this.xtest.FakeInput(KEY_RELEASE, keycode, 0, 0, 0, 0);
      if (relock) this.#lock(capsLock, this.state.lockedGroup);
    };
  }

  /**
   * Runs `use` with every one of `keysyms` on the keyboard. Applications look a key up when they come to it, so `use`
   * must not end before they have read their events.
   */
  async borrowing(keysyms: readonly number[], use: () => Promise<void>): Promise<void> {
    const missing = [...new Set(keysyms)].filter((keysym) => !this.has(keysym));
    if (missing.length === 0) return use();
    if (missing.length > this.spareCapacity) {
      throw new DriverError("unsupported_capability", "The keyboard layout lacks these keys and has no spare ones.");
    }
    const own = this.#strokes;
    const shift = own.get(keysymNamed("Shift_L"))?.keycode ?? 0;
    const spare = this.keymap.spareKeycodes;
    const assignments = new Map<number, [number, number]>();
    this.#strokes = new Map(own);
    for (const [index, keysym] of missing.entries()) {
      const keycode = spare[index % spare.length] ?? 0;
      assignments.set(keycode, [assignments.get(keycode)?.[0] ?? keysym, keysym]);
      this.#strokes.set(keysym, { keycode, modifiers: index < spare.length ? [] : [shift], group: this.state.group });
    }
    this.keymap.lend(assignments);
    this.isBorrowing = true;
    try {
      await use();
    } finally {
      this.#strokes = own;
      this.isBorrowing = false;
      this.keymap.lend(new Map());
      await this.x.sync();
    }
  }
}
