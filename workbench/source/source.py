"""Files, buckets and databases as a source: their tables, what was assumed in reading them, and what was learnt."""

import asyncio
from collections.abc import Iterable, Sequence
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
from workbench.sandbox.answering import Answer
from workbench.source.learnt import Learnt
from workbench.source.places import Places

FEW_FILES = 10  # of so few, a run notes how each was read, used or not
MOST_NOTES = 100
MOST_SAMPLED = 40  # tables of databases, for one description


@dataclass
class Source:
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
        if self.places.databases:
            return None
        buckets = [await bucket.version() for bucket in self.places.buckets]
        return key_of(await self.catalog.version(self.places.local), buckets, self.options)

    async def files(self) -> list[File]:
        """As the catalog reads them, those that it cannot read among them. Each database counts as one more."""
        paths, databases = await self.places.paths(), self.places.databases
        files = await self.catalog.read(paths, self.options) if paths or not databases else []
        return [*files, *await databases.files(files)] if databases else files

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

    async def study(self, question: str = "", focus: str = "") -> None:
        """Sample those of the databases' tables that a description for the question is likely to tell in full."""
        if self.places.databases:
            lake = await self.lake()
            tables = [table for file in lake.files for table in file.tables if table.remote]
            if len(tables) > MOST_SAMPLED:
                nearest = await asyncio.to_thread(lake.nearest_tables, question, focus)
                tables = [table for table in nearest if table.remote][: MOST_SAMPLED // 2]
            await self.sample(tables)

    async def sample(self, tables: Iterable[Table]) -> None:
        """Give those that are in a database what some of their rows show."""
        if self.places.databases:
            await self.places.databases.sample(tables)

    async def fetch(self, name: str, most: int | None = None) -> None:
        """Make sure that the table has its rows at its `path`, for fixed code that reads them; or `most` of them."""
        for file, table in (await self.lake()).tables[name]:
            if self.places.databases and not table.path:
                await self.places.databases.fetch(file, table, most)

    async def answer(self) -> Answer | None:
        """What replies to a script's `query`, if there is a database."""
        return self.places.databases.answer(await self.lake()) if self.places.databases else None

    def close(self) -> None:
        """End the databases' snapshots."""
        if self.places.databases:
            self.places.databases.close()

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
