import type { Connections } from "../connections";
import { type Box, contains, type Point } from "../geometry";
import { listApplications } from "../targets/applications";
import type { Subject } from "../targets/subject";
import { PASSIVE_POPUPS } from "../x11/grab";
import { type ClientWindow, listPopups, unlessGone } from "../x11/windows";

export interface SceneWindow extends Subject {
  id: number;
  /** With the window manager's decorations. */
  frame: Box;
}

/** The windows of an X11 desktop at one moment. */
export interface Scene {
  /** The lowest first. */
  windows: SceneWindow[];
  /** Open menus and lists, without tooltips. */
  popups: ClientWindow[];
}

export async function readScene(connections: Connections): Promise<Scene> {
  const x = await connections.requireDisplay("following windows");
  const [applications, popups, stacking] = await Promise.all([
    listApplications(connections),
    listPopups(x),
    x.numbers(x.root, "_NET_CLIENT_LIST_STACKING"),
  ]);
  const subjects = applications.flatMap((application) =>
    application.windows.map((window) => ({ application, window })),
  );
  const windows = await Promise.all(
    subjects.map(async (subject): Promise<SceneWindow> => {
      const { bounds, client } = subject.window;
      const id = client?.id ?? 0;
      const [left = 0, right = 0, top = 0, bottom = 0] =
        (await x.numbers(id, "_NET_FRAME_EXTENTS").catch(unlessGone)) ?? [];
      const [width, height] = [bounds.width + left + right, bounds.height + top + bottom];
      return { ...subject, id, frame: { x: bounds.x - left, y: bounds.y - top, width, height } };
    }),
  );
  return {
    windows: windows.sort((first, second) => stacking.indexOf(first.id) - stacking.indexOf(second.id)),
    popups: popups.filter(({ type }) => !PASSIVE_POPUPS.has(type)),
  };
}

export function activeWindow({ windows }: Scene): SceneWindow | undefined {
  return windows.find(({ window }) => window.active);
}

export function isUnderPopup({ popups }: Scene, point: Point): boolean {
  return popups.some(({ bounds }) => contains(bounds, point));
}

/** The window that a press at `point` is meant for. An open menu takes every press, on behalf of the active window. */
export function windowAt(scene: Scene, point: Point): SceneWindow | undefined {
  const below = scene.windows.findLast(({ window, frame }) => !window.minimized && contains(frame, point));
  const active = scene.popups.length > 0 ? activeWindow(scene) : undefined;
  return isUnderPopup(scene, point) ? (active ?? below) : (below ?? active);
}
