"""The agents of a graph: Agent Framework's own, on the model's chat client, with the run's middleware."""

from collections.abc import Awaitable, Callable
from typing import Any

from agent_framework import (
    Agent,
    AgentExecutor,
    ChatContext,
    ChatMiddleware,
    ChatResponse,
    InMemoryHistoryProvider,
    Message,
)

from executors.looking import look_tool
from executors.masking import Masking
from executors.seams import Seams
from workbench.errors import ModelError
from workbench.text.cleaning import cleaned

Next = Callable[[], Awaitable[None]]


def agent(role: str, seams: Seams, attempt: str, *, optional: bool = False, looks: bool = False) -> AgentExecutor:
    """An agent with no chat history. If the model fails an `optional` one, its reply names the `failure`."""
    middleware = [
        Traced(seams, attempt, role, optional),
        *seams.budget,
        Journalled(seams, attempt),
        *([Masking(seams.mask)] if seams.mask else []),
        *seams.model.middleware(role),
    ]
    no_history = InMemoryHistoryProvider(store_inputs=False, store_outputs=False)
    # A look shows cells, so there is none where those are kept from the model.
    tools = [look_tool(seams, attempt)] if looks and seams.runner.show_values else []
    made = Agent(seams.model.client, name=role, tools=tools, middleware=middleware, context_providers=[no_history])
    return AgentExecutor(made, id=role)


class Traced(ChatMiddleware):
    """Adds an event for each call."""

    def __init__(self, seams: Seams, attempt: str, role: str, optional: bool) -> None:
        self._seams, self._attempt, self._role, self._optional = seams, attempt, role, optional

    async def process(self, context: ChatContext, call_next: Next) -> None:
        end = self._seams.start_event(self._role, "agent", self._attempt)
        # The file descriptions before the question are the same in most requests; `process_analysis` shows them.
        asked = {"prompt": context.messages[-1].text.rpartition("\n# Question\n")[2]}
        try:
            await call_next()
            response = response_of(context)
            response.messages[-1].additional_properties["truncated"] = response.finish_reason == "length"
            output = {"reply": response.text}
        except ModelError as error:
            if not self._optional:
                raise
            failed = Message("assistant", [""], additional_properties={"failure": error.message})
            context.result = response = ChatResponse(messages=[failed])
            output = {"error": str(error)}
        usage = response.usage_details or {}
        end(
            input=asked,
            output=output,
            model=response.model or self._seams.model.profile.name,
            input_tokens=usage.get("input_token_count") or 0,
            output_tokens=usage.get("output_token_count") or 0,
            cached_tokens=usage.get("cache_read_input_token_count") or 0,
        )


class Journalled(ChatMiddleware):
    """Stores each response, and gives a recovered run the stored one in place of a call."""

    def __init__(self, seams: Seams, attempt: str) -> None:
        self._seams, self._attempt = seams, attempt

    async def process(self, context: ChatContext, call_next: Next) -> None:
        async def call() -> dict[str, Any]:
            await call_next()
            return dict(cleaned(response_of(context).to_dict()))

        context.result = ChatResponse.from_dict(await self._seams.once(self._attempt, dict, call))


def response_of(context: ChatContext) -> ChatResponse[Any]:
    assert isinstance(context.result, ChatResponse), "no call is streamed"
    return context.result
