import { within } from "../../core/within";
import { untilIdle } from "../acting/idle";
import type { Display } from "../connections";
import { lastSteps, type Point } from "../geometry";
import type { Call } from "../operation";
import { requireHandsOff } from "../x11/held-by-others";
import { Keyboard, Pointer } from "../x11/input";
import { isModifier, keysymNamed, keysymOfCharacter } from "../x11/keysyms";
import { ownerPid, unlessGone } from "../x11/windows";
import type { Guard } from "./guard";
import { caughtUp, managerCaughtUp, quietForPicture, SETTLE_BOUND_MS, settle } from "./pace";

const KEYS_PER_BURST = 100;
const NOTCHES_PER_BURST = 20;
/** For an application that cannot say when it has read its keys. */
const UNANSWERED_PAUSE_MS = 200;
/** How long a frozen application gets, after each action, to show that it is back. */
const RECOVERY_MS = 250;
const GLIDE_STEPS = 8;
const GLIDE_STEP_MS = 8;
/** After these, the next key may go to another window. */
const LEAVING_KEYS = ["Return", "Tab"].map(keysymNamed);

function keysymsOfText(text: string): number[] {
  return Array.from(text.replace(/\r\n?/g, "\n"), (character) =>
    character === "\b" ? keysymNamed("BackSpace") : keysymOfCharacter(character),
  );
}

/** The pointer and the keyboard, for the length of one request. */
export class Hands {
  /** Once the application has let a wait run out, the request does not wait for it until it answers again. */
  #unanswered = false;

  constructor(
    private readonly call: Call,
    private readonly display: Display,
    private readonly guard: Guard,
    private readonly pointer: Pointer,
    public cursor: Point,
  ) {}

  static async open(call: Call, display: Display, guard: Guard): Promise<Hands> {
    const { x } = display;
    const [pointer, { rootX, rootY }] = await Promise.all([Pointer.open(x), x.request("QueryPointer", x.root)]);
    return new Hands(call, display, guard, pointer, { x: rootX, y: rootY });
  }

  async pause(ms: number): Promise<void> {
    await within(ms, new Promise(() => {}), this.call.signal);
  }

  async catchUp(): Promise<boolean | undefined> {
    this.call.signal.throwIfAborted();
    if (this.#unanswered) return false;
    const answered = await caughtUp(this.display.x, { timeoutMs: SETTLE_BOUND_MS, signal: this.call.signal });
    this.#unanswered = answered === false;
    return answered;
  }

  async settle(quietMs?: number): Promise<boolean> {
    const { signal, connections } = this.call;
    const { x } = this.display;
    if (this.#unanswered && (await caughtUp(x, { timeoutMs: RECOVERY_MS, signal })) === false) return false;
    const began = performance.now();
    const settled = await settle(x, { signal, quietMs, sessionPid: connections.access.sessionPid });
    this.#unanswered = !settled && performance.now() - began >= SETTLE_BOUND_MS;
    return settled;
  }

  async settleForPicture(afterHover: boolean): Promise<boolean> {
    return this.settle(await quietForPicture(this.display.x, afterHover));
  }

  /** Waits until the active application has dealt with the input in all of its processes. */
  async #untilIdle(): Promise<void> {
    const { x } = this.display;
    if ((await this.catchUp()) === false) return;
    const [active] = await x.numbers(x.root, "_NET_ACTIVE_WINDOW");
    const pid = active ? await ownerPid(x, active).catch(unlessGone) : undefined;
    await untilIdle(this.call.connections, pid, this.call.signal);
  }

  /**
   * With a button down it goes there in steps, since a drag begins only after some movement. Where it `mayDrop`, the
   * application has time to start its drag before the last of them.
   */
  async moveTo(point: Point, steps = GLIDE_STEPS, mayDrop = true): Promise<void> {
    const from = this.cursor;
    const dragging = this.display.held.buttons.size > 0;
    if (dragging) await this.requireReach(point);
    this.call.dispatch();
    let reached = from;
    for (let step = 1; dragging && step < steps; step++) {
      const along = (axis: "x" | "y"): number => Math.round(from[axis] + ((point[axis] - from[axis]) * step) / steps);
      reached = { x: along("x"), y: along("y") };
      this.pointer.move(reached);
      await this.pause(GLIDE_STEP_MS);
    }
    for (const next of dragging && mayDrop ? lastSteps(reached, point) : []) {
      await this.#untilIdle();
      if (next !== point) this.pointer.move(next);
    }
    // Menus take a press only from a pointer that they have seen moving.
    if (!dragging) this.pointer.move({ x: point.x + (point.x > 0 ? -1 : 1), y: point.y });
    this.pointer.move(point);
    this.cursor = point;
    await this.catchUp();
  }

  /** On a user's own desktop, their hand may be on a key or on the mouse. */
  async requireHandsOff(input: "keys" | "pointer"): Promise<void> {
    if (this.guard.isNeeded) await requireHandsOff(this.display, input, this.call.signal);
  }

  requireReach(point: Point): Promise<void> {
    return this.guard.require({ pointer: point });
  }

  /** Brings the pointer to where a button is about to be pressed. */
  async aim(point = this.cursor): Promise<void> {
    await this.requireReach(point);
    if (point.x !== this.cursor.x || point.y !== this.cursor.y) await this.moveTo(point);
  }

  async button(button: number, down: boolean): Promise<void> {
    const { buttons } = this.display.held;
    if (down) await this.requireReach(this.cursor);
    // A request that was given up must still be able to let go.
    if (!this.call.signal.aborted || down) this.call.dispatch();
    this.pointer.button(button, down);
    if (down) buttons.add(button);
    else buttons.delete(button);
  }

  /** A button of the wheel turns it. */
  async click(button: number, count: number): Promise<void> {
    for (let left = count; left > 0; left -= NOTCHES_PER_BURST) {
      if (left < count) await this.catchUp();
      await this.requireReach(this.cursor);
      this.call.dispatch();
      if (this.display.held.buttons.has(button)) await this.button(button, false);
      this.pointer.click(button, Math.min(left, NOTCHES_PER_BURST));
    }
  }

  /** Runs `use` with a keyboard that has these keys, lending spare keys to those that the layout lacks. */
  async #withKeys(keyboard: Keyboard, keysyms: readonly number[], use: () => void | Promise<void>): Promise<void> {
    const lent = !keysyms.every((keysym) => keyboard.has(keysym));
    // A lent key must stay until the application has looked it up, or it would type another character.
    const lookedUp = async (): Promise<void> => {
      if (lent && !(await this.catchUp())) await this.pause(UNANSWERED_PAUSE_MS);
    };
    await keyboard.borrowing(keysyms, async () => {
      await lookedUp();
      await use();
      await lookedUp();
    });
  }

