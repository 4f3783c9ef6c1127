"""The tables of a run's result: a page of one, or all of it as a file. The work is done in the sandbox, by turns."""

import asyncio
import contextlib
import shutil
from pathlib import Path
from typing import BinaryIO
from weakref import WeakValueDictionary

import msgspec

from app.data.workspaces import Workspaces
from app.service.data import Data
from app.store import cache, ids, runs
from app.store.database import Database
from app.store.errors import NotFound, Unavailable
from app.store.files import Files
from workbench.errors import InputError
from workbench.limits import MB, Limits, cores
from workbench.messages.message import message
from workbench.runner import folders
from workbench.runner.turns import Turns
from workbench.sandbox.client import Budget
from workbench.text.paging import Extract, Order, Outcome

CACHED_BYTES = MB  # a smaller result is parsed in no time
LINES = "lines"


class Tables:
    def __init__(self, limits: Limits, database: Database, files: Files, data: Data, workspaces: Workspaces) -> None:
        self._database, self._files, self._data, self._workspaces = database, files, data, workspaces
        self._budget = Budget(limits.read_timeout, limits.read_memory_mb, limits.read_disk_mb, limits.script_files)
        self._turns = Turns(cores())
        self._one_at_a_time: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()  # by run

    async def extract(self, owner: str, run: str, wanted: Extract) -> tuple[str, BinaryIO]:
        """The table's name, and an open file with what was wanted, which the caller must close."""
        if (await self._database.read(runs.summary, owner, run)).status in runs.UNFINISHED:
            raise NotFound("missing-table")
        async with self._one_at_a_time.setdefault(run, asyncio.Lock()), self._turns.of(owner):
            with folders.empty(self._workspaces.scratch) as folder:
                return _opened(await self._extract(owner, run, wanted, folder), folder)

    async def of_file(self, owner: str, run: Path, wanted: Extract) -> tuple[str, BinaryIO]:
        """The same of a run that is a JSON file, as a cached replay is."""
        await asyncio.to_thread(run.stat)
        async with self._turns.of(owner):
            with folders.empty(self._workspaces.scratch) as folder:
                order = Order(wanted, str(run.absolute()), str(folder / LINES), str(folder / "out"))
                return _opened(await self._call(owner, order, [run], folder), folder)

    async def _extract(self, owner: str, run: str, wanted: Extract, folder: Path) -> Outcome:
        kept, out = self._files.tables(owner, run) / LINES, str(folder / "out")
        if kept.exists():
            with cache.in_use(kept.parent):
                if kept.exists():  # it may have been trimmed just now
                    return await self._call(owner, Order(wanted, None, str(kept.absolute()), out), [kept], folder)
        stored, lines = folder / "run.json", folder / LINES
        await asyncio.to_thread(stored.write_bytes, await self._database.read(runs.result_bytes, run))
        outcome = await self._call(owner, Order(wanted, str(stored), str(lines), out), [], folder)
        if stored.stat().st_size > CACHED_BYTES:
            await asyncio.to_thread(_keep, lines, kept)
            self._data.cache_grew = True
        return outcome

    async def _call(self, owner: str, order: Order, reads: list[Path], folder: Path) -> Outcome:
        target, payload = "workbench.text.paging:extract", msgspec.to_builtins(order)
        outcome = await self._workspaces.readers.of(owner, "results").call(
            target, payload, reads=reads, folder=folder, budget=self._budget
        )
        if outcome.fault:
            raise Unavailable(message("service-table-failed", cause=outcome.fault))
        return msgspec.convert(outcome.value, Outcome)


def _opened(outcome: Outcome, folder: Path) -> tuple[str, BinaryIO]:
    if refused := outcome.refused:
        raise (NotFound if refused.code.startswith("missing-") else InputError)(refused)
    return outcome.name, (folder / "out").open("rb")


def _keep(lines: Path, kept: Path) -> None:
    draft = kept.with_name(ids.new_id())
    with contextlib.suppress(OSError), cache.in_use(kept.parent):  # with no room, the result is parsed each time
        try:
            shutil.move(lines, draft)
            draft.replace(kept)
        finally:
            draft.unlink(missing_ok=True)
