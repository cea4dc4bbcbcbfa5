import { type Rename, renamed } from "./whole-words";

const sqlite = (): typeof import("bun:sqlite") => require("bun:sqlite");
/** The header's two bytes that say whether the database has a write-ahead log, with which none opens from memory. */
const JOURNAL_MODE = [18, 20] as const;

const TEXT_COLUMNS = `
  SELECT tables.name AS owner, columns.name FROM pragma_table_list AS tables, pragma_table_info(tables.name) AS columns
  WHERE tables.schema = 'main' AND tables.type = 'table' AND tables.name NOT LIKE 'sqlite_%' ORDER BY 1, 2`;

const quoted = (name: string): string => `"${name.replaceAll('"', '""')}"`;

/** A SQLite database with names replaced in its texts. Undefined where nothing changes. */
export function renamedDatabase(bytes: Buffer, renames: readonly Rename[]): Buffer | undefined {
  using database = sqlite().Database.deserialize(Buffer.from(bytes).fill(1, ...JOURNAL_MODE));
  let hasChanged = false;
  for (const { owner, name } of database.query<{ owner: string; name: string }, []>(TEXT_COLUMNS).all()) {
    const [table, column] = [quoted(owner), quoted(name)];
    const texts = database
      .query<{ text: string }, []>(`SELECT DISTINCT ${column} AS text FROM ${table} WHERE typeof(${column}) = 'text'`)
      .all();
    for (const { text } of texts) {
      const changed = renamed(text, renames);
      if (changed === text) continue;
      database.run(`UPDATE ${table} SET ${column} = ? WHERE ${column} = ?`, [changed, text]);
      hasChanged = true;
    }
  }
  if (!hasChanged) return undefined;
  const written = Buffer.from(database.serialize());
  bytes.copy(written, JOURNAL_MODE[0], ...JOURNAL_MODE);
  return written;
}
