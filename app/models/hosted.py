"""Hosted models: Azure OpenAI, OpenAI and compatible servers, over Chat Completions or the Responses API."""

import logging
from typing import Any

import httpx2
import openai as sdk
from agent_framework import ChatContext, ChatMiddleware, Content, FunctionInvocationConfiguration
from agent_framework.exceptions import ChatClientException
from agent_framework_openai import OpenAIChatClient, OpenAIChatCompletionClient

from app.models import faults
from app.models.pacing import Pacing
from app.models.providers import Provider
from executors.agents import Next, response_of
from executors.model import Profile
from workbench.limits import Limits

LIGHT_ROLES = ("router", "finalizer", "splitter", "reviewer")  # they write no script, and pass no verdict on one
MOST_LOOKS_AT_ONCE = 4  # the framework bounds an agent's turns, but runs all the calls of one

log = logging.getLogger(__name__)


class HostedModel:
    def __init__(
        self,
        provider: Provider,
        profile: Profile,
        limits: Limits,
        *,
        responses: bool = False,
        reasoning_effort: str | None = None,
        light_model: str | None = None,
    ) -> None:
        connection = provider.client
        # The SDK fills these from OPENAI_* variables whatever it is told, and would send them to any server.
        connection.organization = connection.project = connection.admin_api_key = None
        connection._custom_headers = {}
        connection.max_retries = 0  # `Pacing` retries, and bounds the time
        connection.timeout = httpx2.Timeout(None, connect=limits.model_connect_timeout)
        looks = FunctionInvocationConfiguration(
            max_iterations=max(1, limits.max_looks), allow_concurrent_invocation=False
        )
        given: dict[str, Any] = {"async_client": connection, "function_invocation_configuration": looks}
        self.client: OpenAIChatClient[Any] | OpenAIChatCompletionClient[Any]
        self.options: dict[str, Any] = {}
        if responses:
            self.client = OpenAIChatClient(model=profile.name, **given)
            self.options["store"] = False  # the provider would keep each prompt
            self.reasoning: dict[str, Any] = {"reasoning": {"effort": reasoning_effort}} if reasoning_effort else {}
        else:
            self.client = OpenAIChatCompletionClient(model=profile.name, response_parser=_with_parts, **given)
            self.reasoning = {"reasoning_effort": reasoning_effort} if reasoning_effort else {}
        self.profile = profile
        self.provider, self.light_model, self.takes_tools = provider, light_model, True
        self._pacing = Pacing(limits)

    def middleware(self, role: str) -> list[ChatMiddleware]:
        return [_Call(self, role), self._pacing]

    async def close(self) -> None:
        await self.provider.client.close()


class _Call(ChatMiddleware):
    """Fits a call to its role and its provider, and turns whatever goes wrong into an error of ours."""

    def __init__(self, model: HostedModel, role: str) -> None:
        self._model, self._role = model, role

    async def process(self, context: ChatContext, call_next: Next) -> None:
        model, provider = self._model, self._model.provider
        light = model.light_model if self._role in LIGHT_ROLES else None
        options = {**(context.options or {}), **model.options, **({"model": light} if light else model.reasoning)}
        if not model.takes_tools:
            options.pop("tools", None)
        context.options = options
        context.kwargs["extra_headers"] = {"X-DSStar-Role": self._role}
        if not provider.is_azure and not provider.key:
            context.kwargs["extra_headers"]["Authorization"] = sdk.omit
        try:
            await call_next()
        except ChatClientException as error:
            if not (options.get("tools") and faults.refuses_tools(error.__cause__)):
                # The original may quote a key.
                raise faults.explain(error.__cause__, provider, light or model.profile.name) from None
            log.warning("The model takes no tools, so it will not look at the data before it writes a script")
            model.takes_tools = False
            await self.process(context, call_next)
        else:
            faults.check_response(response_of(context), context.messages)
            for message in response_of(context).messages:
                calls = [content for content in message.contents if content.type == "function_call"]
                others = [content for content in message.contents if content.type != "function_call"]
                message.contents = others + calls[:MOST_LOOKS_AT_ONCE]


def _with_parts(message: Any, contents: list[Content]) -> list[Content]:
    """Some servers send `content` as a list of parts, which the framework leaves out."""
    parts = message.content if isinstance(message.content, list) else []
    texts = [part.get("text") or "" for part in parts if isinstance(part, dict) and part.get("type") == "text"]
    return [Content.from_text("".join(texts)), *contents] if texts else contents
