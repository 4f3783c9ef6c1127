"""Finds where a column's values stand in a text. For files it runs in the sandbox, so the server loads no column.

The text's possible beginnings of a value are looked up in the column, in one pass over it.
"""

import os
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any

import msgspec
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from workbench.privacy.spans import Hit, Searched, narrow

HEAD = 16  # a longer value is known by so many first characters, since printouts cut it short
_LONGEST = 10_000  # of a value, compared at once
_ROWS = 1_000_000  # at a time, which bounds memory
_PRECISE = 5  # significant digits, from which a figure may be a value that was rounded
_ODD_SPACE = "  |[\t\r\n\xa0\u3000]"  # an answer's table shows each run of these as one space
_PIECE = re.compile(r"\d\d(?=t\d\d:)|[0-9A-Za-zÀ-ɏ]+|\S")  # a day ends before its time
_NUMBER = re.compile(r"(?<![0-9A-Za-z])(?<!\d\.)\d{1,30}(?:\.(\d{1,30}))?(?:e([+-]\d\d))?(?!\d)")
_GROUPED = re.compile(r"(?<![\d,.])\d{1,3}(?:,\d{3}){1,9}(?:\.(\d{1,30}))?()(?!\d)")


def search(payload: dict[str, Any]) -> list[Hit]:
    columns = msgspec.convert(payload["columns"], list[Searched])
    return search_in(payload["text"], map(_stored, columns))


def search_in(written: str, columns: Iterable[list[pa.Array]]) -> list[Hit]:
    texts = [_Text(written), _Text(narrow(written))] if re.search("[０-９Ａ-ｚ]", written) else [_Text(written)]
    return [(*span, place) for place, column in enumerate(columns) for text in texts for span in text.places_of(column)]


def _stored(column: Searched) -> list[pa.Array]:
    tables = (pa.ipc.open_file(pa.memory_map(path)).read_all() for path in column.paths)
    return [chunk for table in tables for chunk in table[column.name].chunks]


class _Text:
    def __init__(self, text: str) -> None:
        self._text = text
        self._lower = _lower(text)

    def places_of(self, column: list[pa.Array]) -> set[tuple[int, int]]:
        chunks: dict[pa.DataType, list[pa.Array]] = {}
        for leaf in (leaf for chunk in column for leaf in _leaves(chunk)):
            chunks.setdefault(leaf.type, []).append(leaf)
        places: set[tuple[int, int]] = set()
        for kind, alike in chunks.items():
            values = pa.chunked_array(alike)
            find = self._numbers_among if pa.types.is_integer(kind) or pa.types.is_floating(kind) else self._texts_among
            for first in range(0, len(values), _ROWS):
                places.update(find(values.slice(first, _ROWS).drop_null()))
        return places

    @cached_property
    def _heads(self) -> dict[str, list[int]]:
        """Each run of whole words that is shorter than `HEAD`, and each `HEAD` characters, with where it starts."""
        pieces = [piece.span() for piece in _PIECE.finditer(self._lower)]
        ends = [end for _, end in pieces]
        heads: dict[str, list[int]] = {}
        for place, (start, _) in enumerate(pieces):
            for end in {*ends[place : bisect_right(ends, start + HEAD, place)], start + HEAD}:
                heads.setdefault(self._lower[start:end], []).append(start)
        return heads

    def _texts_among(self, values: pa.ChunkedArray) -> Iterator[tuple[int, int]]:
        values = pc.utf8_trim_whitespace(values.cast(pa.large_string()))
        spaced = values.filter(pc.match_substring_regex(values, _ODD_SPACE))
        values = pa.chunked_array(
            values.chunks + pc.replace_substring_regex(spaced, r"[\s\pZ]+", " ").chunks, values.type
        )
        heads = pc.utf8_lower(pc.utf8_slice_codeunits(values, 0, HEAD))
        met = values.filter(pc.is_in(heads, pa.array(self._heads, pa.large_string()))).unique()
        long = pc.greater_equal(pc.utf8_length(met), HEAD)
        for value in met.filter(pc.invert(long)).to_pylist():
            for start in self._heads.get(_lower(value), []):
                written = self._text[start : start + len(value)]
                if written == value or not (written.isalpha() and written.islower()):  # "price" is not Mr Price
                    yield start, start + len(value)
        yield from self._beginnings_of(sorted(pc.utf8_lower(met.filter(long)).to_pylist()))

    def _beginnings_of(self, values: list[str]) -> Iterator[tuple[int, int]]:
        """As far as the text agrees with one of these, which are in order."""
        end = 0
        for start in sorted(start for head in {v[:HEAD] for v in values} for start in self._heads.get(head, [])):
            if start >= end:
                ahead = self._lower[start : start + _LONGEST]
                place = bisect_left(values, ahead)
                nearest = values[max(0, place - 1) : place + 1]
                shared = (os.path.commonprefix([ahead, near]) for near in nearest)  # noqa: RUF071 (not paths)
                end = start + len(max(shared, key=len).rstrip())
                yield start, end

    @cached_property
    def _numbers(self) -> list[tuple[int, int, float, float]]:
        """Each figure's place and value, and how far from it a value may be that was rounded to it."""
        numbers = []
        for match in (*_NUMBER.finditer(self._text), *_GROUPED.finditer(self._text)):
            written, decimals, exponent = match[0].replace(",", ""), match[1] or "", match[2]
            rounded = (exponent or decimals.strip("0")) and len(written.partition("e")[0].lstrip("0.")) > _PRECISE
            reach = 0.5 * 10.0 ** (int(exponent or 0) - len(decimals)) if rounded else 0
            end = match.end() - 2 if decimals == "0" and not exponent else match.end()
            numbers.append((match.start(), end, float(written), reach))
        return numbers

    def _numbers_among(self, values: pa.ChunkedArray) -> Iterator[tuple[int, int]]:
        if self._numbers:
            ordered = np.sort(np.abs(values.to_numpy().astype(float)))
            _, _, number, reach = np.array(self._numbers).T
            met = ordered.searchsorted(number - reach) < ordered.searchsorted(number + reach, "right")
            yield from (self._numbers[place][:2] for place in np.flatnonzero(met))


def _lower(text: str) -> str:
    """As Arrow does it, one character for one."""
    return text.replace("İ", "i").replace("Σ", "σ").lower()


def _leaves(values: pa.Array) -> Iterator[pa.Array]:
    """The plain values within lists and objects. A moment is known by its day."""
    kind = values.type
    if pa.types.is_struct(kind):
        for field in values.flatten():
            yield from _leaves(field)
    elif pa.types.is_map(kind):
        yield from _leaves(values.items)
    elif pa.types.is_nested(kind):
        yield from _leaves(values.flatten())
    elif pa.types.is_timestamp(kind):
        yield values.cast(pa.date32(), safe=False)
    elif not (pa.types.is_binary(kind) or pa.types.is_large_binary(kind) or pa.types.is_fixed_size_binary(kind)):
        yield values
