"""Deletes what is older than DSSTAR_RETENTION_DAYS, just as its owner would."""

import asyncio
import contextlib
import logging
import time

from app.service.datasets import Datasets
from app.service.runs import Runs
from app.store import cache, expiry, ids
from app.store.errors import Conflict, NotFound

log = logging.getLogger(__name__)


async def expire(runs: Runs, datasets: Datasets) -> None:
    """Several processes may do this at once."""
    if not (days := runs.limits.retention_days):
        return
    moment = max(0, time.time() - days * 86_400)
    database, before = runs.database, ids.earliest_id(moment)
    removed = {"runs": 0, "versions": 0, "firings": await database.insist(expiry.forget_firings, before)}
    while not runs.closing and (old := await database.read(expiry.old_runs, before)):
        with runs.reserve.spent():
            await asyncio.gather(*(_remove(runs, owner, run) for owner, run in old))  # so they share their commits
        removed["runs"] += len(old)
    for owner, dataset, number in await database.read(expiry.old_versions, before):
        with contextlib.suppress(NotFound, Conflict):  # it is gone already, or in use until the next time
            await datasets.delete_version(owner, dataset, number, results=False)
            removed["versions"] += 1
    await asyncio.to_thread(lambda: cache.drop_unused(runs.files.caches(), moment))
    if any(removed.values()):
        await asyncio.to_thread(expiry.shrink, database, removed["runs"])
        await database.scrub()
        log.info("Deleted what had expired", extra=removed)


async def _remove(runs: Runs, owner: str, run: str) -> None:
    with contextlib.suppress(NotFound):
        await runs.remove(owner, run)
