import type { ApplicationPackage } from "../capture-format/application";
import type { Variables } from "../host/programs";

/** What makes each toolkit draw through X11. Most would find a Wayland compositor even without WAYLAND_DISPLAY. */
const X11_BACKENDS = {
  // Chromium, Electron and GLFW go by the session's type.
  XDG_SESSION_TYPE: "x11",
  ELECTRON_OZONE_PLATFORM_HINT: "x11",
  GDK_BACKEND: "x11",
  CLUTTER_BACKEND: "x11",
  QT_QPA_PLATFORM: "xcb",
  MOZ_ENABLE_WAYLAND: "0",
  SDL_VIDEODRIVER: "x11",
  SDL_VIDEO_DRIVER: "x11",
  FLTK_BACKEND: "x11",
  ELM_DISPLAY: "x11",
  // The launchers of snaps.
  DISABLE_WAYLAND: "1",
};

/** The environment in which an application shows its windows on DISPLAY, which under Wayland is Xwayland. */
export function onX11(env: Variables, installed: ApplicationPackage): Variables {
  const { WAYLAND_DISPLAY: _name, WAYLAND_SOCKET: _descriptor, ...others } = env;
  // A flatpak with `fallback-x11` is let at X11 only when no compositor is found, under the default name either.
  return { ...others, ...X11_BACKENDS, ...(installed.kind === "flatpak" && { WAYLAND_DISPLAY: "wayland-none" }) };
}
