"""The model seam: an Agent Framework chat client, and what a graph must know about it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Protocol

if TYPE_CHECKING:
    from agent_framework import ChatMiddleware, SupportsChatGetResponse


@dataclass
class Profile:
    name: str
    context_tokens: int
    provider: str = "openai"  # as OpenTelemetry names it
    small: bool = False  # this chooses the strategy, and nothing else in a graph


class Model(Protocol):
    profile: Profile

    @property
    def client(self) -> "SupportsChatGetResponse[Any]":
        """Its calls raise `SettingsError` for what the operator must fix, else `ModelError`."""

    def middleware(self, role: str) -> Sequence["ChatMiddleware"]:
        """What each call for `role` goes through last, on its way to the provider."""


class NoModel:
    """For a run that was told to use none. Its graph has the agents, and passes them all by."""

    profile = Profile(name="", context_tokens=0)
    client: Any = None

    def middleware(self, role: str) -> Sequence["ChatMiddleware"]:
        return []


async def reply_to(model: Model, role: str, *contents: Any, **options: Any) -> str:
    """One reply outside any graph. `contents` are texts and pictures; `options` steer a model that can be steered."""
    from agent_framework import Agent, Message

    agent = Agent(model.client, middleware=list(model.middleware(role)))
    return (await agent.run(Message("user", contents, additional_properties={"steering": options}))).text
