"""The data that a request can reach: uploads, and what the operator named, as far as the permissions allow."""

import asyncio
import contextlib
import errno
import json
import os
import re
from collections.abc import AsyncIterator, Iterator
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel

from app.data.workspaces import Workspaces
from app.runs.memory import Memory
from app.service.definitions import Definitions
from app.service.people import People
from app.service.permissions import Caller, Permissions
from app.service.places import server_places
from app.settings import Settings
from app.store import cache, datasets, ids, readings, runs
from app.store.database import Connection, Database
from app.store.errors import Conflict, DiskFull, NotFound, Unavailable
from app.store.files import Files
from app.store.uploads import Upload
from executors.record import Reading, Run
from workbench.address import Address, Place
from workbench.errors import InputError, SettingsError
from workbench.limits import cores
from workbench.messages.message import Message
from workbench.runner import folders
from workbench.runner.turns import Turns
from workbench.runner.workspace import Workspace

ServedKind = Literal["folder", "bucket", "database"]
EVERYONE = "+all"  # has the cache of a data set that is for all; no key or person can have this name
READINGS_PER_CORE = 4  # of new uploads at once; each may take a reader's whole memory


class DataVersion(BaseModel):
    """Some files, and how to read them. It holds no path, so it means the same on every machine."""

    version: Literal[1] = 1
    digest: str | None = None  # of an upload
    names: list[str] = []  # of its files, where they were given one by one; then each must be readable
    folder: str | None = None  # the name of a server folder
    reading: Reading = Reading()
    number: int | None = None  # among its data set's versions
    owner: str | None = None  # of the data set, under whose name its files and cache are; else whoever asks
    scope: str | None = None  # of the data set, as in its `Permit`
    hide_columns: list[str] = []  # the marks of the data set, whichever version this is
    show_columns: list[str] = []


