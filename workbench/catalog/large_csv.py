"""A large delimited file: its table is found from its two ends, and the rows between them are streamed."""

import codecs
import re
import shutil
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import reduce
from pathlib import Path
from typing import Any, BinaryIO

import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from workbench.catalog import dialect as dialects
from workbench.catalog.dialect import detect, mend_header, unwrap
from workbench.catalog.encoding import undecodable
from workbench.catalog.layout.arrays import to_text
from workbench.catalog.layout.frames import Frame
from workbench.catalog.layout.streamed import Streamed
from workbench.catalog.layout.tables import locate_by_ends
from workbench.catalog.parallel import in_order
from workbench.catalog.pieces import Piece
from workbench.catalog.recipe import Recipe
from workbench.catalog.schema import Note
from workbench.errors import InputError
from workbench.limits import MB
from workbench.messages.message import message

_END_BYTES = 64 * 1024  # read at each end
_CHUNK_BYTES = 5 * MB
_COLUMN_BYTES, _WIDE_CHUNK_BYTES = 2_000, 16 * MB  # each column of each chunk has a fixed cost
_MANY_COLUMNS = 100
_LONGEST_CELL_LINES = 1_000
_DOUBTS = ("csv-stray-quotes", "csv-more-cells", "csv-fewer-cells", "csv-cells-joined")
_GAP = re.compile(rb"\n[,;\t| ]*\r?\n")
_LINE_END = re.compile(rb"\r\n?|\n")


def _as_utf8(path: Path, encoding: str) -> Path:
    if encoding in ("utf-8", "utf-8-sig", "ascii"):
        return path
    copy = Path("utf-8.csv")
    try:
        with path.open(encoding=encoding, newline="") as source, copy.open("w", encoding="utf-8", newline="") as target:
            shutil.copyfileobj(source, target, MB)
    except UnicodeError as error:
        raise undecodable(encoding) from error
    return copy


@dataclass
class _Chunk:
    batch: pa.RecordBatch
    remarks: Counter[str]  # the code of a message, and its count


