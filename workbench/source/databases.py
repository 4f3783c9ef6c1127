"""The databases of a run, as files of its lake; and the host's answers to what its scripts ask of them."""

import asyncio
import functools
import tempfile
import time
from collections.abc import Iterable, Sequence
from datetime import datetime
from pathlib import Path

import msgspec
import pyarrow as pa

from workbench.address import Address
from workbench.catalog.cache import Cache
from workbench.catalog.schema import File, Table, unique
from workbench.databases.database import Database
from workbench.databases.description import Described, store
from workbench.databases.probes import Probes
from workbench.databases.target import Target
from workbench.databases.wire import Reply, Request, packed
from workbench.errors import InputError
from workbench.lake.lake import Lake
from workbench.limits import Limits
from workbench.sandbox.answering import Answer


class Databases:
    def __init__(self, addresses: Sequence[Address], cache: Path, limits: Limits) -> None:
        """Connects to none until `files` is called. Raises `InputError` for what is no address."""
        self.sessions = [Database(Target.of(address), limits) for address in dict.fromkeys(addresses)]
        self.described: list[Described] = []
        self._cache = Cache(cache)
        self._opening = asyncio.Lock()

    @property
    def as_of(self) -> datetime | None:
        return min(filter(None, (session.as_of for session in self.sessions)), default=None)

    async def files(self, others: list[File]) -> list[File]:
        """One for each database, with names that `others` and their tables do not have."""
        async with self._opening:
            if not self.described:
                for session in self.sessions:
                    await session.open()
                described = [await asyncio.to_thread(Described, session, self._cache) for session in self.sessions]
                _name([each.file for each in described], others)
                self.described = described
        return [each.file for each in self.described]

    async def sample(self, tables: Iterable[Table]) -> None:
        """Those that are ours, in this order for as long as there is time."""
        wanted = list(map(id, tables))
        for each in self.described:
            relations = {id(table): relation for relation, table in each.tables.items()}
            await each.sample(relations[table] for table in wanted if table in relations)

    async def fetch(self, file: File, table: Table, most: int | None) -> None:
        """Store its rows until this is closed. Raises `InputError` for a table past the limits of a result."""
        assert table.remote
        described = self._of(file)
        rows = await described.whole(described.relation(table.remote.written), most)
        descriptor, path = tempfile.mkstemp(dir=self._scratch.name)
        await asyncio.to_thread(store, rows, table, descriptor, is_whole=most is None or len(rows) < most)
        table.path = path

    def answer(self, lake: Lake) -> Answer:
        """For a script that knows the databases by the names of `lake`'s files, as a replay may have given them."""
        return functools.partial(self._answer, {file.name: file for file in lake.files if file.product})

    def close(self) -> None:
        for session in self.sessions:
            session.close()
        if "_scratch" in vars(self):
            self._scratch.cleanup()

    @functools.cached_property
    def _scratch(self) -> tempfile.TemporaryDirectory[str]:
        self._cache.folder.mkdir(parents=True, exist_ok=True)
        return tempfile.TemporaryDirectory(prefix="scratch-", dir=self._cache.folder)

    def _of(self, file: File) -> Described:
        return next(each for each in self.described if each.file.path == file.path)

    async def _answer(self, files: dict[str, File], asked: bytes) -> memoryview:
        """Raises `SessionError`. Any other fault is the script's to mend, and is in the reply."""
        try:
            request = msgspec.json.decode(asked, type=Request)
            described = self._of(files[request.database])
            whole = described.relation(request.table) if request.table else None
        except (msgspec.DecodeError, KeyError):
            return packed(pa.table({}), Reply(InputError("query-no-database").message))
        reply, started = Reply(), time.monotonic()
        try:
            if whole:
                rows = await described.whole(whole)
            else:
                result = await described.database.query(request.statement)
                rows, reply.tables = result.rows, [described.tables[each].name for each in result.statement.relations]
                if request.checked:
                    await Probes(described, result, time.monotonic() - started).add_to(reply)
        except InputError as error:
            return packed(pa.table({}), Reply(error.message))
        return await asyncio.to_thread(packed, rows, reply)


def _name(databases: list[File], others: list[File]) -> None:
    """A table has its database's name in front only where its own is taken."""
    files = {file.name.partition("/")[0] for file in others}
    tables = {table.name for file in others for table in file.tables}
    for file in databases:
        file.name = unique(file.name, files)
        for table in file.tables:
            table.name = unique(f"{file.name}/{table.name}" if table.name in tables else table.name, tables)
