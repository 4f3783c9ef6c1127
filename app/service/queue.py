"""The queue of runs, on DBOS, and the taking over of a dead worker's runs."""

import asyncio
import contextlib
import fcntl
import itertools
import logging
import socket
import threading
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

APPLICATION, QUEUE, WORKFLOW = "dsstar", "runs", "run"
# DBOS would otherwise hash our source, and strand unfinished runs at every upgrade.
APPLICATION_VERSION = "1"
POLL_SECONDS = 0.2
BEATS_PER_TIMEOUT = 10
PRUNED_AT_ONCE = 500

log = logging.getLogger(__name__)


class Queue:
    def __init__(self, settings: Settings, database: Database) -> None:
        self._settings, self._database = settings, database
        self.name, self._name_lock = _take_name(settings)
        self._taking = False
        self._client = DBOSClient(
            system_database_engine=database.engine,
            serializer=DBOSPortableJSONSerializer(),
            application_name=APPLICATION,
            retry_connection_errors=False,
            lazy=True,
        )

    async def start(self, perform: Callable[[str], Coroutine[Any, Any, None]], at_once: int) -> None:
        """Begin to hand runs to `perform`, on this event loop. With `at_once` 0 this process only adds to the queue."""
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
        async def run(run_id: str) -> None:
            await perform(run_id)

        DBOS.listen_queues([QUEUE] if at_once else [])
        DBOS.launch()
        if at_once:
            await DBOS.register_queue_async(
                QUEUE, worker_concurrency=at_once, polling_interval_sec=POLL_SECONDS, on_conflict="always_update"
            )
        self._taking = at_once > 0

    def add(self, connection: Connection, run_id: str) -> None:
        """In the transaction that stores the run, so that there is never one without the other."""
        options = EnqueueOptions(
            workflow_name=WORKFLOW, queue_name=QUEUE, workflow_id=run_id, app_version=APPLICATION_VERSION
        )
        self._client.enqueue_in_transaction(connection, options, run_id)

    def wake(self) -> None:
        if self._taking:
            DBOS.wake_queue(QUEUE)

    async def keep_watch(self) -> None:
        """Show that this process lives, and put the runs of any that has gone silent back in the queue."""
        timeout = self._settings.limits.worker_timeout
        seen: dict[str, tuple[int, float]] = {}  # each other worker's count, and when it last changed
        last_look = time.monotonic()
        while True:
            with contextlib.suppress(Unavailable, SQLAlchemyError):
                others = await self._database.write(workers.beat, self.name)
                now = time.monotonic()
                # While this process could not look, the database may have been away, and nobody could beat.
                seen, last_look = seen if now - last_look < timeout / 2 else {}, now
                seen = {name: seen[name] if seen.get(name, (0,))[0] == n else (n, now) for name, n in others.items()}
                for name, (beats, since) in seen.items():
                    if beats == workers.RETIRED or now - since > timeout:
                        await self._take_over(name, beats)
            await asyncio.sleep(timeout / BEATS_PER_TIMEOUT)

    async def prune(self) -> None:
        """DBOS needs no record of a run that has ended."""
        while ended := await self._client.list_workflows_async(
            status="SUCCESS", limit=PRUNED_AT_ONCE, load_input=False, load_output=False
        ):
            await self._client.delete_workflows_async([workflow.workflow_id for workflow in ended])

    async def stop(self, patience: float) -> None:
        """Take no more runs, and wait up to `patience` seconds for those in progress."""
        self._taking = False
        loop = asyncio.get_running_loop()
        stopped: asyncio.Future[None] = loop.create_future()

        def destroy() -> None:
            try:
                DBOS.destroy(workflow_completion_timeout_sec=round(patience))
            finally:
                loop.call_soon_threadsafe(stopped.set_result, None)

        threading.Thread(target=destroy).start()  # not on the loop's pool, which is DBOS's own and ends with it
        await stopped
        loop.set_default_executor(ThreadPoolExecutor())

    async def retire(self) -> None:
        """Once this process has stopped its runs: let others take them without waiting for its silence."""
        with contextlib.suppress(Unavailable):
            await self._database.write(workers.retire, self.name)
        self._name_lock.close()

    async def _take_over(self, name: str, beats: int) -> None:
        if not await self._recover(name):
            # Only now, since DBOS logs a run that it could not put back, and goes on.
            await self._database.write(workers.forget, name, beats)

    async def _recover(self, name: str) -> bool:
        """Whether the worker had any runs."""
        pending = await self._client.list_workflows_async(status="PENDING", executor_id=name, load_input=False)
        if pending:
            log.warning("Taking over a worker's runs", extra={"worker": name, "runs": len(pending)})
            await DBOS.recover_workflows_async([name])
            self.wake()
        return bool(pending)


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
