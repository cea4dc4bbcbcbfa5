import { closeSync, existsSync, openSync, readSync, statSync } from "node:fs";
import { errnoOf, messageOf, refusal } from "../core/errors";
import { type FileTree, MAX_FILE_BYTES, memoryTree } from "../host/file-tree";
import { folderTree } from "../host/folder-tree";
import { basename, dirname } from "../host/path";
import { realPath, systemPath } from "../host/path-bytes";

export interface Side {
  tree: FileTree;
  path: string;
  /** The physical path, when a folder was named. */
  folder?: string;
}

const STANDARD_INPUT = ["-", "/dev/stdin"];
/** How shells spell `<(command)`. Any other pipe may never have a writer. */
const INHERITED = /^\/(?:dev|proc\/self)\/fd\/\d+$/;

/** Reads one byte past the limit at most, which is enough to know that there is too much. */
function readStream(given: string): Uint8Array {
  const descriptor = STANDARD_INPUT.includes(given) ? 0 : openSync(given, "r");
  const bytes = Buffer.allocUnsafe(MAX_FILE_BYTES + 1);
  let length = 0;
  for (let read = 1; read > 0 && length < bytes.length; length += read)
    read = readSync(descriptor, bytes, length, bytes.length - length, null);
  if (descriptor !== 0) closeSync(descriptor);
  return bytes.subarray(0, length);
}

/**
 * A path that the user named, with its links followed. A stream has no name to settle its format, so it goes by
 * `streamName`. /dev/null is a file that does not exist, as it is to git and patch.
 */
export function openPath(given: string, streamName = "-"): Side {
  const held = (bytes: Uint8Array | null): Side => ({
    tree: memoryTree(new Map([[streamName, bytes]])),
    path: streamName,
  });
  if (given === "/dev/null") return held(null);
  try {
    if (STANDARD_INPUT.includes(given) || INHERITED.test(given)) return held(readStream(given));
    const real = realPath(given);
    const found = statSync(systemPath(real));
    if (found.isDirectory()) return { tree: folderTree(real), path: "", folder: real };
    if (found.isFile()) return { tree: folderTree(dirname(real)), path: basename(real) };
  } catch (error) {
    // Bun resolves a path through /proc.
    if (!existsSync("/proc/self"))
      throw refusal("proc_missing", "/proc is not mounted.", "Run: mount -t proc proc /proc");
    if (errnoOf(error) === "ENOENT") throw refusal("path_not_found", `${given} does not exist.`, "Check the path.");
    throw refusal(
      "path_unreadable",
      `${given} cannot be read: ${messageOf(error)}`,
      "Check the path and its permissions.",
    );
  }
  throw refusal("not_a_file", `${given} is a pipe, a device or a socket.`, "Name a file, or - for standard input.");
}
