"""Whether text that equals a value of a private column is that value, or only looks like it.

A column of ages holds 3, and one of passwords may hold `result`. Hiding each "Step 3" and `result =` would ruin a
prompt, and tell the provider the value besides. So such a value is hidden only where it stands as a cell.
"""

import keyword
import re
from collections.abc import Collection
from functools import cache

from workbench.privacy.columns import PLACEHOLDER
from workbench.privacy.policy import MARKED
from workbench.privacy.spans import Searched

_NUMBERED = ("phone", "card", "account", "id")
_COMMON = re.compile(r"(?s).|[\d.]{1,3}|(?:19|20)\d\d|[a-zA-Z]{2}")
_NEAR = 200  # characters from a column's name to its range, in a description


class Cells:
    def __init__(self, text: str, names: Collection[str], words: Collection[str]) -> None:
        """`names` are those of tables and columns, and `words` those of our own prompts, all in lower case."""
        self._text, self._names, self._words = text, names, words
        self._beneath = cache(self._ends_beneath)

    def holds(self, start: int, end: int, column: Searched) -> bool:
        value = self._text[start:end]
        lower = value.lower()
        if column.kind in _NUMBERED and not any(map(str.isdigit, value)):
            return False
        if PLACEHOLDER.fullmatch(value) and column.kind != MARKED:
            return False
        if lower in self._names:
            return end in self._beneath(column.name) or self._follows_name(start, end, column.name)
        if _COMMON.fullmatch(value) or lower in self._words or keyword.iskeyword(value):
            quoted = self._text[start - 1 : start] + self._text[end : end + 1] in ("''", '""')
            return quoted or end in self._beneath(column.name) or self._follows_name(start, end, column.name)
        return not self._is_part_of_a_decimal(start, end)

    def _is_part_of_a_decimal(self, start: int, end: int) -> bool:
        around = self._text[max(0, start - 2) : start], self._text[end : end + 2]
        decimal = re.fullmatch(r"\d\.", around[0]) or re.fullmatch(r"\.[1-9]", around[1])
        return bool(decimal) and self._text[start:end].isdigit()

    def _follows_name(self, start: int, end: int, name: str) -> bool:
        """As in `"age": 35`, or `'age': integer, 18 to 60`."""
        line = self._text[max(0, start - _NEAR) : start].rpartition("\n")[2].replace('"', "'")
        _, named, between = line.rpartition(f"'{name}':")
        in_range = between.rstrip("-").endswith(" to ") or self._text.startswith(" to ", end)
        return bool(named) and (in_range or not between.strip(" '-["))

    def _ends_beneath(self, name: str) -> set[int]:
        """Where cells end under this heading, in tables as pandas prints them: flush right, in lines of one length."""
        ends: set[int] = set()
        place, width, edge = 0, -1, 0
        for line in self._text.split("\n"):
            if len(line) == width:
                ends.add(place + edge)
            else:
                heading = f" {line} ".find(f" {name} ")
                width, edge = (len(line), heading + len(name)) if heading >= 0 else (-1, 0)
            place += len(line) + 1
        return ends
