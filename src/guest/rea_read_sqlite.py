"""A SQLite database's tables, read from a private copy so that its log is replayed without touching the original."""

import math
import re
import sqlite3
import tempfile
from collections.abc import Callable
from contextlib import closing

from rea_limits import MAX_FILE_BYTES, Allowance, Unviewable
from rea_trees import Reading
from rea_values import MAX_SAFE_INTEGER, Json

SQLITE_LIMIT_LENGTH = 0
MAX_HEAP_BYTES = 176 * 1024 * 1024
JOURNAL_MAGIC = bytes.fromhex("d9d505f920a163d7")
# The modules that keep their rows in the database. Others could read anything.
STORED_MODULE = re.compile(r"""\busing\s+["'`\[]?(?:fts[345]|rtree|rtree_i32)\b""", re.IGNORECASE)
OWN_TROUBLE = ("disk I/O error", "database or disk is full", "unable to open database file")
SCHEMA_QUERY = "SELECT name, sql FROM sqlite_master WHERE type = ? AND name NOT LIKE 'sqlite!_%' ESCAPE '!'"
COLUMNS_QUERY = "SELECT name, pk, hidden = 2 OR length(dflt_value) > 1000 FROM pragma_table_xinfo(?) WHERE hidden != 1"
# What is declared of each column, as SQLite understood it, so that the spelling of CREATE TABLE does not matter.
DECLARATIONS_QUERY = """
  SELECT name, 1, upper(type) FROM pragma_table_xinfo($table) WHERE type != '' AND hidden != 1
  UNION SELECT name, 2, 'NOT NULL' FROM pragma_table_xinfo($table) WHERE "notnull"
  UNION SELECT name, 3, 'DEFAULT ' || dflt_value FROM pragma_table_xinfo($table) WHERE dflt_value NOT NULL
  UNION SELECT part.name, 4, 'UNIQUE (' || (SELECT group_concat(name, ', ') FROM pragma_index_info(list.name)) || ')'
    FROM pragma_index_list($table) AS list, pragma_index_info(list.name) AS part WHERE origin = 'u'
  UNION SELECT "from", 5, 'REFERENCES ' || "table" || coalesce(' (' || "to" || ')', '')
    || coalesce(' ON UPDATE ' || nullif(on_update, 'NO ACTION'), '')
    || coalesce(' ON DELETE ' || nullif(on_delete, 'NO ACTION'), '') FROM pragma_foreign_key_list($table)
  ORDER BY 1, 2, 3"""
SQL_TOKEN = re.compile(
    r"""--[^\n]*|/\*[\s\S]*?(?:\*/|\Z)|'(?:[^']|'')*'|"(?:[^"]|"")*"|`[^`]*`|\[[^\]]*\]"""
    r"""|[<>=!|]+|[^ \t\r\n(),'"`\[<>=!|*/+-]+|[^ \t\r\n]"""
)
VIRTUAL_TABLE = re.compile(r"create\s+virtual\b", re.IGNORECASE)
COLLATION = re.compile(r"""\bcollate\s+(?:"([^"]*)"|'([^']*)'|`([^`]*)`|\[([^\]]*)\]|([^\s,)]+))""", re.IGNORECASE)


def quote_identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def sql_text(content: bytes) -> Json:
    try:
        return content.decode()
    except UnicodeDecodeError:
        return {"$text": content.hex()}


def sql_value(cell: Json) -> Json:
    if isinstance(cell, bytes):
        return {"$blob": cell.hex()}
    if isinstance(cell, int) and abs(cell) > MAX_SAFE_INTEGER:
        return {"$number": str(cell)}
    if isinstance(cell, float) and math.isinf(cell):
        return {"$number": "Infinity" if cell > 0 else "-Infinity"}
    return cell


def read_definitions(database: sqlite3.Connection, table: str) -> Json:
    clauses: dict[str, list[str]] = {}
    for column, _, text in database.execute(DECLARATIONS_QUERY, {"table": table}):
        clauses.setdefault(column, []).append(text)
    return {column: " ".join(own) for column, own in clauses.items()}


def normal_sql_token(token: str) -> str:
    """Names lose their quotes and their case. Strings stay as they are."""
    if token.startswith("'"):
        return token
    return (token[1:-1] if token[0] in '"`[' else token).encode().lower().decode()


def check_conditions(sql: str) -> list[str]:
    """The conditions of a CREATE TABLE's CHECK constraints, which no pragma lists, each in one spelling."""
    tokens = [token for token in SQL_TOKEN.findall(sql) if not token.startswith(("--", "/*"))]
    conditions = []
    for at, token in enumerate(tokens):
        if token.encode().lower() != b"check" or tokens[at + 1 : at + 2] != ["("]:
            continue
        end, depth = at + 2, 1
        while end < len(tokens) and (depth := depth + (tokens[end] == "(") - (tokens[end] == ")")):
            end += 1
        conditions.append(" ".join(map(normal_sql_token, tokens[at + 2 : end])))
    return conditions


