"""All that a run's nodes may reach outside Shared State."""

import time
from collections import Counter
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Protocol, TypeVar

from executors.model import Model, ModelReply, ModelRequest
from executors.record import Event, Question, Run
from workbench.lake.lake import Description
from workbench.limits import Limits
from workbench.runner.workspace import Workspace
from workbench.sandbox import artifacts
from workbench.sandbox.script import Artifact, Execution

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
    analyse: Callable[[Question, str], Awaitable[Run]] | None = None  # a whole run inside this one, under a name
    _prefix: str = ""
    _sequence: Counter[str] = field(default_factory=Counter)

    @property
    def limits(self) -> Limits:
        return self.workspace.runner.limits

    @property
    def small(self) -> bool:
        return self.model.profile.small

    async def complete(self, attempt: str, request: ModelRequest) -> ModelReply:
        return await self._keyed(attempt, ModelReply, lambda: self.model.complete(request))

    def within(self, name: str) -> "Seams":
        """For a run inside this one. It has a trace of its own; here its attempts are `name/main` and so on."""

        def record(event: Event) -> None:
            self.record(event.model_copy(update={"attempt": f"{name}/{event.attempt}"}))

        return Seams(self.model, self.workspace, record, self.journal, _prefix=f"{name}/")

    async def execute(self, attempt: str, code: str, question: str = "") -> Execution:
        return await self._keyed(
            attempt, Execution, lambda: self.workspace.runner.execute(self.workspace.source, code, question)
        )

    async def describe(self, question: str, tokens: int, focus: str = "", *, terse: bool = False) -> Description:
        """What a model is told of the files."""
        lake, values = await self.workspace.source.lake(), self.workspace.runner.show_values
        return lake.describe(
            question, tokens=tokens, values=values, focus=focus, memory_bytes=self.limits.loadable_bytes, terse=terse
        )

    async def work(self, attempt: str, job: Callable[[], Awaitable[Execution]]) -> Execution:
        """Fixed code in the sandbox, such as a step of a training."""
        return await self._keyed(attempt, Execution, job)

    async def keep(self, attempt: str, files: dict[str, bytes]) -> list[Artifact]:
        """Store files that a node made, by name."""

        async def store() -> Execution:
            folder = self.workspace.runner.artifacts
            return Execution(artifacts=[artifacts.keep(name, content, folder) for name, content in files.items()])

        return (await self.work(attempt, store)).artifacts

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
        key = f"{self._prefix}{attempt}:{self._sequence[attempt]}"
        return await (self.journal.once(key, kind, call) if self.journal else call())
