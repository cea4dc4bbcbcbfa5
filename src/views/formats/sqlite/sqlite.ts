import type { Database } from "bun:sqlite";
import { isUtf8 } from "node:buffer";
import { errnoOf, messageOf } from "../../../core/errors";
import { SQLITE_LOG_SUFFIXES } from "../../../core/sqlite-files";
import type { FileReading } from "../../../host/file-tree";
import { createPrivateFile, publishPrivateFile } from "../../../host/private-files";
import type { Allowance } from "../../limits";
import { type SqliteView, type SqlRow, type SqlTable, type SqlValue, Unviewable } from "../../view";
import { withPrivateFolder } from "../private-copy";
import { chargeComputed } from "./computed";
import { checkConditions, otherClauses } from "./conditions";
import { failedWith } from "./errors";

/** Reads the file whose name is the database's with a suffix. */
export type ReadBeside = (suffix: string) => FileReading;

type Cell = null | number | bigint | string | Uint8Array;

type Column = { name: string; pk: bigint; hidden: bigint; dflt_value: string | null };

const sqlite = (): typeof import("bun:sqlite") => require("bun:sqlite");
const COMPUTED = 2n;
const VIRTUAL = /^create\s+virtual\b/i;
const COLLATION = /\bcollate\s+(?:"[^"]*"|'[^']*'|`[^`]*`|\[[^\]]*\]|[^\s,)]+)/gi;
const JOURNAL_MAGIC = Buffer.from("d9d505f920a163d7", "hex");
/** The modules that keep their rows in the database. Others could read anything. */
const STORED_MODULE = /\busing\s+["'`[]?(?:fts[345]|rtree|rtree_i32)\b/i;

/** What is declared of each column, as SQLite understood it, so that the spelling of CREATE TABLE does not matter. */
const DECLARATIONS = `
  SELECT name, 1, upper(type) FROM pragma_table_xinfo($table) WHERE type != '' AND hidden != 1
  UNION SELECT name, 2, 'NOT NULL' FROM pragma_table_xinfo($table) WHERE "notnull"
  UNION SELECT name, 3, 'DEFAULT ' || dflt_value FROM pragma_table_xinfo($table) WHERE dflt_value NOT NULL
  UNION SELECT part.name, 4, 'UNIQUE (' || (SELECT group_concat(name, ', ') FROM pragma_index_info(list.name)) || ')'
    FROM pragma_index_list($table) AS list, pragma_index_info(list.name) AS part WHERE origin = 'u'
  UNION SELECT "from", 5, 'REFERENCES ' || "table" || coalesce(' (' || "to" || ')', '')
    || coalesce(' ON UPDATE ' || nullif(on_update, 'NO ACTION'), '')
    || coalesce(' ON DELETE ' || nullif(on_delete, 'NO ACTION'), '') FROM pragma_foreign_key_list($table)
  ORDER BY 1, 2, 3`;

const quoted = (name: string): string => `"${name.replaceAll('"', '""')}"`;
const hex = (bytes: Uint8Array): string => Buffer.from(bytes).toString("hex");
const isOwnTrouble = (error: unknown): boolean => failedWith(error, "IOERR", "FULL", "CANTOPEN", "NOMEM");
const isDamage = (error: unknown): boolean => failedWith(error, "CORRUPT", "NOTADB");
const spoilsDatabase = (error: unknown): boolean =>
  error instanceof Unviewable || Boolean(errnoOf(error)) || isOwnTrouble(error) || isDamage(error);

function plain(cell: Cell): SqlValue {
  if (typeof cell === "bigint") return Number.isSafeInteger(Number(cell)) ? Number(cell) : { $number: String(cell) };
  if (typeof cell === "number") return Number.isFinite(cell) ? cell : { $number: String(cell) };
  return cell instanceof Uint8Array ? { $blob: hex(cell) } : cell;
}

function readRows(database: Database, table: string, columns: string[]): SqlRow[] {
  const select = (expressions: string[]) =>
    database.query(`SELECT ${expressions.join(",")} FROM ${quoted(table)} NOT INDEXED`).values() as Cell[][];
  // The binding replaces bytes that are not UTF-8, so a column that shows the replacement is read again as bytes.
  const asBytes: Cell[][][] = [];
  const isUtf8Database = database.query("PRAGMA encoding").values()[0]?.[0] === "UTF-8";
  const faithful = (text: string, row: number, column: number): SqlValue => {
    asBytes[column] ??= select([`CAST(${quoted(columns[column] ?? "")} AS BLOB)`]);
    const bytes = asBytes[column][row]?.[0];
    return bytes instanceof Uint8Array && !isUtf8(bytes) ? { $text: hex(bytes) } : text;
  };
  // Copying a row that already has every key keeps `__proto__` an ordinary one.
  const blank: SqlRow = Object.fromEntries(columns.map((name) => [name, null]));
  return select(columns.map(quoted)).map((cells, index) => {
    const row = { ...blank };
    for (let column = 0; column < columns.length; column++) {
      const cell = cells[column] ?? null;
      const suspect = typeof cell === "string" && isUtf8Database && cell.includes("\ufffd");
      row[columns[column] ?? ""] = suspect ? faithful(cell, index, column) : plain(cell);
    }
    return row;
  });
}

function readDefinitions(database: Database, table: string): SqlTable["definitions"] {
  const clauses = database.query(DECLARATIONS).values({ $table: table }) as [string, bigint, string][];
  const byColumn = Map.groupBy(clauses, ([column]) => column);
  return Object.fromEntries([...byColumn].map(([column, own]) => [column, own.map(([, , text]) => text).join(" ")]));
}

/** Computed columns and long defaults are not in the file, so they can be of any size. They are measured first. */
function chargeUnstored(database: Database, table: string, columns: Column[], allowance: Allowance): void {
  const unstored = columns.filter(({ hidden, dflt_value }) => hidden === COMPUTED || (dflt_value?.length ?? 0) > 1000);
  const sizes = unstored.map(({ name }) => `length(CAST(${quoted(name)} AS BLOB))`);
  const select = (what: string): string => `SELECT ${what} FROM ${quoted(table)} NOT INDEXED`;
  // Reading a row holds the steps of all its formulas at once, so that is tried too.
  const together = sizes.length > 1 ? [select(`0 AS size, ${sizes.join(", ")}`)] : [];
  const queries = [...sizes.map((size) => select(`${size} AS size`)), ...together];
  if (queries.length > 0) chargeComputed(database.filename, queries, allowance);
}

/**
 * SQLite will not scan a WITHOUT ROWID table whose key has an application's own collation, although a scan compares
 * nothing. This is a copy in which the table names no collation.
 */
function withoutCollations(database: Database, sql: string): Database {
  const image = database.serialize();
  const blanked = sql.replace(COLLATION, (clause) => " ".repeat(Buffer.byteLength(clause)));
  for (let at = image.indexOf(sql); at >= 0 && blanked !== sql; at = image.indexOf(sql, at)) image.write(blanked, at);
  // Out of WAL mode, so that no log of this copy meets the next one.
  image.fill(1, 18, 20);
  const file = `${database.filename}-plain`;
  publishPrivateFile(file, image);
  return new (sqlite().Database)(file, { readonly: true, safeIntegers: true });
}

function rowsWithoutCollations(
  database: Database,
  table: string,
  sql: string,
  columns: Column[],
  allowance: Allowance,
): SqlRow[] {
  const rowsIn = (source: Database): SqlRow[] => {
    chargeUnstored(source, table, columns, allowance);
    return readRows(
      source,
      table,
      columns.map(({ name }) => name),
    );
  };
  try {
    return rowsIn(database);
  } catch (error) {
    if (!/no query solution|no such collation/.test(messageOf(error))) throw error;
    using copy = withoutCollations(database, sql);
    return rowsIn(copy);
  }
}

function readTable(database: Database, name: string, sql: string, allowance: Allowance): SqlTable {
  const table: SqlTable = { columns: [], primary_key: [], definitions: {}, rows: [], truncated: false };
  if (VIRTUAL.test(sql) && !STORED_MODULE.test(sql)) {
    return { ...table, error: "It is a virtual table whose module is not read." };
  }
  try {
    const described = database
      .query<Column, [string]>("SELECT * FROM pragma_table_xinfo(?) WHERE hidden != 1")
      .all(name);
    const keyed = described.filter(({ pk }) => pk > 0).sort((left, right) => Number(left.pk - right.pk));
    table.columns = described.map((column) => column.name);
    table.primary_key = keyed.map((column) => column.name);
    table.definitions = readDefinitions(database, name);
    const checks = VIRTUAL.test(sql) ? [] : checkConditions(sql);
    if (checks.length > 0) table.checks = checks;
    const clauses = VIRTUAL.test(sql) ? [] : otherClauses(sql);
    if (clauses.length > 0) table.clauses = clauses;
    const rowsOf = (columns: Column[]) => rowsWithoutCollations(database, name, sql, columns, allowance);
    try {
      return { ...table, rows: rowsOf(described) };
    } catch (error) {
      const stored = described.filter(({ hidden }) => hidden !== COMPUTED);
      if (spoilsDatabase(error) || stored.length === described.length) throw error;
      return { ...table, rows: rowsOf(stored), error: `Its generated columns could not be read: ${messageOf(error)}.` };
    }
  } catch (error) {
    if (spoilsDatabase(error)) throw error;
    return { ...table, error: `Its rows could not be read: ${messageOf(error)}.` };
  }
}

function readTables(database: Database, allowance: Allowance): SqliteView {
  database.run("PRAGMA synchronous = OFF");
  const schemaOf = (type: string) =>
    database
      .query<{ name: string; sql: string }, [string]>(
        "SELECT name, sql FROM sqlite_master WHERE type = ? AND name NOT LIKE 'sqlite!_%' ESCAPE '!' ORDER BY name",
      )
      .all(type);
  const schema = schemaOf("table");
  const others = ["index", "trigger", "view"].flatMap((type) =>
    schemaOf(type).map(({ name, sql }) => [`${type}:${name}`, sql]),
  );
  // A full-text table can take its rows from a view, and a view can run for ever.
  if (schema.some(({ sql }) => VIRTUAL.test(sql))) {
    for (const view of schemaOf("view")) database.run(`DROP VIEW ${quoted(view.name)}`);
  }
  // It can also take them from another table's computed columns, so those are measured first.
  const virtualLast = schema.toSorted(
    (left, right) => Number(VIRTUAL.test(left.sql)) - Number(VIRTUAL.test(right.sql)),
  );
  const read = new Map(virtualLast.map(({ name, sql }) => [name, readTable(database, name, sql, allowance)]));
  const tables = schema.map(({ name }) => [name, read.get(name) as SqlTable] as const);
  return {
    tables: Object.fromEntries(tables),
    tables_truncated: false,
    ...(others.length > 0 && { schema: Object.fromEntries(others) }),
  };
}

function readLog(suffix: string, readBeside: ReadBeside): Uint8Array | undefined {
  const log = readBeside(suffix);
  if (log.state === "unknown") {
    throw new Unviewable("unknown", `Its rows are unknown, because its ${suffix} file is: ${log.reason}`);
  }
  if (log.state === "too_large") throw new Unviewable("limit_exceeded", `Its ${suffix} file is larger than 64 MiB.`);
  if (log.state !== "file") return undefined;
  // Such a journal names a further file by its path, which SQLite would open and then delete.
  if (suffix === "-journal" && JOURNAL_MAGIC.equals(log.bytes.subarray(-8))) {
    throw new Unviewable("malformed", "It is in the middle of a transaction over several databases.");
  }
  return log.bytes;
}

/** Reads a private copy, so that SQLite can replay or roll back a log without touching the original. */
export function readSqlite(bytes: Uint8Array, readBeside: ReadBeside, allowance: Allowance): SqliteView {
  const files = [["", bytes], ...SQLITE_LOG_SUFFIXES.map((suffix) => [suffix, readLog(suffix, readBeside)])] as const;
  return withPrivateFolder((folder) => {
    for (const [suffix, content] of files) if (content) createPrivateFile(`${folder}/database${suffix}`, content);
    try {
      using database = new (sqlite().Database)(`${folder}/database`, { readwrite: true, safeIntegers: true });
      return readTables(database, allowance);
    } catch (error) {
      if (error instanceof Unviewable || errnoOf(error)) throw error;
      if (isOwnTrouble(error)) throw new Unviewable("unknown", `SQLite could not work on a copy: ${messageOf(error)}.`);
      throw new Unviewable("malformed", `The SQLite database is damaged: ${messageOf(error)}.`);
    }
  });
}
