/** What SQLite adds to a database's name for the logs that hold part of its content, such as `notes.db-wal`. */
export const SQLITE_LOG_SUFFIXES = ["-wal", "-journal"] as const;

/** The end of a log's name. Without it, the name is the database's. */
export const SQLITE_LOG = new RegExp(`(?:${SQLITE_LOG_SUFFIXES.join("|")})$`);

/** The same for the logs and for the index of one, `-shm`, which holds no content. */
export const SQLITE_COMPANION = new RegExp(`(?:${SQLITE_LOG_SUFFIXES.join("|")}|-shm)$`);
