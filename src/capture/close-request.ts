import { within } from "../core/within";
import { restedFor } from "../desktop/processes";
import { closeWindows } from "../desktop/quit";
import { desktopAccessOf } from "../driver/desktop-access";
import { XConnection } from "../driver/x11/connection";
import { type ClientWindow, listWindows, ownerPid } from "../driver/x11/windows";
import type { OwnedProcess } from "../host/owned-process";
import type { Variables } from "../host/programs";
import type { Watcher } from "./watch/watcher";

/**
 * What a close request came to. `closed` also stands for an application that had no window. After any other outcome
 * the application may hold unsaved work: a window is `open`, the launched program or the process that showed one went
 * on `hidden` as in a tray, or its windows are `unseen` by rea.
 */
export type Closing = "closed" | "open" | "hidden" | "unseen";

export interface ClosingParts {
  launched: OwnedProcess;
  watcher: Watcher;
  env: Variables;
  /** Gives up waiting for the application. */
  signal: AbortSignal;
}

/** For an X server that has stopped answering. */
const GIVE_UP_MS = 60_000;

/**
 * Tells the windows that rea's launch led to from the others on the user's desktop. One of the application's class that
 * another process shows counts only when the launched program has handed over to it, as through D-Bus, and ended.
 */
async function ownWindows(x: XConnection, { launched, watcher }: ClosingParts): Promise<ClientWindow[]> {
  const claimed = new Set((await watcher.sample()).windows.map(({ id }) => Number(id)));
  const windows = (await listWindows(x)).filter(({ type }) => type !== "splash");
  const started = new Set(launched.members().map(({ pid }) => pid));
  const knowsOwners = (await ownerPid(x, x.setup.resource_base)) === process.pid;
  return windows.filter(({ id, pid }) =>
    knowsOwners && started.size > 0 && pid !== undefined ? started.has(pid) : claimed.has(id),
  );
}

function mayShowWaylandWindow({ watcher, env }: ClosingParts): boolean {
  return (
    Boolean(desktopAccessOf(env).wayland) &&
    watcher.loadedCode.paths.some((path) => path.includes("/libwayland-client."))
  );
}

/** How things stand when no window is open. `owners` are further processes that have shown one. */
function withoutWindows(parts: ClosingParts, owners = new Set<number>()): Closing {
  const { launched, watcher } = parts;
  if (!watcher.sawWindow && mayShowWaylandWindow(parts)) return "unseen";
  for (const { pid, hadWindow } of watcher.survivors()) if (hadWindow) owners.add(pid);
  // A launcher may still have the work to put away, as one that encrypts a file again after its editor has gone.
  if (watcher.sawWindow) owners.add(launched.pid);
  return launched.members().some(({ pid }) => owners.has(pid)) ? "hidden" : "closed";
}

async function look(x: XConnection, parts: ClosingParts, owners?: Set<number>): Promise<Closing> {
  return (await ownWindows(x, parts)).length > 0 ? "open" : withoutWindows(parts, owners);
}

async function ask(x: XConnection, parts: ClosingParts): Promise<Closing> {
  const { watcher, signal } = parts;
  const asked = await ownWindows(x, parts);
  if (asked.length === 0) return withoutWindows(parts);
  const owners = new Set(asked.flatMap(({ pid }) => pid ?? []));
  const processes = {
    application: () => watcher.liveProcesses(),
    restedFor: (durationMs: number) => restedFor(() => watcher.liveProcesses().map(({ pid }) => pid), durationMs),
  };
  const isOwn = ({ id, pid }: ClientWindow): boolean => asked.some((each) => each.id === id) || owners.has(pid ?? 0);
  await closeWindows(x, processes, signal, isOwn);
  return look(x, parts, owners);
}

async function onDisplay(parts: ClosingParts, work: typeof ask): Promise<Closing> {
  if (parts.watcher.presence() === "gone") return "closed";
  try {
    using x = await XConnection.open(desktopAccessOf(parts.env));
    return (await within(GIVE_UP_MS, work(x, parts), parts.signal)) ?? "unseen";
  } catch {
    // Whatever kept the request from its answer, the capture must still be written.
    return parts.watcher.presence() === "gone" ? "closed" : "unseen";
  }
}

/** Asks the application's windows to close, as their close buttons do. It answers no question that this brings up. */
export const askToClose = (parts: ClosingParts): Promise<Closing> => onDisplay(parts, ask);

/** How an earlier request stands now. */
export const lookAgain = (parts: ClosingParts): Promise<Closing> => onDisplay(parts, look);
