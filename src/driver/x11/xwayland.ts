import { DriverError } from "../errors";
import type { XConnection } from "./connection";
import { readPixels } from "./pixels";

/**
 * Whether a Wayland compositor owns the screen, whatever the variables say. Xwayland has an extension of its name only
 * since 23.1. Before that it shows by a root window without pixels, which is also why no screenshot can be taken.
 */
export async function isXwayland(x: XConnection): Promise<boolean> {
  const [{ present }, hasNoPixels] = await Promise.all([
    x.request("QueryExtension", "XWAYLAND"),
    readPixels(x, { x: 0, y: 0, width: 1, height: 1 }).then(
      () => false,
      (error: unknown) => !(error instanceof DriverError),
    ),
  ]);
  return Boolean(present) || hasNoPixels;
}
