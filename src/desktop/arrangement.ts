import type { Point } from "../driver/geometry";
import type { XConnection } from "../driver/x11/connection";
import {
  type ClientWindow,
  ping,
  requestActivation,
  requestPlace,
  unlessGone,
  waitForWindows,
} from "../driver/x11/windows";

// Where the main windows of several applications lie: from the top left to the bottom right, with the first on top.

const FOCUS_MS = 5000;

interface Place {
  window: ClientWindow;
  /** The frame's corner. */
  corner: Point;
  /** From there to the window's own corner. */
  inset: Point;
}

/** A window that fills the screen has no place. */
async function placesOf(x: XConnection, windows: readonly ClientWindow[]): Promise<Place[]> {
  const screen = await x.screen();
  const places = windows.map(async (window, at) => {
    const [left = 0, right = 0, top = 0, bottom = 0] =
      (await x.numbers(window.id, "_NET_FRAME_EXTENTS").catch(unlessGone)) ?? [];
    const along = (room: number) => Math.round((Math.max(0, room) * at) / (windows.length - 1));
    const corner = {
      x: along(screen.width - window.bounds.width - left - right),
      y: along(screen.height - window.bounds.height - top - bottom),
    };
    return { window, corner, inset: { x: left, y: top } };
  });
  const fillsScreen = ({ states }: ClientWindow) => states.some((state) => /^(maximized|fullscreen)/.test(state));
  return (await Promise.all(places)).filter(({ window }) => !fillsScreen(window));
}

const hasFocus = (all: readonly ClientWindow[], id: number | undefined): boolean =>
  all.some((each) => each.active && [each.id, each.transientFor].includes(id));

export async function arrange(x: XConnection, windows: readonly ClientWindow[], signal: AbortSignal): Promise<void> {
  const wait = { timeoutMs: FOCUS_MS, signal };
  for (const { window, corner } of await placesOf(x, windows)) await requestPlace(x, window.id, corner);
  let previous = windows.map(({ id }) => id);
  // The last ends up at the bottom by itself.
  for (const { id } of windows.slice(0, -1).toReversed()) {
    // An application takes the focus when it reads that it was offered, which a slow one does after the next offer.
    await Promise.all(previous.map((each) => each !== id && ping(x, each, wait)));
    await requestActivation(x, id);
    await waitForWindows(x, (all) => hasFocus(all, id) || !all.some((each) => each.id === id), wait);
    previous = [id];
  }
}

/** Whether the main `windows` are as `arrange` leaves them, among `all` windows. */
export async function isArranged(
  x: XConnection,
  windows: readonly ClientWindow[],
  all: readonly ClientWindow[],
): Promise<boolean> {
  // By its gravity, a window takes the corner that it was given as its frame's or as its own.
  const liesThere = ({ window: { bounds }, corner, inset }: Place) =>
    [0, inset.x].includes(bounds.x - corner.x) && [0, inset.y].includes(bounds.y - corner.y);
  return hasFocus(all, windows[0]?.id) && (await placesOf(x, windows)).every(liesThere);
}
