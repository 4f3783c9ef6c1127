"""What passes between the sandbox's client and its children."""

from typing import Any, Literal

from msgspec import Struct

from workbench.messages.message import Message

Fault = Literal["error", "timeout", "memory", "disk", "output", "crash"]


class Budget(Struct, frozen=True):
    seconds: float
    memory_mb: int
    disk_mb: int
    files: int
    output_mb: int = 16
    value_mb: int = 256


class Job(Struct):
    target: str  # "package.module:function", called with the payload
    payload: Any
    reads: list[str]
    folder: str
    budget: Budget


class Outcome(Struct):
    value: Any = None  # what the function returned
    printed: str = ""  # standard output
    fault: Fault | None = None
    message: Message | None = None  # what the fault was

    @property
    def is_for_another_processor(self) -> bool:
        return self.message is not None and self.message.code == "sandbox-illegal-instruction"
