"""What callers do with runs of any kind: hand one in, wait for it, follow it, stop it and delete it."""

import asyncio
import contextlib
import logging
import os
from collections.abc import AsyncGenerator
from dataclasses import dataclass

import msgspec

from app.runs.exports import brief_json
from app.service.data import Data
from app.service.permissions import Caller, Permit
from app.service.queue import Queue
from app.service.shown import shown
from app.service.watch import Watch
from app.service.worker import Worker
from app.store import audit, disk, runs, sharing
from app.store.database import RETRY_SECONDS, Connection, Database, lock
from app.store.errors import Busy, DiskFull, Unavailable
from app.store.files import Files
from app.store.reserve import Reserve
from app.store.runs import NewRun, State
from workbench.errors import InputError
from workbench.limits import Limits

QUIET_SECONDS = 15  # after this long a stream shows that it is alive, or proxies would close it

log = logging.getLogger(__name__)


class _Trace(msgspec.Struct):
    trace: list[msgspec.Raw]


@dataclass
class Runs:
    limits: Limits
    database: Database
    files: Files
    data: Data
    queue: Queue
    worker: Worker
    watch: Watch
    reserve: Reserve
    closing: bool = False  # no more runs are accepted
    _closed: bool = False  # and nobody can wait for one any longer

    def close(self) -> None:
        """Send away those who are still waiting. Their runs go on in another process, or after a restart."""
        self._closed = True

    async def admit(self, owner: str, idempotency_key: str | None) -> bool:
        """Refuse at once, before any file is read, a run that `submit` would refuse. False if it is a repeat."""
        self.check_ready()
        return not await self.database.read(self._earlier_or_room, owner, idempotency_key)

    def check_ready(self) -> None:
        if self.closing:
            raise Unavailable("service-shutting-down")
        if self.reserve.disk_is_full:
            raise DiskFull

    async def submit(self, run: NewRun) -> str:
        """Once this returns, the run will be done. Returns its ID, or that of the earlier run with the same key."""
        run_id = await self.database.write(self._insert, run)
        if run_id == run.id:
            log.info("Run accepted", extra={"run_id": run.id, "owner": run.owner})
            # Where machines share the queue, a busy one waits for its turn to poll, so that the others get theirs.
            if not self.database.shared or self.worker.load < (os.cpu_count() or 1):
                self.queue.wake()
        else:
            await self.data.release(run.id)
        return run_id

    async def read(self, permit: Permit, *, brief: bool = False) -> str:
        """The run as JSON, as far as the permit shows it."""
        run = await self.database.read(runs.read, permit.owner, permit.id, brief=brief)
        return await shown(permit, await asyncio.to_thread(brief_json, run) if brief else run)

    async def result(self, owner: str, run_id: str) -> str:
        """The run as JSON, once it has ended. An outage of the database only delays it."""
        ended = asyncio.Event()
        with self.watch.listening(run_id, lambda state: ended.set() if state.ended else None):
            while True:
                with contextlib.suppress(TimeoutError, Unavailable):
                    async with asyncio.timeout(RETRY_SECONDS):
                        await ended.wait()
                    return await self.read(await self.data.permissions.require(Caller(owner), "run", run_id))
                if self._closed:
                    raise Unavailable("service-run-goes-on", run=run_id)
                await asyncio.sleep(RETRY_SECONDS if ended.is_set() else 0)

    async def follow(
        self, owner: str, run_id: str, after: int, brief: bool
    ) -> AsyncGenerator[tuple[int | None, str] | None]:
        """Each event after the first `after` with its number, then the run with none; and None while it is quiet.

        `owner` is whoever follows it. Raises `NotFound` or `Forbidden` as soon as they may no longer see it.
        """
        changed, quiet = asyncio.Event(), 0.0
        changed.set()
        with self.watch.listening(run_id, lambda state: changed.set() if state.ended or state.events > after else None):
            while not self._closed:
                try:
                    async with asyncio.timeout(RETRY_SECONDS):
                        await changed.wait()
                    changed.clear()
                    permit, events, result = await self.database.read(self._progress, owner, run_id, after, brief)
                except (TimeoutError, Unavailable):
                    if (quiet := (quiet + RETRY_SECONDS) % QUIET_SECONDS) == 0:
                        yield None
                    continue
                if result:
                    events = [bytes(event).decode() for event in msgspec.json.decode(result, type=_Trace).trace[after:]]
                for event in events:
                    after += 1
                    if not permit.result_only:
                        yield after, event
                if result:
                    yield None, await shown(permit, await asyncio.to_thread(brief_json, result) if brief else result)
                    return

    async def cancel(self, owner: str, run_id: str) -> None:
        """A run that has ended stays as it is."""
        await self.database.read(runs.summary, owner, run_id)
        with self.reserve.spent():
            await self.database.write(runs.cancel, owner, run_id)
        await self.stop([run_id])

    async def stop(self, cancelled: list[str]) -> None:
        """Act at once on runs that have ended in the database; other processes see it at their next look."""
        for run_id in cancelled:
            self.watch.tell(run_id, State("cancelled"))
        await self.worker.stopped(cancelled)

    async def delete(self, owner: str, run_id: str) -> None:
        with self.reserve.spent():
            await self.remove(owner, run_id)
            await self.database.scrub()

    async def remove(self, owner: str, run_id: str) -> None:
        """Files first: if this is cut short, the run is still there to be deleted again."""
        dataset = (await self.database.read(runs.summary, owner, run_id)).dataset
        await self.cancel(owner, run_id)
        await asyncio.to_thread(disk.remove, self.files.artifacts(owner, run_id), self.files.tables(owner, run_id))
        if dataset:
            self.data.memory(owner, dataset).forget(run_id)
        await self.database.write(runs.delete, owner, run_id)
        await self.files.release(run_id)

    async def stop_unpermitted(self, dataset: str | None = None) -> None:
        """Cancel the runs, on one data set or on any, of those with whom it is no longer shared."""

        def cancel(connection: Connection) -> list[str]:
            cancelled = []
            for run, (asker, on) in runs.unfinished(connection, dataset).items():
                if on and not self.data.permissions.dataset(connection, asker, on):
                    runs.cancel(connection, asker, run)
                    cancelled.append(run)
            return cancelled

        await self.stop(await self.database.write(cancel))

    def _progress(
        self, connection: Connection, person: str, run_id: str, after: int, brief: bool
    ) -> tuple[Permit, list[str], str | None]:
        permit = self.data.permissions.decide(connection, Caller(person), "run", run_id)
        return permit, *runs.progress(connection, permit.owner, run_id, after, brief)

    def _insert(self, connection: Connection, run: NewRun) -> str:
        # The data set's owner deletes it under their lock. In a fixed order, so that two such calls cannot deadlock.
        found = sharing.find(connection, "dataset", run.dataset) if run.dataset else None
        for owner in sorted({run.owner, found.owner if found else run.owner}):
            lock(connection, owner)
        if earlier := self._earlier_or_room(connection, run.owner, run.idempotency_key):
            if earlier[1] != run.fingerprint:
                raise InputError("http-key-reused")
            return earlier[0]
        if run.dataset:  # it may have been deleted, or its share ended, while it was being read
            self.data.permissions.decide(connection, Caller(run.owner), "dataset", run.dataset)
        if runs.insert(connection, run):
            self.queue.add(connection, run.id, run.owner)
            asked = {"kind": "run", "thing": run.id, "version": run.version}
            asked |= {"query": run.query} if self.data.permissions.people.is_audited else {}
            audit.record_question(connection, audit.Entry(run.id, run.owner, "ask", run.dataset, asked))
        return run.id

    def _earlier_or_room(self, connection: Connection, owner: str, key: str | None) -> tuple[str, str] | None:
        earlier = runs.with_key(connection, owner, key) if key else None
        if not earlier and runs.count_unfinished(connection, owner) >= self.limits.max_queued_runs:
            raise Busy("service-queue-full", most=self.limits.max_queued_runs)
        return earlier
