"""The places that a run was given, each taken from its source once."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:  # files alone need no parser of SQL
    from workbench.source.databases import Databases


class Bucket(Protocol):
    """Objects that are copied to this machine."""

    @property
    def as_of(self) -> datetime | None: ...

    async def path(self) -> Path: ...

    async def version(self) -> str: ...


@dataclass
class Places:
    """Copies of a source that read the data in other ways share it, and so see the same data."""

    local: Sequence[Path]
    buckets: Sequence[Bucket] = ()
    databases: "Databases | None" = None
    _taken: datetime | None = field(default=None, repr=False)

    @property
    def as_of(self) -> datetime | None:
        """When the oldest part was taken. None until something has been."""
        times = [self._taken, *(each.as_of for each in self.buckets), self.databases.as_of if self.databases else None]
        return min(filter(None, times), default=None)

    async def paths(self) -> list[Path]:
        """The files and folders to read, those of buckets among them."""
        if self.local:
            self._taken = self._taken or datetime.now(UTC)
        return [*self.local, *[await bucket.path() for bucket in self.buckets]]
