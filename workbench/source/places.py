"""The places that a run was given, each taken from its source once."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Protocol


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
    _taken: datetime | None = field(default=None, repr=False)

    @property
    def as_of(self) -> datetime | None:
        """When the oldest part was taken. None until something has been."""
        return min(filter(None, (self._taken, *(bucket.as_of for bucket in self.buckets))), default=None)

    async def paths(self) -> list[Path]:
        """The files and folders to read, those of buckets among them."""
        if self.local:
            self._taken = self._taken or datetime.now(UTC)
        return [*self.local, *[await bucket.path() for bucket in self.buckets]]
