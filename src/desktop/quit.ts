import type { XConnection } from "../driver/x11/connection";
import { Keyboard } from "../driver/x11/input";
import { keysymNamed } from "../driver/x11/keysyms";
import { type ClientWindow, listPopups, listWindows, ping, requestClose } from "../driver/x11/windows";
import { send } from "../host/owned-process";
import { isAlive, type ProcessStatus } from "../host/procfs";
import type { DesktopProcesses } from "./processes";

/** What it took to end the application. `already` means that it had ended by itself. */
export const QUIT_WAYS = ["already", "close", "sigterm", "sigkill"] as const;
export type QuitWay = (typeof QUIT_WAYS)[number];

/** An application that rests this long is waiting for an answer. One that keeps working gets the longer limit. */
const PATIENCE_MS = { resting: 3000, working: 30_000 };
const LOOK_MS = 50;
const MENU_DEPTH = 5;

type ApplicationProcesses = Pick<DesktopProcesses, "application" | "restedFor">;
type WindowTest = (window: ClientWindow) => boolean;

async function ends(
  processes: ApplicationProcesses,
  signal: AbortSignal,
  list: () => ProcessStatus[] = () => processes.application(),
): Promise<boolean> {
  const start = performance.now();
  let restingSince = start;
  for (let left = list(); left.length > 0; left = list()) {
    signal.throwIfAborted();
    const now = performance.now();
    if (now - restingSince > PATIENCE_MS.resting || now - start > PATIENCE_MS.working) return !left.some(isAlive);
    if (!(await processes.restedFor(now - start < 500 ? LOOK_MS : 4 * LOOK_MS))) restingSince = performance.now();
  }
  return true;
}

/** Ends the services as logging out would, so that they write what they hold back. The bus restarts them on demand. */
export async function flushServices(processes: DesktopProcesses, signal: AbortSignal): Promise<void> {
  const services = processes.services();
  for (const service of services) send(service, "SIGTERM");
  await ends(processes, signal, () => services.filter(isAlive));
}

/** An open menu makes its application ignore a close request. */
async function dismissMenus(x: XConnection, processes: ApplicationProcesses, isOwn: WindowTest): Promise<void> {
  for (let depth = 0; depth < MENU_DEPTH; depth++) {
    if (!(await listPopups(x)).filter(isOwn).some(({ type }) => /menu|combo/.test(type))) return;
    (await Keyboard.open(x)).hold([keysymNamed("Escape")]);
    await x.sync();
    await processes.restedFor(4 * LOOK_MS);
  }
}

/**
 * Asks each window to close and says whether the application then ended. Dialogs go first, since a modal one makes its
 * parent ignore the request. A question that the request brings up is left unanswered: nothing is saved or discarded.
 * On a desktop that others share, `isOwn` picks the application's windows and menus.
 */
export async function closeWindows(
  x: XConnection,
  processes: ApplicationProcesses,
  signal: AbortSignal,
  isOwn: WindowTest = () => true,
): Promise<boolean> {
  await dismissMenus(x, processes, isOwn);
  for (const window of (await listWindows(x)).filter(isOwn).toReversed()) {
    await requestClose(x, window.id);
    await ping(x, window.id, { timeoutMs: PATIENCE_MS.resting, signal });
  }
  return ends(processes, signal);
}

/** A close request, then SIGTERM, then SIGKILL: some applications save their settings only on the first. */
export async function quit(x: XConnection, processes: DesktopProcesses, signal: AbortSignal): Promise<QuitWay> {
  if (processes.application().length === 0) return "already";
  if (await closeWindows(x, processes, signal)) return "close";
  for (const member of processes.application()) send(member, "SIGTERM");
  if (await ends(processes, signal)) return "sigterm";
  for (const member of processes.application()) send(member, "SIGKILL");
  await ends(processes, signal);
  return "sigkill";
}
