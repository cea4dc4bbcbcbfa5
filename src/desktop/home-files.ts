import { chmodSync, constants, copyFileSync, lstatSync, readlinkSync, symlinkSync } from "node:fs";
import { errnoOf } from "../core/errors";
import { atPath } from "../host/long-paths";
import { join } from "../host/path";
import { listNames, systemPath } from "../host/path-bytes";
import { makePrivateFolder } from "../host/private-files";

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
