import type { Frame } from "../atspi/frames";
import { type Box, SCREEN_SPACE, type Space } from "../geometry";
import type { XConnection } from "../x11/connection";
import type { ClientWindow } from "../x11/windows";

/** A ratio this close to 1 comes from a border, and not from a scale. */
const UNSCALED_WITHIN = 0.02;

/**
 * How many pixels a frame's unit has, on a scaled display. GTK knows only whole scales, and may count the decorations in. Qt
 * and Chromium take any scale, and their frame is just the X window, so both of its sides must tell the same.
 */
export function scaleOf({ application, extents }: Frame, bounds: Box): number {
  if (!extents) return 1;
  const [long, short] = bounds.width >= bounds.height ? (["width", "height"] as const) : (["height", "width"] as const);
  const exact = bounds[long] / Math.max(1, extents[long]);
  const isFractional = application.toolkit === "qt" || application.toolkit === "browser";
  if (isFractional && Math.abs(extents[short] * exact - bounds[short]) <= 2 * exact + 1)
    return Math.abs(exact - 1) < UNSCALED_WITHIN ? 1 : exact;
  return Math.max(1, Math.round(bounds.width / Math.max(1, extents.width)));
}

/** How the places that a frame and its elements report lie on the screen. */
export async function spaceOf(x: XConnection, frame: Frame, { id, bounds }: ClientWindow): Promise<Space> {
  const { application, extents } = frame;
  if (!extents) return SCREEN_SPACE;
  if (application.toolkit === "gtk4") {
    // It counts from the window's own corner, and leaves the shadow out.
    const [left, right = 0, top] = await x.numbers(id, "_GTK_FRAME_EXTENTS");
    const scale = scaleOf(frame, { ...bounds, width: bounds.width - (left ?? 0) - right });
    return {
      scale,
      x: bounds.x - extents.x * scale + (left ?? (bounds.width - extents.width * scale) >> 1),
      y: bounds.y - extents.y * scale + (top ?? (bounds.height - extents.height * scale) >> 1),
    };
  }
  const scale = scaleOf(frame, bounds);
  // On a second monitor the units do not start at the screen's corner, so a frame that is the X window is pinned to that.
  const isWindow = application.toolkit !== "other" && Math.abs(extents.height * scale - bounds.height) <= 2 * scale + 1;
  if (scale === 1 || !isWindow) return { ...SCREEN_SPACE, scale };
  return { scale, x: bounds.x - extents.x * scale, y: bounds.y - extents.y * scale };
}
