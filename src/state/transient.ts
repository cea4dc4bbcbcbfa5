import { SQLITE_LOG } from "../core/sqlite-files";

/** What a running application leaves lying about: not its state, and harmful or useless in a seed. */
export type TransientKind = "lock" | "socket" | "log" | "cache" | "trash" | "crash_recovery";

type Rule = readonly [TransientKind, RegExp];

/** Names that editors give to the companions of an open document. No person's file is named so. */
const ANYWHERE: readonly Rule[] = [
  ["trash", /^\.local\/share\/Trash(\/|$)|(^|\/)\.Trash(-\d+)?(\/|$)/],
  ["lock", /(^|\/)(\.~lock\.[^/]*#|~\$[^/]+|\.#[^/]+|(\.[^/]+|[^/]+\.\w+)\.(lock|lck))$/i],
  // SQLite rebuilds the index of a write-ahead log from the log.
  ["lock", /\.\w+-shm$/],
  ["crash_recovery", /(^|\/)(#[^/]+#|\.[^/]+\.(sw[a-p]|kate-swp)|\.goutputstream-\w+)$/],
];

/** Words that mean this only where applications do the naming: `Documents/cache/build.log` is somebody's document. */
const IN_HIDDEN_FOLDERS: readonly Rule[] = [
  ["cache", /(^|\/)(\.?([^/]*[ _-])?(cache|caches|Cache|Caches)|[^/]+Cache|Cached[A-Z]\w+|\.?thumbnails)(\/|$)/],
  ["cache", /\.cache$/],
  ["lock", /(^|[/._-])(lock|lck|lockfile|parentlock)$|\.pid$/i],
  ["lock", /(^|\/)Singleton(Lock|Cookie)$/],
  ["socket", /\.sock$|(^|[/._-]|Singleton)socket([._-][^/]*)?$/i],
  [
    "crash_recovery",
    /(^|\/)(crash(es|pad|[ _-]?(reports?|dumps?|recovery))?|minidumps|recovery|auto-?saves?([_-]?\d+)?)(\/|$)|\.(dmp|autosave)$/i,
  ],
  ["log", /(^|\/)logs?\/|\.log(\.\d+|\.old)?$|(^|\/)log(\.old|\.txt)?$|^\.xsession-errors/i],
];

/** Changes that a database has not yet merged live in SQLite's sidecars and in LevelDB's numbered logs. */
const LEVELDB_LOG = /(^|\/)\d{6,}\.log$/;

export function isHidden(homePath: string): boolean {
  return homePath.startsWith(".") || homePath.includes("/.");
}

/** Whether a home-relative path is transient, by its name alone. A database's log is only as transient as its folder. */
export function transientKind(homePath: string): TransientKind | undefined {
  if (SQLITE_LOG.test(homePath) || LEVELDB_LOG.test(homePath))
    return transientKind(homePath.replace(/[^/]*$/, "database"));
  const rules = isHidden(homePath) ? [...ANYWHERE, ...IN_HIDDEN_FOLDERS] : ANYWHERE;
  return rules.find(([, pattern]) => pattern.test(homePath))?.[0];
}
