import { sha256 } from "../core/sha256";
import { join } from "../host/path";
import { selfCommand, type Variables } from "../host/programs";
import { readSettings } from "../host/settings";
import { handOverClipboard } from "./acting/clipboard-holder";
import { desktopAccessOf } from "./desktop-access";
import { Driver } from "./driver";
import { ActionLog } from "./log/action-log";
import { ContextStore } from "./observing/contexts";
import { OPERATIONS } from "./operations/table";
import { announcer, RECORDING_VARIABLE } from "./recorder/announcements";
import { trailListener } from "./trail/listener";
import { trailIn } from "./trail/trail";

function contextFile(env: Variables): string {
  const folder = env.XDG_RUNTIME_DIR
    ? join(env.XDG_RUNTIME_DIR, "rea")
    : join(env.TMPDIR || "/tmp", `rea-${process.getuid?.()}`);
  return join(folder, `contexts-${sha256(env.DISPLAY ?? "").slice(0, 16)}.json`);
}

/**
 * Runs `use` with a driver for the desktop and the settings that `env` names. With `oneShot`, its contexts are kept for
 * the commands that follow. A clipboard that it was keeping alive goes to a detached holder.
 */
export async function withLocalDriver<T>(
  env: Variables,
  options: { log?: string; oneShot?: boolean; replaying?: boolean },
  use: (driver: Driver) => Promise<T>,
): Promise<T> {
  const { blockedApplications } = readSettings(env);
  // A replay adds its steps to the trail itself.
  const trail = options.replaying ? undefined : trailIn(env);
  using driver = new Driver(
    { ...desktopAccessOf(env), blockedApplications },
    {
      listeners: [
        ...(options.log === undefined ? [] : [new ActionLog(options.log)]),
        ...(env[RECORDING_VARIABLE] ? [announcer((name) => OPERATIONS[name].mutation)] : []),
        ...(trail ? [trailListener(trail)] : []),
      ],
      contexts: options.oneShot ? new ContextStore(contextFile(env)) : undefined,
    },
  );
  try {
    return await use(driver);
  } finally {
    await driver.releaseHeld();
    await handOverClipboard(driver, [...selfCommand(), "hold-clipboard"]);
  }
}
