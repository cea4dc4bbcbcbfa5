import { join } from "../host/path";
import type { Variables } from "../host/programs";
import type { DisplayAddress } from "./x11/address";

/** Everything that a driver knows about its desktop. It reads no variables of its own process. */
export interface DesktopAccess extends DisplayAddress {
  /** The session bus's address, such as `unix:path=/run/user/1000/bus`. */
  sessionBus?: string;
  /** The accessibility bus's address. By default the session bus, then the X server, is asked for it. */
  accessibilityBus?: string;
  wayland?: boolean;
  /** Parts of names to block, beside the password managers. */
  blockedApplications?: readonly string[];
  /** An environment's desktop. Nothing on it is the user's, so `act` blocks nothing there. */
  isEnvironment?: boolean;
  /** Where the episode's ending goes. Once that is there, no action is taken. */
  endingFile?: string;
  /** The process below which a private desktop runs everything. */
  sessionPid?: number | undefined;
}

/** The desktop that a program started with these variables would use. */
export function desktopAccessOf(env: Variables): DesktopAccess {
  return {
    display: env.DISPLAY,
    authorityFile: env.XAUTHORITY || (env.HOME && join(env.HOME, ".Xauthority")),
    sessionBus:
      env.DBUS_SESSION_BUS_ADDRESS ||
      (env.XDG_RUNTIME_DIR && `unix:path=${encodeURIComponent(join(env.XDG_RUNTIME_DIR, "bus"))}`),
    accessibilityBus: env.AT_SPI_BUS_ADDRESS,
    endingFile: env.REA_ENDING || undefined,
    sessionPid: Number(env.REA_DESKTOP_SESSION) || undefined,
    wayland: env.XDG_SESSION_TYPE === "wayland" || (Boolean(env.WAYLAND_DISPLAY) && env.XDG_SESSION_TYPE !== "x11"),
  };
}
