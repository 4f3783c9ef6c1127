"""PostgreSQL, by ADBC: rows come in binary and become Arrow without passing through Python."""

import contextlib
import re
import zoneinfo
from collections.abc import Generator, Iterator, Sequence
from typing import Any
from urllib.parse import quote, urlencode

import adbc_driver_manager
import pyarrow as pa
from adbc_driver_postgresql import StatementOptions, dbapi

from workbench.catalog.values.native import widen
from workbench.databases import postgres_catalogue as catalogue
from workbench.databases.engine import BACKSTOP_SECONDS, CONNECT_SECONDS, Cause, Failure
from workbench.databases.functions import harmless
from workbench.databases.structure import Relation, Structure
from workbench.databases.target import Target
from workbench.databases.values import numbers
from workbench.limits import MB, Limits

_BATCH_BYTES = 4 * MB
# Else the driver first reads every column of every table. Other types are fetched as text anyway.
_BUILT_IN_TYPES = {"adbc.postgresql.type_resolver_mode": "builtin"}
_SPREAD_FROM = 10  # times a sample's rows; the first rows of a smaller table are as good
# The driver reads these rightly. Of another type it may give bytes, or cents for dollars.
_NATIVE = "bool int2 int4 int8 float4 float8 numeric text varchar name bytea time interval"
_NATIVE_LISTS = "_bool _int2 _int4 _int8 _float8 _text _varchar"
_FINITE = (
    "CASE WHEN {0} > '9999-12-31 23:59:59' THEN '9999-12-31' WHEN {0} < '0001-01-01' THEN '0001-01-02' ELSE {0} END"
)
_CONVERTED = {
    "fraction": "{0}::pg_catalog.float8",  # four times as fast as by its digits
    "money": "{0}::pg_catalog.numeric",
    "bpchar": "{0}::pg_catalog.text",  # without its padding, which SQL ignores and pandas would not
    **dict.fromkeys(("_bpchar", "_uuid", "_date", "_json", "_jsonb"), "{0}::pg_catalog.text[]"),
    "_numeric": "{0}::pg_catalog.float8[]",
    "_float4": "{0}::pg_catalog.numeric[]::pg_catalog.float8[]",
    **dict.fromkeys(("date", "timestamp", "timestamptz"), _FINITE),
    **dict.fromkeys(f"{_NATIVE} {_NATIVE_LISTS}".split(), "{0}"),
}
_AS_TEXT = "CASE WHEN pg_catalog.num_nonnulls({0}) = 1 THEN pg_catalog.concat({0}) END"  # a cast may be a user's
_CAUSES: dict[str, Cause] = {"42501": "grant", "42703": "column", "25006": "grant", "57014": "statement"}
_CLASSES: dict[str, Cause] = {"08": "unreachable", "57": "unreachable", "25": "unreachable", "42": "statement"}


