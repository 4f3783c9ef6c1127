"""What a fixed check reports."""

from typing import Literal

from msgspec import Struct

from workbench.messages.message import Message

CheckName = Literal["inputs_used", "inputs_whole", "filters", "joins", "types", "direction", "result", "outputs"]


class Finding(Struct, frozen=True):
    check: CheckName
    message: Message  # what happened and what to do about it, for the debugger and for the user
    repairable: bool = True  # by another script
    suspicion: bool = False  # it rests on a guess from the question's words, so a model that can read decides
