"""Data sets: files that are uploaded once and asked about many times."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Annotated, Any, Literal

import msgspec
from pydantic import BaseModel, BeforeValidator, Field

from app.data.description import describe_files
from app.runs.exports import Rows
from app.service.ahead import ReadingAhead
from app.service.data import Data, DataVersion, ServedKind
from app.service.permissions import Role
from app.service.purge import purge
from app.service.runs import Runs
from app.store import datasets, disk, ids, readings, replays, sharing
from app.store.database import Connection, Database
from app.store.datasets import Version
from app.store.errors import Conflict, NotFound
from app.store.uploads import Upload
from executors.record import Reading
from workbench.catalog.cache import Cache
from workbench.catalog.schema import File, recipe_of
from workbench.errors import InputError
from workbench.messages.voice import Voice

Name = Annotated[str, Field(min_length=1, max_length=200, pattern=r"^[^\x00-\x1f]*$")]
Columns = Annotated[
    list[Annotated[str, Field(min_length=1, max_length=500)]],
    Field(max_length=200),
    BeforeValidator(lambda names: [] if names is None else names),
]


class Chosen(Reading):
    """What its owner may set on a data set."""

    name: Name | None = Field(default=None, description="For people; the first file's name by default")
    hide_columns: Columns = Field(default=[], description="A hosted model gets stand-ins for their values")
    show_columns: Columns = Field(default=[], description="A hosted model gets their values, even private ones")

    @property
    def marks(self) -> dict[str, list[str]]:
        """Those that were given."""
        return self.model_dump(include={"hide_columns", "show_columns"}, exclude_unset=True)


class DatasetSummary(BaseModel):
    id: str
    name: str
    kind: Literal["upload", ServedKind] = Field(description="All but an upload are the server's, and are used in place")
    version: int | None = None
    created: datetime | None = Field(default=None, description="When this version was uploaded")
    role: Role = Field(default="owner", description="The caller's")
    owner: str | None = Field(default=None, description="Who shared it, for people to read; null if nobody did")


class Dataset(DatasetSummary):
    versions: list[int]
    reading: Reading = Field(description="What was set; null is automatic")
    hide_columns: list[str]
    show_columns: list[str]
    recipe: dict[str, Any] = Field(description="How the tables were read. Correct it, and send it back as `recipe`")
    files: list[dict[str, Any]] = Field(description="What was read and how, as `dsstar describe --json` gives it")


@dataclass
class Datasets:
    database: Database
    data: Data
    runs: Runs
    ahead: ReadingAhead

    async def upload(
        self,
        owner: str,
        dataset: str | None,
        upload: Upload,
        chosen: Chosen,
        voice: Voice,
        after: int | None = None,
        unchanged: Sequence[File] = (),
    ) -> Dataset:
        """A new data set, or the next version of one. Nothing is kept if no file can be read."""
        reading = chosen.over(Reading())
        if dataset:
            refuse_served(dataset)
            reading = reading.over((await self.data.of_dataset(owner, dataset)).reading)
        if not upload.names:
            raise InputError("http-no-files")
        version, source = ids.new_id(), DataVersion(digest=upload.digest, reading=reading)
        is_new, dataset = dataset is None, dataset or ids.new_id()

        def store(connection: Connection) -> None:
            if is_new:
                name = upload.names[0].partition("/")[0]
                datasets.create(connection, owner, dataset, name, version, source.model_dump_json())
            else:
                datasets.add_version(connection, owner, dataset, version, source.model_dump_json(), after=after)
            datasets.change(connection, owner, dataset, chosen.name, chosen.marks)

        async with self.data.kept(owner, version, upload):
            await self.read(owner, source, unchanged)
            await self.database.write(store)
        await self.ahead.start(owner, source, voice.language)
        stored = await self.database.read(datasets.versions, owner, dataset)
        return await self.describe(owner, dataset, next(each.number for each in stored if each.id == version), voice)

    async def change(self, owner: str, dataset: str, chosen: Chosen, voice: Voice) -> Dataset:
        """Another reading is a new version of the same files, so that a run's version tells how its data was read."""
        newest = await self.data.of_dataset(owner, dataset)
        given = {name: getattr(chosen, name) for name in chosen.model_fields_set if name in Reading.model_fields}
        if newest.folder and given.keys() == chosen.model_fields_set:  # the server's own data has no versions
            newest.reading = newest.reading.model_copy(update=given)
            await self.read(owner, newest)
            await self.database.write(readings.keep, str(newest.scope), newest.reading.model_dump_json())
            return await self.describe(owner, dataset, None, voice)
        refuse_served(dataset)
        source = DataVersion(digest=newest.digest, reading=newest.reading.model_copy(update=given))
        if source.reading != newest.reading:
            async with self.data.shared(owner, version := ids.new_id(), source, Reading()):
                await self.read(owner, source)
                await self.database.write(
                    datasets.add_version, owner, dataset, version, source.model_dump_json(), after=newest.number
                )
        await self.database.write(datasets.change, owner, dataset, chosen.name, chosen.marks)
        return await self.describe(owner, dataset, None, voice)

    async def describe(self, owner: str, dataset: str, number: int | None, voice: Voice) -> Dataset:
        source = await self.data.of_dataset(owner, dataset, number)
        if source.folder:
            summary, stored = self._served(source.owner or owner, dataset), []
        else:
            stored = await self.database.read(datasets.versions, source.owner or owner, dataset)
            summary = _summary(next((each for each in stored if each.number == source.number), stored[-1]))
        summary = await self.database.read(self._for, owner, summary)
        read = await self.read(owner, source)

        def described() -> Dataset:
            files = describe_files(read, voice)
            return Dataset(
                **summary.model_dump(),
                versions=[each.number for each in stored],
                reading=source.reading,
                hide_columns=source.hide_columns,
                show_columns=source.show_columns,
                files=[file | {"error": file["error"] and self.data.without_paths(file["error"])} for file in files],
                recipe=msgspec.to_builtins(recipe_of(read)),
            )

        return await asyncio.to_thread(described)

    async def rows(self, owner: str, dataset: str, number: int | None, table: str | None, limit: int) -> Rows:
        with self.data.workspace(owner, await self.data.of_dataset(owner, dataset, number), "none") as workspace:
            tables = (await workspace.source.lake()).tables
            if (table := table or next(iter(tables), "")) not in tables:
                raise NotFound("missing-dataset-table")
            workspace.runner.turns = self.data.previews.of(owner)
            await workspace.source.fetch(table, limit)
            first = tables[table][0][1]
            records = await workspace.runner.call(
                workspace.source, "workbench.runtime.tables:first_rows", [first.path, limit]
            )
        names = [column.name for column in first.columns]
        return Rows(name=table, columns=names, rows=[list(row.values()) for row in records], total=first.rows)

    async def served(self, person: str) -> list[DatasetSummary]:
        def found(connection: Connection) -> list[DatasetSummary]:
            permits = self.data.permissions.served(connection, person)
            return [self._for(connection, person, self._served(permit.owner, permit.id)) for permit in permits]

        return await self.database.read(found)

    async def page(self, person: str, before: str | None, limit: int) -> list[DatasetSummary]:
        def found(connection: Connection) -> list[DatasetSummary]:
            versions = datasets.page(connection, person, before, limit)
            shared = {version.dataset: version.owner for version in versions if version.owner != person}
            roles = sharing.roles_of(connection, person, "dataset", list(shared))
            owners = self.data.permissions.people.described(connection, shared.values())
            summaries = list(map(_summary, versions))
            for summary in summaries:
                if summary.id in shared:
                    summary.role, summary.owner = roles.get(summary.id, "viewer"), owners[shared[summary.id]].display
            return summaries

        return await self.database.read(found)

    def _served(self, owner: str, name: str) -> DatasetSummary:
        return DatasetSummary(id=name, name=name, kind=self.data.kind(owner, name))

    def _for(self, connection: Connection, person: str, summary: DatasetSummary) -> DatasetSummary:
        """With the person's role in it, and who shared it."""
        permissions = self.data.permissions
        if permit := permissions.dataset(connection, person, summary.id):
            summary.role = permit.role
            if permit.owner != person:
                summary.owner = permissions.people.described(connection, [permit.owner])[permit.owner].display
        return summary

    async def delete(self, owner: str, dataset: str, *, results: bool) -> None:
        """With its files, caches and memory, and the samples in its runs or, with `results`, the runs."""
        with self.runs.reserve.spent():
            versions, cancelled = await self.database.write(datasets.delete, owner, dataset, results=results)
            await self.runs.stop(cancelled)
            await asyncio.to_thread(disk.remove, *self.runs.files.home.glob(f"owners/*/memory/{dataset}"))
            await self._forget(owner, dataset, versions)

    async def delete_version(self, owner: str, dataset: str, number: int, *, results: bool) -> None:
        with self.runs.reserve.spent():
            version = await self.database.write(datasets.delete_version, owner, dataset, number, results=results)
            await self._forget(owner, dataset, [version])

    async def _forget(self, owner: str, dataset: str, versions: list[str]) -> None:
        await self.ahead.stop()  # it may be about to add to their cache
        await self.data.release(*versions)
        await asyncio.to_thread(replays.forget_dataset, self.runs.files.home, dataset)
        await purge(self.runs, dataset)
        await self.database.scrub()

    async def read(self, owner: str, source: DataVersion, unchanged: Sequence[File] = ()) -> list[File]:
        """Files that are `unchanged` since another version was read are not parsed again."""
        with self.data.workspace(owner, source, "none") as workspace:
            async with self.data.turn_to_read(workspace):
                for file in unchanged:
                    await asyncio.to_thread(Cache(workspace.source.learnt.folder.with_name("tables")).adopt, file)
                await workspace.source.study()
                return (await workspace.source.lake()).files


def refuse_served(dataset: str) -> None:
    """The server's own data sets are the operator's to change."""
    if not ids.is_id(dataset):
        raise Conflict("dataset-is-folder")


def _summary(version: Version) -> DatasetSummary:
    created = ids.created(version.id)
    return DatasetSummary(id=version.dataset, name=version.name, kind="upload", version=version.number, created=created)
