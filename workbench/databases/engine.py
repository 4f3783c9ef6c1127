"""What each kind of database must do. One thread makes all calls but `cancel`."""

from collections.abc import Generator, Sequence
from typing import Literal, Protocol

import pyarrow as pa

from workbench.databases.structure import Relation, Structure

CONNECT_SECONDS = 10
BACKSTOP_SECONDS = 5  # after our own limit, the server stops a query by itself, in case this process has died

Cause = Literal["unreachable", "password", "no-database", "rebuilt", "grant", "column", "statement", "value"]


class Failure(Exception):
    """A driver's error, sorted. Only the words of a `value` failure may quote the data."""

    def __init__(self, cause: Cause, text: str) -> None:
        super().__init__(text)
        self.cause = cause


class Engine(Protocol):
    """Making one connects, and begins a transaction that cannot write. Any call may raise `Failure`."""

    has_snapshot: bool

    def structure(self) -> Structure: ...

    def hidden_call(self, views: Sequence[Relation], structure: Structure) -> str | None:
        """A function that reading these views would call, and that may do harm."""

    def batches(self, statement: str) -> Generator[pa.Table]:
        """At least one, in the types that scripts compute with. Closing it stops the statement."""

    def sampling(self, relation: Relation, rows: int) -> str:
        """What follows the table's name in a statement that should find about so many rows, spread over it."""

    def cancel(self) -> None: ...

    def close(self) -> None: ...
