export type NonFileType = "directory" | "symlink" | "other";

/** `absent` is an observation. `unknown` is the reader's own trouble: an I/O error, or bytes that were not retained. */
export type FileReading =
  | { state: "file"; bytes: Uint8Array }
  | { state: "too_large"; size: number }
  | { state: "not_file"; type: NonFileType }
  | { state: "absent" }
  | { state: "unknown"; reason: string };

export interface Listing {
  /** Every path below the folder, at any depth, that is not a directory. Sorted, and relative to the tree's root. */
  paths: string[];
  /** Set when there may be more. */
  incomplete?: string;
}

/** Read-only files by relative path: a home folder, a seed, or a capture at one checkpoint. `""` is the root. */
export interface FileTree {
  read(path: string): FileReading;
  list(folder: string): Listing;
}

/** The largest file that a tree hands over. */
export const MAX_FILE_BYTES = 64 * 1024 * 1024;

/** Whether `path` is `folder` or lies below it. Both are normalized, and both relative or both absolute. */
export function isWithin(path: string, folder: string): boolean {
  return folder === "" || path === folder || path.startsWith(folder.endsWith("/") ? folder : `${folder}/`);
}

/** A tree held in memory, laid over `base` if there is one. `null` deletes a file of the base. */
export function memoryTree(files: ReadonlyMap<string, Uint8Array | null>, base?: FileTree): FileTree {
  const list = (folder: string): Listing => {
    const below = base?.list(folder) ?? { paths: [] };
    const own = [...files.keys()].filter((path) => path !== folder && isWithin(path, folder));
    return {
      ...below,
      paths: [...new Set([...below.paths, ...own])].filter((path) => files.get(path) !== null).sort(),
    };
  };
  const read = (path: string): FileReading => {
    const bytes = files.get(path);
    if (bytes)
      return bytes.length > MAX_FILE_BYTES ? { state: "too_large", size: bytes.length } : { state: "file", bytes };
    if (bytes === null) return { state: "absent" };
    const reading = base?.read(path) ?? { state: "absent" };
    return reading.state === "absent" && list(path).paths.length > 0
      ? { state: "not_file", type: "directory" }
      : reading;
  };
  return { read, list };
}
