import { DriverError } from "../errors";
import type { Box, Point } from "../geometry";
import { EventMask, INPUT_ONLY, type Wait, type XConnection } from "./connection";

export interface ClientWindow {
  id: number;
  /** The two parts of WM_CLASS, such as `mousepad` and `Mousepad`. */
  instance: string;
  className: string;
  /** In the X server's pid namespace where the server can tell, else what the window claims. */
  pid: number | undefined;
  title: string;
  /** `normal`, `dialog`, `splash`, `utility`, `dock` and so on. */
  type: string;
  /** `modal`, `hidden`, `maximized_vert`, `fullscreen` and so on. */
  states: string[];
  transientFor: number | undefined;
  /** On the screen, without the window manager's decorations. */
  bounds: Box;
  /** False when minimized or on another workspace. */
  viewable: boolean;
  active: boolean;
}

const VIEWABLE = 2;
const ICONIC = 3;
const ALL_WORKSPACES = 0xffffffff;
const LOCAL_CLIENT_PID = 2;
const FROM_A_PAGER = 2;
const REVERT_TO_PARENT = 2;
const STRING_ATOM = 31;
const TO_THE_MANAGER = EventMask.substructureNotify | EventMask.substructureRedirect;

/** A window may close between any two requests about it. */
export function unlessGone(error: unknown): undefined {
  if (error instanceof DriverError) throw error;
  return undefined;
}

async function text(x: XConnection, window: number, name: string): Promise<string> {
  const { data, type } = await x.property(window, name);
  return data.toString(type === STRING_ATOM ? "latin1" : "utf8");
}

async function atomNames(x: XConnection, window: number, name: string): Promise<string[]> {
  const names = await Promise.all((await x.numbers(window, name)).map((atom) => x.request("GetAtomName", atom)));
  return names.filter((each) => each.startsWith(name)).map((each) => each.slice(name.length + 1).toLowerCase());
}

/** The pid of the client that owns a resource, from its socket: unlike _NET_WM_PID, a client cannot choose it. */
export async function ownerPid(x: XConnection, client: number): Promise<number | undefined> {
  const resources = await x.extension("res");
  if (!resources) return undefined;
  const ids = await x.reply<{ value: number[] }[]>((done) =>
    resources.QueryClientIds([{ client, mask: LOCAL_CLIENT_PID }], done),
  );
  return ids[0]?.value[0] || undefined;
}

export async function boundsOf(x: XConnection, id: number): Promise<Box> {
  const [{ width, height }, { destX, destY }] = await Promise.all([
    x.request("GetGeometry", id),
    x.request("TranslateCoordinates", id, x.root, 0, 0),
  ]);
  return { x: destX, y: destY, width, height };
}

/** The window's workspace, unless that is the one on show. */
async function otherWorkspaceOf(x: XConnection, id: number): Promise<number | undefined> {
  const [[own = ALL_WORKSPACES], [current]] = await Promise.all([
    x.numbers(id, "_NET_WM_DESKTOP"),
    x.numbers(x.root, "_NET_CURRENT_DESKTOP"),
  ]);
  if (own === ALL_WORKSPACES) return undefined;
  // Mutter names the workspace on show only after the user's first switch.
  const isAway = current === undefined ? (await x.numbers(id, "WM_STATE"))[0] === ICONIC : own !== current;
  return isAway ? own : undefined;
}

async function describe(x: XConnection, id: number, active: number | undefined): Promise<ClientWindow> {
  const [wmClass, title, oldTitle, [type], states, [transientFor], [claimedPid], pid, bounds, { mapState }, away] =
    await Promise.all([
      text(x, id, "WM_CLASS"),
      text(x, id, "_NET_WM_NAME"),
      text(x, id, "WM_NAME"),
      atomNames(x, id, "_NET_WM_WINDOW_TYPE"),
      atomNames(x, id, "_NET_WM_STATE"),
      x.numbers(id, "WM_TRANSIENT_FOR"),
      x.numbers(id, "_NET_WM_PID"),
      ownerPid(x, id),
      boundsOf(x, id),
      x.request("GetWindowAttributes", id),
      otherWorkspaceOf(x, id).then((workspace) => workspace !== undefined),
    ]);
  const [instance = "", className = ""] = wmClass.split("\0");
  return {
    id,
    instance,
    className,
    pid: pid ?? claimedPid,
    title: title || oldTitle,
    type: type ?? (transientFor ? "dialog" : "normal"),
    states,
    transientFor: transientFor || undefined,
    bounds,
    // Mutter keeps such windows mapped, for its previews.
    viewable: mapState === VIEWABLE && !states.includes("hidden") && !away,
    active: id === active,
  };
}

