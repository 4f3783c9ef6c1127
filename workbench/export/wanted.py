"""What the sandbox is told of a table whose loader it is to write."""

from typing import Any

from msgspec import Struct

from workbench.sandbox.script import Loadable


class Wanted(Struct):
    source: Loadable
    kind: str  # of its file
    sheet: str | None
    recipe: dict[str, Any]
    code: str  # it decides which total rows the table has
    totals: bool  # all of them
