"""Any database that has a SQLAlchemy dialect. MySQL and SQL Server refine it."""

import contextlib
import re
import warnings
from collections.abc import Generator, Iterator, Sequence
from typing import Any
from urllib.parse import quote

import pyarrow as pa
import sqlalchemy
from sqlalchemy.engine.reflection import ObjectKind
from sqlglot import Dialect

from workbench.databases.engine import Cause, Failure
from workbench.databases.structure import Field, ForeignKey, Relation, Structure
from workbench.databases.target import Target
from workbench.databases.values import from_rows
from workbench.errors import InputError
from workbench.limits import Limits

_BATCH_CELLS = 50_000
_READ_ONLY = {
    "sqlite": ("PRAGMA query_only = ON", "BEGIN", "SELECT count(*) FROM sqlite_master"),
    "oracle": ("SET TRANSACTION READ ONLY",),
}
_SYSTEM_SCHEMAS = (
    r"(?i)information_schema|pg_catalog|sys|system|guest|db_(owner|\w+admin|\w+operator|\w+(reader|writer))"
)
_CAUSES: tuple[tuple[str, Cause], ...] = (
    (r"login failed|password|authenticat|logon denied|credentials", "password"),
    (r"permission|privilege|denied|not authori", "grant"),
    (r"no such column|(invalid|unknown) (column|identifier)", "column"),
    (r"communication link|connection (\w+ )?(closed|lost|reset|failure|not open)|not connected", "unreachable"),
)


