"""Replays of saved analyses, cached by the version of the data and by their parameters.

Whoever calls has decided that the caller may see the analysis. Its data is asked for anew each time, in the name of
the person that is given, so the end of a share hides what is cached too.
"""

import asyncio
import contextlib
import functools
import hashlib
import json
import time
from collections.abc import AsyncIterator, Callable, Coroutine, Mapping
from dataclasses import dataclass
from importlib.metadata import version as release
from math import inf
from pathlib import Path
from typing import Any, BinaryIO, TypeVar
from weakref import WeakValueDictionary

import msgspec

from app.replay.choices import with_choices
from app.replay.parameters import Parameter, declared, reads_clock, settled
from app.replay.run import as_saved, replay_read
from app.replay.saved import Saved
from app.runs.exports import briefly
from app.service.data import Data, DataVersion
from app.service.tables import Tables
from app.store import analyses, cache, datasets, disk, ids, replays
from app.store.analyses import Kept
from app.store.database import Connection, Database
from app.store.documents import json_of
from app.store.errors import Conflict, NotFound
from app.store.files import Files
from app.store.replays import Label
from executors.record import Reading, Run
from workbench.catalog.catalog import READER_VERSION
from workbench.errors import InputError
from workbench.limits import MB, Limits
from workbench.messages.voice import Way
from workbench.runner.workspace import Workspace
from workbench.text.paging import Extract

T = TypeVar("T")

CLOCK_SECONDS = 60  # for so long a script that reads the clock is not run again. Every time zone's day ends on a minute
FAILURE_SECONDS = 10  # a script's failure is shown again for so long; its cause may pass
MADE_BY = (release("dsstar"), READER_VERSION)


@dataclass(frozen=True)
class Replayed:
    owner: str  # of the analysis
    folder: Path
    label: Label
    brief: bytes  # JSON of a `Brief`

    @property
    def id(self) -> str:
        """Names this very result, for as long as it is cached."""
        return self.folder.name

    @property
    def etag(self) -> str:
        return self.label.etag

    @property
    def status(self) -> str:
        return self.label.status

    @property
    def path(self) -> Path:
        """Of the whole run, as JSON."""
        return self.folder / replays.RUN

    async def run(self) -> Run:
        return await asyncio.to_thread(lambda: Run.model_validate_json(self.path.read_bytes()))

    def artifact(self, name: str) -> Path:
        if name not in self.label.artifacts:
            raise NotFound("missing-artifact")
        return self.folder / replays.FILES / self.label.artifacts[name]


@dataclass(frozen=True)
class _Request:
    kept: Kept
    person: str  # who reaches the data
    dataset: str | None
    source: DataVersion
    values: dict[str, Any]
    way: Way
    timezone: str | None = None