def charge_computed(database: sqlite3.Connection, query: str, allowance: Allowance) -> None:
    """From Python 3.11 on, SQLite can be told to refuse a value that is too large before it makes it."""
    set_limit = getattr(database, "setlimit", lambda _category, _limit: 0)
    earlier = set_limit(SQLITE_LIMIT_LENGTH, MAX_FILE_BYTES)
    # It bounds the sum of a formula's steps, and holds for the rest of this process.
    database.execute(f"PRAGMA hard_heap_limit = {MAX_HEAP_BYTES}")
    try:
        for (size,) in database.execute(query):
            allowance.spend_computed(size or 0)
    except sqlite3.DataError:
        allowance.spend_computed(MAX_FILE_BYTES + 1)
    finally:
        set_limit(SQLITE_LIMIT_LENGTH, earlier)


def read_table(database: sqlite3.Connection, name: str, sql: str, allowance: Allowance) -> Json:
    table: dict[str, Json] = {"columns": [], "primary_key": [], "definitions": {}, "rows": [], "truncated": False}
    if VIRTUAL_TABLE.match(sql) and not STORED_MODULE.search(sql):
        return table | {"error": "It is a virtual table whose module is not read."}
    try:
        database.text_factory = lambda content: content.decode(errors="replace")
        described = database.execute(COLUMNS_QUERY, (name,)).fetchall()
        columns = table["columns"] = [column for column, _, _ in described]
        table["primary_key"] = [column for column, rank, _ in sorted(described, key=lambda each: each[1]) if rank > 0]
        table["definitions"] = read_definitions(database, name)
        if not VIRTUAL_TABLE.match(sql) and (checks := check_conditions(sql)):
            table["checks"] = checks
        source = f"FROM {quote_identifier(name)} NOT INDEXED"
        # Computed columns and long defaults are not in the file, so they can be of any size. They are measured first.
        for column in (column for column, _, is_unstored in described if is_unstored):
            charge_computed(database, f"SELECT length(CAST({quote_identifier(column)} AS BLOB)) {source}", allowance)
        database.text_factory = sql_text
        selected = ",".join(map(quote_identifier, columns))
        rows = database.execute(f"SELECT {selected} {source}")
        table["rows"] = [{key: sql_value(cell) for key, cell in zip(columns, row, strict=True)} for row in rows]
    except sqlite3.OperationalError as error:
        if str(error) in OWN_TROUBLE:
            raise
        table["error"] = f"Its rows could not be read: {error}."
    return table


def read_database_log(suffix: str, log: Reading) -> bytes | None:
    if log.state == "unknown":
        raise Unviewable("unknown", f"Its rows are unknown, because its {suffix} file is: {log.reason}")
    if log.state == "too_large":
        raise Unviewable("limit_exceeded", f"Its {suffix} file is larger than 64 MiB.")
    # Such a journal names a further file by its path, which SQLite would open and then delete.
    if suffix == "-journal" and log.content.endswith(JOURNAL_MAGIC):
        raise Unviewable("malformed", "It is in the middle of a transaction over several databases.")
    return log.content if log.state == "file" else None


def read_tables(path: str, allowance: Allowance) -> Json:
    with closing(sqlite3.connect(path)) as database:
        database.text_factory = lambda content: content.decode(errors="replace")
        database.execute("PRAGMA synchronous = OFF")
        schema = database.execute(f"{SCHEMA_QUERY} ORDER BY name", ("table",)).fetchall()
        # SQLite will not scan a WITHOUT ROWID table whose key has an unknown collation. A scan never calls it.
        for collation in {"".join(spellings) for _, sql in schema for spellings in COLLATION.findall(sql)}:
            if collation.lower() not in ("binary", "nocase", "rtrim"):
                database.create_collation(collation, lambda left, right: (left > right) - (left < right))
        others = {
            f"{kind}:{name}": sql
            for kind in ("index", "trigger", "view")
            for name, sql in database.execute(SCHEMA_QUERY, (kind,)).fetchall()
        }
        # A full-text table can take its rows from a view, and a view can run for ever.
        if any(VIRTUAL_TABLE.match(sql) for _, sql in schema):
            for view, _ in database.execute(SCHEMA_QUERY, ("view",)).fetchall():
                database.execute(f"DROP VIEW {quote_identifier(view)}")
        tables = {name: read_table(database, name, sql, allowance) for name, sql in schema}
        return {"tables": tables, "tables_truncated": False} | ({"schema": others} if others else {})


def read_sqlite(content: bytes, read_beside: Callable[[str], Reading], allowance: Allowance) -> Json:
    logs = {suffix: read_database_log(suffix, read_beside(suffix)) for suffix in ("-wal", "-journal")}
    try:
        with tempfile.TemporaryDirectory(prefix="rea-view-") as folder:
            for suffix, part in {"": content, **logs}.items():
                if part is not None:
                    with open(f"{folder}/database{suffix}", "wb") as copy:
                        copy.write(part)
            return read_tables(f"{folder}/database", allowance)
    except MemoryError:
        raise Unviewable(
            "limit_exceeded", f"Reading it takes more than {MAX_HEAP_BYTES >> 20} MiB of memory."
        ) from None
    except (OSError, sqlite3.Error, UnicodeDecodeError) as error:
        if isinstance(error, OSError) or str(error) in OWN_TROUBLE:
            raise Unviewable("unknown", f"SQLite could not work on a copy: {error}.") from None
        raise Unviewable("malformed", f"The SQLite database is damaged: {error}.") from None
