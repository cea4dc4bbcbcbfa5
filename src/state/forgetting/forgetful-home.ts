import { SQLITE_LOG } from "../../core/sqlite-files";
import type { FileReading, FileTree } from "../../host/file-tree";
import { Judge } from "./labels";
import { withoutLineRecords } from "./line-records";
import type { Mentions } from "./mentions";
import { type Forgotten, forgetIn, textsIn } from "./settings-file";

/** The database whose log this path would be, or else the path itself. */
export const databaseOf = (path: string): string => path.replace(SQLITE_LOG, "");

/** The paths that some content names and must not. */
export function* documentsNamedIn(bytes: Uint8Array, path: string, mentions: Mentions): Generator<string> {
  for (const part of textsIn(bytes, path)) if (part) yield* mentions.in(...part);
}

/** dconf's keys, as `dconf dump` prints them, without the values that name a document. */
export function withoutKeysNaming(keyfile: string, mentions: Mentions): string {
  const kept = withoutLineRecords(keyfile, "", new Judge(mentions, "text")) ?? "";
  return kept === keyfile ? kept : kept.replace(/^\[.*\]\n(?:\n|(?![\s\S]))/gm, "");
}

/** Reads a home's settings without the records that name a document. `unwritable` stands for a file that keeps some. */
export function forgetfulReader(
  home: Pick<FileTree, "read">,
  mentions: Mentions,
  unwritable: (path: string) => FileReading,
): FileTree["read"] {
  const known = new Map<string, Forgotten>();
  const forgotten = (path: string) => known.getOrInsertComputed(path, () => forgetIn(home, path, mentions));
  return (path) => {
    const database = databaseOf(path) === path ? undefined : forgotten(databaseOf(path));
    if (database?.isDatabase) return database.bytes === undefined ? home.read(path) : { state: "absent" };
    const { bytes } = forgotten(path);
    if (bytes === null) return unwritable(path);
    return bytes ? { state: "file", bytes } : home.read(path);
  };
}
