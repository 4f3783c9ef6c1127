"""A run's budget of time, tokens and cost."""

from pydantic import BaseModel

from app.settings import Settings
from workbench.errors import InputError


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
            raise InputError("run-no-prices")
        return cls(
            seconds=min(filter(None, (seconds, limits.run_timeout))),
            tokens=min(filter(None, (tokens, limits.max_run_tokens))),
            cost=min(filter(None, (cost, limits.max_run_cost)), default=None),
        )
