"""What the sandbox is told of a table whose loader it is to write."""

from typing import Any

from msgspec import Struct

from workbench.sandbox.script import Source


class Wanted(Struct):
    source: Source
    kind: str  # of its file
    sheet: str | None
    recipe: dict[str, Any]
