import { chmodSync, closeSync, constants, fstatSync, openSync } from "node:fs";
import { O_PATH } from "../host/long-paths";
import { listNames, systemPath } from "../host/path-bytes";

/**
 * Gives the owner back the right to read everything in a desktop's home. Modes are no part of a verdict, and an agent that
 * took the right away in a file dialog would otherwise turn a fail into "undecided". It goes by descriptors, so that an
 * application which is still running cannot lead it out of the home with a link.
 */
export function restoreReadAccess(path: string): void {
  let descriptor: number | undefined;
  try {
    descriptor = openSync(systemPath(path), O_PATH | constants.O_NOFOLLOW);
    const found = fstatSync(descriptor);
    const needed = found.isDirectory() ? 0o500 : found.isFile() ? 0o400 : 0;
    const pinned = `/proc/self/fd/${descriptor}`;
    if ((found.mode & needed) !== needed) chmodSync(pinned, (found.mode & 0o7777) | needed);
    if (found.isDirectory()) for (const name of listNames(pinned)) restoreReadAccess(`${pinned}/${name}`);
  } catch {
    // It has gone, or it stays unreadable, which the grade then says.
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}
