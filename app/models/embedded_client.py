"""The embedded model as an Agent Framework chat client."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from typing import Any

from agent_framework import BaseChatClient, ChatMiddlewareLayer, ChatResponse, FunctionInvocationLayer, Message

from app.models.request import ModelReply, ModelRequest, Turn


class EmbeddedClient(FunctionInvocationLayer[Any], ChatMiddlewareLayer[Any], BaseChatClient[Any]):
    """It takes the last message's `steering`, and tells in `surprises` how likely it found each piece of its reply."""

    def __init__(self, complete: Callable[[ModelRequest], Awaitable[ModelReply]]) -> None:
        super().__init__()
        self._complete = complete

    async def _inner_get_response(
        self, *, messages: Sequence[Message], stream: bool, options: Mapping[str, Any], **kwargs: Any
    ) -> ChatResponse:
        turns = [Turn.model_validate({"role": message.role, "content": message.text}) for message in messages]
        reply = await self._complete(ModelRequest(messages=turns, **messages[-1].additional_properties["steering"]))
        surprises = list(map(list, reply.surprises))  # the framework stores no tuples
        return ChatResponse(
            messages=[Message("assistant", [reply.text], additional_properties={"surprises": surprises})],
            finish_reason="length" if reply.truncated else "stop",
            usage_details={
                "input_token_count": reply.input_tokens,
                "output_token_count": reply.output_tokens,
                "cache_read_input_token_count": reply.cached_tokens,
            },
        )
