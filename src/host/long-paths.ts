import { closeSync, constants, openSync } from "node:fs";
import { systemPath } from "./path-bytes";

/** Linux takes a path of 4,095 bytes, and a character has at most three for each of its UTF-16 units. */
const SURELY_SHORT = 1300;
/** Names a folder without opening it, and so needs no permission on it. */
export const O_PATH = 0o10000000;

/**
 * Runs `use` with a spelling of `path` that the system takes, however long the path is. Folders can be nested past any
 * limit, and what lies down there must not pass for absent.
 */
export function atPath<T>(path: string, use: (reachable: string) => T): T {
  const cut = path.length > SURELY_SHORT ? path.lastIndexOf("/", SURELY_SHORT) : -1;
  // No name is that long, so the system's own error is the right one.
  if (cut < SURELY_SHORT / 2) return use(path);
  const folder = openSync(systemPath(path.slice(0, cut)), O_PATH | constants.O_DIRECTORY);
  try {
    return atPath(`/proc/self/fd/${folder}${path.slice(cut)}`, use);
  } finally {
    closeSync(folder);
  }
}
