import { accessSync, constants, lstatSync, readdirSync, readlinkSync, type Stats } from "node:fs";
import type { Checkpoint, Version } from "../../capture-format/state";
import { errnoOf } from "../../core/errors";
import { listNames, pathFromBytes, systemPath } from "../../host/path-bytes";

// Bun's file API cannot list a home: `Bun.file().stat()` follows links, and `Bun.Glob` leaves out FIFOs and loses the
// bytes of a name that is not UTF-8.

export type UnlistedReason = Checkpoint["unlisted"][number]["reason"];

/**
 * The entries of one folder, packed so that a whole home fits in little memory, crosses threads cheaply and compares
 * with the last walk in three steps.
 */
export interface Listing {
  folder: string;
  /** Joined by `/`. */
  names: string;
  /** FIELDS numbers for each name. */
  numbers: Float64Array;
  /** What each symbolic link says, in order, joined by NUL. */
  targets: string;
  incomplete?: UnlistedReason;
}

/** What tells one version of a file from the next. A rewrite can restore size and mtime, but never ctime. */
export interface Stamp {
  mode: number;
  size: number;
  mtimeMs: number;
  ctimeMs: number;
  ino: number;
}

export interface Entry extends Stamp {
  target?: string;
}

const FIELDS = 5;
const { S_IFMT, S_IFREG, S_IFDIR, S_IFLNK } = constants;

const childPath = (folder: string, name: string): string => (folder === "/" ? `/${name}` : `${folder}/${name}`);

export function typeOf({ mode }: Pick<Stamp, "mode">): Version["type"] {
  const kind = mode & S_IFMT;
  if (kind === S_IFREG) return "file";
  if (kind === S_IFDIR) return "directory";
  return kind === S_IFLNK ? "symlink" : "other";
}

export function sameStamp(left: Stamp, right: Stamp): boolean {
  return (
    left.ctimeMs === right.ctimeMs &&
    left.mtimeMs === right.mtimeMs &&
    left.size === right.size &&
    left.ino === right.ino &&
    left.mode === right.mode
  );
}

export const entryCount = ({ numbers }: Listing): number => numbers.length / FIELDS;

export function emptyListing(folder: string, incomplete?: UnlistedReason): Listing {
  return { folder, names: "", numbers: new Float64Array(), targets: "", incomplete };
}

export function sameListing(left: Listing, right: Listing): boolean {
  const bytes = ({ numbers }: Listing) => new Uint8Array(numbers.buffer, numbers.byteOffset, numbers.byteLength);
  return (
    left.names === right.names && left.targets === right.targets && Buffer.compare(bytes(left), bytes(right)) === 0
  );
}

/** By absolute path. */
export function entriesOf(listing: Listing | undefined): Map<string, Entry> {
  const entries = new Map<string, Entry>();
  if (!listing?.numbers.length) return entries;
  const targets = listing.targets.split("\0").values();
  for (const [index, name] of listing.names.split("/").entries()) {
    const field = (offset: number): number => listing.numbers[index * FIELDS + offset] ?? 0;
    const entry: Entry = { mode: field(0), size: field(1), mtimeMs: field(2), ctimeMs: field(3), ino: field(4) };
    if (typeOf(entry) === "symlink") entry.target = targets.next().value;
    entries.set(childPath(listing.folder, name), entry);
  }
  return entries;
}

/** The first `count` entries. */
export function truncated(listing: Listing, count: number): Listing {
  const names = listing.names.split("/").slice(0, count).join("/");
  return { ...listing, names, numbers: listing.numbers.slice(0, count * FIELDS), incomplete: "max_entries" };
}

export interface Listed {
  listing: Listing;
  subfolders: string[];
  /** The device that the subfolders must lie on to be entered. */
  device: number;
}

const isGone = (error: unknown): boolean => errnoOf(error) === "ENOENT" || errnoOf(error) === "ENOTDIR";

/** The subfolders by the folder's own word, which it can give for one that does not answer, such as a dead mount. */
function subfolderNames(folder: string): Set<string> {
  try {
    accessSync(systemPath(folder), constants.X_OK);
    const entries = readdirSync(systemPath(folder), { withFileTypes: true });
    return new Set(entries.filter((entry) => entry.isDirectory()).map(({ name }) => name));
  } catch {
    return new Set();
  }
}

/** Looks at `names` in `folder` without following links. One that has just vanished is absent, not an error. */
export function listEntries(folder: string, names: readonly string[]): Listed {
  const prefix = childPath(folder, "");
  const numbers = new Float64Array(names.length * FIELDS);
  const found: string[] = [];
  const targets: string[] = [];
  const subfolders: string[] = [];
  let incomplete: UnlistedReason | undefined;
  let device = 0;
  let knownFolders: Set<string> | undefined;
  for (const name of names) {
    const path = prefix + name;
    let stats: Stats;
    try {
      stats = lstatSync(systemPath(path));
      if ((stats.mode & S_IFMT) === S_IFLNK) targets.push(pathFromBytes(readlinkSync(systemPath(path), "buffer")));
    } catch (error) {
      if (isGone(error)) continue;
      knownFolders ??= subfolderNames(folder);
      if (knownFolders.has(name)) {
        // Only what lies in it is unknown, and not its siblings. It is taken to be private.
        numbers[found.length * FIELDS] = S_IFDIR | 0o700;
        found.push(name);
        subfolders.push(path);
      } else {
        incomplete = "unreadable";
      }
      continue;
    }
    const at = found.length * FIELDS;
    const kind = stats.mode & S_IFMT;
    found.push(name);
    // The size and times of a folder or a socket say nothing of their own.
    numbers[at] = stats.mode;
    if (kind === S_IFREG) {
      numbers[at + 1] = stats.size;
      numbers[at + 2] = stats.mtimeMs;
      numbers[at + 3] = stats.ctimeMs;
      numbers[at + 4] = stats.ino;
    } else if (kind === S_IFDIR) {
      subfolders.push(path);
      device = stats.dev;
    }
  }
  const used = found.length === names.length ? numbers : numbers.slice(0, found.length * FIELDS);
  const listing = { folder, names: found.join("/"), numbers: used, targets: targets.join("\0"), incomplete };
  return { listing, subfolders, device };
}

export interface FolderRequest {
  folder: string;
  device: number;
  /** Names to leave out. */
  skip?: string[];
}

/** Lists a folder of the given device, looking at no more than `limit` entries. */
export function listFolder({ folder, device, skip }: FolderRequest, limit: number): Listed {
  const nothing = (reason?: UnlistedReason): Listed => ({
    listing: emptyListing(folder, reason),
    subfolders: [],
    device,
  });
  let names: string[];
  try {
    const stats = lstatSync(systemPath(folder));
    if (!stats.isDirectory()) return nothing();
    if (stats.dev !== device) return nothing("mount_point");
    names = listNames(folder);
  } catch (error) {
    return nothing(isGone(error) ? undefined : "unreadable");
  }
  if (skip) names = names.filter((name) => !skip.includes(name));
  const { listing, subfolders } = listEntries(folder, names.length > limit ? names.slice(0, limit) : names);
  if (names.length > limit) listing.incomplete = "max_entries";
  return { listing, subfolders, device };
}
