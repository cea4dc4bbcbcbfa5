import type { Database } from "bun:sqlite";
import { readFileSync } from "node:fs";
import { errnoOf } from "../../core/errors";
import { createPrivateFile } from "../../host/private-files";
import { withPrivateFolder } from "../../views/formats/private-copy";
import { failedWith } from "../../views/formats/sqlite/errors";
import type { Judge } from "./labels";

type Cell = null | number | bigint | string | Uint8Array;
/** A column whose values are keys of another table. */
type Reference = { table: string; from: string; parent: string; to: string };

/** The text with the records taken out of it, if it is a document of its own, such as JSON. */
export type CleanValue = (text: string) => string | null | undefined;

const quoted = (name: string): string => `"${name.replaceAll('"', '""')}"`;
const textOf = (cell: Cell | undefined): string =>
  cell instanceof Uint8Array ? Buffer.from(cell).toString() : typeof cell === "string" ? cell : "";

function namesFrom(database: Database, sql: string, ...values: string[]): string[] {
  return database
    .query(sql)
    .values(...values)
    .map(([name]) => String(name));
}

const columnsOf = (database: Database, table: string, condition = "1"): string[] =>
  namesFrom(database, `SELECT name FROM pragma_table_info(?) WHERE ${condition}`, table);

/** Declared foreign keys, and columns named as `document_id` is after `documents`. */
function referencesAmong(database: Database, tables: readonly string[]): Reference[] {
  const keyOf = (table: string): string => columnsOf(database, table, "pk")[0] ?? "rowid";
  const singular = (name: string): string => name.toLowerCase().replace(/ies$/, "y").replace(/s$/, "");
  const bySingular = new Map(tables.map((table) => [singular(table), table]));
  return tables.flatMap((table) => {
    const declared = database.query('SELECT "from", "table", "to" FROM pragma_foreign_key_list(?)').values(table);
    const named = columnsOf(database, table).flatMap((from) => {
      const parent = bySingular.get(singular(/^(.+?)_?id$/i.exec(from)?.[1] ?? ""));
      return parent && parent !== table ? [[from, parent, null]] : [];
    });
    return [...declared, ...named].map(([from, parent, to]) => ({
      table,
      from: String(from),
      parent: String(parent),
      to: String(to ?? keyOf(String(parent))),
    }));
  });
}

/** Whether any row changed. */
function dropRows(database: Database, judge: Judge, cleanValue: CleanValue): boolean {
  const listed = "SELECT name FROM pragma_table_list WHERE schema = 'main' AND name NOT LIKE 'sqlite_%' AND";
  const tables = namesFrom(database, `${listed} type IN ('table', 'virtual')`);
  const withoutRowid = new Set(namesFrom(database, `${listed} wr`));
  const references = referencesAmong(database, tables);
  // A trigger could copy the row that is deleted into a table of history.
  const triggers = database.query("SELECT name, sql FROM sqlite_schema WHERE type = 'trigger' ORDER BY rowid").values();
  for (const [name] of triggers) database.run(`DROP TRIGGER ${quoted(String(name))}`);

  // Without an index, each dropped row would cost a scan of the tables that refer to it.
  const virtual = new Set(namesFrom(database, `${listed} type = 'virtual'`));
  const temporary = new Map<string, string>();
  const addIndex = ({ table, from }: Reference): void => {
    const [column, name] = [`${quoted(table)}(${quoted(from)})`, `rea_reference_${temporary.size}`];
    if (virtual.has(table) || temporary.has(column)) return;
    database.run(`CREATE INDEX ${name} ON ${column}`);
    temporary.set(column, name);
  };
  const drop = (table: string, condition: string, values: Cell[]): void => {
    const children = references.filter(({ parent }) => parent === table);
    const returned = [...children.map(({ to }) => quoted(to)), "*"].join();
    const rows = database.query(`SELECT ${returned} FROM ${quoted(table)} WHERE ${condition}`).values(...values);
    database.query(`DELETE FROM ${quoted(table)} WHERE ${condition}`).run(...values);
    for (const row of rows as Cell[][]) {
      judge.dropped.push(row.map(textOf).join("\n"));
      for (const [at, child] of children.entries()) {
        addIndex(child);
        drop(child.table, `${quoted(child.from)} = ?`, [row[at] ?? null]);
      }
    }
  };
  let changed = false;
  for (const table of tables) {
    const keys = withoutRowid.has(table) ? columnsOf(database, table, "pk").map(quoted) : ["rowid"];
    const columns = columnsOf(database, table);
    const keyColumn = columns.findIndex((column) => /^(?:key|name)$/.test(column));
    const isThisRow = keys.map((key) => `${key} = ?`).join(" AND ");
    const select = `SELECT ${[...keys, ...columns.map(quoted)].join()} FROM ${quoted(table)}`;
    for (const row of database.query(select).values() as Cell[][]) {
      const key = row.slice(0, keys.length);
      for (const [index, column] of columns.entries()) {
        const cell = row[keys.length + index];
        // In a table of settings, the key says what the value is.
        const label = `${table} ${column === "value" ? textOf(row[keys.length + Math.max(0, keyColumn)]) : ""} ${column}`;
        if (!judge.betrays(textOf(cell), label)) continue;
        changed = true;
        const rest = typeof cell === "string" ? cleanValue(cell) : undefined;
        if (!rest || judge.betrays(rest, label)) drop(table, isThisRow, key);
        else database.query(`UPDATE ${quoted(table)} SET ${quoted(column)} = ? WHERE ${isThisRow}`).run(rest, ...key);
      }
    }
  }
  for (const name of temporary.values()) database.run(`DROP INDEX ${name}`);
  // A full-text index keeps the words of deleted rows until it is built again.
  const indexes = "SELECT name FROM sqlite_schema WHERE sql LIKE 'CREATE VIRTUAL%USING fts%'";
  for (const index of changed ? namesFrom(database, indexes).map(quoted) : [])
    database.run(`INSERT INTO ${index}(${index}) VALUES ('rebuild')`);
  for (const [, sql] of triggers) database.run(String(sql));
  return changed;
}

/**
 * The database without the rows that name a document, its logs merged and its free space cleared. `files` are by their
 * suffix. Undefined when there is nothing to take out, and null when SQLite cannot do it.
 */
export function withoutRows(
  files: ReadonlyMap<string, Uint8Array>,
  judge: Judge,
  cleanValue: CleanValue,
): Uint8Array | null | undefined {
  const leftOver = [...files.values()].some((bytes) => judge.mentions.any(textOf(bytes), "data"));
  return withPrivateFolder((folder) => {
    for (const [suffix, bytes] of files) createPrivateFile(`${folder}/database${suffix}`, bytes);
    try {
      const sqlite: typeof import("bun:sqlite") = require("bun:sqlite");
      using database = new sqlite.Database(`${folder}/database`, { readwrite: true, safeIntegers: true });
      database.run("PRAGMA synchronous = OFF; PRAGMA trusted_schema = OFF");
      const hasFreePages = namesFrom(database, "PRAGMA freelist_count")[0] !== "0";
      const changed = database.transaction(() => dropRows(database, judge, cleanValue))();
      if (!changed && !leftOver && !hasFreePages) return undefined;
      database.run("VACUUM; PRAGMA wal_checkpoint(TRUNCATE)");
    } catch (error) {
      if (errnoOf(error) || failedWith(error, "IOERR", "FULL", "CANTOPEN", "NOMEM")) throw error;
      return leftOver ? null : undefined;
    }
    return readFileSync(`${folder}/database`);
  });
}
