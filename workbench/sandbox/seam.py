"""What every kind of sandbox does, whether on this machine or in a pool of Azure's."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Protocol

from workbench.sandbox.answering import Answer
from workbench.sandbox.job import Budget, Outcome


class AnySandbox(Protocol):
    @property
    def confined(self) -> bool: ...

    @property
    def python(self) -> str | None:
        """The interpreter of another environment, where jobs are not to use ours."""

    def start(self) -> object:
        """Begin to get ready, without waiting."""

    async def call(
        self,
        target: str,
        payload: Any,
        *,
        reads: Sequence[Path],
        folder: Path,
        budget: Budget,
        answer: Answer | None = None,
    ) -> Outcome:
        """As `Sandbox.call`. The job may be run elsewhere, with other paths.

        So a path in `payload` must be a string of its own, and be in `reads` or within them or `folder`.
        """
