"""What the embedded engine is asked, and what it gives."""

from typing import Literal

from pydantic import BaseModel


class Turn(BaseModel):
    role: Literal["system", "user", "assistant"]
    content: str


class ModelRequest(BaseModel):
    messages: list[Turn]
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
    surprises: list[tuple[str, float]] = []  # its text in pieces, each with minus the log of its probability