class Postgres:
    has_snapshot = True

    def __init__(self, target: Target, limits: Limits) -> None:
        try:
            self._connection = dbapi.connect(_uri(target), _BUILT_IN_TYPES, autocommit=True)
        except adbc_driver_manager.Error as error:
            raise _refusal(str(error)) from None
        self._cursor = self._connection.cursor()
        self._cursor.adbc_statement.set_options(**{StatementOptions.BATCH_SIZE_HINT_BYTES.value: _BATCH_BYTES})
        self._oids: dict[Relation, int] = {}
        # Every setting ends with the transaction, so that a pooler such as PgBouncer hands on a clean connection.
        self._command(
            "BEGIN ISOLATION LEVEL REPEATABLE READ, READ ONLY; SET LOCAL standard_conforming_strings = on;"
            f" SET LOCAL statement_timeout = {round((limits.query_timeout + BACKSTOP_SECONDS) * 1000)};"
            f" SET LOCAL idle_in_transaction_session_timeout = {min(round(limits.run_timeout * 1000), 2**31 - 1)};"
            " SET LOCAL synchronize_seqscans = off; SAVEPOINT dsstar"
        )
        self._is_clean = True
        [[self._version, zone]] = self._rows("SELECT current_setting('server_version'), current_setting('TimeZone')")
        self._zone = _known_zone(zone)

    def structure(self) -> Structure:
        with self._undone():
            self._command("SET LOCAL jit = off")  # it would take longer than these queries
            structure, self._oids = catalogue.read(self._rows, self._version)
        return structure

    def hidden_call(self, views: Sequence[Relation], structure: Structure) -> str | None:
        with self._undone():
            calls = self._rows(catalogue.VOLATILE_CALLS.format(", ".join(str(self._oids[view]) for view in views)))
        return next((name for name, is_own in calls if is_own or name not in harmless("postgres")), None)

    def batches(self, statement: str) -> Generator[pa.Table]:
        with self._undone():
            with _sorted_errors():
                schema = self._cursor.adbc_execute_schema(statement)
            types = list(map(_type_of, schema))
            columns = [f"c{place}" for place in range(len(types))]
            shown = (_CONVERTED.get(kind, _AS_TEXT).format(column) for kind, column in zip(types, columns, strict=True))
            if not columns:
                raise Failure("statement", "SELECT has no column")
            for batch in self._stream(f"SELECT {', '.join(shown)} FROM ({statement}) AS q ({', '.join(columns)})"):
                yield pa.table(list(map(self._plain, batch.columns)), schema.names)
            # Snapshots do not cover TRUNCATE or a table that is swapped in: it would seem to have no rows.
            if rebuilt := self._rows(catalogue.REBUILT):
                raise Failure("rebuilt", ", ".join(name for (name,) in rebuilt))

    def sampling(self, relation: Relation, rows: int) -> str:
        if (relation.rows or 0) < _SPREAD_FROM * rows:
            return ""
        return f"TABLESAMPLE SYSTEM ({100 * rows / (relation.rows or 1):.10f}) REPEATABLE (0)"

    def cancel(self) -> None:
        with contextlib.suppress(adbc_driver_manager.Error):
            self._connection.adbc_cancel()

    def close(self) -> None:
        with contextlib.suppress(Failure):
            self._command("ROLLBACK")
        self._cursor.close()
        self._connection.close()

    @contextlib.contextmanager
    def _undone(self) -> Iterator[None]:
        """Keeps the snapshot through an error, and holds no lock between statements."""
        if not self._is_clean:
            self._command("ROLLBACK TO SAVEPOINT dsstar")
        self._is_clean = False
        try:
            yield
        finally:
            with contextlib.suppress(Failure):  # such as by a late cancel; it is done again before the next
                self._command("ROLLBACK TO SAVEPOINT dsstar")
                self._is_clean = True

    def _stream(self, statement: str) -> Iterator[pa.RecordBatch]:
        with _sorted_errors():
            self._cursor.execute(statement)
            reader = self._cursor.fetch_record_batch()
            try:
                yield pa.RecordBatch.from_pylist([], reader.schema)
                yield from reader
            except GeneratorExit:  # the connection is of no use until the rest has been read
                self.cancel()
                with contextlib.suppress(adbc_driver_manager.Error, pa.ArrowException, OSError):
                    for _ in reader:
                        pass
                raise

    def _rows(self, statement: str) -> list[tuple[Any, ...]]:
        columns = pa.Table.from_batches(self._stream(statement)).columns
        return list(zip(*(column.to_pylist() for column in columns), strict=True))

    def _command(self, text: str) -> None:
        with _sorted_errors(), adbc_driver_manager.AdbcStatement(self._connection.adbc_connection) as statement:
            statement.set_sql_query(text)
            statement.execute_update()

    def _plain(self, values: pa.Array) -> pa.Array:
        if getattr(values.type, "type_name", None) == "numeric":
            return numbers(values.storage) if len(values) > values.null_count else pa.nulls(len(values))
        if getattr(values.type, "tz", None):  # as the database itself would group them by day
            return values.cast(pa.timestamp("us", self._zone))
        return widen(values)


def _type_of(field: pa.Field) -> str:
    name, modifier = field.metadata[b"POSTGRESQL:type"].decode(), int(field.metadata.get(b"POSTGRESQL:typmod", -1))
    scale = (modifier - 4) & 0x7FF if modifier >= 0 else 0
    return "fraction" if name == "numeric" and 0 < scale <= 1_000 else name


def _uri(target: Target) -> str:
    options = {"connect_timeout": str(CONNECT_SECONDS), "application_name": "dsstar", "keepalives_idle": "60"}
    options |= {"sslmode": "require"} if target.entra else {}
    given = {"host": target.host, "port": str(target.port or ""), "user": target.user, "dbname": target.database}
    options |= {name: value for name, value in (given | {"password": target.secret()}).items() if value}
    return f"postgresql://?{urlencode(options | target.options | {'client_encoding': 'UTF8'}, quote_via=quote)}"


def _known_zone(name: str) -> str:
    try:
        return zoneinfo.ZoneInfo(name).key if name != "Etc/UTC" else "UTC"
    except (LookupError, ValueError, OSError):
        return "UTC"


def _refusal(text: str) -> Failure:
    """libpq gives no code for a failure to connect."""
    text = " ".join(text.rpartition("Failed to connect: ")[2].split())
    if re.search(r"authentication failed|no password supplied|role .* does not exist|not permitted to log in", text):
        return Failure("password", text)
    if re.search(r"database .* does not exist|no such database", text):
        return Failure("no-database", text)
    return Failure("grant" if re.search("permission denied|pg_hba", text) else "unreachable", text)


@contextlib.contextmanager
def _sorted_errors() -> Iterator[None]:
    try:
        yield
    except (adbc_driver_manager.Error, pa.ArrowException, OSError) as error:
        state = getattr(error, "sqlstate", None) or ""
        details = {name: value.decode(errors="replace") for name, value in getattr(error, "details", [])}
        text = " ".join(filter(None, (details.get(b"PG_DIAG_MESSAGE_" + part) for part in (b"PRIMARY", b"HINT"))))
        is_lost = not state and re.search(r"(?i)connection|SSL|socket", str(error).partition("Query was:")[0])
        cause = _CAUSES.get(state) or _CLASSES.get(state[:2], "unreachable" if is_lost else "value")
        plain = str(error).partition("Query was:")[0].split("ERROR:  ", 1)[-1]
        raise Failure(cause, text or " ".join(plain.split())) from None