/** The visible children of the root window, bottom first: `popups` are those that bypass the window manager. */
async function visibleTopLevels(x: XConnection, popups: boolean): Promise<number[]> {
  const { children } = await x.request("QueryTree", x.root);
  const attributes = await Promise.all(children.map((id) => x.request("GetWindowAttributes", id).catch(unlessGone)));
  return children.filter((_, at) => {
    const each = attributes[at];
    return each?.mapState === VIEWABLE && each.klass !== INPUT_ONLY && Boolean(each.overrideRedirect) === popups;
  });
}

export async function hasWindowManager(x: XConnection): Promise<boolean> {
  return (await x.property(x.root, "_NET_CLIENT_LIST")).type !== 0;
}

async function describeAll(x: XConnection, ids: number[], active?: number): Promise<ClientWindow[]> {
  const windows = await Promise.all(ids.map((id) => describe(x, id, active).catch(unlessGone)));
  return windows.filter((window) => window !== undefined);
}

/** The applications' windows, oldest first. Menus and tooltips are not among them. */
export async function listWindows(x: XConnection): Promise<ClientWindow[]> {
  const [managed, ids, [active]] = await Promise.all([
    hasWindowManager(x),
    x.numbers(x.root, "_NET_CLIENT_LIST"),
    x.numbers(x.root, "_NET_ACTIVE_WINDOW"),
  ]);
  if (managed) return describeAll(x, ids, active);
  return describeAll(x, await visibleTopLevels(x, false), (await x.request("GetInputFocus")).focus);
}

function isOnScreen({ bounds }: ClientWindow): boolean {
  return bounds.width > 1 && bounds.x + bounds.width > 0 && bounds.y + bounds.height > 0;
}

/** Open menus, drop-down lists and tooltips. */
export async function listPopups(x: XConnection): Promise<ClientWindow[]> {
  return (await describeAll(x, await visibleTopLevels(x, true))).filter(isOnScreen);
}

/** What the window manager shows beside its frames. Openbox's menus are such windows, and not popups. */
export async function listManagerWindows(x: XConnection): Promise<ClientWindow[]> {
  const [clients, visible] = await Promise.all([listWindows(x), visibleTopLevels(x, false)]);
  const frames = await Promise.all(clients.map(({ id }) => topLevelOf(x, id).catch(unlessGone)));
  const others = visible.filter((id) => !frames.includes(id));
  return (await describeAll(x, others)).filter(isOnScreen);
}

/** The child of the root window that holds `window`: its frame, under a window manager. */
export async function topLevelOf(x: XConnection, window: number): Promise<number> {
  const { parent } = await x.request("QueryTree", window);
  return parent === x.root || !parent ? window : topLevelOf(x, parent);
}

/** The areas of the windows stacked above `window`, decorations included, each with its top-level id. */
export async function areasAbove(x: XConnection, window: number): Promise<{ id: number; box: Box }[]> {
  const [own, { children }, managed, popups] = await Promise.all([
    topLevelOf(x, window),
    x.request("QueryTree", x.root),
    visibleTopLevels(x, false),
    visibleTopLevels(x, true),
  ]);
  const above = children.slice(children.indexOf(own) + 1).filter((id) => managed.includes(id) || popups.includes(id));
  const areas = await Promise.all(above.map((id) => boundsOf(x, id).then((box) => ({ id, box }), unlessGone)));
  return areas.filter((area) => area !== undefined);
}

/** The child of the root window that a click at `point` would reach; 0 over the bare desktop. */
export async function topLevelAt(x: XConnection, point: Point): Promise<number> {
  return (await x.request("TranslateCoordinates", x.root, x.root, point.x, point.y)).child;
}

/**
 * Calls `test` now and after every change to the windows, until it gives something truthy, which is returned.
 * Undefined when the time is up.
 */
export async function waitForWindows<T>(
  x: XConnection,
  test: (windows: ClientWindow[]) => T | undefined | false | Promise<T | undefined | false>,
  { timeoutMs, signal }: Wait,
): Promise<T | undefined> {
  const deadline = performance.now() + timeoutMs;
  const watched = new Set<number>();
  const isChange = ({ name }: { name: string }): boolean => /^(Property|Map|Unmap|Destroy|Configure)Notify$/.test(name);
  let changed = false;
  const stop = x.onEvent((event) => {
    changed ||= isChange(event);
  });
  watchRoot(x);
  try {
    for (;;) {
      signal?.throwIfAborted();
      changed = false;
      const windows = await listWindows(x);
      for (const { id } of windows.filter((window) => !watched.has(window.id))) {
        watchWindow(x, id);
        watched.add(id);
        changed = true;
      }
      const result = await test(windows);
      if (result) return result;
      const left = deadline - performance.now();
      if (left <= 0 || !(changed || (await x.nextEvent(isChange, { timeoutMs: left, signal })))) return undefined;
    }
  } finally {
    stop();
  }
}

