"""What does the work: an engine process on this machine, or a server."""

from collections.abc import Callable, Coroutine, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, Protocol

from dsstar.data import Input
from dsstar.records import Artifact, Json, Listener

Kind = Literal["analysis", "report", "model", "forecast"]


@dataclass(frozen=True)
class Finished:
    """A run that has ended."""

    run: Json
    fetch: Callable[[Artifact, Path], Coroutine[None, None, None]]  # copies one of its files to a path
    inputs: Sequence[Input] = ()
    inherited: Json = field(default_factory=dict)  # the fields for a follow-up that the run does not hold itself


class Backend(Protocol):
    """`fields` are named as in the HTTP API. Cancelling a call stops its work."""

    def start(self) -> None:
        """A call is about to come."""

    async def run(
        self, kind: Kind, inputs: Sequence[Input], fields: Json, parent: Finished | str | None, listener: Listener
    ) -> Finished: ...

    async def describe(self, inputs: Sequence[Input], fields: Json) -> Json: ...

    async def export(self, finished: Finished, form: Literal["analysis", "program", "notebook"]) -> str: ...

    async def replay(
        self, analysis: Finished | Path | str, inputs: Sequence[Input], fields: Json, parameters: Json
    ) -> Finished:
        """Text is the ID of a server's analysis."""

    async def predict(self, model: Finished | Path | str, inputs: Sequence[Input], fields: Json) -> Json:
        """`predictions`, `doubts` and `notes`. Text is the ID of a server's model."""
