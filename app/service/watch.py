"""Tells those who wait for a run of its changes: at once from this process, by one shared query from any other."""

import asyncio
import contextlib
from collections.abc import Callable, Iterator

from app.store import runs
from app.store.database import Database
from app.store.errors import Unavailable
from app.store.runs import State

POLL_SECONDS = 0.2
AT_ONCE = 5_000  # IDs in one query

Listener = Callable[[State], None]


class Watch:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._listeners: dict[str, set[Listener]] = {}

    @contextlib.contextmanager
    def listening(self, run: str, listener: Listener) -> Iterator[None]:
        """`listener` gets the run's state often. A state may come twice, or after a later one."""
        self._listeners.setdefault(run, set()).add(listener)
        try:
            yield
        finally:
            self._listeners[run].remove(listener)
            if not self._listeners[run]:
                del self._listeners[run]

    def tell(self, run: str, state: State) -> None:
        for listener in list(self._listeners.get(run, ())):
            listener(state)

    async def poll(self) -> None:
        while True:
            await asyncio.sleep(POLL_SECONDS)
            watched = list(self._listeners)
            with contextlib.suppress(Unavailable):
                for start in range(0, len(watched), AT_ONCE):
                    for run, state in (
                        await self._database.read(runs.states, watched[start : start + AT_ONCE])
                    ).items():
                        self.tell(run, state)
