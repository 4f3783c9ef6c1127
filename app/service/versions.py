"""The versions of an uploaded data set: what each holds, one made from part of the last, and the way back."""

import asyncio
import os
from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path, PurePosixPath

from pydantic import BaseModel, Field

from app.service.data import Data, DataVersion
from app.service.datasets import Chosen, Dataset, Datasets
from app.service.losses import losses
from app.store import datasets, ids
from app.store.database import Database
from app.store.errors import Conflict
from app.store.files import Files
from app.store.uploads import Upload
from executors.record import Reading
from workbench.errors import InputError
from workbench.messages.message import listed
from workbench.messages.voice import Voice

LISTED_FILES = 200


class VersionSummary(BaseModel):
    version: int
    created: datetime
    files: list[str] = Field(description=f"As they were uploaded; the first {LISTED_FILES}")
    count: int = Field(description="Of all its files")
    size: int = Field(description="Of all its files, in bytes")
    reading: Reading = Field(description="What was set; null is automatic")
    same_files_as: int | None = Field(description="The first version with these very files, if that is another")


class NextVersion(Chosen):
    keep: bool = Field(default=False, description="Keep the newest version's files, but for those of the same names")
    remove: list[str] = Field(default=[], description="With `keep`: files that are not to be kept")


class Comparison(BaseModel):
    previous: int | None = Field(description="The version before this one")
    warnings: list[str] = Field(description="Files that cannot be read, and tables, columns or rows that are gone")


class NewVersion(Dataset, Comparison):
    pass


@dataclass
class Versions:
    database: Database
    files: Files
    data: Data
    datasets: Datasets

    async def listed(self, owner: str, dataset: str, before: int | None, limit: int) -> list[VersionSummary]:
        """The newest first. Nothing is parsed."""
        if (await self.data.of_dataset(owner, dataset)).digest is None:
            return []
        stored = await self.database.read(datasets.versions, owner, dataset)
        sources = [(version, DataVersion.model_validate_json(version.source)) for version in reversed(stored)]
        first_with = {source.digest: version.number for version, source in sources}

        def summary(version: datasets.Version, source: DataVersion) -> VersionSummary:
            files, first = self._files_of(owner, source), first_with[source.digest]
            return VersionSummary(
                version=version.number,
                created=ids.created(version.id),
                files=list(files)[:LISTED_FILES],
                count=len(files),
                size=sum(path.stat().st_size for path in files.values()),
                reading=source.reading,
                same_files_as=None if first == version.number else first,
            )

        wanted = [(version, source) for version, source in sources if before is None or version.number < before]
        return await asyncio.to_thread(lambda: [summary(*each) for each in wanted[:limit]])

    async def add(self, owner: str, dataset: str, upload: Upload, chosen: NextVersion, voice: Voice) -> NewVersion:
        """With `keep`, it is refused if another version is added meanwhile, whose files would be lost."""
        if chosen.remove and not chosen.keep:
            raise InputError("version-remove-needs-keep")
        newest = await self._uploaded(owner, dataset, None)
        unchanged = []
        if chosen.keep and (upload.names or chosen.remove):
            kept = await asyncio.to_thread(lambda: _merge(upload, self._files_of(owner, newest), chosen.remove))
            unchanged = [file for file in await self.datasets.read(owner, newest) if Path(file.path).absolute() in kept]
        after = newest.number if chosen.keep else None
        added = await self.datasets.upload(owner, dataset, upload, chosen, voice, after=after, unchanged=unchanged)
        assert added.version
        return NewVersion(**dict(added), **dict(await self.compared(owner, dataset, added.version, voice)))

    async def restore(self, owner: str, dataset: str, number: int) -> None:
        """As a new version, so that the number of a run's version keeps its meaning."""
        earlier, newest = await self._uploaded(owner, dataset, number), await self.data.of_dataset(owner, dataset)
        if (earlier.digest, earlier.reading) == (newest.digest, newest.reading):
            return
        source, version = DataVersion(digest=earlier.digest, reading=earlier.reading), ids.new_id()
        async with self.data.shared(owner, version, source, Reading()):
            await self.datasets.read(owner, source)
            await self.database.write(datasets.add_version, owner, dataset, version, source.model_dump_json())

    async def compared(self, owner: str, dataset: str, number: int, voice: Voice) -> Comparison:
        source = await self._uploaded(owner, dataset, number)
        stored = await self.database.read(datasets.versions, owner, dataset)
        previous = max((version.number for version in stored if version.number < number), default=None)
        if previous is None:
            return Comparison(previous=None, warnings=[])
        before = await self.data.of_dataset(owner, dataset, previous)
        if before.digest == source.digest:  # a corrected reading is meant to change tables
            return Comparison(previous=previous, warnings=[])
        found = losses(await self.datasets.read(owner, before), await self.datasets.read(owner, source))
        return Comparison(previous=previous, warnings=[self.data.without_paths(voice.say(loss)) for loss in found])

    async def _uploaded(self, owner: str, dataset: str, number: int | None) -> DataVersion:
        if (await self.data.of_dataset(owner, dataset)).digest is None:
            raise Conflict("dataset-is-folder")
        return await self.data.of_dataset(owner, dataset, number)

    def _files_of(self, owner: str, source: DataVersion) -> dict[str, Path]:
        root = self.files.data(owner, str(source.digest))
        paths = sorted(Path(folder, name) for folder, _, names in os.walk(root) for name in names)
        return {path.relative_to(root).as_posix(): path for path in paths}


def _merge(upload: Upload, present: dict[str, Path], removed: list[str]) -> set[Path]:
    """Adds the files that stay, and returns where they are stored.

    A file that is sent without its folder replaces its namesake there. Beside it, its rows would count twice.
    """
    if unknown := [name for name in removed if name not in present]:
        raise InputError("version-no-such-file", file=unknown[0], files=listed(present))
    staying = {name: path for name, path in present.items() if name not in removed}
    namesakes = defaultdict(list)
    for name in staying.keys() - upload.names:
        namesakes[PurePosixPath(name).name].append(name)
    for name in [name for name in upload.names if name not in staying and name in namesakes]:
        if len(namesakes[name]) > 1:
            raise InputError("version-which-file", file=name, files=listed(sorted(namesakes[name])))
        upload.rename(name, namesakes[name][0])
    kept = sorted(staying.keys() - upload.names)
    for name in kept:
        upload.adopt(name, staying[name])
    return {staying[name].absolute() for name in kept}
