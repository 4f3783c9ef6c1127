"""What each person may spend on the model in a day or a month. Days are those of the server's time zone."""

from datetime import date, datetime, time, timedelta
from typing import Annotated, Literal

from agent_framework import ChatContext, ChatMiddleware
from pydantic import BaseModel, ConfigDict, Field

from app.settings import Settings
from app.store import audit
from app.store.database import Connection, Database
from app.store.errors import OverBudget
from executors.agents import Next, response_of
from workbench.errors import LimitError, SettingsError
from workbench.messages.message import message

Period = Literal["day", "month"]
Tokens = Annotated[int, Field(ge=0, lt=2**53, strict=True)]
Cost = Annotated[float, Field(ge=0, allow_inf_nan=False, strict=True)]


class Budget(BaseModel):
    """Null is no limit."""

    model_config = ConfigDict(extra="forbid")

    daily_tokens: Tokens | None = None
    monthly_tokens: Tokens | None = None
    daily_cost: Cost | None = None
    monthly_cost: Cost | None = None

    @property
    def has_costs(self) -> bool:
        return self.daily_cost is not None or self.monthly_cost is not None


class Budgets:
    def __init__(self, settings: Settings) -> None:
        self.usual = Budget(**{name: getattr(settings, f"dsstar_{name}") for name in Budget.model_fields})
        self.cost = settings.cost
        if self.usual.has_costs and self.cost(0, 0) is None:
            raise SettingsError("admin-no-prices")

    def of(self, connection: Connection, person: str) -> Budget:
        return self.with_own(audit.budget_of(connection, person))

    def with_own(self, own: str | None) -> Budget:
        """The server's budget, but for the fields that were set for the person."""
        if own is None:
            return self.usual
        return self.usual.model_copy(update=Budget.model_validate_json(own).model_dump(exclude_unset=True))

    def refusal(self, connection: Connection, person: str) -> OverBudget | None:
        budget = self.of(connection, person)
        periods: list[tuple[Period, int | None, float | None]] = [
            ("month", budget.monthly_tokens, budget.monthly_cost),
            ("day", budget.daily_tokens, budget.daily_cost),
        ]
        for period, tokens, cost in periods:
            if tokens is None and cost is None:
                continue
            first, following = span(period)
            spent = audit.spent_by(connection, person, first)
            if tokens is not None and spent.tokens >= tokens:
                return _refusal(period, "tokens", tokens, following)
            if cost is not None and spent.cost >= cost:
                return _refusal(period, "cost", f"{cost:g}", following)
        return None


class Meter(ChatMiddleware):
    """Counts one run's tokens. Under a budget it does so after each call, so that runs side by side all stop at it."""

    def __init__(self, budgets: Budgets, database: Database, run: str, person: str, *, has_budget: bool) -> None:
        self._budgets, self._database, self._run, self._person = budgets, database, run, person
        self._has_budget = has_budget
        self._input_tokens = self._output_tokens = 0

    async def process(self, context: ChatContext, call_next: Next) -> None:
        if self._has_budget and (refusal := await self._database.insist(self._budgets.refusal, self._person)):
            raise LimitError(refusal.message)
        await call_next()
        usage = response_of(context).usage_details or {}
        self._input_tokens += usage.get("input_token_count") or 0
        self._output_tokens += usage.get("output_token_count") or 0
        if self._has_budget:
            await self._database.insist(self.charge)

    def charge(self, connection: Connection) -> None:
        tokens = self._input_tokens, self._output_tokens
        audit.charge(connection, self._run, *tokens, self._budgets.cost(*tokens))


def span(period: Period) -> tuple[date, date]:
    """The first day of this period, and of the next."""
    today = date.today()
    if period == "day":
        return today, today + timedelta(days=1)
    first = today.replace(day=1)
    return first, (first + timedelta(days=31)).replace(day=1)


def _refusal(period: Period, unit: str, most: int | str, following: date) -> OverBudget:
    renewed = datetime.combine(following, time()).astimezone()
    when = renewed.isoformat(" ", "minutes")
    return OverBudget(message("admin-over-budget", period=period, unit=unit, most=most, when=when), renewed)
