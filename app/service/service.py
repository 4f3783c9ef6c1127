"""The service's parts, put together, and its life from start to a graceful end."""

import asyncio
import contextlib
import gc
import logging
import resource
import signal
import time
from collections.abc import AsyncIterator, Awaitable, Callable

from agent_framework.observability import disable_instrumentation

from app.data.workspaces import Workspaces
from app.runs.analyst import Analyst
from app.service.ahead import ReadingAhead
from app.service.boards import Boards
from app.service.data import Data
from app.service.datasets import Datasets
from app.service.jobs import Jobs
from app.service.previews import Previews
from app.service.purge import purge
from app.service.queue import Queue
from app.service.replays import Replays
from app.service.retention import expire
from app.service.runs import Runs
from app.service.schedules.alerts import Alerts
from app.service.schedules.clock import FIRING, Schedules
from app.service.schedules.firings import Firings
from app.service.sweep import sweep
from app.service.tables import Tables
from app.service.telemetry import Telemetry
from app.service.versions import Versions
from app.service.watch import Watch
from app.service.worker import Worker
from app.settings import Settings
from app.store import cache, conversations
from app.store.database import Database
from app.store.files import Files
from app.store.home import make_home
from app.store.reserve import Reserve
from workbench.limits import MB

EMBEDDED_RUNS = 2  # the embedded model writes one reply at a time, so more runs would only spend their time waiting
TRIM_SECONDS, PRUNE_SECONDS, SWEEP_SECONDS = 1, 60, 600
TICK_SECONDS = 1  # between looks for schedules and alerts that are due
WARM_UP_SECONDS = 30
CHORE_SHARE = 0.02  # of the time, that one chore may take however large the store grows

log = logging.getLogger(__name__)


class Service:
    def __init__(self, settings: Settings, workspaces: Workspaces) -> None:
        """Raises `SettingsError` for a model, database or folder that is set wrongly."""
        self.settings, self._scratch, limits = settings, workspaces.scratch, settings.limits
        self.analyst = Analyst(settings, workspaces)
        self.reserve = Reserve(make_home(settings), limits)
        with self.reserve.spent():
            self.database = database = Database(settings)
        self.files = Files(settings.home, database)
        self.data = Data(settings, database, self.files, workspaces)
        self.permissions = self.data.permissions
        self.telemetry = Telemetry(settings)
        self.jobs = Jobs(self.analyst, self.data, self.telemetry)
        self._watch = Watch(database)
        self._queue = Queue(settings, database)
        at_once = (
            min(limits.max_running_runs, EMBEDDED_RUNS) if self.analyst.model.profile.small else limits.max_running_runs
        )
        self._worker = Worker(limits, database, self.files, self._watch, self.jobs.perform, at_once)
        self.runs = Runs(limits, database, self.files, self.data, self._queue, self._worker, self._watch, self.reserve)
        self._ahead = ReadingAhead(self.analyst, self.data)
        self.datasets = Datasets(database, self.data, self.runs, self._ahead)
        self.versions = Versions(database, self.files, self.data, self.datasets)
        self.previews = Previews(limits, self.data, workspaces)
        self.tables = Tables(limits, database, self.files, self.data, workspaces)
        self.replays = Replays(limits, database, self.files, self.data, self.tables)
        self.alerts = Alerts(settings, database)
        self._firings = Firings(database, self.data, self.replays, self.alerts, self.runs, workspaces)
        self.schedules = Schedules(limits, database, self._queue, self._firings)
        self.boards = Boards(limits, database, self.permissions, self.replays)

    @contextlib.asynccontextmanager
    async def running(self, *, takes_runs: bool = True) -> AsyncIterator[None]:
        """Do runs, those that an earlier process left unfinished among them."""
        _tune_process()
        self._ahead.takes_runs = takes_runs
        with self.reserve.spent():
            while await self.database.insist(conversations.adopt):
                pass
            await self._queue.start(self._perform, self._worker.at_once if takes_runs else 0)
        chores = [
            asyncio.create_task(chore)
            for chore in (
                self._watch.poll(),
                self._warm_up(),
                self._queue.keep_watch(),
                _every(TICK_SECONDS, self.schedules.tick, paced=False),
                _every(TICK_SECONDS, self.alerts.send_due, paced=False),
                _every(self.settings.limits.watch_interval, self.schedules.watch, paced=False),
                _every(TRIM_SECONDS, self._trim),
                _every(PRUNE_SECONDS, self._queue.prune),
                _every(SWEEP_SECONDS, self._sweep),
                _every(SWEEP_SECONDS, self._expire),
            )
        ]
        log.info("Started", extra={"worker": self._queue.name, "model": self.analyst.model.profile.name})
        try:
            yield
        finally:
            await self._ahead.stop()
            await self.drain()
            for chore in chores:
                chore.cancel()
            await asyncio.wait(chores)
            await self._queue.retire()
            await self.analyst.close()
            self.telemetry.close()
            self.database.close()
            log.info("Stopped")

    async def drain(self) -> None:
        """Accept no more runs, give those in progress their time, and leave the rest to be recovered."""
        if not self.runs.closing:
            self.runs.closing = True
            log.info("Shutting down", extra={"runs": self._worker.load})
            patience = self.settings.limits.shutdown_timeout
            # DBOS takes its threads with it, so it must outlast the runs.
            stopping = asyncio.create_task(self._queue.stop(patience + 5 if self._worker.load else 0))
            await self._worker.stop(patience)
            self.runs.close()
            await stopping

    async def _perform(self, task: str, owner: str) -> None:
        if task.startswith(FIRING):
            await self._firings.perform(task.removeprefix(FIRING))
        else:
            await self._worker.perform(task, owner)

    async def _warm_up(self) -> None:
        """The libraries of charts and statistics take seconds to import, which a restart needs for its waiting runs."""
        await asyncio.sleep(WARM_UP_SECONDS)
        self.analyst.workspaces.start()

    async def _sweep(self) -> None:
        await sweep(self.database, self.files, self._scratch)
        await purge(self.runs)

    async def _expire(self) -> None:
        await expire(self.runs, self.datasets)

    async def _trim(self) -> None:
        await asyncio.to_thread(self.reserve.refill)
        if self.data.cache_grew:
            self.data.cache_grew = False
            most = self.settings.limits.cache_mb * MB
            if await asyncio.to_thread(lambda: cache.trim(self.files.caches(), most)) > most:
                self.data.cache_grew = True  # some of it was in use


def stop_signal() -> asyncio.Event:
    """An event that SIGTERM and Ctrl-C set."""
    stop = asyncio.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        asyncio.get_running_loop().add_signal_handler(number, stop.set)
    return stop


def _tune_process() -> None:
    """For hundreds of runs at once."""
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))  # each run holds a few connections
    disable_instrumentation()  # `Telemetry` has a span for each node, with none of the user's text
    # With Python's defaults, a quarter of the time goes to searching the libraries' objects for garbage.
    gc.freeze()
    gc.set_threshold(20_000, 5, 5)


async def _every(seconds: float, chore: Callable[[], Awaitable[None]], *, paced: bool = True) -> None:
    """A `paced` chore rests the longer, the longer it took."""
    while True:
        started = time.monotonic()
        try:
            await chore()
        except Exception as error:
            log.warning("A chore failed", extra={"chore": chore.__name__, "error": type(error).__name__})
        rest = min((time.monotonic() - started) / CHORE_SHARE, SWEEP_SECONDS) if paced else 0
        await asyncio.sleep(max(seconds, rest))
