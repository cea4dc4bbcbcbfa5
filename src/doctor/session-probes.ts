import { messageOf } from "../core/errors";
import { findAccessibilityBus } from "../driver/atspi/registry";
import { XConnection } from "../driver/x11/connection";
import { hasWindowManager } from "../driver/x11/windows";
import { join } from "../host/path";
import type { Environment } from "../host/programs";
import { gap, type Observation, ok, uninstalled, untried } from "./finding";

const START_A_DISPLAY = "Xvfb :99 & export DISPLAY=:99  # or use a terminal of an X11 session";

export async function probeDisplay(env: Environment): Promise<Record<"display" | "window_manager", Observation>> {
  try {
    const authorityFile = env.XAUTHORITY || join(env.HOME ?? "/", ".Xauthority");
    using x = await XConnection.open({ display: env.DISPLAY, authorityFile });
    const { width, height } = await x.screen();
    return {
      display: ok(`${env.DISPLAY}, ${width}×${height}`),
      window_manager: (await hasWindowManager(x))
        ? ok("it lists its windows")
        : gap("none publishes _NET_CLIENT_LIST", "openbox &  # or any other that follows EWMH"),
    };
  } catch (error) {
    const isDenied = error instanceof Error && "code" in error && error.code === "permission_denied";
    const fix = isDenied ? "export XAUTHORITY=FILE  # the one that the desktop's own terminals have" : START_A_DISPLAY;
    return { display: gap(messageOf(error), fix), window_manager: untried("a display") };
  }
}

export function probeWayland(env: Environment): Observation {
  if (!env.WAYLAND_DISPLAY && env.XDG_SESSION_TYPE !== "wayland") return ok("not in use");
  return gap(
    "this is a Wayland session, in which rea sees only the windows that use Xwayland",
    "unset WAYLAND_DISPLAY; export XDG_SESSION_TYPE=x11 GDK_BACKEND=x11 QT_QPA_PLATFORM=xcb",
  );
}

export async function probeAccessibilityBus(env: Environment): Promise<Observation> {
  const sessionBus = env.DBUS_SESSION_BUS_ADDRESS || (env.XDG_RUNTIME_DIR && `unix:path=${env.XDG_RUNTIME_DIR}/bus`);
  const startABus = "dbus-run-session -- bash";
  if (!sessionBus) return gap("there is no session bus to ask", startABus);
  try {
    return ok(await findAccessibilityBus(sessionBus));
  } catch (error) {
    return messageOf(error).includes("ServiceUnknown")
      ? uninstalled("the session bus does not know it", "at-spi2-core")
      : gap(`the session bus cannot start it: ${messageOf(error)}`, startABus);
  }
}
