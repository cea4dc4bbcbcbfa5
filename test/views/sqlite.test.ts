import { Database } from "bun:sqlite";
import { expect, test } from "bun:test";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { memoryTree } from "../../src/host/file-tree";
import { folderTree } from "../../src/host/folder-tree";
import { viewFile } from "../../src/views/view-file";
import { run } from "../support/rea";
import { scratchFolder } from "../support/scratch";
import { databaseOf, read, summaryOf } from "./support";

const documentIn = (tree) => viewFile(tree, "a.db").document;
const quoted = (name) => `"${name.replaceAll('"', '""')}"`;

async function sqlite3(path, sql) {
  const result = await run(["sqlite3", "-bail", "-json", path], { stdin: sql });
  expect(result.stderr).toBe("");
  return result.stdout.trim() ? result.json : [];
}

test("tables agree with the sqlite3 program", async () => {
  const folder = scratchFolder();
  await sqlite3(
    `${folder}/a.db`,
    `CREATE TABLE plain (id INTEGER PRIMARY KEY AUTOINCREMENT, text, real REAL);
     INSERT INTO plain (text, real) VALUES ('é "q"', 0.25), (NULL, -3), ('', 1e100);
     CREATE TABLE keyed (b, a, v, PRIMARY KEY (a, b)) WITHOUT ROWID; INSERT INTO keyed VALUES (1, 'z', 1), (2, 'y', 2);
     CREATE TABLE keyless (v); INSERT INTO keyless VALUES (2), (1), (2);
     CREATE TABLE computed (n, twice AS (n * 2), thrice AS (n * 3) STORED); INSERT INTO computed VALUES (7);
     CREATE TABLE "odd ""name""; --" ("select", "a b", __proto__, constructor, "1");
     INSERT INTO "odd ""name""; --" VALUES (1, 2, 3, 4, 5);
     CREATE TABLE __proto__ (v);
     CREATE VIRTUAL TABLE search USING fts5 (title); INSERT INTO search VALUES ('salt roads');
     CREATE VIRTUAL TABLE boxes USING rtree (id, low, high); INSERT INTO boxes VALUES (1, 0.5, 2);
     CREATE VIEW derived AS SELECT * FROM plain;`,
  );
  const { tables } = documentIn(folderTree(folder)).view;
  const own = ["__proto__", "boxes", "computed", "keyed", "keyless", 'odd "name"; --', "plain", "search"];
  expect(Object.keys(tables).filter((name) => !/^(search|boxes)_/.test(name))).toEqual(own);
  for (const name of own) {
    const rows = await sqlite3(`${folder}/a.db`, `SELECT * FROM ${quoted(name)}`);
    expect(JSON.stringify(tables[name].rows)).toBe(JSON.stringify(rows));
  }
  expect([tables.keyed.primary_key, tables.keyless.primary_key]).toEqual([["a", "b"], []]);
});

test("values that JSON cannot hold are tagged", () => {
  const values =
    "(9007199254740993), (x'00ff'), (CAST(x'41ff' AS TEXT)), (char(65533)), (9e999), ('a' || char(0) || 'b')";
  const { rows } = read(databaseOf(`CREATE TABLE t (v); INSERT INTO t VALUES ${values}`)).view.tables.t;
  expect(rows.map((row) => row.v)).toEqual([
    { $number: "9007199254740993" },
    { $blob: "00ff" },
    { $text: "41ff" },
    "\ufffd",
    { $number: "Infinity" },
    "a\0b",
  ]);
});

test("an application's own collations and functions are not needed, and its own modules spoil only their tables", async () => {
  const folder = scratchFolder();
  const script = `
import sqlite3, sys
database = sqlite3.connect(sys.argv[1])
database.create_collation("backwards", lambda a, b: (a < b) - (a > b))
database.create_function("fold", 1, str.lower, deterministic=True)
database.executescript("""
PRAGMA journal_mode = WAL;
CREATE TABLE folded (k, sort AS (fold(k))); INSERT INTO folded VALUES ('A');
CREATE TABLE indexed (k TEXT COLLATE backwards UNIQUE); INSERT INTO indexed VALUES ('a'), ('b');
CREATE TABLE keyed (k TEXT COLLATE backwards PRIMARY KEY, n) WITHOUT ROWID;
INSERT INTO keyed VALUES ('a', 9007199254740993), ('b', 2);
PRAGMA writable_schema = ON;
INSERT INTO sqlite_master VALUES ('table', 'own', 'own', 0, 'CREATE VIRTUAL TABLE own USING private (x)');
""")
database.close()`;
  expect((await run(["python3", "-c", script, `${folder}/a.db`])).stderr).toBe("");
  const { tables } = documentIn(folderTree(folder)).view;
  expect(tables.indexed.rows).toEqual([{ k: "a" }, { k: "b" }]);
  expect(tables.keyed.rows).toEqual([
    { k: "b", n: 2 },
    { k: "a", n: { $number: "9007199254740993" } },
  ]);
  expect(tables.folded).toMatchObject({ rows: [{ k: "A" }], error: expect.stringContaining("fold()") });
  expect(tables.own.error).toContain("virtual table");
});

