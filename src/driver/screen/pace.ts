import { ActivityMeter } from "../../host/activity";
import { EventMask, type Wait, type XConnection } from "../x11/connection";
import { waitUntilSettled } from "../x11/settle";
import { listPopups, ping, unlessGone } from "../x11/windows";

/** The longest wait for the effect of one action. */
export const SETTLE_BOUND_MS = 5000;
/** A screen that changes for this long without a pause, while the application has time to answer, is animated. */
const ANIMATION_MS = 500;
const QUIET_MS = 40;
/** An application that took longer than this to answer was at work, and may be about to draw. */
const BUSY_MS = 15;
/** The same for one that is drawing frames anyway. */
const BUSY_ANIMATING_MS = 250;

/** How long other threads and processes are waited for, behind a still screen and an application that answers. */
const BACKGROUND_WORK_MS = 1500;

/** Applications that draw from a timer, well after they have answered. A picture is taken only after such a pause. */
const LATE_PAINTERS: [windowClass: RegExp, quietMs: number][] = [
  // Its toolbars and status bar follow 300 ms after the last input.
  [/libreoffice|soffice/i, 350],
  // Pages are drawn by other processes than the one that answers.
  [/chrom|firefox/i, 200],
];
/** A submenu opens once the pointer has rested on its item. */
const SUBMENU_MS = 300;

const probes = new WeakMap<XConnection, { id: number; moves: number }>();

/** The server hands a request to move an unseen window to the window manager, behind all the input so far. */
export async function managerCaughtUp(x: XConnection, wait: Wait): Promise<boolean> {
  const probe = probes.get(x) ?? { id: x.newHelperWindow(), moves: 0 };
  if (!probes.has(x)) x.send("ChangeWindowAttributes", probe.id, { eventMask: EventMask.structureNotify });
  probes.set(x, probe);
  const moved = x.nextEvent((event) => event.name === "ConfigureNotify" && event.wid === probe.id, wait);
  x.send("ConfigureWindow", probe.id, { width: 2 + (probe.moves++ % 100) });
  return (await moved) ?? false;
}

/**
 * Waits until the window manager and then the active application have read all input so far. False when the time was
 * up, and undefined when the application has no way of saying so.
 */
export async function caughtUp(x: XConnection, wait: Wait): Promise<boolean | undefined> {
  const deadline = performance.now() + wait.timeoutMs;
  if (!(await managerCaughtUp(x, wait))) return false;
  const [active] = await x.numbers(x.root, "_NET_ACTIVE_WINDOW");
  return active ? ping(x, active, { ...wait, timeoutMs: deadline - performance.now() }) : undefined;
}

/** How long the screen must be still before its picture can be trusted. */
export async function quietForPicture(x: XConnection, afterHover: boolean): Promise<number> {
  const [active] = await x.numbers(x.root, "_NET_ACTIVE_WINDOW");
  const windowClass = active ? (await x.property(active, "WM_CLASS").catch(unlessGone))?.data.toString() : undefined;
  const quietMs = LATE_PAINTERS.find(([pattern]) => pattern.test(windowClass ?? ""))?.[1] ?? QUIET_MS;
  return afterHover && (await listPopups(x)).length > 0 ? Math.max(quietMs, SUBMENU_MS) : quietMs;
}

export interface Settling {
  signal: AbortSignal;
  quietMs?: number | undefined;
  /** Where the desktop's processes are known, those at work are waited for too. */
  sessionPid?: number | undefined;
}

/** Waits until the application is idle and the screen is still. False after an animation, or at the bound. */
export async function settle(x: XConnection, { signal, quietMs = QUIET_MS, sessionPid }: Settling): Promise<boolean> {
  const began = performance.now();
  const passedMs = (): number => performance.now() - began;
  const left = (atMost = SETTLE_BOUND_MS): Wait => ({
    timeoutMs: Math.min(atMost, SETTLE_BOUND_MS - passedMs()),
    signal,
  });
  const [meter, roots] = [new ActivityMeter(), sessionPid ? [sessionPid] : []];
  meter.measure(roots);
  await caughtUp(x, left());
  while (passedMs() < SETTLE_BOUND_MS) {
    const still = await waitUntilSettled(x, { ...left(ANIMATION_MS + quietMs), quietMs });
    const atWork = still && passedMs() < BACKGROUND_WORK_MS && meter.measure(roots)?.atWork;
    const askedAt = passedMs();
    if ((await caughtUp(x, left())) === false) break;
    if (!atWork && passedMs() - askedAt < (still ? BUSY_MS : BUSY_ANIMATING_MS)) return still;
  }
  return false;
}
