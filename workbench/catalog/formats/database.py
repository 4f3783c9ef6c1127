"""SQLite and DuckDB files: every table and view, streamed, from a connection that cannot write."""

import sqlite3
import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import duckdb
import pyarrow as pa

from workbench.catalog.pieces import Outline, Piece, Typed
from workbench.catalog.schema import Note, ReadOptions
from workbench.errors import InputError
from workbench.limits import Limits
from workbench.messages.message import message

_BATCH_CELLS = 200_000
_BATCH_ROWS = 50_000
_VIEW = "dsstar_view"  # a view's rows, computed once and against the clock


def read(path: Path, options: ReadOptions, limits: Limits) -> Iterator[Piece]:
    with path.open("rb") as file:
        magic = file.read(16)
    if magic == b"SQLite format 3\0":
        pieces = _sqlite(path, limits)
    elif magic[8:12] == b"DUCK":
        pieces = _duckdb(path, limits)
    else:
        raise InputError("records-not-a-database")
    tables = 0
    for piece in pieces:
        tables += isinstance(piece, Typed)
        yield piece
    if not tables:
        raise InputError("records-no-tables")


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


@contextmanager
def _deadline(interrupt: Callable[[], None], seconds: float) -> Iterator[None]:
    timer = threading.Timer(seconds, interrupt)
    timer.start()
    try:
        yield
    finally:
        timer.cancel()


def _left_out(name: str, kind: str, error: Exception, limits: Limits) -> Note:
    """A view holds nothing that the tables lack, so its doubt touches only what goes by its name."""
    if "interrupt" in str(error).lower():
        said = message("records-slow-view", name=name, seconds=limits.view_timeout)
    else:
        said = message("records-left-out", name=name, cause=str(error)[:200])
    return Note(said, doubt=True, columns=(name,) if kind == "view" else ())


def _sqlite(path: Path, limits: Limits) -> Iterator[Piece]:
    with closing(sqlite3.connect(f"{path.as_uri()}?mode=ro&immutable=1", uri=True, check_same_thread=False)) as db:
        db.execute("PRAGMA temp_store = MEMORY")
        entries = db.execute(
            "SELECT name, type FROM sqlite_master WHERE type IN ('table', 'view') AND substr(name, 1, 7) != 'sqlite_'"
        ).fetchall()
        references = []
        for name, kind in entries:
            source = _quoted(name)
            try:
                if kind == "view":
                    db.execute(f"DROP TABLE IF EXISTS temp.{_VIEW}")
                    with _deadline(db.interrupt, limits.view_timeout):
                        db.execute(f"CREATE TEMP TABLE {_VIEW} AS SELECT * FROM {source}")
                    source = _VIEW
                table = _sqlite_table(db, source, name)
            except sqlite3.OperationalError as error:
                yield _left_out(name, kind, error, limits)
                continue
            yield table
            keys = db.execute('SELECT "from", "table", "to" FROM pragma_foreign_key_list(?)', [name])
            references += [f"{name}.{own} refers to {other}{f'.{key}' if key else ''}" for own, other, key in keys]
        if references:
            yield Outline("\n".join(references))


def _sqlite_table(db: sqlite3.Connection, source: str, sheet: str) -> Typed:
    """SQLite lets any cell hold any type, so each column's type comes from its cells."""
    names = [column[0] for column in db.execute(f"SELECT * FROM {source} LIMIT 0").description]
    quoted = list(map(_quoted, names))
    probes = (
        f"group_concat(DISTINCT CASE WHEN typeof({name}) = 'integer' AND {name} NOT BETWEEN -{2**53} AND {2**53} "
        f"THEN 'long' ELSE nullif(typeof({name}), 'null') END)"
        for name in quoted
    )
    found = db.execute(f"SELECT {', '.join(probes)} FROM {source}").fetchone()
    types = [_sqlite_type(set(kinds.split(",")) if kinds else set()) for kinds in found]
    schema = pa.schema(zip(names, types, strict=True))

    def batches() -> Iterator[pa.RecordBatch]:
        yield pa.RecordBatch.from_pylist([], schema=schema)
        with closing(db.execute(f"SELECT * FROM {source}")) as cursor:
            while rows := cursor.fetchmany(_BATCH_CELLS // len(names) + 1):
                yield pa.record_batch(list(map(_sqlite_array, zip(*rows, strict=True), types)), schema=schema)

    return Typed(batches, sheet)


def _sqlite_type(kinds: set[str]) -> pa.DataType:
    if kinds == {"blob"}:
        return pa.binary()
    if kinds and kinds <= {"integer", "long"}:
        return pa.int64()
    return pa.float64() if kinds and kinds <= {"integer", "real"} else pa.string()


def _sqlite_array(cells: tuple[object, ...], kind: pa.DataType) -> pa.Array:
    if kind == pa.string():
        return pa.array([cell if cell is None else str(cell) for cell in cells], kind)
    return pa.array(cells, kind)


def _duckdb(path: Path, limits: Limits) -> Iterator[Piece]:
    config: dict[str, str | bool | int | float | list[str]] = {
        "enable_external_access": False,
        "autoinstall_known_extensions": False,
        "autoload_known_extensions": False,
        "threads": 1,
        "memory_limit": f"{limits.read_memory_mb // 4}MB",
    }
    with duckdb.connect(path, read_only=True, config=config) as db:
        entries = db.execute(
            "SELECT table_catalog, table_schema, table_name, table_type FROM information_schema.tables ORDER BY ALL"
        ).fetchall()
        for catalog, schema, name, kind in entries:
            sheet = name if schema == "main" else f"{schema}.{name}"
            source = ".".join(map(_quoted, (catalog, schema, name)))
            if kind == "VIEW":
                try:
                    with _deadline(db.interrupt, limits.view_timeout):
                        db.execute(f"CREATE OR REPLACE TEMP TABLE {_VIEW} AS SELECT * FROM {source}")
                except duckdb.Error as error:
                    yield _left_out(sheet, "view", error, limits)
                    continue
                source = _VIEW
            yield _duckdb_table(db, source, sheet)
        keys = db.execute(
            "SELECT table_name, constraint_column_names, referenced_table, referenced_column_names "
            "FROM duckdb_constraints() WHERE constraint_type = 'FOREIGN KEY'"
        ).fetchall()
        if keys:
            lines = (f"{name}.{'+'.join(own)} refers to {other}.{'+'.join(key)}" for name, own, other, key in keys)
            yield Outline("\n".join(lines))


def _duckdb_table(db: duckdb.DuckDBPyConnection, source: str, sheet: str) -> Typed:
    def batches() -> Iterator[pa.RecordBatch]:
        stream: pa.RecordBatchReader = db.execute(f"SELECT * FROM {source}").to_arrow_reader(_BATCH_ROWS)
        yield pa.RecordBatch.from_pylist([], schema=stream.schema)
        yield from stream

    return Typed(batches, sheet)