class Alchemy:
    has_snapshot = False

    def __init__(self, target: Target, limits: Limits) -> None:
        self._target, self._limits = target, limits
        self._cursor: Any = None
        try:
            self._engine = sqlalchemy.create_engine(
                self._url(), poolclass=sqlalchemy.NullPool, connect_args=self._connect_arguments()
            )
        except (ImportError, sqlalchemy.exc.NoSuchModuleError) as error:
            raise InputError("database-no-driver", engine=target.engine, cause=str(error)) from None
        except (sqlalchemy.exc.ArgumentError, ValueError):
            raise InputError("database-bad-address", scheme=target.scheme) from None
        with self._sorted_errors(connecting=True):
            self._connection = self._engine.connect()
        self._driver: Any = self._connection.connection.dbapi_connection
        try:
            self._begin()
        except BaseException:
            self.close()
            raise

    def _url(self) -> sqlalchemy.URL:
        target = self._target
        if target.engine == "sqlite":  # else a mistyped path would be created
            return sqlalchemy.URL.create(
                "sqlite", database=f"file:{quote(target.database)}?mode=ro", query={"uri": "true"}
            )
        login = target.user or None, target.secret() or None
        return sqlalchemy.URL.create(
            target.scheme, *login, target.host or None, target.port, target.database or None, target.options
        )

    def _connect_arguments(self) -> dict[str, Any]:
        return {"read_only": True} if self._target.engine == "duckdb" else {}

    def _begin(self) -> None:
        engine = self._target.engine
        if engine not in (*_READ_ONLY, "duckdb") and not self._target.read_only_login:
            raise InputError("database-unknown-rights", name=self._target.name, engine=engine)
        for command in _READ_ONLY.get(engine, ()):
            self._rows(command)
        self.has_snapshot = engine in _READ_ONLY

    def structure(self) -> Structure:
        with self._sorted_errors(), warnings.catch_warnings(action="ignore"):  # of types that it does not know
            inspector = sqlalchemy.inspect(self._connection)
            default = inspector.default_schema_name or "main"
            schemas = [name for name in inspector.get_schema_names() if not re.fullmatch(_SYSTEM_SCHEMAS, name)]
            wanted = [name for name in dict.fromkeys([default, *schemas]) if self._target.allows_schema(name)]
            relations = [relation for schema in wanted for relation in _reflected(inspector, schema, default)]
        name, version = self._engine.dialect.name, self._engine.dialect.server_version_info or ()
        dialect = {"mssql": "tsql"}.get(name, name)
        product = f"{'SQL Server' if name == 'mssql' else name} {'.'.join(map(str, version[:2]))}".strip()
        return Structure(product, dialect if Dialect.get(dialect) else "", relations)

    def hidden_call(self, views: Sequence[Relation], structure: Structure) -> str | None:
        return None

    def batches(self, statement: str) -> Generator[pa.Table]:
        with self._sorted_errors():
            self._cursor = cursor = self._driver.cursor()
            try:
                cursor.execute(statement)
                names = [str(column[0]) for column in cursor.description]
                yield from_rows(names, [])
                while rows := cursor.fetchmany(_BATCH_CELLS // len(names) + 1):
                    yield from_rows(names, rows)
            except GeneratorExit:
                self.cancel()
                raise
            finally:
                with contextlib.suppress(self._engine.dialect.loaded_dbapi.Error):
                    cursor.close()

    def sampling(self, relation: Relation, rows: int) -> str:
        return ""

    def cancel(self) -> None:
        """Drivers that can do it agree on little."""
        for holder, name in ((self._cursor, "cancel"), (self._driver, "cancel"), (self._driver, "interrupt")):
            if hasattr(holder, name):
                with contextlib.suppress(Exception):
                    getattr(holder, name)()
                return

    def close(self) -> None:
        self._connection.invalidate()

    def _rows(self, statement: str) -> list[Any]:
        with self._sorted_errors(), contextlib.closing(self._driver.cursor()) as cursor:
            cursor.execute(statement)
            return list(cursor.fetchall()) if cursor.description else []

    @contextlib.contextmanager
    def _sorted_errors(self, connecting: bool = False) -> Iterator[None]:
        try:
            yield
        except (sqlalchemy.exc.SQLAlchemyError, self._engine.dialect.loaded_dbapi.Error, OSError) as error:
            raise self._failure(getattr(error, "orig", None) or error, connecting) from None
        except TypeError as error:
            if connecting:  # an option that the driver does not have
                raise Failure("unreachable", str(error)) from None
            raise

    def _failure(self, error: BaseException, connecting: bool) -> Failure:
        text = " ".join(str(error).split())
        causes = (cause for pattern, cause in _CAUSES if re.search(pattern, text, re.IGNORECASE))
        cause = next((cause for cause in causes if connecting or cause != "password"), None)
        return Failure(cause or ("unreachable" if connecting else "value"), text)


def _reflected(inspector: sqlalchemy.Inspector, schema: str, default: str) -> Iterator[Relation]:
    def optional(method: str, kind: ObjectKind) -> dict[Any, Any]:
        with contextlib.suppress(NotImplementedError):
            return dict(getattr(inspector, f"get_multi_{method}")(asked, kind=kind))
        return {}

    asked = None if schema == default else schema
    keys, references = (optional(method, ObjectKind.TABLE) for method in ("pk_constraint", "foreign_keys"))
    comments = optional("table_comment", ObjectKind.ANY)
    views = optional("columns", ObjectKind.ANY_VIEW)
    for place, columns in (inspector.get_multi_columns(asked) | views).items():
        relation = Relation(schema, place[1], asked is None, is_view=place in views)
        relation.comment = comments.get(place, {}).get("text") or ""
        for column in columns:
            declared = (
                ""
                if isinstance(column["type"], sqlalchemy.types.NullType)
                else column["type"].compile(inspector.dialect)
            )
            relation.fields.append(
                Field(column["name"], declared.partition(" COLLATE")[0], column.get("comment") or "")
            )
        relation.keys = [key] if (key := keys.get(place, {}).get("constrained_columns")) else []
        relation.references = [
            ForeignKey(
                each["constrained_columns"],
                each["referred_schema"] or default,
                each["referred_table"],
                each["referred_columns"],
            )
            for each in references.get(place, [])
        ]
        yield relation
