"""Data sets: files that are uploaded once and asked about many times."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal

from pydantic import BaseModel, Field

from app.data.description import describe_files
from app.replay.saved import Reading
from app.runs.exports import Rows
from app.service.data import Data, DataVersion
from app.service.runs import Runs
from app.store import datasets, ids
from app.store.database import Database
from app.store.datasets import Version
from app.store.errors import Conflict, NotFound
from app.store.uploads import Upload
from workbench.errors import InputError
from workbench.messages.voice import Voice

PROGRAM = Voice(way="http")


class DatasetSummary(BaseModel):
    id: str
    name: str
    kind: Literal["upload", "folder"] = Field(description="A folder is on the server, and is used in place")
    version: int | None = None
    created: datetime | None = Field(default=None, description="When this version was uploaded")


class Dataset(DatasetSummary):
    versions: list[int] = []
    files: list[dict[str, Any]] = Field(description="What was read and how, as `dsstar describe --json` gives it")


@dataclass
class Datasets:
    database: Database
    data: Data
    runs: Runs

    async def upload(
        self, owner: str, dataset: str | None, upload: Upload, name: str | None, reading: Reading
    ) -> Dataset:
        """A new data set, or the next version of one. Nothing is kept if no file can be read."""
        if dataset:
            self._refuse_folder(owner, dataset)
            reading = reading.over((await self.data.of_dataset(owner, dataset)).reading)
        if not upload.names:
            raise InputError("http-no-files")
        version, source = ids.new_id(), DataVersion(digest=upload.digest, reading=reading)
        async with self.data.kept(owner, version, upload):
            await self._read(owner, source)
            if dataset:
                await self.database.write(datasets.add_version, owner, dataset, version, source.model_dump_json(), name)
            else:
                dataset, name = ids.new_id(), name or upload.names[0].partition("/")[0]
                await self.database.write(datasets.create, owner, dataset, name, version, source.model_dump_json())
        stored = await self.database.read(datasets.versions, owner, dataset)
        return await self.describe(owner, dataset, next(each.number for each in stored if each.id == version))

    async def describe(self, owner: str, dataset: str, number: int | None, voice: Voice = PROGRAM) -> Dataset:
        source = await self.data.of_dataset(owner, dataset, number)
        files = await self._read(owner, source, voice)
        if source.folder:
            return Dataset(id=dataset, name=dataset, kind="folder", files=files)
        stored = await self.database.read(datasets.versions, owner, dataset)
        summary = _summary(next((each for each in stored if each.number == number), stored[-1]))
        return Dataset(**summary.model_dump(), versions=[each.number for each in stored], files=files)

    async def rows(self, owner: str, dataset: str, number: int | None, table: str | None, limit: int) -> Rows:
        with self.data.workspace(owner, await self.data.of_dataset(owner, dataset, number), "none") as workspace:
            tables = (await workspace.source.lake()).tables
            if (table := table or next(iter(tables), "")) not in tables:
                raise NotFound("missing-dataset-table")
            workspace.runner.turns = self.data.previews.of(owner)
            first = tables[table][0][1]
            records = await workspace.runner.call(
                workspace.source, "workbench.runtime.tables:first_rows", [first.path, limit]
            )
        names = [column.name for column in first.columns]
        return Rows(name=table, columns=names, rows=[list(row.values()) for row in records], total=first.rows)

    def folders(self, owner: str) -> list[DatasetSummary]:
        return [DatasetSummary(id=name, name=name, kind="folder") for name in self.data.folders(owner)]

    async def page(self, owner: str, before: str | None, limit: int) -> list[DatasetSummary]:
        return [_summary(version) for version in await self.database.read(datasets.page, owner, before, limit)]

    async def delete(self, owner: str, dataset: str) -> None:
        """With its files, what was read from them and its memory. Its unfinished runs are cancelled."""
        self._refuse_folder(owner, dataset)
        with self.runs.reserve.spent():
            versions, cancelled = await self.database.write(datasets.delete, owner, dataset)
            await self.runs.stop(cancelled)
            self.data.memory(owner, dataset).clear()
            await self.data.release(*versions)
            await self.database.scrub()

    async def delete_version(self, owner: str, dataset: str, number: int) -> None:
        self._refuse_folder(owner, dataset)
        await self.data.release(await self.database.write(datasets.delete_version, owner, dataset, number))

    async def _read(self, owner: str, source: DataVersion, voice: Voice = PROGRAM) -> list[dict[str, Any]]:
        with self.data.workspace(owner, source, "none") as workspace:
            async with self.data.turn_to_read(workspace):
                files = describe_files((await workspace.source.lake()).files, voice)
        return [file | {"error": file["error"] and self.data.without_paths(file["error"])} for file in files]

    def _refuse_folder(self, owner: str, dataset: str) -> None:
        if dataset in self.data.folders(owner):
            raise Conflict("dataset-is-folder")


def _summary(version: Version) -> DatasetSummary:
    created = ids.created(version.id)
    return DatasetSummary(id=version.dataset, name=version.name, kind="upload", version=version.number, created=created)
