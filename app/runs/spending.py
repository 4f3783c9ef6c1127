"""Holds a run to its budget of tokens and cost."""

from agent_framework import ChatContext, ChatMiddleware

from app.runs.budget import Budget
from app.settings import Settings
from executors.agents import Next, response_of
from workbench.errors import LimitError


class Spending(ChatMiddleware):
    """Starts no call once the budget is spent. Calls that a recovered run plays again count too."""

    def __init__(self, budget: Budget, settings: Settings) -> None:
        self._budget, self._settings = budget, settings
        self._input_tokens = self._output_tokens = 0

    async def process(self, context: ChatContext, call_next: Next) -> None:
        tokens, cost = self._budget.tokens, self._budget.cost
        if self._input_tokens + self._output_tokens >= tokens:
            raise LimitError("run-token-budget", tokens=tokens)
        if cost and (self._settings.cost(self._input_tokens, self._output_tokens) or 0) >= cost:
            raise LimitError("run-cost-budget", cost=f"{cost:g}")
        await call_next()
        usage = response_of(context).usage_details or {}
        self._input_tokens += usage.get("input_token_count") or 0
        self._output_tokens += usage.get("output_token_count") or 0
