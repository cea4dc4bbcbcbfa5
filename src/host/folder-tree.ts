import { closeSync, constants, fstatSync, lstatSync, openSync, readFileSync, readlinkSync } from "node:fs";
import { errnoOf, messageOf } from "../core/errors";
import { type FileReading, type FileTree, isWithin, type Listing, MAX_FILE_BYTES } from "./file-tree";
import { atPath } from "./long-paths";
import { dirname, isAbsolute, join, resolve } from "./path";
import { listNames, pathFromBytes, systemPath } from "./path-bytes";

const MAX_LINKS = 40;
const ABSENT_ERRNOS = new Set(["ENOENT", "ENOTDIR", "ENAMETOOLONG"]);

const statusOf = (path: string) => atPath(path, (reachable) => lstatSync(systemPath(reachable)));

/** Resolves links one step at a time, without looking outside `root`. Undefined for a link that leaves it or loops. */
function resolveInside(root: string, path: string): string | undefined {
  const pending = path.split("/").reverse();
  let current = root;
  let links = 0;
  for (let name = pending.pop(); name !== undefined; name = pending.pop()) {
    if (name === ".." && current === root) return undefined;
    const next = name === ".." ? dirname(current) : join(current, name);
    if (next === root || !statusOf(next).isSymbolicLink()) {
      current = next;
      continue;
    }
    let target = pathFromBytes(atPath(next, (link) => readlinkSync(systemPath(link), "buffer")));
    if (++links > MAX_LINKS || (isAbsolute(target) && !isWithin(target, root))) return undefined;
    if (isAbsolute(target)) [current, target] = [root, target.slice(root.length)];
    pending.push(...target.split("/").reverse());
  }
  return current;
}

function readInside(root: string, path: string): FileReading {
  const resolved = resolveInside(root, path);
  if (resolved === undefined) return { state: "not_file", type: "symlink" };
  if (resolved === root) return { state: "not_file", type: "directory" };
  const found = statusOf(resolved);
  if (!found.isFile()) return { state: "not_file", type: found.isDirectory() ? "directory" : "other" };
  const flags = constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK;
  const descriptor = atPath(resolved, (file) => openSync(systemPath(file), flags));
  try {
    const { size } = fstatSync(descriptor);
    return size > MAX_FILE_BYTES ? { state: "too_large", size } : { state: "file", bytes: readFileSync(descriptor) };
  } finally {
    closeSync(descriptor);
  }
}

function listInside(root: string, folder: string): Listing {
  const listing: Listing = { paths: [] };
  const attempt = (step: () => void): void => {
    try {
      step();
    } catch (error) {
      if (!ABSENT_ERRNOS.has(errnoOf(error) ?? "")) listing.incomplete ??= messageOf(error);
    }
  };
  const visit = (physical: string, relative: string): void => {
    for (const name of atPath(physical, listNames)) {
      const path = relative === "" ? name : `${relative}/${name}`;
      attempt(() => {
        if (statusOf(`${physical}/${name}`).isDirectory()) visit(`${physical}/${name}`, path);
        else listing.paths.push(path);
      });
    }
  };
  attempt(() => {
    const start = resolveInside(root, folder);
    if (start !== undefined) visit(start, folder);
  });
  listing.paths.sort();
  return listing;
}

/** The files under a folder. Reading changes nothing, never blocks on a FIFO and never follows a link out of it. */
export function folderTree(folder: string): FileTree {
  const root = resolve(folder);
  return {
    list: (below) => listInside(root, below),
    read(path) {
      try {
        return readInside(root, path);
      } catch (error) {
        if (ABSENT_ERRNOS.has(errnoOf(error) ?? "")) return { state: "absent" };
        return { state: "unknown", reason: messageOf(error) };
      }
    },
  };
}