class Data:
    def __init__(self, settings: Settings, database: Database, files: Files, workspaces: Workspaces) -> None:
        self.cache_grew = True  # since it was last trimmed
        self._settings, self.database, self._files, self._workspaces = settings, database, files, workspaces
        people = People(settings)
        self._folders = _server_folders(settings, people)
        self.permissions = Permissions(database, people, self._folders)
        self.definitions = Definitions(database, settings.limits)
        self._first_readings: dict[Path, asyncio.Event] = {}  # by cache; each is set when it ends
        self._turns = Turns(READINGS_PER_CORE * cores())
        self.previews = Turns(cores())  # apart from scripts, so that a preview waits for none

    def folders(self, owner: str) -> dict[str, Place]:
        """The server's data sets that are for all or are this owner's, by name."""
        return {name: path for (allowed, name), path in self._folders.items() if allowed in ("", owner)}

    def kind(self, owner: str, name: str) -> ServedKind:
        place = self.folders(owner)[name]
        return place.kind if isinstance(place, Address) else "folder"

    async def of_dataset(self, owner: str, dataset: str, version: int | None = None) -> DataVersion:
        """One of the owner's own, or one that is shared with them now."""
        return await self.database.read(self._of_dataset, owner, dataset, version)

    def _of_dataset(self, connection: Connection, person: str, dataset: str, version: int | None) -> DataVersion:
        permit = self.permissions.decide(connection, Caller(person), "dataset", dataset)
        if not ids.is_id(dataset) and version is None:
            reading = Reading.model_validate_json(readings.find(connection, permit.scope))
            return DataVersion(folder=dataset, owner=permit.owner, scope=permit.scope, reading=reading)
        found = datasets.find(connection, permit.owner, dataset, version)
        whose = {"number": found.number, "owner": permit.owner, "scope": permit.scope}
        return DataVersion.model_validate(json.loads(found.source) | json.loads(found.marks) | whose)

    async def of_run(self, owner: str, run: str, *, stored: bool = True) -> DataVersion:
        """The files that a run had, which must still be there if they are to be `stored`."""
        text = await self.database.read(runs.source, owner, run)
        source = DataVersion.model_validate_json(text) if text else None
        if source is None or (stored and not await asyncio.to_thread(_exists, self._root(owner, source))):
            raise Conflict("dataset-files-gone")
        if stored and source.owner not in (None, owner):  # it may no longer be shared
            await self.permissions.require(Caller(owner), "dataset", source.folder or str(source.scope))
        return source

    @contextlib.asynccontextmanager
    async def shared(
        self, owner: str, holder: str, source: DataVersion, reading: Reading
    ) -> AsyncIterator[DataVersion]:
        """Another run's upload, which then stays for as long as either run does."""
        try:
            await self._files.hold(owner, holder, str(source.digest))
            yield source.model_copy(update={"reading": reading.over(source.reading)})
        except Exception:
            await self.release(holder)
            raise

    @contextlib.asynccontextmanager
    async def of_request(
        self, owner: str, holder: str, upload: Upload, dataset: str | None, version: int | None, reading: Reading
    ) -> AsyncIterator[DataVersion]:
        """The request's files or its data set. Files stay afterwards only if a run with the ID `holder` does."""
        if bool(upload.names) == (dataset is not None):
            raise InputError("http-files-or-dataset")
        if dataset is not None:
            source = await self.of_dataset(owner, dataset, version)
            yield source.model_copy(update={"reading": reading.over(source.reading)})
            return
        async with self.kept(owner, holder, upload):
            yield DataVersion(digest=upload.digest, names=[] if upload.is_folder else upload.names, reading=reading)

    @contextlib.asynccontextmanager
    async def kept(self, owner: str, holder: str, upload: Upload) -> AsyncIterator[None]:
        """Store the upload, and release it again if what follows fails."""
        try:
            await self._files.keep(owner, holder, upload)
            yield
        except Exception:
            await self.release(holder)
            raise

    async def release(self, *holders: str) -> None:
        with contextlib.suppress(Unavailable):  # the sweep finds it later
            await self._files.release(*holders)

    @contextlib.contextmanager
    def workspace(self, owner: str, source: DataVersion, run: str) -> Iterator[Workspace]:
        """Its cache is safe from trimming meanwhile, and an `InputError` that leaves it names no path of the server."""
        root = self._root(owner, source)
        keeper = EVERYONE if source.folder and source.scope == source.folder else source.owner or owner
        folder = self._files.cache(keeper, source.digest or f"folder-{source.folder}")
        paths: list[Place] = [root / name for name in source.names if isinstance(root, Path)] or [root]
        try:
            with cache.in_use(folder):
                before = _changed(folder)
                try:
                    options = self._settings.read_options(**dict(source.reading))
                    workspace = self._workspaces.over(folder, self._files.artifacts(owner, run), paths, options, owner)
                    with contextlib.closing(workspace.source):
                        yield workspace
                finally:
                    self.cache_grew |= _changed(folder) != before
        except (InputError, SettingsError) as error:
            if os.strerror(errno.ENOSPC) in str(error):  # as a reader reports it
                raise DiskFull from None
            error.message = self._without_paths_in(error.message)
            raise

    @contextlib.asynccontextmanager
    async def turn_to_read(self, workspace: Workspace) -> AsyncIterator[None]:
        """Files that are new are read a few uploads at a time, and only once however many requests bring them."""
        folder = workspace.source.learnt.folder.parent
        turn = self._turns.of(folder.parents[1].name)  # the folder of the owner
        if first := self._first_readings.get(folder):
            await first.wait()
        if first or _changed(folder):
            # Options of the caller's own may have the files read afresh.
            is_cached = workspace.source.options == self._settings.read_options()
            async with contextlib.nullcontext() if is_cached else turn:
                yield
            return
        self._first_readings[folder] = asyncio.Event()
        try:
            async with turn:
                yield
        finally:
            self._first_readings.pop(folder).set()

    def memory(self, owner: str, dataset: str) -> Memory:
        """Each person's own, whoever owns the data set."""
        name = dataset if ids.is_id(dataset) else f"folder-{dataset}"
        return Memory(self._files.memory(owner, name), self._settings.limits)

    def hide_paths(self, run: Run) -> None:
        hide = self.without_paths
        run.notes, run.reasons = list(map(hide, run.notes)), list(map(hide, run.reasons))
        run.answer = hide(run.answer) if run.status == "failed" else run.answer

    def without_paths(self, text: str) -> str:
        homes = "|".join(re.escape(str(home)) for home in {self._settings.home, self._settings.home.resolve()})
        text = re.sub(rf"(?:{homes})/owners/[^/]+/\w+/[\w.@-]+(/?)", lambda found: "" if found[1] else "given", text)
        text = re.sub(rf"{re.escape(str(self._workspaces.scratch / folders.PREFIX))}\w+/(work/)?", "", text)
        for (_, name), path in self._folders.items():
            text = re.sub(rf"(?<![\w/]){re.escape(str(path))}(?![\w-])", name, text)
        return text

    def _without_paths_in(self, said: Message) -> Message:
        def hidden(value: Any) -> Any:
            if isinstance(value, tuple):
                return tuple(map(hidden, value))
            if isinstance(value, Message):
                return self._without_paths_in(value)
            return self.without_paths(value) if isinstance(value, str) else value

        return Message(said.code, tuple((name, hidden(value)) for name, value in said.values))

    def _root(self, owner: str, source: DataVersion) -> Place:
        owner = source.owner or owner
        if source.digest:
            return self._files.data(owner, source.digest)
        if source.folder not in self.folders(owner):
            raise NotFound("missing-dataset")
        return self.folders(owner)[source.folder]


def _exists(root: Place) -> bool:
    return isinstance(root, Address) or root.exists()


def _changed(cache_folder: Path) -> int:
    try:
        return (cache_folder / "tables").stat().st_mtime_ns
    except FileNotFoundError:
        return 0


def _server_folders(settings: Settings, people: People) -> dict[tuple[str, str], Place]:
    """By owner and name. The owner is empty for one that all may use."""
    folders = {}
    for allowed, name, place in server_places(settings):
        owner = people.id_of(allowed) if allowed else ""
        if (owner, name) in folders:
            raise SettingsError("operator-folder-twice", name=name)
        folders[owner, name] = place
    return folders
