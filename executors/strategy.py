"""The strategy seam: all that differs with the kind of model. It is chosen once for a run; no node asks which it is."""

from collections.abc import Awaitable, Callable, Sequence
from typing import TYPE_CHECKING, Any, Protocol

from executors.record import Run
from executors.state import Trial
from prompts.prompt import Prompt
from prompts.reporting import ReportStyle
from workbench.limits import Limits
from workbench.sandbox.script import Execution

if TYPE_CHECKING:
    from executors.node import NodeContext, Reply

# Prepares the files' description with the analyzer's help. It is called again with each reply, until it returns None.
Study = Callable[["NodeContext", "Reply | None"], Awaitable[Prompt | None]]


class Strategy(Protocol):
    @property
    def studies(self) -> Sequence[Study]: ...

    @property
    def reports(self) -> ReportStyle: ...

    def bounded(self, limits: Limits) -> Limits:
        """The operator's limits, lowered to what is of use with this model."""

    async def describe(self, ctx: "NodeContext", tokens: int, focus: str) -> tuple[str, bool]:
        """What the model is told of the files, and whether that is all of them."""

    async def prompt(self, ctx: "NodeContext", role: str, **variables: Any) -> Prompt | None:
        """None where this model does not play the role."""

    def steered(self, template: str, prompt: Prompt, items: int = 1) -> Prompt:
        """A prompt of another graph, which asks for so many `items`."""

    def script(self, reply: str) -> tuple[str, str]:
        """The plan that a reply states, if any, and its script."""

    async def trial(self, ctx: "NodeContext", code: str, execution: Execution) -> Trial:
        """A script that has run, after the fixed checks."""

    def first_checks(self, ctx: "NodeContext") -> int:
        """How many independent scripts start beside the planner."""

    def is_checked(self, ctx: "NodeContext") -> bool:
        """Whether the answer is compared with independent scripts at all."""

    async def compare(self, ctx: "NodeContext") -> Prompt | None:
        """Fill in the panel, with as many further scripts as it takes. It is called again with the examiner's reply."""

    def conclude(self, ctx: "NodeContext", run: Run) -> None:
        """Add to `run` the checks that took a model."""