  #keyboard(): Promise<Keyboard> {
    return Keyboard.open(this.display.x, this.display.held.keycodes);
  }

  async #beforeKeys(): Promise<void> {
    await this.guard.require({ keys: true });
    this.call.dispatch();
  }

  /** Runs `during` while the keys are down. */
  async holding(keysyms: readonly number[], during: () => Promise<void>): Promise<void> {
    if (keysyms.length === 0) return during();
    const keyboard = await this.#keyboard();
    await this.#withKeys(keyboard, keysyms, async () => {
      await this.#beforeKeys();
      await keyboard.holdDuring(keysyms, during);
    });
  }

  async press(keysyms: readonly number[], times: number): Promise<void> {
    const keyboard = await this.#keyboard();
    const modifiers = keysyms.slice(0, -1).filter(isModifier);
    await this.#withKeys(keyboard, keysyms, async () => {
      for (let done = 0; done < times; done++) {
        await this.#beforeKeys();
        // The window manager must have taken up alt+Tab before Alt goes, or it would wait for Alt for ever.
        const loose = keyboard.keyDown(modifiers);
        try {
          keyboard.hold(keysyms);
          if (loose.length > 0) await managerCaughtUp(this.display.x, { timeoutMs: SETTLE_BOUND_MS });
        } finally {
          keyboard.release(loose);
        }
        await this.catchUp();
      }
    });
  }

  async keyDown(keysyms: readonly number[]): Promise<void> {
    const keyboard = await this.#keyboard();
    // A lent key goes back at once, so it cannot stay down.
    if (!keysyms.every((keysym) => keyboard.has(keysym))) return this.press(keysyms, 1);
    await this.#beforeKeys();
    keyboard.keyDown(keysyms);
  }

  async keyUp(keysyms: readonly number[]): Promise<void> {
    const keyboard = await this.#keyboard();
    this.call.dispatch();
    keyboard.keyUp(keysyms);
  }

  async type(text: string): Promise<void> {
    const keyboard = await this.#keyboard();
    let burst: number[] = [];
    const missing = new Set<number>();
    const flush = async (): Promise<void> => {
      await this.#withKeys(keyboard, burst, async () => {
        await this.#beforeKeys();
        for (const keysym of burst) keyboard.hold([keysym]);
      });
      await this.catchUp();
      burst = [];
      missing.clear();
    };
    for (const keysym of keysymsOfText(text)) {
      burst.push(keysym);
      if (!keyboard.has(keysym)) missing.add(keysym);
      const full = burst.length >= KEYS_PER_BURST || (missing.size > 0 && missing.size >= keyboard.spareCapacity);
      if (full || LEAVING_KEYS.includes(keysym)) await flush();
    }
    if (burst.length > 0) await flush();
  }
}
