"""JSON and JSON Lines. A list at the top, or a run of values, is streamed."""

import json
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any, TextIO

from workbench.catalog.encoding import encoding_notes, encoding_of
from workbench.catalog.formats.shape import too_deep
from workbench.catalog.formats.streams import first_lines, open_text
from workbench.catalog.formats.tree import list_pieces, object_pieces
from workbench.catalog.pieces import Piece
from workbench.catalog.schema import Note, ReadOptions
from workbench.errors import InputError
from workbench.limits import MB, Limits
from workbench.messages.message import listed, message

_SPACE = re.compile(r"(?:\s+|(?://|#|```).*)*+")  # comment lines and code fences between values count as space
_BETWEEN_RECORDS = re.compile(r"(?:[\s,\[\]\0\ufeff]+|(?://|#|```).*)*+")
_OPENS_LIST = re.compile(r"\s*+\[\s*+(\{|$)")
_INVALID = ("records-invalid-json", "records-json-cut-short")
_CHUNK_CHARS = 4 * MB
_PARSED_ONCE_BYTES = 16 * MB  # a larger file is parsed again for each pass, and never held whole
_LOOKAHEAD = 16  # characters; a number or a word that ends closer to the end of a chunk may go on in the next


def read(path: Path, options: ReadOptions, limits: Limits) -> Iterator[Piece]:
    source = _Source(path, encoding_of(path, options))
    yield from encoding_notes(source.encoding, path, options)
    try:
        yield from _pieces(source, limits)  # every value is parsed before the first piece
    except InputError as error:
        head = first_lines(path, source.encoding)
        # A list that is broken may have lost any number of records.
        if error.message.code not in _INVALID or not holds_json_lines(head) or _OPENS_LIST.match(head[0]):
            raise
        source.by_line = True
        yield from _pieces(source, limits)
    if source.bad_lines:
        lines = listed(map(str, sorted(source.bad_lines)), 10)
        yield Note(message("records-invalid-lines", count=len(source.bad_lines), lines=lines), doubt=True)
    if source.repeated_keys:
        yield Note(message("records-repeated-keys", keys=listed(source.repeated_keys)), doubt=True)


def _pieces(source: "_Source", limits: Limits) -> Iterator[Piece]:
    try:
        small = source.path.stat().st_size <= _PARSED_ONCE_BYTES
        start = list(islice(source.values(), None if small else 2))
        if len(start) == 1 and isinstance(start[0], dict) and not source.is_list:
            yield from object_pieces(start[0], limits)
        else:
            yield from list_pieces(start.__iter__ if small else source.values, limits)
    except RecursionError:
        raise too_deep(limits) from None


def holds_json_lines(lines: list[str]) -> bool:
    """Whether the first lines of a file are, but for a few, each a JSON object."""
    objects = 0
    for line in lines:
        try:
            objects += isinstance(json.loads(line.rstrip(", ")), dict)
        except (ValueError, RecursionError):
            continue
    return objects * 2 > len(lines) > 1


class _Source:
    """A file's values: its lines, the items of the list at its top, or its documents one after another."""

    def __init__(self, path: Path, encoding: str) -> None:
        self.encoding = encoding
        self.is_list = False
        self.by_line = False  # so that a broken line costs only itself
        self.bad_lines: set[int] = set()
        self.repeated_keys: dict[str, None] = {}
        self.path = path
        self._decoder = json.JSONDecoder(object_pairs_hook=self._object, strict=False)

    def values(self) -> Iterator[Any]:
        with open_text(self.path, self.encoding) as file:
            yield from self._lines(file) if self.by_line else self._stream(_Scanner(file, self._decoder))

    def _lines(self, file: TextIO) -> Iterator[Any]:
        self.is_list = True
        for number, line in enumerate(file, 1):
            try:
                yield from self._records_in(line)
            except ValueError:
                self.bad_lines.add(number)

    def _records_in(self, line: str) -> list[Any]:
        records, end = [], 0
        while (start := _BETWEEN_RECORDS.match(line, end).end()) < len(line):  # type: ignore[union-attr]
            record, end = self._decoder.raw_decode(line, start)
            if not isinstance(record, dict):
                raise ValueError("a piece of a record")
            records.append(record)
        return records

    def _stream(self, scanner: "_Scanner") -> Iterator[Any]:
        while scanner.peek():
            if scanner.peek() != "[" or scanner.at_row_line():
                yield scanner.value()
                continue
            self.is_list = True
            scanner.take("[")
            while scanner.peek() != "]":
                yield scanner.value()
                if scanner.peek() != "]":
                    scanner.take(",")
            scanner.take("]")

    def _object(self, pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        record = dict(pairs)
        if len(record) < len(pairs) and len(self.repeated_keys) < 10:
            self.repeated_keys.update(
                (name, None) for name, value in pairs if record[name] is not value and record[name] != value
            )
        return record


class _Scanner:
    """Decodes one value at a time from a window that slides over a file."""

    def __init__(self, file: TextIO, decoder: json.JSONDecoder) -> None:
        self._file = file
        self._decoder = decoder
        self._text = ""
        self._at = 0
        self._lines_passed = 0
        self._rows: bool | None = None

    def peek(self) -> str:
        """The next character that is not a space, or "" at the end."""
        while True:
            self._at = _SPACE.match(self._text, self._at).end()  # type: ignore[union-attr]
            if self._at < len(self._text) or not self._read_more():
                return self._text[self._at : self._at + 1]

    def at_row_line(self) -> bool:
        """Whether the file has a list on each line, which is then a row and not the whole table."""
        if self._rows is None:
            self._rows = re.match(r"\s*+\[[^\n]*\][ \t]*+\n\s*+\[", self._text) is not None
        return self._rows

    def take(self, mark: str) -> None:
        if self.peek() != mark:
            raise self._invalid(f"Expecting {mark!r}", self._at)
        self._at += 1

    def value(self) -> Any:
        self.peek()
        while True:
            try:
                value, end = self._decoder.raw_decode(self._text, self._at)
            except json.JSONDecodeError as error:
                cut_off = error.pos > len(self._text) - _LOOKAHEAD or error.msg.startswith("Unterminated")
                if not (cut_off and self._read_more()):
                    raise self._invalid(error.msg, error.pos) from None
            else:
                if end <= len(self._text) - _LOOKAHEAD or not self._read_more():
                    self._at = end
                    return value

    def _read_more(self) -> bool:
        """The window doubles while one value fills it, which keeps the work linear."""
        more = self._file.read(max(_CHUNK_CHARS, len(self._text) - self._at))
        if more:
            self._lines_passed += self._text.count("\n", 0, self._at)
            self._text, self._at = self._text[self._at :] + more, 0
        return bool(more)

    def _invalid(self, cause: str, position: int) -> InputError:
        line = self._lines_passed + self._text.count("\n", 0, position) + 1
        if position >= len(self._text):
            return InputError("records-json-cut-short", line=line)
        return InputError("records-invalid-json", line=line, cause=cause.removesuffix(" starting at"))
