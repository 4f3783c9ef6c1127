"""Places in a text, and the text as it reads once its escapes are undone."""

import re
from bisect import bisect_right
from collections.abc import Iterable
from typing import NamedTuple

from msgspec import Struct

# As Python, JSON, SQL, CSV and patterns write a value. One literal within another has three backslashes.
_ESCAPE = re.compile(
    r"""\\{1,3}[^\w\n\\]|\\[\\nrt]|\\u(?![dD][89a-fA-F])[0-9a-fA-F]{4}|\\x[0-9a-fA-F]{2}|(?<=\w)(?:''|"")(?=\w)|\{\{|\}\}"""
)
_CONTROLS = {"\\n": "\n", "\\r": "\r", "\\t": "\t"}
_NARROW = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
_NARROW |= dict.fromkeys(map(ord, "ー−‐‑–―ｰ"), ord("-")) | dict.fromkeys(map(ord, "\u3000\xa0"), ord(" "))


class Span(NamedTuple):
    start: int
    end: int
    kind: str


class Searched(Struct, frozen=True):
    """A column whose values are looked for."""

    name: str
    kind: str
    paths: list[str]  # the tables that have it


Hit = tuple[int, int, int]  # where a value starts and ends, and its column's place among those searched


class Unescaped:
    """`text` is `written` without its escapes."""

    def __init__(self, written: str) -> None:
        self._places, self._shifts = [0], [0]
        self.text = _ESCAPE.sub(self._undo, written)

    def _undo(self, escape: re.Match[str]) -> str:
        self._shifts.append(self._shifts[-1] + len(escape[0]) - 1)
        self._places.append(escape.end() - self._shifts[-1])
        if escape[0].startswith(("\\u", "\\x")):
            return chr(int(escape[0][2:], 16))
        return _CONTROLS.get(escape[0], escape[0][-1])

    def written(self, place: int) -> int:
        """Where a place of `text` is in what was written."""
        return place + self._shifts[bisect_right(self._places, place) - 1]


class Found(NamedTuple):
    """A private value, and where it is written."""

    start: int
    end: int
    kind: str
    value: str


def narrow(text: str) -> str:
    """With full-width letters, digits and dashes as ASCII. Every character keeps its place."""
    return text if text.isascii() else text.translate(_NARROW)


def apart(found: Iterable[Found], text: str) -> list[Found]:
    """In order, with those that overlap joined. Of two at one place, the one given first stands."""
    joined: list[Found] = []
    for each in sorted(found, key=lambda each: (each.start, -each.end)):
        if not joined or each.start >= joined[-1].end:
            joined.append(each)
        elif each.end > (last := joined[-1]).end:
            joined[-1] = last._replace(end=each.end, value=last.value + text[last.end : each.end])
    return joined
