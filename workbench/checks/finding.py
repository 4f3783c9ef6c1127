"""What a fixed check reports."""

from typing import Literal

from msgspec import Struct

CheckName = Literal["inputs_used", "inputs_whole", "filters", "joins", "types", "direction", "result", "outputs"]
WHOLE_LISTS = "Each cell is a list, and whole lists were counted in place of the items"


class Finding(Struct, frozen=True):
    check: CheckName
    message: str  # what happened and what to do about it, for the debugger and for the user
    repairable: bool = True  # by another script
