"""Files as a source: their tables, what was assumed in reading them, and what has been learnt about them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from workbench.catalog.cache import key_of
from workbench.catalog.catalog import Catalog
from workbench.catalog.schema import File, ReadOptions, Table
from workbench.errors import InputError
from workbench.lake.lake import Lake
from workbench.limits import Limits
from workbench.messages.message import Message, listed, message, sentences
from workbench.source.learnt import Learnt
from workbench.source.places import Places

FEW_FILES = 10  # of so few, a run notes how each was read, used or not
MOST_NOTES = 100


@dataclass
class FileSource:
    catalog: Catalog
    places: Places
    options: ReadOptions
    limits: Limits
    learnt: Learnt
    read: Lake | None = field(default=None, repr=False)  # once it has been

    @property
    def as_of(self) -> datetime | None:
        """When the data was taken from where it lives. None until it has been."""
        return self.places.as_of

    async def version(self) -> str | None:
        """Changes whenever the data or its reading does, and parses nothing. None where that cannot be known."""
        buckets = [await bucket.version() for bucket in self.places.buckets]
        return key_of(await self.catalog.version(self.places.local), buckets, self.options)

    async def files(self) -> list[File]:
        """As the catalog reads them, those that it cannot read among them."""
        return await self.catalog.read(await self.places.paths(), self.options)

    async def lake(self) -> Lake:
        """The files as the catalog reads them. Raises `InputError` unless there is something to ask about."""
        if self.read is None:
            files = await self.files()
            named = {path.resolve() for path in await self.places.paths()}
            broken = [file for file in files if file.error]
            if len(broken) < len(files):  # in a folder, a broken file is only reported
                broken = [file for file in broken if Path(file.path).resolve() in named]
            if broken:
                causes = (message("common-about", subject=f.name, text=f.error) for f in broken[:5] if f.error)
                raise InputError(sentences(*causes))
            self.read = Lake(files, self.limits)
        return self.read

    async def whole(self, table: Table) -> str:
        """The path of `table` in the form that is quickest to load."""
        return await self.catalog.contiguous(table)

    def notes(self, used: Sequence[str]) -> list[Message]:
        """Which files could not be read, and what was assumed in reading those that a script `used`."""
        files, names = self.read.files if self.read else [], set(used)
        notes = [message("source-unreadable", file=file.name, error=file.error) for file in files if file.error]
        files_by_note: dict[Message, list[str]] = {}
        for file in files:
            for note in file.said() if file.name in names or len(files) <= FEW_FILES else []:
                files_by_note.setdefault(note, []).append(file.name)
        notes += [message("common-about", subject=listed(each, 1), text=note) for note, each in files_by_note.items()]
        if len(notes) > MOST_NOTES:
            return [*notes[:MOST_NOTES], message("source-more-notes", count=len(notes) - MOST_NOTES)]
        return notes
