import { basename } from "../../host/path";
import { readExecutable } from "../../host/procfs";
import type { AccessibleApplication } from "../atspi/application";
import { accessibleName, type Frame, listFrames } from "../atspi/frames";
import { has } from "../atspi/vocabulary";
import type { Connections, Display } from "../connections";
import { DriverError } from "../errors";
import type { Box } from "../geometry";
import { type ClientWindow, listWindows } from "../x11/windows";
import { isBlocked, namesPasswordManager } from "./blocking";

export interface AppWindow {
  /** The same for as long as the window lives, unlike its index. */
  key: string;
  index: number;
  title: string;
  bounds: Box;
  minimized: boolean;
  active: boolean;
  modal: boolean;
  dialog: boolean;
  /** One of the two is known from the start: the X window, or under Wayland the accessible one. */
  client?: ClientWindow;
  frame?: Frame;
}

export interface Application {
  id: string;
  name: string;
  pid: number;
  /** Every name that finds it, its window class and its program included. */
  names: string[];
  blocked: boolean;
  windows: AppWindow[];
}

const MAX_TITLE_CHARACTERS = 1000;
const NOT_APPLICATIONS = new Set(["dock", "desktop", "notification", "tooltip"]);

function application(
  connections: Connections,
  pid: number,
  known: string[],
  found: Omit<AppWindow, "index">[],
): Application {
  const names = [...new Set(known.filter(Boolean).map((name) => name.slice(0, 200)))];
  const name = names[0] ?? "unknown";
  const blocked = isBlocked(
    names,
    found.map(({ title }) => title),
    connections.access.blockedApplications,
  );
  const windows = found.map((window, index) => ({
    ...window,
    title: window.title.slice(0, MAX_TITLE_CHARACTERS),
    index,
  }));
  return { id: `linux:${pid}:${name}`, name, pid, names, blocked, windows };
}

function programName(pid: number): string {
  return basename(readExecutable(pid) ?? "");
}

async function x11Applications(connections: Connections, { x, sharesPids }: Display): Promise<Application[]> {
  const windows = (await listWindows(x)).filter(({ type }) => !NOT_APPLICATIONS.has(type));
  const byOwner = Map.groupBy(windows, ({ pid, id }) => pid ?? `client ${id & ~x.setup.resource_mask}`);
  return [...byOwner.values()].map((owned) => {
    const pid = owned[0]?.pid ?? 0;
    // Chromium puts its profile's path after the name.
    const names = owned.flatMap(({ instance, className }) => [instance.replace(/ \(.*/, ""), className]);
    const described = owned.map((client) => ({
      key: String(client.id),
      title: client.title,
      bounds: client.bounds,
      minimized: !client.viewable,
      active: client.active,
      modal: client.states.includes("modal"),
      dialog: client.type === "dialog" || client.transientFor !== undefined,
      client,
    }));
    return application(connections, pid, [...names, sharesPids ? programName(pid) : ""], described);
  });
}

async function waylandApplication(connections: Connections, accessible: AccessibleApplication): Promise<Application> {
  const [name, frames] = await Promise.all([accessibleName(accessible), listFrames(accessible).catch(() => [])]);
  const described = frames.map((frame) => ({
    key: `${accessible.identity}${frame.ref[1]}`,
    title: frame.title,
    bounds: frame.extents ?? { x: 0, y: 0, width: 0, height: 0 },
    minimized: has(frame.states, "iconified"),
    active: has(frame.states, "active"),
    modal: has(frame.states, "modal"),
    dialog: frame.role !== "frame",
    frame,
  }));
  return application(connections, accessible.pid, [name, programName(accessible.pid)], described);
}

/** The applications that have a window, blocked ones included. */
export async function listApplications(connections: Connections): Promise<Application[]> {
  const display = await connections.display();
  if (display) return x11Applications(connections, display);
  const registry = await connections.registry();
  if (registry instanceof DriverError) throw registry;
  const all = await Promise.all((await registry.applications()).map((each) => waylandApplication(connections, each)));
  return all.filter(({ windows }) => windows.length > 0);
}

export function requireUnblocked(found: Application): Application {
  if (found.blocked) throw new DriverError("app_blocked", `${found.name} is blocked.`);
  return found;
}

async function byAccessibleName(connections: Connections, all: Application[], wanted: string): Promise<Application[]> {
  const registry = await connections.registry();
  if (registry instanceof DriverError) return [];
  const accessibles = await registry.applications();
  const names = await Promise.all(accessibles.map(accessibleName));
  return all.filter(({ pid }) =>
    accessibles.some((each, at) => each.pid === pid && names[at]?.toLowerCase().includes(wanted)),
  );
}

/** By pid or id, else by the first of these that matches any: a whole name, part of a name, part of a title. */
export async function findApplication(connections: Connections, query: string): Promise<Application> {
  const all = await listApplications(connections);
  const wanted = query.toLowerCase();
  const [, prefix, pid] = /^(pid:|linux:)?(\d+)(?::.*)?$/.exec(query) ?? [];
  const byPid = (each: Application): boolean => each.pid === Number(pid ?? Number.NaN) && !/^\d+:/.test(query);
  const byText = [
    ({ names }: Application) => names.some((name) => name.toLowerCase() === wanted),
    ({ names }: Application) => names.some((name) => name.toLowerCase().includes(wanted)),
    ({ windows }: Application) => windows.some(({ title }) => title.toLowerCase().includes(wanted)),
  ];
  const matches =
    [byPid, ...(prefix ? [] : byText)].map((test) => all.filter(test)).find((found) => found.length > 0) ??
    (prefix ? [] : await byAccessibleName(connections, all, wanted));
  const open = matches.filter(({ blocked }) => !blocked);
  if (open.length > 1) {
    const candidates = open.map(({ id, windows }) => ({ id, titles: windows.slice(0, 10).map(({ title }) => title) }));
    throw new DriverError("ambiguous_target", `"${query}" matches ${open.map(({ id }) => id).join(", ")}.`, {
      remediation: "Name one of them by its id.",
      details: { candidates },
    });
  }
  const found = open[0] ?? matches[0];
  if (found) return requireUnblocked(found);
  if (namesPasswordManager(query)) throw new DriverError("app_blocked", `${query} is blocked.`);
  const running = all.filter(({ blocked }) => !blocked).map(({ name }) => name);
  throw new DriverError(
    "app_not_found",
    `No application matches "${query}". Running: ${running.join(", ") || "none"}.`,
  );
}

export function describeApplication({ id, name, pid }: Application) {
  return { id, name, bundleId: name, pid, isRunning: true };
}

export function describeWindow(owner: Application, { index, title, bounds, minimized, active, modal }: AppWindow) {
  return { id: `linux:${owner.pid}:window:${index}`, appId: owner.id, title, index, bounds, minimized, active, modal };
}
