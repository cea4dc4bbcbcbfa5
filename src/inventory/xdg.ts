import { isAbsolute, join, resolve } from "../host/path";
import type { Variables } from "../host/programs";

export type XdgFolders = Record<"config" | "data" | "state" | "cache", string>;

/** The user's base directories. The specification has a relative value ignored. */
export function xdgFolders(env: Variables, home: string): XdgFolders {
  const folder = (value: string | undefined, fallback: string): string =>
    value && isAbsolute(value) ? resolve(value) : join(home, fallback);
  return {
    config: folder(env.XDG_CONFIG_HOME, ".config"),
    data: folder(env.XDG_DATA_HOME, ".local/share"),
    state: folder(env.XDG_STATE_HOME, ".local/state"),
    cache: folder(env.XDG_CACHE_HOME, ".cache"),
  };
}

/** The folder of this name in each place that holds data, the user's own first. */
export function dataFolders(env: Variables, home: string, name: string): string[] {
  const shared = (env.XDG_DATA_DIRS || "/usr/local/share:/usr/share").split(":").filter((path) => isAbsolute(path));
  return [xdgFolders(env, home).data, ...shared].map((folder) => join(folder, name));
}
