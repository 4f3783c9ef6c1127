"""All that a run's nodes may reach outside Shared State."""

import time
from collections import Counter
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Protocol, TypeVar

from executors.model import Model, ModelReply, ModelRequest
from executors.record import Event
from workbench.limits import Limits
from workbench.sandbox.script import Execution
from workbench.workspace import Workspace

T = TypeVar("T", ModelReply, Execution)


class Journal(Protocol):
    """Stores one run's calls, so that the run can be played again without repeating them."""

    async def once(self, key: str, kind: type[T], call: Callable[[], Awaitable[T]]) -> T:
        """What is stored under `key`; else the outcome of `call`, which is then stored as JSON."""
        ...


@dataclass
class Seams:
    model: Model
    workspace: Workspace
    listener: Callable[[Event], None] | None = None
    journal: Journal | None = None
    trace: list[Event] = field(default_factory=list)
    _sequence: Counter[str] = field(default_factory=Counter)

    @property
    def limits(self) -> Limits:
        return self.workspace.bench.limits

    @property
    def small(self) -> bool:
        return self.model.profile.small

    async def complete(self, attempt: str, request: ModelRequest) -> ModelReply:
        return await self._keyed(attempt, ModelReply, lambda: self.model.complete(request))

    async def execute(self, attempt: str, code: str) -> Execution:
        return await self._keyed(attempt, Execution, lambda: self.workspace.execute(code))

    def start_clock(self) -> Callable[[], tuple[datetime, float]]:
        """A function that tells when this was called, and the seconds since."""
        started, ticks = datetime.now(UTC), time.perf_counter()
        return lambda: (started, round(time.perf_counter() - ticks, 4))

    def record(self, event: Event) -> None:
        self.trace.append(event)
        if self.listener:
            self.listener(event)

    async def _keyed(self, attempt: str, kind: type[T], call: Callable[[], Awaitable[T]]) -> T:
        # An attempt makes its calls one after another, so the key does not depend on how branches interleave.
        self._sequence[attempt] += 1
        key = f"{attempt}:{self._sequence[attempt]}"
        return await (self.journal.once(key, kind, call) if self.journal else call())
