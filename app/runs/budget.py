"""A run's budget of tokens and cost. Its time is bounded by `run_analysis`."""

from collections.abc import Awaitable, Callable

from pydantic import BaseModel

from app.settings import Settings
from executors.model import ModelReply
from executors.seams import Journal, T
from workbench.errors import InputError, LimitError


class Budget(BaseModel):
    seconds: float
    tokens: int
    cost: float | None

    @classmethod
    def within(
        cls, settings: Settings, seconds: float | None = None, tokens: int | None = None, cost: float | None = None
    ) -> "Budget":
        """The lower of what a caller allows and what the operator does."""
        limits = settings.limits
        if cost and settings.cost(0, 0) is None:
            raise InputError("The server has no prices (DSSTAR_INPUT_PRICE), so it cannot bound cost. Use max_tokens.")
        return cls(
            seconds=min(filter(None, (seconds, limits.run_timeout))),
            tokens=min(filter(None, (tokens, limits.max_run_tokens))),
            cost=min(filter(None, (cost, limits.max_run_cost)), default=None),
        )


class Budgeted:
    """A `Journal` that starts no model call once the budget is spent. Calls that are played again count too."""

    def __init__(self, budget: Budget, settings: Settings, journal: Journal | None = None) -> None:
        self._budget, self._settings, self._journal = budget, settings, journal
        self._input_tokens = self._output_tokens = 0

    async def once(self, key: str, kind: type[T], call: Callable[[], Awaitable[T]]) -> T:
        async def checked() -> T:
            if issubclass(kind, ModelReply):
                self._check()
            return await call()

        outcome = await (self._journal.once(key, kind, checked) if self._journal else checked())
        if isinstance(outcome, ModelReply):
            self._input_tokens += outcome.input_tokens
            self._output_tokens += outcome.output_tokens
        return outcome

    def _check(self) -> None:
        tokens, cost = self._budget.tokens, self._budget.cost
        if self._input_tokens + self._output_tokens >= tokens:
            raise LimitError(
                f"The run was stopped at its budget of {tokens:,} tokens. Raise max_tokens or DSSTAR_MAX_RUN_TOKENS."
            )
        if cost and (self._settings.cost(self._input_tokens, self._output_tokens) or 0) >= cost:
            raise LimitError(
                f"The run was stopped at its cost budget of {cost:g}. Raise max_cost or DSSTAR_MAX_RUN_COST."
            )
