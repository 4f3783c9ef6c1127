"""Does the runs that the queue hands to this process, of whatever kind, and stores what comes of each."""

import asyncio
import contextvars
import logging
from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from app.runs.exports import briefly
from app.service.journal import StoredJournal
from app.service.logs import current_run
from app.service.watch import Watch
from app.store import disk, documents, runs
from app.store.database import Database
from app.store.errors import DiskFull, is_disk_full
from app.store.files import Files
from app.store.runs import Lease, State
from executors.record import Fault, Run
from workbench.errors import DSStarError, InputError
from workbench.limits import Limits
from workbench.messages.message import Message, message
from workbench.runner.turns import Turns

LARGE_CHARS = 100_000  # of a run whose brief form is worth storing
FULL_DISK_SECONDS, MOST_FULL_DISK_SECONDS = 1, 30  # between tries of a run that found no room; it doubles

log = logging.getLogger(__name__)


@dataclass
class Done:
    run: Run
    analysis: str | None = None  # the run as a saved analysis, as JSON
    undo: Callable[[], object] | None = None  # takes back what it left elsewhere, if the run was cancelled meanwhile


# Does a run from `lease.job`. Called again for the same run, it finds its calls in the journal.
Do = Callable[[Lease, StoredJournal], Awaitable[Done]]


class Worker:
    def __init__(self, limits: Limits, database: Database, files: Files, watch: Watch, do: Do, at_once: int) -> None:
        self.at_once, self._turns = at_once, Turns(at_once)
        self._do = do
        self._limits, self._database, self._files, self._watch = limits, database, files, watch
        self._tasks: dict[asyncio.Task[None], str] = {}  # the run of each
        self._stopping = False

    @property
    def load(self) -> int:
        return len(self._tasks)

    async def perform(self, run_id: str, owner: str) -> None:
        """Returns when the run has ended or is another worker's. If it is cancelled, the run stays to be recovered."""
        async with self._turns.of(owner):
            if self._stopping:
                raise asyncio.CancelledError
            task = asyncio.create_task(self._perform(run_id), context=contextvars.Context())
            self._tasks[task] = run_id
            task.add_done_callback(self._tasks.pop)
            await task

    async def stopped(self, run_ids: list[str]) -> None:
        """Wait until this process has let go of these runs, which have been cancelled."""
        if tasks := [task for task, run in self._tasks.items() if run in run_ids]:
            await asyncio.wait(tasks)

    async def stop(self, patience: float) -> None:
        """Begin no more runs, give those in progress `patience` seconds, and leave the rest to be recovered."""
        self._stopping = True
        if self._tasks:
            await asyncio.wait(self._tasks, timeout=patience)
        for task in self._tasks:
            task.cancel()
        await self.stopped(list(self._tasks.values()))

    async def _perform(self, run_id: str) -> None:
        current_run.set(run_id)
        if lease := await self._database.insist(runs.begin, run_id):
            log.info("Run started" if lease.number == 1 else "Run resumed", extra={"owner": lease.owner})
            try:
                done = await self._unless_lost(lease)
                finished = done and await self._finish(lease, done)
            except Exception:
                log.exception("Run broke")
                done = _failed(lease, "environment", message("service-run-broke"))
                finished = await self._finish(lease, done)
            if not finished:
                await self._let_go(lease, done)

    async def _unless_lost(self, lease: Lease) -> Done | None:
        """None if the run was cancelled, deleted or taken over. Cancelling its task stops its calls and scripts."""
        work = asyncio.create_task(self._work(lease))

        def check(state: State) -> None:
            if (state.ended or state.lease > lease.number) and not work.cancelling():
                work.cancel()

        with self._watch.listening(lease.run, check):
            await asyncio.gather(work, return_exceptions=True)
        return None if work.cancelled() else work.result()

    async def _work(self, lease: Lease) -> Done:
        journal = StoredJournal(self._database, self._watch, lease, self._files.artifacts(lease.owner, lease.run))
        try:
            if lease.number > self._limits.max_recoveries + 1:
                done = _failed(lease, "environment", message("service-too-many-recoveries"))
            else:
                done = await self._patiently(lease, journal)
        except DSStarError as error:
            done = _failed(lease, "input" if isinstance(error, InputError) else "settings", error.message)
        finally:
            journal.close()
        done.run.trace, done.run.usage.seconds = journal.trace, journal.seconds
        return done

    async def _patiently(self, lease: Lease, journal: StoredJournal) -> Done:
        """A full disk is no fault of the run: it is played again until there is room."""
        pause = FULL_DISK_SECONDS
        while True:
            try:
                return await self._do(lease, journal)
            except (OSError, DiskFull) as error:
                if not is_disk_full(error):
                    raise
            log.warning("Waiting for room on the disk")
            await asyncio.sleep(pause)
            pause = min(2 * pause, MOST_FULL_DISK_SECONDS)
            journal.rewind()

    async def _finish(self, lease: Lease, done: Done) -> bool:
        run = done.run
        run.kind, run.dataset = run.kind if run.request else lease.kind, lease.dataset
        body, brief = await asyncio.to_thread(_stored_forms, run)
        if not await self._database.insist(runs.finish, lease, run, body, done.analysis, brief):
            return False
        self._watch.tell(lease.run, State(run.status, lease.number, len(run.trace)))
        spent = run.usage.model_dump(include={"calls", "input_tokens", "output_tokens", "seconds"})
        log.info("Run ended", extra={"owner": lease.owner, "status": run.status, "fault": run.fault, **spent})
        return True

    async def _let_go(self, lease: Lease, done: Done | None) -> None:
        """Another machine may have deleted the run's files while this one was still writing them."""
        status = (await self._database.insist(runs.states, [lease.run]))[lease.run].status
        log.info("Run was stopped", extra={"owner": lease.owner, "status": status})
        if status in ("cancelled", "deleted"):
            await asyncio.to_thread(disk.remove, self._files.artifacts(lease.owner, lease.run))
            if done and done.undo:
                done.undo()


def _stored_forms(run: Run) -> tuple[str, str | None]:
    body = documents.json_of(run)
    return body, documents.json_of(briefly(run)) if len(body) > LARGE_CHARS else None


def _failed(lease: Lease, fault: Fault, cause: Message) -> Done:
    run = Run(id=lease.run, query=lease.query, status="failed", fault=fault)
    if request := runs.request_of(lease.job):
        run.name_request(request)
    run.answer = runs.voice_of(run).say(cause)
    run.reasons = [run.answer]
    return Done(run)
