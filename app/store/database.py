"""The database: SQLite in the home folder, or PostgreSQL. Work is a plain function of a connection."""

import asyncio
import contextlib
import functools
import logging
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Concatenate, ParamSpec, TypeVar

import sqlalchemy as sa

from app.settings import Settings, reveal
from app.store.errors import DiskFull, Unavailable
from app.store.home import make_home
from app.store.schema import MIGRATIONS
from workbench.errors import SettingsError

P = ParamSpec("P")
T = TypeVar("T")
Connection = sa.Connection
Work = Callable[[Connection], Any]

SQLITE_FILE = "dsstar.sqlite"
RETRY_SECONDS = 0.5
READERS = 4
NO_SPACE = ("SQLITE_FULL", "53100")
# A commit is on the disk before it returns, and what is deleted is overwritten.
PRAGMAS = ("busy_timeout=30000", "journal_mode=WAL", "synchronous=FULL", "secure_delete=ON", "foreign_keys=ON")

log = logging.getLogger(__name__)


class Database:
    def __init__(self, settings: Settings, *, upgrade: bool = True) -> None:
        """Connects and migrates; without `upgrade`, only an empty one.

        Raises `SettingsError`, which never quotes the password.
        """
        url = reveal(settings.dsstar_database_url)
        self.shared = url is not None  # whether other machines can use it
        self.engine = _postgres(url) if url else _sqlite(settings)
        self._readers = ThreadPoolExecutor(READERS, "dsstar-reader")
        self._writer = ThreadPoolExecutor(1, "dsstar-writer")
        self._waiting: list[tuple[Work, asyncio.Future[Any]]] = []
        self._writing: asyncio.Task[None] | None = None
        try:
            with self.transaction() as connection:
                migrate(connection, upgrade=upgrade)
        except sa.exc.DBAPIError as error:
            self.close()
            cause = " ".join(str(error.orig).split()).replace(self.engine.url.password or "\0", "***")[:300]
            raise SettingsError("operator-database-closed", cause=cause, kind=self.engine.name) from None

    async def read(self, work: Callable[Concatenate[Connection, P], T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Raises `Unavailable` where the database is."""

        def read() -> T:
            with explained(), self.engine.connect() as connection:
                return work(connection, *args, **kwargs)

        return await asyncio.get_running_loop().run_in_executor(self._readers, read)

    async def write(self, work: Callable[Concatenate[Connection, P], T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Commit `work`, even if the caller is cancelled. It may be tried twice, so it must bear repeating.

        Writes that arrive during a commit share the next, so that many runs wait for the disk only once.
        """
        outcome: asyncio.Future[T] = asyncio.get_running_loop().create_future()
        self._waiting.append((lambda connection: work(connection, *args, **kwargs), outcome))
        if not self._writing:
            self._writing = asyncio.create_task(self._write_waiting())
        return await outcome

    async def insist(self, work: Callable[Concatenate[Connection, P], T], *args: P.args, **kwargs: P.kwargs) -> T:
        """`write`, waiting as long as it takes for the database to return or the disk to have room."""
        tries = 0
        while True:
            try:
                return await self.write(work, *args, **kwargs)
            except Unavailable as error:
                if (tries := tries + 1) == 1:
                    log.warning("Waiting for the database", extra={"cause": str(error)})
                await asyncio.sleep(RETRY_SECONDS)

    async def scrub(self) -> None:
        """After a deletion: SQLite's log still holds the old pages."""
        if not self.shared:
            with contextlib.suppress(Unavailable):  # a later checkpoint overwrites them
                await self.read(lambda connection: connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").all())

    @contextlib.contextmanager
    def snapshot(self) -> Iterator[Connection]:
        """All that is read through it is of one moment. It keeps no writer waiting."""
        with self.engine.connect() as connection:
            connection.exec_driver_sql("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ" if self.shared else "BEGIN")
            yield connection

    @contextlib.contextmanager
    def migrating(self) -> Iterator[None]:
        """One process at a time, for a library whose own lock is a connection's, which PgBouncer does not keep.

        An index that is built concurrently waits for every open snapshot. So nobody waits within a statement, and
        the statement has no parameter, with which it would keep its snapshot.
        """
        while self.shared:
            with self.engine.begin() as connection:
                if connection.exec_driver_sql("SELECT pg_try_advisory_xact_lock(hashtext('dsstar queue'))").scalar():
                    yield
                    return
            time.sleep(RETRY_SECONDS / 5)
        yield

    def close(self) -> None:
        self._readers.shutdown()
        self._writer.shutdown()
        self.engine.dispose()

    async def _write_waiting(self) -> None:
        try:
            while self._waiting:
                batch, self._waiting = self._waiting, []
                works = [work for work, _ in batch]
                results = await asyncio.get_running_loop().run_in_executor(self._writer, self._commit, works)
                for (_, outcome), result in zip(batch, results, strict=True):
                    if not outcome.cancelled():
                        (outcome.set_exception if isinstance(result, Exception) else outcome.set_result)(result)
        finally:
            self._writing = None

    def _commit(self, works: list[Work]) -> list[Any]:
        """Each work's result or error. Where one fails, each gets a transaction of its own."""
        connected = False
        try:
            with explained(), self.transaction() as connection:
                connected = True
                return [work(connection) for work in works]
        except Exception as error:
            if len(works) == 1 or not connected:
                return [error] * len(works)
        return [self._commit([work])[0] for work in works]

    @contextlib.contextmanager
    def transaction(self) -> Iterator[Connection]:
        with self.engine.begin() as connection:
            if not self.shared:
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            yield connection


def sql(connection: Connection, statement: str, **values: Any) -> sa.CursorResult[*tuple[Any, ...]]:
    """A value that is a list stands for the right side of `IN`."""
    lists = tuple(name for name, value in values.items() if isinstance(value, list))
    return connection.execute(_prepared(statement, lists), values)


def lock(connection: Connection, name: str) -> None:
    """Until this transaction ends, others that lock `name` wait. SQLite has one writer anyway."""
    if connection.dialect.name == "postgresql":
        sql(connection, "SELECT pg_advisory_xact_lock(hashtext(:name))", name=f"dsstar {name}")


def schema_version(connection: Connection) -> int:
    return sql(connection, "SELECT max(version) FROM dsstar_migrations").scalar() or 0


@functools.lru_cache(maxsize=256)
def _prepared(statement: str, lists: tuple[str, ...]) -> sa.TextClause:
    return sa.text(statement).bindparams(*(sa.bindparam(name, expanding=True) for name in lists))


@contextlib.contextmanager
def explained() -> Iterator[None]:
    try:
        yield
    except (sa.exc.OperationalError, sa.exc.InterfaceError, sa.exc.TimeoutError) as error:
        cause = getattr(error, "orig", None)
        code = getattr(cause, "sqlite_errorname", None) or getattr(cause, "sqlstate", None)
        log.debug("The database failed", extra={"cause": code or type(cause or error).__name__})
        if code in NO_SPACE:
            raise DiskFull from error
        raise Unavailable("service-no-database") from error


def _sqlite(settings: Settings) -> sa.Engine:
    url = sa.URL.create("sqlite", database=str(make_home(settings) / SQLITE_FILE))
    engine = sa.create_engine(url, pool_size=12, max_overflow=8, hide_parameters=True)

    @sa.event.listens_for(engine, "connect")
    def configure(connection: Any, _: object) -> None:
        connection.isolation_level = "IMMEDIATE"  # as DBOS expects
        for pragma in PRAGMAS:
            connection.execute(f"PRAGMA {pragma}")

    return engine


def _postgres(address: str) -> sa.Engine:
    try:
        url = sa.make_url(address)
    except (sa.exc.ArgumentError, ValueError):
        url = None
    if url is None or url.get_backend_name() not in ("postgres", "postgresql") or "@" in (url.host or ""):
        raise SettingsError("operator-database-address")
    # Without these, a database machine that vanishes would hold a connection for hours.
    patience = {
        "connect_timeout": "5",
        "keepalives_idle": "10",
        "keepalives_interval": "5",
        "tcp_user_timeout": "30000",
    }
    url = url.set(drivername="postgresql+psycopg", query={**patience, **url.query})
    # Behind PgBouncer each transaction may get another connection, which lacks what the last one prepared.
    unprepared = {"prepare_threshold": None}
    return sa.create_engine(
        url, pool_size=10, max_overflow=5, pool_pre_ping=True, hide_parameters=True, connect_args=unprepared
    )


def migrate(connection: Connection, last: int | None = None, *, upgrade: bool = True) -> None:
    """Up to the schema `last`, or the newest."""
    lock(connection, "migrations")
    sql(connection, "CREATE TABLE IF NOT EXISTS dsstar_migrations (version INTEGER PRIMARY KEY)")
    current = schema_version(connection)
    if current > len(MIGRATIONS):
        raise SettingsError("operator-newer-schema", schema=current)
    if current and not upgrade:
        return
    for version, statements in enumerate(MIGRATIONS[current:last], current + 1):
        for statement in statements:
            connection.exec_driver_sql(statement)
        sql(connection, "INSERT INTO dsstar_migrations VALUES (:version)", version=version)
