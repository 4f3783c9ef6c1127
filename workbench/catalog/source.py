"""What a format's reader yields, and the one way from bytes to text.

A reader is `read(path, options, limits) -> Iterator[Piece]`. It runs confined, may keep scratch files in its
working folder, and raises `InputError` with the cause and the next step. Results are cached by content, so
neither pieces nor messages name the file. Each piece is used up before the next is asked for.
"""

import codecs
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from pathlib import Path
from typing import Any

import chardet
import pyarrow as pa

from workbench.catalog.schema import ReadOptions
from workbench.errors import InputError
from workbench.limits import Limits

_SAMPLE_BYTES = 128 * 1024

Cell = str | int | float | bool | date | datetime | time | timedelta | None
Range = tuple[tuple[int, int], tuple[int, int]]  # first and last (row, column), counted from 0, both included


@dataclass
class Grid:
    """Raw cells, in which tables are still to be found and typed. Rows may differ in length."""

    rows: Iterable[Sequence[Cell]]
    sheet: str | None = None
    merged: Sequence[Range] = ()
    has_header: bool = False  # the first row is known to be the header
    context: Sequence[str] = ()  # a caption or the like


@dataclass
class Typed:
    """A table whose header and rows are known. Its text columns are still typed as a whole.

    `data` is a table, a stream, or a function that starts the stream afresh, which spares a copy on disk.
    """

    data: pa.Table | pa.RecordBatchReader | Callable[[], Iterator[pa.RecordBatch]]
    sheet: str | None = None
    context: Sequence[str] = ()
    units: dict[str, str] = field(default_factory=dict)  # by column name
    recipe: dict[str, Any] = field(default_factory=dict)
    notes: Sequence[str] = ()  # on this table alone


@dataclass
class Text:
    """A document's text. Several are joined in order, with nothing between them."""

    text: str


@dataclass
class Outline:
    """The structure of nested data, with no values."""

    text: str


@dataclass
class Note:
    """A sentence on something that was converted, assumed or left out."""

    text: str


Piece = Grid | Typed | Text | Outline | Note
Reader = Callable[[Path, ReadOptions, Limits], Iterator[Piece]]


def encoding_of(source: Path | bytes, options: ReadOptions) -> str:
    """The codec to read with: the user's, else the likeliest of the candidates."""
    if options.encoding:
        return codecs.lookup(options.encoding).name
    if isinstance(source, bytes):
        sample = _telling_part(source[at : at + _SAMPLE_BYTES] for at in range(0, len(source), _SAMPLE_BYTES))
    else:
        with source.open("rb") as file:
            sample = _telling_part(iter(lambda: file.read(_SAMPLE_BYTES), b""))
    # Chardet counts ASCII, a byte order mark and the lack of one as encodings of their own.
    candidates = {*options.encodings, "ascii", "utf-8-sig", "utf-16-le", "utf-16-be"}
    # One byte more than it may examine tells it that the sample was cut, perhaps within a character.
    examined = len(sample) - (len(sample) >= _SAMPLE_BYTES) or 1
    found = chardet.detect(sample, max_bytes=examined, include_encodings=candidates, compat_names=False)["encoding"]
    if found is None:
        raise InputError("It holds binary data, not text. If it is text, name its encoding with --encoding.")
    return "utf-8" if found == "ascii" else codecs.lookup(found).name


def decode(source: Path | bytes, options: ReadOptions) -> tuple[str, str]:
    """The whole text, with no byte order mark, and the name of its encoding."""
    data = source.read_bytes() if isinstance(source, Path) else source
    encoding = encoding_of(data, options)
    try:
        return data.decode(encoding).removeprefix("\ufeff"), encoding
    except UnicodeError as error:
        raise undecodable(encoding) from error


def undecodable(encoding: str) -> InputError:
    return InputError(f"Some of its bytes are not valid {encoding} text. Name its encoding with --encoding.")


def encoding_notes(encoding: str) -> list[Note]:
    """States the encoding, unless it is the usual one."""
    return [] if encoding.startswith("utf-8") else [Note(f"Read as {encoding} text; --encoding names another.")]


def _telling_part(blocks: Iterator[bytes]) -> bytes:
    """The first block, and the first that is not ASCII, which may lie deep in a file."""
    first = next(blocks, b"")
    if not first.isascii() or first.count(0) > len(first) // 4:  # UTF-16 spells ASCII with every other byte zero
        return first
    other = next((block for block in blocks if not block.isascii()), b"")
    # Colour codes and padding in ASCII text would make it look binary.
    return (first + other).translate(None, b"\x00\x1a\x1b")
