import {
  chmodSync,
  lstatSync,
  mkdirSync,
  realpathSync,
  renameSync,
  rmdirSync,
  rmSync,
  type Stats,
  statSync,
  writeFileSync,
} from "node:fs";
import { errnoOf, messageOf, refusal } from "../core/errors";
import { basename, dirname, join, resolve } from "./path";
import { listNames, systemPath } from "./path-bytes";
import { isAbandoned, removeAmong, unpublishedName } from "./unpublished";

/** Creates the folder and its missing parents, each 0700. */
export function makePrivateFolder(path: string): void {
  mkdirSync(systemPath(path), { recursive: true, mode: 0o700 });
}

/** Creates a file that must not exist yet, and its missing parents. */
export function createPrivateFile(path: string, content: string | Uint8Array, mode = 0o600): void {
  makePrivateFolder(dirname(path));
  writeFileSync(systemPath(path), content, { flag: "wx", mode });
}

/** Writes a file under another name and renames it into place, replacing what was there. */
export function publishPrivateFile(path: string, content: string | Uint8Array): void {
  const unpublished = unpublishedName(path);
  try {
    createPrivateFile(unpublished, content);
    renameSync(systemPath(unpublished), systemPath(path));
  } finally {
    rmSync(systemPath(unpublished), { force: true });
  }
}

/** What publishing at `path` would replace. A link is that itself, whatever it leads to, and even if that is nothing. */
export function occupantOf(path: string): Stats | undefined {
  try {
    return lstatSync(systemPath(path));
  } catch {
    // Whatever else is wrong with the path, the write reports.
    return undefined;
  }
}

/** Tells by its name whether something in an output folder is what a killed run of the same command has left there. */
export type IsRemnant = (name: string) => boolean;

/**
 * Refuses, writing nothing, unless `path` is new or is a folder of this user that is empty but for what a killed rea has
 * left. Gives the names of that.
 */
export function requireFreshFolder(path: string, isRemnant?: IsRemnant): string[] {
  const remedy = "Name a new or empty folder.";
  if (path === "") throw refusal("output_invalid", "The output folder's name is empty.", remedy);
  let owner: number;
  let names: string[];
  try {
    owner = statSync(systemPath(path)).uid;
    names = listNames(path);
  } catch (error) {
    if (errnoOf(error) === "ENOENT") return [];
    throw refusal("output_invalid", `${path} cannot be the output folder: ${messageOf(error)}`, remedy);
  }
  if (!names.every((name) => isAbandoned(name) || isRemnant?.(name)))
    throw refusal("output_not_empty", `The output folder ${path} is not empty.`, remedy);
  if (owner !== process.getuid?.()) {
    throw refusal("output_not_owned", `The output folder ${path} belongs to another user.`, remedy);
  }
  return names;
}

/** As `requireFreshFolder`, and removes those remnants. What marks them as such goes last, in case this is killed too. */
export function requireEmptiedFolder(path: string, isRemnant?: IsRemnant): void {
  const isMark = (name: string): number => Number(name.includes("unfinished"));
  for (const name of requireFreshFolder(path, isRemnant).sort((left, right) => isMark(left) - isMark(right)))
    rmSync(systemPath(join(path, name)), { recursive: true, force: true });
}

/**
 * Fills a hidden private folder, then publishes it as `path`, which must be new or empty. When `fill` throws, nothing
 * remains. An existing folder is kept and filled, because it may be a mount point or somebody's working directory.
 */
export async function publishPrivateFolder<T>(path: string, fill: (staging: string) => T | Promise<T>): Promise<T> {
  requireEmptiedFolder(path);
  removeAmong(dirname(resolve(path)), (name) => isAbandoned(name, basename(resolve(path))));
  const existing = statSync(path, { throwIfNoEntry: false }) && realpathSync(path);
  const staging = unpublishedName(existing ? join(existing, "rea") : resolve(path));
  let firstCreated: string | undefined;
  try {
    firstCreated = mkdirSync(staging, { recursive: true, mode: 0o700 });
  } catch (error) {
    throw refusal("output_invalid", `Cannot create ${path}: ${messageOf(error)}`, "Name a folder that you may write.");
  }
  try {
    const result = await fill(staging);
    if (!existing) {
      renameSync(staging, resolve(path));
      return result;
    }
    chmodSync(existing, 0o700);
    // A manifest says that the rest is there, so it goes last.
    const isRecord = (name: string): number => Number(name.endsWith(".json"));
    for (const name of listNames(staging).sort((left, right) => isRecord(left) - isRecord(right)))
      renameSync(systemPath(join(staging, name)), systemPath(join(existing, name)));
    rmdirSync(staging);
    return result;
  } catch (error) {
    rmSync(staging, { recursive: true, force: true });
    removeEmptyParents(staging, firstCreated ?? staging);
    throw error;
  }
}

function removeEmptyParents(path: string, outermost: string): void {
  try {
    for (let folder = dirname(path); folder.length >= outermost.length; folder = dirname(folder)) rmdirSync(folder);
  } catch {
    // Something else has been put there since, so the folder stays.
  }
}
