import type { WindowPlace } from "../bundle/variants/start";
import type { ScreenSize } from "../core/screen-size";
import { within } from "../core/within";
import type { Desktop } from "../desktop/desktop";
import { awaitMainWindow, type Readiness } from "../desktop/main-window";
import type { Box } from "../driver/geometry";
import { XConnection } from "../driver/x11/connection";
import { type ClientWindow, listWindows, requestMaximized, requestPlace, waitForWindows } from "../driver/x11/windows";

/** A side is from this much smaller to this much larger than the application would have it. */
const SIZE_SPREAD = 0.15;
/** In pixels. What the window manager draws around a window. */
const FRAME = { width: 2, height: 26 };
/** An application that never stops drawing gets only a moment. A window manager may refuse a place, and then nothing happens. */
const WAIT_MS = { redrawing: 60_000, restless: 500, moving: 2000 };

/** It stays on the screen even at its own size, which a replay gives it back before a click. */
export function boxFor(own: ScreenSize, screen: ScreenSize, place: WindowPlace): Box {
  const along = (side: "width" | "height", share: number): [position: number, length: number] => {
    const room = screen[side] - FRAME[side];
    const [least, most] = [own[side] * (1 - SIZE_SPREAD), Math.min(room, own[side] * (1 + SIZE_SPREAD))];
    const length = Math.round(Math.min(room, least + (most - least) * place[side]));
    return [Math.round(Math.max(0, room - Math.max(length, own[side])) * share), length];
  };
  const [[x, width], [y, height]] = [along("width", place.x), along("height", place.y)];
  return { x, y, width, height };
}

/** Moves and resizes a window that is ready, and resolves when it is ready again. */
export async function placeWindow(
  desktop: Desktop,
  { window, settled }: Readiness,
  place: WindowPlace,
  signal: AbortSignal,
): Promise<void> {
  using x = await XConnection.open(desktop.address);
  x.closeWhenSilentFor();
  const over = new AbortController();
  const expected = { windowClass: window.className, titleSigns: [window.title] };
  const redrawn = () =>
    within(
      settled ? WAIT_MS.redrawing : WAIT_MS.restless,
      awaitMainWindow(x, desktop.processes, expected, AbortSignal.any([signal, over.signal])),
      signal,
    );
  const change = async (request: () => Promise<void>): Promise<void> => {
    const shape = (all: readonly ClientWindow[]) =>
      JSON.stringify(all.flatMap(({ id, bounds, states }) => (id === window.id ? [bounds, states] : [])));
    const before = shape(await listWindows(x));
    await request();
    await waitForWindows(x, (all) => shape(all) !== before || undefined, { timeoutMs: WAIT_MS.moving, signal });
    await redrawn();
  };
  try {
    if (window.states.includes("maximized_vert")) await change(() => requestMaximized(x, window.id, false));
    const box = boxFor(window.bounds, await x.screen(), place);
    await change(() => requestPlace(x, window.id, box));
  } finally {
    over.abort();
  }
}
