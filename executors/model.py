"""The model seam: JSON in, JSON out."""

from typing import Literal, Protocol

from pydantic import BaseModel


class Turn(BaseModel):
    role: Literal["system", "user", "assistant"]
    content: str
    images: list[str] = []  # as data URIs, for a hosted model that sees


class ModelRequest(BaseModel):
    role: str  # analyzer, planner, coder, …
    messages: list[Turn]
    # The rest steers the embedded model. Hosted models ignore it: many refuse these options.
    prefill: str = ""  # the start of the reply; the reply's text includes it
    stop: list[str] = []  # looked for after the prefill; the reply's text includes the one that ended it
    max_tokens: int = 1024
    temperature: float = 0
    seed: int = 0


class ModelReply(BaseModel):
    text: str
    input_tokens: int = 0  # cached ones included
    output_tokens: int = 0
    cached_tokens: int = 0
    truncated: bool = False  # it ran out of tokens
    # The embedded model's text in pieces, each with minus the log of its probability
    doubts: list[tuple[str, float]] = []


class Profile(BaseModel):
    name: str
    context_tokens: int
    small: bool = False  # the embedded model: it gets worked examples, and its own verdict is no evidence


class NoModel:
    """For a run that was told to use none."""

    profile = Profile(name="", context_tokens=0)

    async def complete(self, request: ModelRequest) -> ModelReply:
        raise AssertionError(f"the {request.role} was called in a run without a model")


class Model(Protocol):
    profile: Profile

    async def complete(self, request: ModelRequest) -> ModelReply:
        """One reply. Raises `SettingsError` for what the operator must fix, else `ModelError`."""
        ...
