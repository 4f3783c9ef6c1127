"""A script's `query`. The host runs the statement, and gives the rows and what it counted for the fixed checks."""

import contextlib
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import msgspec
import pandas as pd
import pyarrow as pa

from workbench.databases.statement import bound
from workbench.databases.wire import Counted, Reply, Request, unpacked
from workbench.errors import InputError
from workbench.messages.message import listed
from workbench.runtime.queries import Repeat
from workbench.sandbox import channel

if TYPE_CHECKING:
    from workbench.runtime.tables import Tables


def asked(request: Request) -> tuple[pa.Table, Reply]:
    rows, reply = unpacked(channel.ask(msgspec.json.encode(request)))
    if reply.error:
        raise InputError(reply.error)
    return rows, reply


def request_for(text: str, source: str | None, values: dict[str, Any], dialects: dict[str, str]) -> Request:
    """`dialects` has each database's, by its name."""
    if not dialects:
        raise InputError("query-no-database")
    if source not in dialects and (source is not None or len(dialects) > 1):
        raise InputError("query-which-database", names=listed(map(repr, dialects)))
    name = source or next(iter(dialects))
    return Request(name, bound(text, values, dialects[name]))


class Probed:
    """What the host counted, told as a `Query` of `sql()` tells it, so that the same checks judge both."""

    def __init__(self, reply: Reply) -> None:
        self.selects = reply.selects
        self._tested = [(each, pd.Series(each.values, name=each.column)) for each in reply.tested if each.values]

    @contextlib.contextmanager
    def known_to(self, tables: "Tables") -> Iterator[None]:
        """Meanwhile the values that were found stand for their columns."""
        tables.probed = [values for _, values in self._tested]
        try:
            yield
        finally:
            tables.probed = []

    def tested(self, *kinds: str) -> list[tuple[pd.Series, list[Any]]]:
        return [(values, each.literals) for each, values in self._tested if each.kind in kinds]

    def repeats(self, select: Counted, earlier: object) -> list[Repeat]:
        return [Repeat(**msgspec.structs.asdict(each)) for each in select.repeats]

    def joined(self, select: Counted) -> list[tuple[int, int, int, int, int]]:
        return select.joins

    def kept(self, select: Counted) -> tuple[int, int]:
        return select.kept or (0, 0)

    def joins_itself(self, select: Counted) -> bool:
        return select.joins_itself