test("a full-text table over an endless view is not followed", () => {
  const sql = `CREATE VIEW endless AS WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT i, '' AS x FROM n;
    CREATE VIRTUAL TABLE search USING fts5 (x, content = endless, content_rowid = i)`;
  expect(read(databaseOf(sql)).view.tables.search.error).toContain("could not be read");
});

test("rows in a write-ahead log count, the files stay as they are, and an unknown log makes the rows unknown", () => {
  const folder = scratchFolder();
  using live = new Database(`${folder}/a.db`);
  live.run("CREATE TABLE t (v); PRAGMA journal_mode = WAL; INSERT INTO t VALUES ('logged')");
  const snapshot = () => readdirSync(folder).map((name) => [name, readFileSync(`${folder}/${name}`)]);
  const [before, tree] = [snapshot(), folderTree(folder)];
  expect(documentIn(tree).view.tables.t.rows).toEqual([{ v: "logged" }]);
  expect(snapshot()).toEqual(before);
  expect(documentIn(memoryTree(new Map([["a.db-wal", null]]), tree)).view.tables.t.rows).toEqual([]);
  const unsure = {
    read: (path) => (path.endsWith("-wal") ? { state: "unknown", reason: "not retained" } : tree.read(path)),
  };
  expect(documentIn(unsure)).toMatchObject({ format: "sqlite", view: null, error: { code: "unknown" } });
});

test("a transaction that has spilled into the file is rolled back", () => {
  const folder = scratchFolder();
  using live = new Database(`${folder}/a.db`);
  live.run(
    "CREATE TABLE t AS WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT 300) SELECT 'old' AS v, zeroblob(900) FROM n",
  );
  live.run("PRAGMA cache_size = 1; BEGIN; UPDATE t SET v = 'new'");
  const values = (tree) => new Set(documentIn(tree).view.tables.t.rows.map((row) => row.v));
  expect(values(memoryTree(new Map([["a.db-journal", null]]), folderTree(folder)))).toContain("new");
  expect(values(folderTree(folder))).toEqual(new Set(["old"]));
});

test("a journal that names another file is refused, and that file is left alone", () => {
  const other = `${scratchFolder({ other: "x" })}/other`;
  const name = Buffer.from(other);
  const trailer = Buffer.alloc(8);
  trailer.writeUInt32BE(name.length, 0);
  trailer.writeUInt32BE(
    name.reduce((sum, byte) => sum + byte, 0),
    4,
  );
  const magic = Buffer.from("d9d505f920a163d7", "hex");
  const journal = Buffer.concat([magic, Buffer.alloc(1024), name, trailer, magic]);
  const folder = scratchFolder({ "a.db": databaseOf("CREATE TABLE t (v)"), "a.db-journal": journal });
  expect(documentIn(folderTree(folder)).error.code).toBe("malformed");
  expect(existsSync(other)).toBe(true);
});

test("a corrupt database is malformed", () => {
  const bytes = databaseOf("CREATE TABLE t (v); INSERT INTO t VALUES (1)");
  for (const damaged of [bytes.subarray(0, 50), bytes.subarray(0, 4096), Buffer.from(bytes).fill(0xff, 4096)]) {
    expect(read(damaged)).toMatchObject({ format: "sqlite", view: null, error: { code: "malformed" } });
  }
});

