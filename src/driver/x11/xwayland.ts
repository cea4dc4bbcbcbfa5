import { DriverError } from "../errors";
import type { XConnection } from "./connection";
import { readPixels } from "./pixels";

/** Whether this is Xwayland 23.1 or later. From 23.2 on, it may hand our input to the compositor, which asks the user. */
export async function isRecentXwayland(x: XConnection): Promise<boolean> {
  return Boolean((await x.request("QueryExtension", "XWAYLAND")).present);
}

/** Whether the root window has no pixels, because a Wayland compositor puts the screen together from each window's own. */
export function isRootless(x: XConnection): Promise<boolean> {
  return readPixels(x, { x: 0, y: 0, width: 1, height: 1 }).then(
    () => false,
    (error: unknown) => !(error instanceof DriverError),
  );
}
