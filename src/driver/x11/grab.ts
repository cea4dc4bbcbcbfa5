import type { XConnection } from "./connection";
import { listManagerWindows, listPopups } from "./windows";

const ALREADY_GRABBED = 1;
const ASYNCHRONOUS = 1;
/** Popups of these types take no input. */
export const PASSIVE_POPUPS = new Set(["tooltip", "notification", "dnd"]);
const probes = new WeakMap<XConnection, number>();

/** A grab for an unmapped window always fails, so no application sees it, but its reason tells of another's grab. */
async function isKeyboardGrabbed(x: XConnection): Promise<boolean> {
  const probe = probes.get(x) ?? x.newHelperWindow();
  probes.set(x, probe);
  return (await x.request("GrabKeyboard", probe, false, 0, ASYNCHRONOUS, ASYNCHRONOUS)) === ALREADY_GRABBED;
}

/** Whether a menu or lock screen of another process takes all input, whichever window is active. */
export async function isGrabbedByAnother(x: XConnection, pid: number): Promise<boolean> {
  if (!(await isKeyboardGrabbed(x))) return false;
  // The server does not say whose grab it is. A menu of the application's own explains it.
  const shown = (await Promise.all([listPopups(x), listManagerWindows(x)])).flat();
  const menus = shown.filter(({ type }) => !PASSIVE_POPUPS.has(type));
  return menus.length > 0 && menus.every((menu) => menu.pid !== pid);
}
