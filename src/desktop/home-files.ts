import { chmodSync, constants, copyFileSync, lstatSync, readlinkSync, symlinkSync } from "node:fs";
import { errnoOf } from "../core/errors";
import { folderTree } from "../host/folder-tree";
import { atPath } from "../host/long-paths";
import { join } from "../host/path";
import { listNames, systemPath } from "../host/path-bytes";
import { makePrivateFolder } from "../host/private-files";
import type { Desktop } from "./desktop";

const LOOK_MS = 250;
const SETTLE_LIMIT_MS = 15_000;

function fingerprint(home: string): string {
  const describe = (path: string): string => {
    try {
      const { size, ctimeNs, ino } = atPath(join(home, path), (file) => lstatSync(systemPath(file), { bigint: true }));
      return `${path}\0${size} ${ctimeNs} ${ino}`;
    } catch {
      return path;
    }
  };
  return folderTree(home).list("").paths.map(describe).join("\0");
}

/** Waits until no file of the home has changed for `quietMs` and no process is at work. False when that never came. */
export async function settleFiles(desktop: Desktop, quietMs: number, signal: AbortSignal): Promise<boolean> {
  let before = fingerprint(desktop.home);
  let changedAt = performance.now();
  const deadline = changedAt + quietMs + SETTLE_LIMIT_MS;
  for (;;) {
    const rested = await desktop.processes.restedFor(Math.min(quietMs, LOOK_MS));
    signal.throwIfAborted();
    const [now, after] = [performance.now(), fingerprint(desktop.home)];
    if (after !== before) [changedAt, before] = [now, after];
    const quiet = now - changedAt >= quietMs;
    if ((quiet && rested) || now > deadline) return quiet;
  }
}

/** Copies files, folders and links, as private ones, into `to`. Links are not followed; sockets and FIFOs are left. */
export function copyHome(from: string, to: string): void {
  atPath(from, (source) => atPath(to, (target) => copyFolder(source, target)));
}

function copyFolder(from: string, to: string): void {
  makePrivateFolder(to);
  for (const name of listNames(from)) {
    const [source, target] = [systemPath(join(from, name)), systemPath(join(to, name))];
    try {
      const found = lstatSync(source);
      if (found.isDirectory()) copyHome(join(from, name), join(to, name));
      else if (found.isSymbolicLink()) symlinkSync(readlinkSync(source, "buffer"), target);
      else if (found.isFile()) {
        copyFileSync(source, target, constants.COPYFILE_EXCL | constants.COPYFILE_FICLONE);
        chmodSync(target, 0o600 | (found.mode & 0o100));
      }
    } catch (error) {
      // A running application may remove a temporary file at any moment.
      if (errnoOf(error) !== "ENOENT") throw error;
    }
  }
}
