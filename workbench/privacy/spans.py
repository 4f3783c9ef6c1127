"""Places in a text, and the text as it reads once its escapes are undone."""

import re
from bisect import bisect_right
from collections.abc import Iterable
from typing import NamedTuple

from msgspec import Struct

# As Python, JSON, SQL, CSV and patterns write a value.
_ESCAPE = re.compile(r"""\\[^\w\s]|\\[nrt]|\\u(?![dD][89a-fA-F])[0-9a-fA-F]{4}|\\x[0-9a-fA-F]{2}|''|""|\{\{|\}\}""")
_DEPTH = 3  # a pattern, in a script, in a tool's arguments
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


class Layer:
    """A text as it is written, or with the escapes of the layer above it undone."""

    def __init__(self, text: str, above: "Layer | None" = None) -> None:
        self._above, self._places, self._shifts = above, [0], [0]
        self.text = _ESCAPE.sub(self._undo, text) if above else text

    def _undo(self, escape: re.Match[str]) -> str:
        self._shifts.append(self._shifts[-1] + len(escape[0]) - 1)
        self._places.append(escape.end() - self._shifts[-1])
        if escape[0].startswith(("\\u", "\\x")):
            return chr(int(escape[0][2:], 16))
        return _CONTROLS.get(escape[0], escape[0][-1])

    def found(self, start: int, end: int, kind: str) -> "Found":
        return Found(self._written(start), self._written(end), kind, self.text[start:end])

    def _written(self, place: int) -> int:
        place += self._shifts[bisect_right(self._places, place) - 1]
        return self._above._written(place) if self._above else place


def layers(text: str) -> list[Layer]:
    """A backslash may be a value's own or a printout's, so a value is looked for in each."""
    every = [Layer(text)]
    while len(every) <= _DEPTH and _ESCAPE.search(every[-1].text):
        every.append(Layer(every[-1].text, every[-1]))
    return every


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