test("a column's type and constraints are in the view, however they were spelled", () => {
  const definitionsOf = (columns) => read(databaseOf(`CREATE TABLE t (${columns})`)).view.tables.t.definitions;
  const inline = "a text not null unique, b int default 3 references p(id) on delete cascade, __proto__ real, plain";
  const apart = `"a" TEXT NOT NULL, "b" INT DEFAULT 3, [__proto__] REAL, plain,
    UNIQUE ("a"), FOREIGN KEY ("b") REFERENCES "p" ("id") ON DELETE CASCADE`;
  for (const columns of [inline, apart]) {
    expect(Object.entries(definitionsOf(columns))).toEqual([
      ["__proto__", "REAL"],
      ["a", "TEXT NOT NULL UNIQUE (a)"],
      ["b", "INT DEFAULT 3 REFERENCES p (id) ON DELETE CASCADE"],
    ]);
  }
  const [before, after] = ["a TEXT NOT NULL", "a TEXT"].map((columns) => databaseOf(`CREATE TABLE t (${columns})`));
  expect(summaryOf(before, after)).toEqual(["~ /tables/t/definitions/a"]);
});

test("CHECK constraints are in the view in one spelling, and words that only look like one are not", () => {
  const checksOf = (columns) => read(databaseOf(`CREATE TABLE t (${columns})`)).view.tables.t.checks;
  for (const columns of ["a CHECK(a>=0 AND lower(a)!='X)')", `a, check ( "A" >= 0 /* ) */ and LOWER([a]) != 'X)' )`])
    expect(checksOf(columns)).toEqual(["a >= 0 and lower ( a ) != 'X)'"]);
  expect(checksOf(`"check" DEFAULT 'check (1)' -- check (2)\n`)).toBeUndefined();
});

test("collations, formulas and a table's options are in the view, however they were spelled", () => {
  const clausesOf = (rest) => read(databaseOf(`CREATE TABLE t ${rest}`)).view.tables.t.clauses;
  for (const rest of [
    "(id INTEGER PRIMARY KEY AUTOINCREMENT, a TEXT COLLATE NOCASE, b INT AS (id*2)) STRICT",
    `("id" INTEGER, [A] TEXT collate "nocase", b INT GENERATED ALWAYS AS ("id" * 2), PRIMARY KEY("id" AUTOINCREMENT)) strict`,
  ])
    expect(clausesOf(rest)).toEqual(["a collate nocase", "autoincrement", "b as id * 2", "strict"]);
  expect(clausesOf("(a DECIMAL(9, 2) COLLATE RTRIM PRIMARY KEY) WITHOUT ROWID")).toEqual([
    "a collate rtrim",
    "without rowid",
  ]);
  expect(clausesOf(`(strict, "collate" DEFAULT 'autoincrement', b COLLATE BINARY)`)).toBeUndefined();
  const [before, after] = ["a", "a COLLATE NOCASE"].map((columns) => databaseOf(`CREATE TABLE t (${columns})`));
  expect(summaryOf(before, after)).toEqual(["+ /tables/t/clauses"]);
});

test.each([
  ["a step of its formula", "ALTER TABLE t ADD v AS (length(hex(zeroblob(n))))"],
  ["its result", "ALTER TABLE t ADD v AS (printf('%.*c', 2 * n, 'x'))"],
  [
    "a column after one that fails",
    "ALTER TABLE t ADD bad AS (json('{' || n)); ALTER TABLE t ADD v AS (zeroblob(2 * n))",
  ],
  [
    "what a full-text table reads",
    "ALTER TABLE t ADD v AS (hex(zeroblob(n))); CREATE VIRTUAL TABLE a USING fts5 (v, content = t)",
  ],
])("a computed value of 900 MB is refused unmade: %s", (_, alteration) => {
  const { error } = read(databaseOf(`CREATE TABLE t (n); INSERT INTO t VALUES (450000000); ${alteration}`));
  expect(error).toEqual({ code: "limit_exceeded", message: "Its computed columns hold more than 64 MiB." });
});

test("steps of a formula that are each allowed are refused when together they take too much memory", () => {
  const steps = Array.from({ length: 30 }, (_, step) => `hex(zeroblob(n + ${step}))`);
  const sql = `CREATE TABLE t (n); INSERT INTO t VALUES (1e7); ALTER TABLE t ADD v AS (length(max(${steps.join()})))`;
  const message = "Reading it takes more than 176 MiB of memory.";
  expect(read(databaseOf(sql)).error).toEqual({ code: "limit_exceeded", message });
});

test("a formula that fails spoils only its own table", () => {
  const { tables } = read(
    databaseOf("CREATE TABLE t (n); INSERT INTO t VALUES ('{'); ALTER TABLE t ADD v AS (json(n)); CREATE TABLE u (n)"),
  ).view;
  expect([tables.t.error, tables.u.error]).toEqual([
    "Its generated columns could not be read: malformed JSON.",
    undefined,
  ]);
});
