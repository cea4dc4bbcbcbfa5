import type { XConnection } from "../driver/x11/connection";
import { listWindows, topLevelOf } from "../driver/x11/windows";

/** In pixels. No application can be worked in a window with a shorter side. */
const USABLE_SIDE = 100;
/** A side that fell from above this to below the usable in one step was restored, and not dragged there. */
const LARGE_SIDE = 400;
const SHARE_OF_SCREEN = 0.75;

async function enlarge(x: XConnection, frame: number): Promise<void> {
  const screen = await x.screen();
  const width = Math.round(screen.width * SHARE_OF_SCREEN);
  const height = Math.round(screen.height * SHARE_OF_SCREEN);
  const centered = { x: (screen.width - width) >> 1, y: (screen.height - height) >> 1, width, height };
  for (const { id, type, states } of await listWindows(x)) {
    // The window inside shrinks after its frame, so its own size does not tell whether it was only rolled up.
    if (type !== "normal" || states.includes("shaded")) continue;
    if ((await topLevelOf(x, id)) === frame) x.send("ConfigureWindow", id, centered);
  }
}

/**
 * A window that starts maximized may never have had another size: LibreOffice's is restored to 24×26 pixels. For as long
 * as `x` is open and watches the root window, such a window gets three quarters of the screen instead.
 */
export function keepRestoredWindowsUsable(x: XConnection): void {
  const large = new Set<number>();
  x.onEvent((event) => {
    if (event.name !== "ConfigureNotify") return;
    const side = Math.min(event.width, event.height);
    if (side >= LARGE_SIDE) large.add(event.wid1);
    // The window or the display may go at any moment, and there is nothing to enlarge then.
    else if (large.delete(event.wid1) && side < USABLE_SIDE) enlarge(x, event.wid1).catch(() => {});
  });
}
