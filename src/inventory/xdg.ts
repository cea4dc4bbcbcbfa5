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
