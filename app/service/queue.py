"""The queue of runs, on DBOS, and the taking over of a dead worker's runs."""

import asyncio
import contextlib
import fcntl
import itertools
import logging
import socket
import time
from collections.abc import Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from typing import Any, BinaryIO

from dbos import DBOS, DBOSClient, DBOSPortableJSONSerializer, EnqueueOptions
from sqlalchemy.exc import SQLAlchemyError

from app.settings import Settings
from app.store import workers
from app.store.database import Connection, Database
from app.store.errors import Unavailable
from workbench.errors import SettingsError

APPLICATION, QUEUE, WORKFLOW = "dsstar", "runs-by-owner", "run"
UNOWNED_QUEUE = "runs"  # where runs that were accepted under schema 2 wait
# DBOS would otherwise hash our source, and strand unfinished runs at every upgrade.
APPLICATION_VERSION = "1"
POLL_SECONDS, UNOWNED_POLL_SECONDS = 0.2, 2
BEATS_PER_TIMEOUT = 10
PRUNED_AT_ONCE = 500

log = logging.getLogger(__name__)


class Queue:
    def __init__(self, settings: Settings, database: Database) -> None:
        self._database, self._timeout = database, settings.limits.worker_timeout
        self._first_seen: dict[tuple[str, int], float] = {}  # of each other worker's name with its present count
        self._last_look = 0.0
        self.name, self._name_lock = _take_name(settings)
        self._taking = False
        self._client = DBOSClient(
            system_database_engine=database.engine,
            serializer=DBOSPortableJSONSerializer(),
            application_name=APPLICATION,
            retry_connection_errors=False,
            lazy=True,
        )

    async def start(self, perform: Callable[[str, str], Coroutine[Any, Any, None]], at_once: int) -> None:
        """Begin to hand each run and its owner to `perform`, on this event loop, up to `at_once` of each owner.

        With `at_once` 0 this process only adds to the queue.
        """
        await self._database.write(workers.beat, self.name)
        DBOS(
            config={
                "name": APPLICATION,
                "application_version": APPLICATION_VERSION,
                "executor_id": self.name,
                "system_database_engine": self._database.engine,
                "system_database_url": self._database.engine.url.render_as_string(),
                "serializer": DBOSPortableJSONSerializer(),  # its default is pickle
                "use_listen_notify": False,
                "max_executor_threads": 32,
                "log_level": "WARNING",
            }
        )

        @DBOS.workflow(name=WORKFLOW, max_recovery_attempts=None)
        async def run(run_id: str, owner: str = "") -> None:
            await perform(run_id, owner)

        DBOS.listen_queues([QUEUE, UNOWNED_QUEUE] if at_once else [])
        try:
            with self._database.migrating():
                DBOS.launch()
        except SQLAlchemyError as error:
            cause = type(getattr(error, "orig", error)).__name__
            raise SettingsError("operator-no-queue", cause=cause) from None
        if at_once:
            await DBOS.register_queue_async(
                QUEUE,
                partition_worker_concurrency=at_once,
                polling_interval_sec=POLL_SECONDS,
                on_conflict="always_update",
            )
            await DBOS.register_queue_async(
                UNOWNED_QUEUE,
                worker_concurrency=at_once,
                polling_interval_sec=UNOWNED_POLL_SECONDS,
                on_conflict="always_update",
            )
        self._taking = at_once > 0

    def add(self, connection: Connection, run_id: str, owner: str) -> None:
        """In the transaction that stores the run, so that there is never one without the other."""
        options = EnqueueOptions(
            workflow_name=WORKFLOW,
            queue_name=QUEUE,
            workflow_id=run_id,
            app_version=APPLICATION_VERSION,
            queue_partition_key=owner,
        )
        self._client.enqueue_in_transaction(connection, options, run_id, owner)

    def wake(self) -> None:
        if self._taking:
            DBOS.wake_queue(QUEUE)

    async def keep_watch(self) -> None:
        """Show that this process lives, and put the runs of any that has gone silent back in the queue."""
        while True:
            try:
                for name, beats in self._silent(await self._database.write(workers.beat, self.name)).items():
                    await self._take_over(name, beats)
            except Exception as error:  # whatever it is, the beats must go on
                log.debug("A beat failed", extra={"error": type(error).__name__})
            await asyncio.sleep(self._timeout / BEATS_PER_TIMEOUT)

    async def prune(self) -> None:
        """DBOS needs no record of a run that has ended."""
        while ended := await self._client.list_workflows_async(
            status="SUCCESS", limit=PRUNED_AT_ONCE, load_input=False, load_output=False
        ):
            await self._client.delete_workflows_async([workflow.workflow_id for workflow in ended])

    async def stop(self, patience: float) -> None:
        """Take no more runs, and wait up to `patience` seconds for those in progress."""
        self._taking = False
        # DBOS makes its own pool the loop's default at each call, and that pool is about to end.
        loop, pool = asyncio.get_running_loop(), ThreadPoolExecutor()
        loop.set_default_executor(pool)
        await asyncio.to_thread(DBOS.destroy, workflow_completion_timeout_sec=round(patience))
        loop.set_default_executor(pool)

    async def retire(self) -> None:
        """Once this process has stopped its runs: let others take them without waiting for its silence."""
        with contextlib.suppress(Unavailable):
            await self._database.write(workers.retire, self.name)
        self._name_lock.close()

    def _silent(self, counts: dict[str, int]) -> dict[str, int]:
        now = time.monotonic()
        # While this process could not look, the database may have been away, so that nobody could beat.
        known = self._first_seen if now - self._last_look < self._timeout / 2 else {}
        self._first_seen, self._last_look = {count: known.get(count, now) for count in counts.items()}, now
        return {
            name: beats
            for (name, beats), since in self._first_seen.items()
            if beats == workers.RETIRED or now - since > self._timeout
        }

    async def _take_over(self, name: str, beats: int) -> None:
        """A worker is forgotten only once it has no runs: DBOS logs one that it could not put back, and goes on."""
        if pending := await self._client.list_workflows_async(status="PENDING", executor_id=name, load_input=False):
            log.warning("Taking over a worker's runs", extra={"worker": name, "runs": len(pending)})
            await DBOS.recover_workflows_async([name])
            self.wake()
        else:
            await self._database.write(workers.forget, name, beats)


def _take_name(settings: Settings) -> tuple[str, BinaryIO]:
    """The first name that no live process of this machine has. So a restart gets the name, and the runs, it had."""
    (folder := settings.home / "workers").mkdir(exist_ok=True)
    for number in itertools.count(1):
        name = f"{socket.gethostname()}-{number}"
        lock = (folder / name).open("ab")
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            break
        except BlockingIOError:
            lock.close()
    return name, lock