/** The root tells only of frames, and a window manager may resize a frame before the window inside it. */
export function watchWindow(x: XConnection, id: number): void {
  x.send("ChangeWindowAttributes", id, { eventMask: EventMask.propertyChange | EventMask.structureNotify });
}

export function watchRoot(x: XConnection): void {
  // GTK answers a ping to those who watch the root's children, Qt to those who watch the root.
  const eventMask = EventMask.propertyChange | EventMask.substructureNotify | EventMask.structureNotify;
  x.send("ChangeWindowAttributes", x.root, { eventMask });
}

async function sendMessage(x: XConnection, to: number, about: number, type: string, data: number[]): Promise<void> {
  const message = { name: "ClientMessage", format: 32, wid: about, message_type: await x.atom(type), data };
  x.send("SendEvent", to, 0, to === x.root ? TO_THE_MANAGER : 0, message);
  await x.sync();
}

/** Asks a window to close, as its close button does. The application may answer with a question. */
export async function requestClose(x: XConnection, window: number): Promise<void> {
  await sendMessage(x, window, window, "WM_PROTOCOLS", [await x.atom("WM_DELETE_WINDOW"), 0]);
}

/** Asks for a window to be shown, raised and focused. */
export async function requestActivation(x: XConnection, window: number): Promise<void> {
  if (await hasWindowManager(x)) {
    // Mutter would only mark a window on another workspace as wanting attention.
    const workspace = await otherWorkspaceOf(x, window).catch(unlessGone);
    if (workspace !== undefined) await sendMessage(x, x.root, x.root, "_NET_CURRENT_DESKTOP", [workspace, 0]);
    return sendMessage(x, x.root, window, "_NET_ACTIVE_WINDOW", [FROM_A_PAGER, 0, 0]);
  }
  x.send("ConfigureWindow", window, { stackMode: 0 });
  x.send("SetInputFocus", window, REVERT_TO_PARENT);
  await x.sync();
}

export async function requestMaximized(x: XConnection, window: number, maximized: boolean): Promise<void> {
  const states = await Promise.all(["VERT", "HORZ"].map((axis) => x.atom(`_NET_WM_STATE_MAXIMIZED_${axis}`)));
  await sendMessage(x, x.root, window, "_NET_WM_STATE", [Number(maximized), ...states, FROM_A_PAGER]);
}

/** Asks for a window to be moved or resized. `x` and `y` are those of its frame. */
export async function requestPlace(x: XConnection, window: number, place: Partial<Box>): Promise<void> {
  const values = [place.x, place.y, place.width, place.height];
  const given = values.reduce((flags: number, value, at) => flags | (value === undefined ? 0 : 0x100 << at), 0);
  await sendMessage(x, x.root, window, "_NET_MOVERESIZE_WINDOW", [given, ...values.map((value = 0) => value >>> 0)]);
}

let lastPing = 0;

/**
 * Whether the application has read every event sent to it so far. Undefined when it cannot be asked: its window
 * does not take pings, or has closed.
 */
export async function ping(x: XConnection, window: number, wait: Wait): Promise<boolean | undefined> {
  const [protocol, protocols] = await Promise.all([
    x.atom("_NET_WM_PING"),
    x.numbers(window, "WM_PROTOCOLS").catch(unlessGone),
  ]);
  if (!protocols?.includes(protocol)) return undefined;
  const mark = ++lastPing;
  const deadline = performance.now() + wait.timeoutMs;
  watchRoot(x);
  const isAnswer = (event: { name: string; data?: number[] }) => event.data?.[0] === protocol && event.data[1] === mark;
  let answered = false;
  const stop = x.onEvent((event) => {
    answered ||= isAnswer(event);
  });
  try {
    await sendMessage(x, window, window, "WM_PROTOCOLS", [protocol, mark, window]);
    while (!answered && performance.now() < deadline) {
      await x.nextEvent(isAnswer, { timeoutMs: Math.min(50, deadline - performance.now()), signal: wait.signal });
      if (answered) break;
      if ((await x.request("GetWindowAttributes", window).catch(unlessGone))?.mapState !== VIEWABLE) return undefined;
    }
    return answered;
  } finally {
    stop();
  }
}