class LargeCsv:
    """`frame` is None where the ends show anything but one table."""

    def __init__(self, path: Path, encoding: str, recipe: Recipe | None) -> None:
        path = _as_utf8(path, encoding)
        self._path, self._encoding = path, encoding
        with path.open("rb") as file:
            # Enough rows to tell a header from data, however long they are.
            line = len(_line(file))
            length = max(_END_BYTES, min(30 * line, MB // 2), 6 * line)
            file.seek(0)
            head = _rows(file, length)
            self._start = len(head)
            file.seek(max(self._start, path.stat().st_size - length))
            tail = file.read()
        # The tail starts at a line that leaves whole pairs of quotes after it.
        starts = [match.end() for match in _LINE_END.finditer(tail, 0, length // 2)] or [len(tail)]
        tail = tail[next((start for start in starts if tail.count(b'"', start) % 2 == 0), starts[0]) :]
        self._stop = path.stat().st_size - len(tail)
        text, declared = unwrap(self._decode(head.removeprefix(codecs.BOM_UTF8)))
        self._dialect, _ = detect(text, declared)
        rows = self._dialect.split(text)
        self._notes = list(mend_header(rows))
        self._head_rows = len(rows)
        rows += self._dialect.split(self._decode(tail).removesuffix("\x1a"))
        self._lines = rows
        self._width = Counter(map(len, rows[: self._head_rows])).most_common(1)[0][0]
        self._plain = self._dialect.delimiter != dialects.SPACES and f'{self._dialect.delimiter} "' not in text
        self._boxed = declared == "|" and "\n|" in self._decode(head)
        entries = recipe.of_sheet(None) if recipe else {}
        self.frame = locate_by_ends(rows[: self._head_rows], rows[self._head_rows :], entries)

    def needs_whole(self, frame: Frame) -> bool:
        """Whether there may be headings or a further table, which only a search of the whole file tells from data."""
        with self._path.open("rb") as file:
            file.seek(self._start)
            middle = file.read(self._stop - self._start)
        return bool(frame.headings or self._boxed or _GAP.search(middle))

    def pieces(self, frame: Frame) -> Iterator[Piece]:
        remarks: Counter[str] = Counter()
        # Headings that are seen at the ends alone can head nothing, so they stay.
        frame.body, frame.headings = sorted(frame.body + frame.headings), []

        def batches(body: list[int]) -> Iterator[pa.RecordBatch]:
            remarks.clear()
            remarks.update(
                self._irregularities([self._lines[i] for i in body], self._width, self._dialect.stray_quotes)
            )
            yield self._batch([frame.sheet.rows[index] for index in body if index < self._head_rows], frame)
            with self._path.open("rb") as file:
                for chunk in in_order(lambda data: self._parse(data, frame), self._chunks(file)):
                    remarks.update(chunk.remarks)
                    yield chunk.batch
            yield self._batch([frame.sheet.rows[index] for index in body if index >= self._head_rows], frame)

        streamed = Streamed(frame, batches, self._dialect.recipe(self._encoding))
        yield from self._notes
        yield streamed.typed()
        yield from streamed.notes
        for code, count in (+remarks).items():
            yield Note(message(code, count=count), doubt=code in _DOUBTS and not frame.entry.ragged)

    def _chunks(self, file: BinaryIO) -> Iterator[bytes]:
        length = min(max(_CHUNK_BYTES, _COLUMN_BYTES * self._width), _WIDE_CHUNK_BYTES)
        file.seek(self._start)
        while (start := file.tell()) < self._stop:
            yield _rows(file, min(length, self._stop - start))[: self._stop - start]

    def _parse(self, data: bytes, frame: Frame) -> _Chunk:
        """By Arrow where the chunk is regular. Otherwise row by row, as a small file is."""
        header = [frame.sheet.rows[index] for index in frame.header.naming]
        if self._plain and (batch := self._by_arrow(data, frame, header)):
            return _Chunk(batch, Counter())
        dialect = replace(self._dialect, stray_quotes=[])
        rows = dialect.split(self._decode(data))
        width = frame.sheet.width
        remarks = self._irregularities(rows, self._width, dialect.stray_quotes)
        unused = set(range(max(map(len, rows)))) - set(frame.columns)
        kept = []
        for row in rows:
            row += [""] * (width - len(row))
            if row[:width] in header:
                remarks["csv-repeated-headers"] += 1
            elif not any(cell.strip() for cell in row):
                remarks["layout-empty-rows"] += 1
            else:
                if extra := [row[column] for column in sorted(unused) if column < len(row) and row[column].strip()]:
                    row[frame.columns[-1]] = dialect.delimiter.join([row[frame.columns[-1]], *extra])
                    remarks["csv-cells-joined"] += 1
                kept.append(row)
        return _Chunk(self._batch(kept, frame), remarks)

    def _by_arrow(self, data: bytes, frame: Frame, header: list[Any]) -> pa.RecordBatch | None:
        dialect = self._dialect
        quoted = dialect.quote.encode() in data
        names = [str(column) for column in range(self._width)]
        try:
            parsed = csv.read_csv(
                pa.py_buffer(data),
                csv.ReadOptions(column_names=names, use_threads=False, block_size=len(data) + 1),
                csv.ParseOptions(
                    delimiter=dialect.delimiter,
                    quote_char=quoted and dialect.quote,
                    escape_char=dialect.escape or False,
                    newlines_in_values=quoted,
                    ignore_empty_lines=False,
                ),
                csv.ConvertOptions(
                    column_types=dict.fromkeys(names, pa.large_string()),
                    null_values=[""],
                    strings_can_be_null=True,
                    check_utf8=not data.isascii(),
                ),
                # Arrow reserves the whole chunk for each column in turn, and glibc cannot reuse the holes.
                memory_pool=pa.mimalloc_memory_pool() if self._width > _MANY_COLUMNS else None,
            )
        except pa.ArrowInvalid:
            return None
        if not len(parsed):
            return None
        columns = parsed.combine_chunks().to_batches()[0].columns
        if max(frame.columns) >= len(columns) or (quoted and len(parsed) != data.count(b"\n")):
            return None  # Arrow lets a stray quote swallow lines
        if any(columns[c].null_count < len(parsed) for c in set(range(len(columns))) - set(frame.columns)):
            return None
        if all(column.null_count for column in columns) and reduce(pc.and_, map(pc.is_null, columns)).true_count:
            return None
        if any(pc.equal(columns[frame.columns[-1]], row[frame.columns[-1]]).true_count for row in header):
            return None
        return pa.record_batch([columns[column] for column in frame.columns], names=frame.names)

    @staticmethod
    def _irregularities(rows: list[list[str]], width: int, stray_quotes: list[int]) -> Counter[str]:
        longer = sum(len(row) > width and any(row[width:]) for row in rows)
        shorter = sum(1 < len(row) < width for row in rows)
        return Counter({"csv-stray-quotes": len(stray_quotes), "csv-more-cells": longer, "csv-fewer-cells": shorter})

    @staticmethod
    def _batch(rows: list[Any], frame: Frame) -> pa.RecordBatch:
        cells, count = to_text([row[column] for column in frame.columns for row in rows]), len(rows)
        return pa.record_batch([cells.slice(at * count, count) for at in range(len(frame.columns))], names=frame.names)

    def _decode(self, data: bytes) -> str:
        try:
            return data.decode()
        except UnicodeError as error:
            raise undecodable(self._encoding) from error


def _line(file: BinaryIO) -> bytes:
    """The rest of a line, whichever way it ends. `readline` would take a whole file of old Mac lines for one."""
    start = file.tell()
    line = file.readline(_CHUNK_BYTES)
    if (end := _LINE_END.search(line)) and end.end() < len(line):
        file.seek(start + end.end())
        return line[: end.end()]
    if len(line) == _CHUNK_BYTES:
        raise InputError("csv-long-line", most=_CHUNK_BYTES // MB)
    return line


def _rows(file: BinaryIO, length: int) -> bytes:
    """At least `length` bytes, to the end of a line that is not within quotes. A quote never closed is a stray."""
    start = file.tell()
    file.seek(start + length - 1)
    _line(file)
    length = file.tell() - start
    file.seek(start)
    data = file.read(length)
    more: list[bytes] = []
    within = b'"' in data and data.count(b'"') % 2
    while within and len(more) < _LONGEST_CELL_LINES and (line := _line(file)):
        more.append(line)
        within = not line.count(b'"') % 2
    if within:
        file.seek(start + len(data))
        return data
    return b"".join([data, *more]) if more else data
