import { DriverError } from "../errors";
import type { XConnection } from "./connection";
import { type HeldInput, required } from "./input";
import { CORE_KEYBOARD } from "./keymap";

/** By their bit in an event's state. The two that are missing are Caps Lock and Num Lock. */
const KEYS = { Shift: 1, Ctrl: 4, Alt: 8, "A modifier key": 32, Super: 64, AltGr: 128 };
/** Some layouts keep a lock of their own there, such as Scroll Lock. The other keys are locked by sticky keys. */
const HARMLESS_LOCK = KEYS["A modifier key"];
const BUTTONS = { "A mouse button": 0x700 };
/** A person who starts a command with a shortcut lets go of it a moment later. */
const GRACE_MS = 1000;
const LOOK_MS = 25;

/**
 * Refuses while somebody else holds a key or a button that would change the meaning of the driver's input. It is not let go
 * for them: the driver cannot lift a real key, and pressing it again afterwards might leave it down for good.
 */
export async function requireHandsOff(
  { x, held }: { x: XConnection; held?: HeldInput },
  input: "keys" | "pointer",
  signal: AbortSignal,
): Promise<void> {
  // What `act` holds is meant to be down.
  if (held?.isEmpty === false) return;
  const xkb = await required(x, "xkb");
  const disturbing = Object.entries({ ...KEYS, ...(input === "pointer" && BUTTONS) });
  for (const deadline = performance.now() + GRACE_MS; ; await Bun.sleep(LOOK_MS)) {
    signal.throwIfAborted();
    const [{ keyMask }, { lockedMods }] = await Promise.all([
      x.request("QueryPointer", x.root),
      x.reply<{ lockedMods: number }>((done) => xkb.GetState(CORE_KEYBOARD, done)),
    ]);
    const [name, bits = 0] = disturbing.find(([, each]) => keyMask & ~(lockedMods & HARMLESS_LOCK) & each) ?? [];
    if (name === undefined) return;
    if (performance.now() < deadline) continue;
    if (lockedMods & bits)
      throw new DriverError("input_held", `${name} is locked.`, { remediation: `Press ${name} once to unlock it.` });
    throw new DriverError("input_held", `${name} is being held down.`);
  }
}
