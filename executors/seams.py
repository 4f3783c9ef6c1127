"""All that a run's nodes may reach outside Shared State."""

import time
from collections import Counter
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

from executors.branches import Branches
from executors.model import Model
from executors.record import Event, EventKind, Question, Run
from workbench.limits import Limits
from workbench.runner.local import LocalRunner
from workbench.runner.workspace import Workspace
from workbench.sandbox.script import Artifact, Execution
from workbench.source.source import Source

if TYPE_CHECKING:
    from agent_framework import ChatMiddleware

    from workbench.privacy.mask import Mask

T = TypeVar("T")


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
    budget: Sequence["ChatMiddleware"] = ()  # sees every call, also those that are played again
    mask: "Mask | None" = None  # hides personal values from a hosted model
    trace: list[Event] = field(default_factory=list)
    analyse: Callable[[Question, str], Awaitable[Run]] | None = None  # a whole run inside this one, under a name
    branches: Branches = field(default_factory=Branches)
    _prefix: str = ""
    _sequence: Counter[str] = field(default_factory=Counter)

    @property
    def source(self) -> Source:
        return self.workspace.source

    @property
    def runner(self) -> LocalRunner:
        return self.workspace.runner

    @property
    def limits(self) -> Limits:
        return self.runner.limits

    def within(self, name: str) -> "Seams":
        """For a run inside this one. It has a trace of its own; here its attempts are `name/main` and so on."""

        def record(event: Event) -> None:
            self.record(event.model_copy(update={"attempt": f"{name}/{event.attempt}"}))

        return replace(self, listener=record, trace=[], branches=Branches(), _prefix=f"{name}/", _sequence=Counter())

    async def once(self, attempt: str, kind: type[T], call: Callable[[], Awaitable[T]]) -> T:
        """A call that a recovered run does not make again."""
        # An attempt makes its calls one after another, so the key does not depend on how branches interleave.
        self._sequence[attempt] += 1
        key = f"{self._prefix}{attempt}:{self._sequence[attempt]}"
        return await (self.journal.once(key, kind, call) if self.journal else call())

    async def execute(self, attempt: str, code: str, question: str = "") -> Execution:
        return await self.once(attempt, Execution, lambda: self.runner.execute(self.source, code, question))

    async def keep(self, attempt: str, files: dict[str, bytes]) -> list[Artifact]:
        """Store files that a node made, by name."""

        async def store() -> Execution:
            return Execution(artifacts=[self.runner.keep(name, content) for name, content in files.items()])

        return (await self.once(attempt, Execution, store)).artifacts

    def start_clock(self) -> Callable[[], float]:
        """A function that tells the seconds since this was called."""
        ticks = time.perf_counter()
        return lambda: round(time.perf_counter() - ticks, 4)

    def start_event(self, node: str, kind: EventKind, attempt: str) -> Callable[..., None]:
        """A function that records the event with its other fields, as lasting from now until it is called."""
        started, clock = datetime.now(UTC), self.start_clock()

        def end(**fields: Any) -> None:
            self.record(Event(node=node, kind=kind, attempt=attempt, started=started, seconds=clock(), **fields))

        return end

    def record(self, event: Event) -> None:
        self.trace.append(event)
        if self.listener:
            self.listener(event)
