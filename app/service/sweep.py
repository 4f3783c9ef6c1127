"""Removes what a process left behind that was killed amid an upload, a reading, a script or a deletion."""

import asyncio
import time
from pathlib import Path

from app.store import analyses, cache, datasets, disk, ids, replays, runs
from app.store.database import Database
from app.store.files import Files, idle_holders
from workbench.runner import folders

ABANDONED_SECONDS = 24 * 3600  # longer than any request lasts
AT_ONCE = 5_000  # IDs in one query


async def sweep(database: Database, files: Files, scratch: Path) -> None:
    before = ids.earliest_id(time.time() - ABANDONED_SECONDS)
    await asyncio.to_thread(_remove_leftovers, files, scratch, before)
    for folder in await asyncio.to_thread(list, files.home.glob(f"owners/*/read/{replays.PREFIX}*")):
        dataset = folder.name.removeprefix(replays.PREFIX)
        if ids.is_id(dataset) and not await database.read(datasets.exists, dataset):
            await asyncio.to_thread(cache.drop, folder)
        await asyncio.to_thread(replays.sweep, folder, before)
        for analysis in await database.read(analyses.gone, [each.name for each in folder.glob("*/")]):
            await asyncio.to_thread(disk.remove, folder / analysis)
    await files.release(*await database.read(idle_holders, before))
    for folder in await asyncio.to_thread(list, files.home.glob("owners/*/memory/*")):
        if ids.is_id(folder.name) and not await database.read(datasets.exists, folder.name):
            await asyncio.to_thread(disk.remove, folder)
    written = await asyncio.to_thread(list, files.home.glob("owners/*/artifacts/[!.]*"))
    for start in range(0, len(written), AT_ONCE):
        by_run = {folder.name: folder for folder in written[start : start + AT_ONCE]}
        states = await database.read(runs.states, list(by_run))
        await asyncio.to_thread(_remove_artifacts, by_run, states, before)


def _remove_leftovers(files: Files, scratch: Path, before: str) -> None:
    folders.sweep(scratch)
    disk.remove(*(upload for upload in files.incoming.glob("*") if upload.name < before))
    disk.remove(*files.home.glob("owners/*/*/.removed-*"))
    for folder in files.caches():
        # Work that was under way when its upload or its run was deleted may have made the cache again.
        if (
            folder.name.startswith(("folder-", replays.PREFIX))
            or files.data(folder.parents[1].name, folder.name).exists()
        ):
            cache.sweep(folder)
        else:
            cache.drop(folder)


def _remove_artifacts(by_run: dict[str, Path], states: dict[str, runs.State], before: str) -> None:
    for run, state in states.items():
        if state.status == "cancelled" or (state.status == "deleted" and run < before):  # a replay has no stored run
            disk.remove(by_run[run])
        elif state.ended and state.status != "deleted":
            disk.remove(*by_run[run].glob(".*"))
