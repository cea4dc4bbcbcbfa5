import { statSync } from "node:fs";
import { type Application, hasClassOf } from "../capture-format/application";
import { refusal } from "../core/errors";
import { isAbsolute, resolve } from "../host/path";
import { requireFreshFolder } from "../host/private-files";
import type { Variables } from "../host/programs";
import { homeFolder } from "../host/settings";
import { killedCaptureIn } from "./output-folder";
import type { CaptureRequest } from "./request";
import type { WindowList } from "./watch/window-list";

// The refusals of a capture. None of them has written or launched anything.

export function checkRequest(request: CaptureRequest): void {
  if (process.platform !== "linux") {
    throw refusal(
      "unsupported_host",
      "A capture needs Linux.",
      "Run it on the Linux desktop that has the application.",
    );
  }
  const paths = { "--output": [request.output], "--state-path": request.statePaths, "--exclude": request.excludes };
  for (const [flag, values] of Object.entries(paths)) {
    if (values.includes("")) throw refusal("usage", `${flag} was given an empty value.`, "Name a path.");
  }
  if (!request.env.DISPLAY) {
    throw refusal(
      "no_display",
      "DISPLAY is not set, so there is no X11 desktop to launch the application on.",
      "Run this in a terminal of an X11 session, or of a Wayland one with Xwayland. `rea build` needs no display.",
    );
  }
  const home = homeFolder(request.env);
  if (!statSync(home, { throwIfNoEntry: false })?.isDirectory()) {
    throw refusal(
      "no_home",
      `The home folder ${home} is not a folder.`,
      "Set HOME to the folder that the application keeps its files in.",
    );
  }
  const output = resolve(request.cwd, request.output);
  requireFreshFolder(output, killedCaptureIn(output));
}

export function findXprop(env: Variables): string {
  const named = env.REA_XPROP_COMMAND;
  const PATH = (env.PATH ?? "/usr/bin:/bin").split(":").filter(isAbsolute).join(":");
  const found = Bun.which(named || "xprop", { PATH });
  if (found) return found;
  throw named
    ? refusal(
        "xprop_missing",
        `REA_XPROP_COMMAND names ${named}, which is not a program.`,
        "Set it to the path of xprop, or unset it.",
      )
    : refusal(
        "xprop_missing",
        "xprop, which lists the windows, is not on PATH.",
        "Install it: sudo apt-get install x11-utils",
      );
}

export async function checkDesktop(
  windowList: WindowList,
  application: Application,
  signal: AbortSignal,
): Promise<void> {
  const reading = await windowList.read();
  signal.throwIfAborted();
  if (reading.state === "no_manager") {
    throw refusal(
      "no_window_manager",
      `The windows cannot be listed: ${reading.reason}.`,
      "Start a window manager that follows EWMH, such as Openbox.",
    );
  }
  if (reading.state !== "read") {
    throw refusal(
      "windows_unreadable",
      `The window list cannot be read: ${reading.reason}`,
      "Check that DISPLAY names a running X server: `xprop -root` should answer.",
    );
  }
  const open = reading.windows.find((window) => hasClassOf(application, window));
  if (!open) return;
  throw refusal(
    "application_already_open",
    `${application.name} already has a window open (${JSON.stringify(open.title ?? open.id)}, class ${open.class ?? open.instance}).`,
    "Close it, so that the capture sees the application from its start.",
  );
}
