/**
 * Chromium's sandbox needs user namespaces, which neither a container nor Ubuntu grants inside rea's own sandbox.
 * --test-type hides the bar that warns of this, which would move the page. A container's /dev/shm is too small.
 */
export const BROWSER_FLAGS = [
  "--no-sandbox",
  "--test-type",
  "--disable-dev-shm-usage",
  "--force-renderer-accessibility",
];

/** What every program on a private desktop starts with, so that it behaves alike on every host. */
export const TOOLKIT_VARIABLES = {
  LANG: "C.UTF-8",
  TZ: "UTC",
  XDG_SESSION_TYPE: "x11",
  // Qt, Chromium and Firefox publish their accessibility trees only when asked to.
  QT_LINUX_ACCESSIBILITY_ALWAYS_ON: "1",
  ACCESSIBILITY_ENABLED: "1",
  GNOME_ACCESSIBILITY: "1",
  // These reach a browser behind any launcher, and also while a recipe is captured, before a bundle has a command.
  CHROME_EXTRA_FLAGS: BROWSER_FLAGS.join(" "),
  ELECTRON_DISABLE_SANDBOX: "1",
  QTWEBENGINE_DISABLE_SANDBOX: "1",
  // Otherwise the desktop would differ by whether the host has gvfs, whose daemons also mount into the runtime folder.
  GIO_USE_VFS: "local",
};
