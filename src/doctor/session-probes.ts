import { existsSync } from "node:fs";
import { messageOf } from "../core/errors";
import { Connections } from "../driver/connections";
import type { DesktopAccess } from "../driver/desktop-access";
import { DriverError } from "../driver/errors";
import { ContextStore } from "../driver/observing/contexts";
import { XConnection } from "../driver/x11/connection";
import { hasWindowManager } from "../driver/x11/windows";
import { gap, type Observation, ok, uninstalled, untried } from "./finding";

const START_A_DISPLAY = "Xvfb :99 & export DISPLAY=:99  # or use a terminal of an X11 session";
const NAME_THE_COOKIE = "export XAUTHORITY=FILE  # the one that the desktop's own terminals have";
const USE_X11 = "rea run BUNDLE --show  # a private X11 desktop; or log in to an X11 session";
export const THROUGH_XWAYLAND = gap("this is a Wayland session, which the driver uses through Xwayland", USE_X11);

export async function probeDisplay(desktop: DesktopAccess): Promise<Record<"display" | "window_manager", Observation>> {
  try {
    using x = await XConnection.open(desktop);
    const { width, height } = await x.screen();
    return {
      display: ok(`${desktop.display}, ${width}×${height}`),
      window_manager: (await hasWindowManager(x))
        ? ok("it lists its windows")
        : gap("none publishes _NET_CLIENT_LIST", "openbox &  # or any other that follows EWMH"),
    };
  } catch (error) {
    const isDenied = error instanceof DriverError && error.code === "permission_denied";
    return {
      display: gap(messageOf(error), isDenied ? NAME_THE_COOKIE : START_A_DISPLAY),
      window_manager: untried("a display"),
    };
  }
}

/** Asks the driver, so that the two cannot disagree. */
export async function probeWayland(desktop: DesktopAccess): Promise<Observation> {
  const connections = new Connections(desktop, new ContextStore());
  const { isWayland, rootless } = await connections.display().then(
    (display) => ({ isWayland: !display, rootless: display?.rootless }),
    () => ({ isWayland: false, rootless: false }),
  );
  connections.close();
  if (rootless) return THROUGH_XWAYLAND;
  return isWayland
    ? gap("this is a Wayland session, whose screen and input the driver cannot use", USE_X11)
    : ok("not in use");
}

export async function probeAccessibilityBus(desktop: DesktopAccess): Promise<Observation> {
  const session = new Connections(desktop, new ContextStore());
  const registry = await session.registry().finally(() => session.close());
  if (!(registry instanceof DriverError)) return ok("it answers");
  return registry.message.includes("ServiceUnknown")
    ? uninstalled("the session bus does not know it", "at-spi2-core")
    : gap(registry.message, "dbus-run-session -- bash");
}

const AT_SPI_SERVICE = "/usr/share/dbus-1/services/org.a11y.Bus.service";

/** A private desktop's session bus starts its own accessibility bus from this file. */
export function probeAtSpi(): Observation {
  return existsSync(AT_SPI_SERVICE) ? ok("installed") : uninstalled("not installed", "at-spi2-core");
}
