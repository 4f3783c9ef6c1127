"""What an agent is sent."""

from dataclasses import dataclass, field


@dataclass
class Prompt:
    role: str  # analyzer, planner, coder, …
    system: str
    user: str
    # Where a model can be steered: the start of its reply, the texts that end it, and its most tokens
    prefill: str = ""
    stop: list[str] = field(default_factory=list)
    max_tokens: int = 500
