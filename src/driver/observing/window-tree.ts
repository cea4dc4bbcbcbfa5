import { messageOf } from "../../core/errors";
import type { AccessibleApplication } from "../atspi/application";
import { BusError, BusSilence } from "../atspi/dbus";
import { type Element, flatten } from "../atspi/element";
import { briefly, type Frame, listFrames } from "../atspi/frames";
import { type CutReason, type ReadOptions, TreeReader } from "../atspi/tree-reader";
import { has } from "../atspi/vocabulary";
import type { Connections } from "../connections";
import { DriverError } from "../errors";
import { type Box, intersection, SCREEN_SPACE } from "../geometry";
import type { AppWindow } from "../targets/applications";
import type { Subject } from "../targets/subject";
import { listPopups } from "../x11/windows";
import { scaleOf, spaceOf } from "./space";

/** Decorations and shadows make a frame differ this much from its X window. */
const FRAME_SLACK = 200;
const POPUP_SLACK = 60;
const LATE_FRAME_TRIES = 10;
const NO_TREE_REMEDY =
  "Start it without NO_AT_BRIDGE, and with QT_LINUX_ACCESSIBILITY_ALWAYS_ON=1 for Qt, ACCESSIBILITY_ENABLED=1 and " +
  "--force-renderer-accessibility for Chromium and Electron, or GNOME_ACCESSIBILITY=1 for Firefox. Or use coordinates.";

export interface WindowTree {
  application: AccessibleApplication;
  root: Element;
  /** In document order. */
  elements: Element[];
  cuts: Set<CutReason>;
}

function distance(frame: Frame, bounds: Box): number {
  const { application, extents } = frame;
  if (!extents) return Number.POSITIVE_INFINITY;
  const scale = scaleOf(frame, bounds);
  const sides =
    application.toolkit === "gtk4" ? (["width", "height"] as const) : (["x", "y", "width", "height"] as const);
  return sides.reduce((sum, side) => sum + Math.abs(extents[side] - bounds[side] / scale), 0);
}

/** Nothing links an X window to its accessible frame, so they are matched by title, place and activity. */
function frameOf(frames: readonly Frame[], window: AppWindow): Frame | undefined {
  const cost = (frame: Frame): number =>
    Math.min(distance(frame, window.bounds), FRAME_SLACK) +
    (frame.title === window.title ? 0 : FRAME_SLACK / 2) +
    (has(frame.states, "active") === window.active ? 0 : 1);
  return frames
    .filter((frame) => (frame.title && frame.title === window.title) || distance(frame, window.bounds) < FRAME_SLACK)
    .toSorted((first, second) => cost(first) - cost(second))[0];
}

export function noTreeError(name: string): DriverError {
  return new DriverError("accessibility_error", `${name} shows no accessibility tree for this window.`, {
    remediation: NO_TREE_REMEDY,
  });
}

/** Whether there is no tree to read, as opposed to an application that has one and does not answer. */
export function meansNoTree(error: unknown): boolean {
  const codes = ["unsupported_capability", "accessibility_error", "window_not_found"];
  return error instanceof DriverError && codes.includes(error.code);
}

async function findFrames(connections: Connections, { application, window }: Subject): Promise<[Frame, Frame[]]> {
  if (window.frame) {
    const frames = await listFrames(window.frame.application);
    return [window.frame, frames];
  }
  const registry = await connections.registry();
  if (registry instanceof DriverError) throw registry;
  const accessibles = await registry.applications();
  const own = accessibles.filter(({ pid }) => pid === application.pid);
  for (let tries = own.length > 0 ? LATE_FRAME_TRIES : 0; tries > 0; tries--) {
    const frames = (await Promise.all(own.map(listFrames))).flat();
    const frame = frameOf(frames, window);
    if (frame) return [frame, frames];
    await Bun.sleep(30);
  }
  // A sandboxed application has another pid on the bus than on the display.
  const others = await Promise.all(accessibles.map((each) => briefly(listFrames(each))));
  for (const frames of others) {
    const frame = frames?.find((each) => each.title === window.title && distance(each, window.bounds) < FRAME_SLACK);
    if (frames && frame?.title) return [frame, frames];
  }
  throw noTreeError(application.name);
}

async function openPopups(connections: Connections, { application }: Subject, frames: Frame[]): Promise<Frame[]> {
  const x = (await connections.display())?.x;
  if (!x) return frames.filter(({ role, states }) => /^(window|popup menu|menu)$/.test(role) && has(states, "showing"));
  const popups = (await listPopups(x)).filter(({ pid, type }) => pid === application.pid && type !== "tooltip");
  return frames.filter((frame) => popups.some(({ bounds }) => distance(frame, bounds) < POPUP_SLACK));
}

export function asAccessibilityError(error: unknown, name: string): unknown {
  if (error instanceof BusSilence) return new DriverError("app_unavailable", `${name} does not answer.`);
  if (error instanceof BusError) return new DriverError("accessibility_error", `${name}: ${messageOf(error)}`);
  return error;
}

/** The elements that a window shows, with those of its application's open menus. */
export async function readWindowTree(
  connections: Connections,
  subject: Subject,
  options: Omit<ReadOptions, "space">,
): Promise<WindowTree> {
  try {
    const [frame, frames] = await findFrames(connections, subject);
    await frame.application.wake();
    const { window } = subject;
    const x = (await connections.display())?.x;
    const space = x && window.client ? await spaceOf(x, frame, window.client) : SCREEN_SPACE;
    const reader = new TreeReader(frame.application, { ...options, space });
    const [root, popups] = await Promise.all([
      reader.read(frame.ref, window.client?.bounds, false),
      openPopups(connections, subject, frames),
    ]);
    if (!root) throw new DriverError("window_not_found", "The window has closed.");
    for (const popup of popups) {
      const element = await reader.read(popup.ref, undefined, true);
      if (element && flatten(element).some(({ name }) => name)) root.children.push(element);
    }
    root.box = window.client ? intersection(root.box ?? window.bounds, window.bounds) : root.box;
    return { application: frame.application, root, elements: flatten(root), cuts: reader.cuts };
  } catch (error) {
    throw asAccessibilityError(error, subject.application.name);
  }
}
