"""The independent checks, each a small graph that runs beside the main one.

Within one graph every node waits for the slowest of its superstep, so the answer would wait for the checker.
"""

import asyncio
from collections.abc import Callable, Coroutine
from dataclasses import dataclass, field
from typing import Any

from executors.state import Attempt, Briefing


@dataclass
class Branches:
    run: Callable[[Briefing, Attempt], Coroutine[Any, Any, Attempt]] | None = None
    _tasks: dict[str, asyncio.Task[Attempt]] = field(default_factory=dict)

    def start(self, briefing: Briefing, attempt: Attempt) -> None:
        assert self.run
        self._tasks[attempt.name] = asyncio.create_task(self.run(briefing, attempt))

    async def result(self, name: str) -> Attempt:
        return await self._tasks[name]

    async def close(self) -> None:
        """Stop those that the run has no more use for."""
        for task in self._tasks.values():
            task.cancel()
        await asyncio.gather(*self._tasks.values(), return_exceptions=True)