class Replays:
    def __init__(self, limits: Limits, database: Database, files: Files, data: Data, tables: Tables) -> None:
        self._limits, self._database, self._files, self._data, self._tables = limits, database, files, data, tables
        self._flights: dict[str, asyncio.Task[Any]] = {}
        self._readings: WeakValueDictionary[object, asyncio.Lock] = WeakValueDictionary()

    async def get(
        self,
        kept: Kept,
        parameters: Mapping[str, Any] | None = None,
        *,
        way: Way = "http",
        dataset: str | None = None,
        version: int | None = None,
        result: str | None = None,
        person: str | None = None,
        reading: Reading | None = None,
        timezone: str | None = None,
    ) -> Replayed:
        """The result on the analysis's own data set, or on a `dataset` that `person` may see.

        The script reads the clock in `timezone`, or else in the server's.
        With `result`, the one that had this ID. Raises `InputError` for wrong parameters, or data that does not fit.
        """
        saved, person = saved_in(kept), person or kept.owner
        values = settled(declared(saved), parameters or {})
        dataset, source = await self._source(kept, person, dataset, version)
        source.reading = (reading or Reading()).over(source.reading)
        folder = self._cache(source, dataset) / kept.id
        if result:
            if not (ids.is_id(result) and (found := _found(kept, folder / result))):
                raise Conflict("replay-result-gone")
            return found
        request = _Request(kept, person, dataset, source, values, way, timezone)
        state = await self.version(person, source)
        minute = (time.time() // CLOCK_SECONDS, timezone) if reads_clock(saved.script) else None
        key = _digest(MADE_BY, kept.id, source.model_dump_json(), state, values, minute, way)
        if state is not None and (found := _found(kept, folder / key)) and time.time() < (found.label.until or inf):
            return found
        return await self._once(key, functools.partial(self._make, request, state, folder / key), fresh=state is None)

    @contextlib.asynccontextmanager
    async def on_files(
        self, kept: Kept, person: str, source: DataVersion, parameters: Mapping[str, Any], way: Way
    ) -> AsyncIterator[Replayed]:
        """On an upload that is in no data set. Nothing is kept."""
        request = _Request(kept, person, None, source, settled(declared(saved_in(kept)), parameters), way)
        folder = self._files.artifacts(person, ids.new_id())
        try:
            yield Replayed(kept.owner, folder, *await self._replay(request, folder))
        finally:
            await asyncio.to_thread(disk.remove, folder)

    async def table(self, replayed: Replayed, wanted: Extract) -> tuple[str, BinaryIO]:
        """The table's name, and an open file with what was wanted, which the caller must close."""
        return await self._tables.of_file(replayed.owner, replayed.path, wanted)

    async def parameters(self, kept: Kept) -> list[Parameter]:
        """With the choices that its data set has now. Where that is gone or no longer fits, they have none."""
        saved = saved_in(kept)

        async def choose(source: DataVersion) -> list[Parameter]:
            async with self._read(saved, kept.owner, source) as workspace:
                return await with_choices(saved, workspace)

        if any(each.column for each in declared(saved)):
            with contextlib.suppress(InputError):  # a replay says why
                _, source = await self._source(kept, kept.owner, None, None)
                key = _digest("choices", kept.id, source.model_dump_json())
                return await self._once(key, functools.partial(choose, source))
        return declared(saved)

    async def version(self, person: str, source: DataVersion) -> str | None:
        """A text that changes whenever the data does, or None where that cannot be known."""
        if source.digest:
            return f"{source.number} {source.digest}"
        with self._data.workspace(person, source, "none") as workspace:
            return await workspace.source.version()

    async def forget(self, analysis: str) -> None:
        await asyncio.to_thread(replays.forget_analysis, self._files.home, analysis)

    async def _source(
        self, kept: Kept, person: str, dataset: str | None, version: int | None
    ) -> tuple[str, DataVersion]:
        if not (dataset := dataset or kept.dataset):
            raise InputError("replay-no-dataset")
        return dataset, await self._data.of_dataset(person, dataset, version)

    def _cache(self, source: DataVersion, dataset: str) -> Path:
        return self._files.cache(str(source.owner), replays.PREFIX + dataset)

    async def _once(self, key: str, work: Callable[[], Coroutine[Any, Any, T]], *, fresh: bool = False) -> T:
        """Do `work` once for all who wait. A `fresh` caller joins only what begins after its call."""
        if fresh and key in self._flights:
            await asyncio.wait([self._flights[key]])

        async def fly() -> T:
            try:
                return await work()
            finally:
                del self._flights[key]

        if key not in self._flights:
            self._flights[key] = asyncio.create_task(fly())
            self._flights[key].add_done_callback(lambda task: task.cancelled() or task.exception())  # all may have left
        done: T = await asyncio.shield(self._flights[key])
        return done

    async def _make(self, request: _Request, state: str | None, folder: Path) -> Replayed:
        draft, limits = folder.with_name(f".{ids.new_id()}"), self._limits
        with cache.in_use(folder.parents[1]):
            try:
                label, brief = await self._replay(request, draft)
                if state is None or state != await self.version(request.person, request.source):
                    folder = folder.with_name(_digest(folder.name, label.etag))  # so that only its ID finds it
                await asyncio.to_thread(replays.place, draft, folder)
            except Exception:
                await self._unless_deleted(request)  # that may be the cause
                raise
            finally:
                disk.remove(draft)
            await self._unless_deleted(request)
            await asyncio.to_thread(replays.prune, folder.parent, limits.cached_replays, limits.cached_replays_mb * MB)
        self._data.cache_grew = True
        return Replayed(request.kept.owner, folder, label, brief)

    async def _unless_deleted(self, request: _Request) -> None:
        """A deletion during the replay has not seen its result."""
        kept, source = request.kept, request.source

        def find(connection: Connection) -> None:
            analyses.find(connection, kept.owner, kept.id)
            if source.number:
                datasets.find(connection, str(source.owner), str(request.dataset), source.number)

        try:
            await self._database.read(find)
        except NotFound:
            await self.forget(kept.id)
            raise

    @contextlib.asynccontextmanager
    async def _read(self, saved: Saved, person: str, source: DataVersion) -> AsyncIterator[Workspace]:
        """The tiles of a board come at once. One reads the data, and the others find it in the cache."""
        with self._data.workspace(person, source, "none") as given:
            workspace = as_saved(saved, given, source.reading)
            lock = self._readings.setdefault((source.scope, source.digest, workspace.source.options), asyncio.Lock())
            async with lock, self._data.turn_to_read(given):
                await workspace.source.lake()
            yield workspace

    async def _replay(self, request: _Request, folder: Path) -> tuple[Label, bytes]:
        source, saved = request.source, saved_in(request.kept)
        async with self._read(saved, request.person, source) as workspace:
            workspace.runner.artifacts = folder / replays.FILES
            workspace.runner.timezone = request.timezone if reads_clock(saved.script) else None
            run = await replay_read(saved, workspace, request.way, request.values)
        self._data.hide_paths(run)
        run.dataset, run.version = request.dataset, source.number
        if source.number and request.dataset:  # the same files may have been uploaded before
            stored = await self._database.read(datasets.find, str(source.owner), request.dataset, source.number)
            run.as_of = ids.created(stored.id)
        return await asyncio.to_thread(_write, run, folder)  # it grows with the result


def saved_in(kept: Kept) -> Saved:
    return Saved.model_validate_json(kept.body)


def _found(kept: Kept, folder: Path) -> Replayed | None:
    stored = replays.read(folder)
    return Replayed(kept.owner, folder, *stored) if stored else None


def _write(run: Run, folder: Path) -> tuple[Label, bytes]:
    whole, brief = json_of(run).encode(), json_of(briefly(run)).encode()
    fields = msgspec.json.decode(whole, type=dict[str, msgspec.Raw])
    # A database that gives the same answer later has given the same result.
    content = msgspec.json.encode({name: fields[name] for name in fields if name not in ("id", "usage", "as_of")})
    label = Label(
        status=run.status,
        etag=hashlib.sha256(content).hexdigest()[:32],
        reasons=run.reasons,
        artifacts={each.name: each.digest for each in run.artifacts},
        size=len(whole) + len(brief) + sum(each.size for each in run.artifacts),
        until=time.time() + FAILURE_SECONDS if run.fault else None,
    )
    replays.write(folder, label, whole, brief)
    return label, brief


def _digest(*parts: Any) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:32]
