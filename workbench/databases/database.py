"""One run's session with a database: one connection, one snapshot, and one guarded statement at a time."""

import asyncio
import contextlib
import pkgutil
import re
import weakref
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import TypeVar

import pyarrow as pa

from workbench.databases.engine import BACKSTOP_SECONDS, Engine, Failure
from workbench.databases.guard import Statement, guarded
from workbench.databases.structure import Relation, Structure
from workbench.databases.target import Target
from workbench.databases.values import joined
from workbench.errors import DSStarError, InputError, SettingsError
from workbench.limits import MB, Limits
from workbench.messages.message import verbatim

T = TypeVar("T")

_ENGINES = {"postgresql": "postgres:Postgres", "mysql": "mysql:MySql", "mssql": "sqlserver:SqlServer"}
_OF_THE_SESSION = {
    "unreachable": "database-unreachable",
    "password": "database-password",
    "no-database": "database-no-database",
    "rebuilt": "database-rebuilt",
}
_CANCEL_AGAIN_SECONDS = 0.2  # one that comes before its statement has begun is lost
_QUOTED = re.compile(r'(?s)".*"|\'.*\'')


class SessionError(SettingsError):
    """No other statement would fare better, so it ends the run."""


class QueryTimeout(InputError):
    pass


@dataclass(frozen=True)
class Result:
    statement: Statement
    rows: pa.Table


class Database:
    structure: Structure  # once it is open

    def __init__(self, target: Target, limits: Limits) -> None:
        self.target, self.limits = target, limits
        self.as_of: datetime | None = None
        self.watchers: list[Callable[[Result], Awaitable[None]]] = []  # each sees every result before a script does
        self._thread = ThreadPoolExecutor(1, "database")  # its own, so that a long query holds up nothing else
        self._turn = asyncio.Lock()
        self._harmless_views: set[Relation] = set()
        self._is_stopping = False
        self._engines: list[Engine] = []  # the one, once connected; in a list, so that `close` need not hold `self`
        self.close = weakref.finalize(self, _close, self._thread, self._engines)

    @property
    def engine(self) -> Engine:
        return self._engines[0]

    async def open(self) -> None:
        """Raises `SessionError`, which names the cause."""
        try:
            await self._in_turn(self._open, self.limits.query_timeout + 60)
        except InputError as error:
            raise SessionError(error.message) from None

    async def query(self, text: str, seconds: float | None = None, *, watched: bool = True) -> Result:
        """Raises `InputError` for a statement that is refused, fails or passes a limit. Cancelling it stops it."""
        result = await self._in_turn(lambda: self._query(text), seconds or self.limits.query_timeout, text)
        for watcher in self.watchers if watched else ():
            await watcher(result)
        return result

    def _open(self) -> None:
        if self.as_of:
            return
        if not self._engines:
            kind = pkgutil.resolve_name(f"{__package__}.{_ENGINES.get(self.target.engine, 'alchemy:Alchemy')}")
            self._engines.append(kind(self.target, self.limits))
        began = datetime.now(UTC)
        self.structure = self.engine.structure()
        for relation in self.structure.relations:
            relation.is_allowed = self.target.allows(relation.schema, relation.name)
        self.as_of = began

    def _query(self, text: str) -> Result:
        statement, limits = guarded(text, self.structure), self.limits
        if views := [each for each in statement.relations if each.is_view and each not in self._harmless_views]:
            if function := self.engine.hidden_call(views, self.structure):
                raise InputError("query-hidden-call", table=", ".join(view.label for view in views), function=function)
            self._harmless_views.update(views)
        parts: list[pa.Table] = []
        rows = size = 0
        with contextlib.closing(self.engine.batches(statement.text)) as batches:
            for part in batches:
                parts.append(part)
                rows, size = rows + len(part), size + part.nbytes
                if rows > limits.max_query_rows:
                    raise InputError("query-too-many-rows", most=limits.max_query_rows)
                if size > limits.loadable_bytes:
                    raise InputError("query-too-large", megabytes=limits.loadable_bytes // MB)
                if self._is_stopping:
                    raise Failure("statement", "cancelled")
        return Result(statement, joined(parts))

    async def _in_turn(self, work: Callable[[], T], seconds: float, text: str = "") -> T:
        async with self._turn:
            if not self.close.alive:
                raise self._error(Failure("unreachable", "the connection was closed"), text)
            self._is_stopping = False
            running = asyncio.wrap_future(self._thread.submit(work))
            try:
                await asyncio.wait([running], timeout=seconds)
            finally:
                if is_late := not running.done():
                    await self._stop(running)
            if is_late:
                raise QueryTimeout("query-timeout", seconds=f"{seconds:g}")
            try:
                return running.result()
            except Failure as failure:
                raise self._error(failure, text) from None

    async def _stop(self, running: asyncio.Future[T]) -> None:
        """A session whose statement cannot be stopped is given up."""
        self._is_stopping = True
        running.add_done_callback(lambda done: done.cancelled() or done.exception())
        try:
            for _ in range(round(BACKSTOP_SECONDS / _CANCEL_AGAIN_SECONDS) if self._engines else 0):
                await asyncio.to_thread(self.engine.cancel)
                if (await asyncio.wait([running], timeout=_CANCEL_AGAIN_SECONDS))[0]:
                    break
        finally:
            if not running.done():
                self.close()

    def _error(self, failure: Failure, statement: str) -> DSStarError:
        target, text = self.target, str(failure)
        if failure.cause == "value":  # masking cannot tell from which column a quoted value is
            text = _QUOTED.sub(lambda quoted: quoted[0] if quoted[0][1:-1] in statement else "…", text)
        cause = verbatim(target.scrubbed(text)[:500])
        if failure.cause in _OF_THE_SESSION or not self.as_of:
            code = (_OF_THE_SESSION | {"grant": "database-grant"}).get(failure.cause, "database-unreachable")
            return SessionError(code, name=target.name, address=target.shown, cause=cause)
        code = {"grant": "query-no-grant", "column": "query-no-column"}.get(failure.cause, "query-failed")
        return InputError(code, cause=cause)


def _close(thread: ThreadPoolExecutor, engines: list[Engine]) -> None:
    """After whatever the thread is doing."""

    def close() -> None:
        for engine in engines:
            engine.close()

    try:
        thread.submit(close)
    except RuntimeError:  # the process is ending, and the thread has ended
        close()
    thread.shutdown(wait=False)
