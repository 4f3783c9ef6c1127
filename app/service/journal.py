"""One run's calls and events in the database, so that another process can go on where this one stopped.

DBOS numbers its steps in the order of their calls, which parallel branches do not keep. So a call is stored under the
graph's own key instead, and DBOS does the rest: the queue, the claim of a run, and its recovery.
"""

import asyncio
import contextlib
import time
from collections import Counter
from collections.abc import Awaitable, Callable, Iterator
from pathlib import Path

import msgspec

from app.service.watch import Watch
from app.store import disk, documents, runs
from app.store.database import Database
from app.store.runs import Lease, State
from executors.record import Event
from executors.seams import T
from workbench.errors import ModelError
from workbench.messages.message import Message
from workbench.sandbox.script import Execution

# Raise it when a change to the graph gives a key to another call. Unfinished runs then make their calls afresh.
GRAPH_VERSION = 3
LINGER_SECONDS = 0.1  # events wait this long for a call's outcome, to share its commit
FAILED = "!"  # starts a stored `ModelError`, which a branch may have outlived


class StoredJournal:
    def __init__(self, database: Database, watch: Watch, lease: Lease, artifacts: Path) -> None:
        self.trace = [Event.model_validate_json(event) for event in lease.events]
        self._database, self._watch, self._lease, self._artifacts = database, watch, lease, artifacts
        self._started = time.monotonic()
        self._stored = len(self.trace)
        self._steps = lease.steps
        self._unstored: dict[str, str] = {}
        self._lingering: asyncio.Task[None] | None = None
        self.rewind()

    def rewind(self) -> None:
        """Expect the run from its start again."""
        self._played_again = Counter(event.attempt for event in self.trace)
        self._look_ups: Counter[str] = Counter()

    def start_afresh(self) -> None:
        """The run will not be played again, so all its events are new."""
        self._played_again.clear()

    @property
    def seconds(self) -> float:
        """That workers have spent on the run."""
        return round(self._lease.seconds + time.monotonic() - self._started, 4)

    @contextlib.contextmanager
    def waiting(self) -> Iterator[None]:
        """Time that is not charged to the run."""
        since = time.monotonic()
        try:
            yield
        finally:
            self._started += time.monotonic() - since

    def add(self, event: Event) -> bool:
        """False for an event that an earlier worker stored: that one keeps its number and its times.

        Attempts may interleave in another order this time, but each gives its own events in the same order.
        """
        if self._played_again[event.attempt]:
            self._played_again[event.attempt] -= 1
            return False
        self.trace.append(event)
        self._lingering = self._lingering or asyncio.create_task(self._linger())
        return True

    async def once(self, key: str, kind: type[T], call: Callable[[], Awaitable[T]]) -> T:
        name = f"{GRAPH_VERSION} {key} {kind.__name__}"
        if (stored := self._steps.get(name)) is not None:
            if stored.startswith(FAILED):
                raise ModelError(msgspec.json.decode(stored[1:], type=Message))
            return msgspec.json.decode(stored, type=kind)
        try:
            outcome = await call()
        except ModelError as error:
            self._keep(name, FAILED + _encoded(error.message))
            await self._store()
            raise
        if isinstance(outcome, Execution) and outcome.artifacts:
            await asyncio.to_thread(self._sync, outcome)
        self._keep(name, _encoded(outcome))
        await self._store()
        return outcome

    def pinned(self, subject: str, look_up: Callable[[], str | None]) -> str | None:
        """What a look-up in a cache gave the first time. A hit spares a call, and so shifts the keys of all later."""
        self._look_ups[subject] += 1
        name = f"{GRAPH_VERSION} look-up:{subject}:{self._look_ups[subject]}"
        if name not in self._steps:
            self._keep(name, _encoded(look_up()))
        found: str | None = msgspec.json.decode(self._steps[name])
        return found

    def close(self) -> None:
        if self._lingering:
            self._lingering.cancel()
            self._lingering = None

    def _keep(self, name: str, body: str) -> None:
        self._steps[name] = self._unstored[name] = body

    def _sync(self, execution: Execution) -> None:
        written = [self._artifacts / artifact.digest for artifact in execution.artifacts]
        disk.sync([*written, *written[0].parents[:3]])

    async def _linger(self) -> None:
        await asyncio.sleep(LINGER_SECONDS)
        self._lingering = None
        await self._record()

    async def _store(self) -> None:
        self.close()
        if not await self._record():
            # The run was cancelled or taken over. It must start nothing more while the news is on its way to its task.
            await asyncio.Event().wait()

    async def _record(self) -> bool:
        """Store all that is not known to be stored, so that what is in the database never has a gap."""
        lease, count, steps = self._lease, len(self.trace), dict(self._unstored)
        events = {n: documents.json_of(self.trace[n - 1]) for n in range(self._stored + 1, count + 1)}
        if not await self._database.insist(runs.record, lease, self.seconds, events, steps):
            return False
        self._stored = max(self._stored, count)
        self._unstored = {name: body for name, body in self._unstored.items() if name not in steps}
        self._watch.tell(lease.run, State("running", lease.number, count))
        return True


def _encoded(value: object) -> str:
    try:
        return msgspec.json.encode(value).decode()
    except UnicodeEncodeError:  # half a character, as a provider's error may have
        return msgspec.json.encode(documents.storable(msgspec.to_builtins(value))).decode()
