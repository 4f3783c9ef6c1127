"""Runs in the sandbox: a page of a table as it was read, and of the cells from which it was read."""

import itertools
import pkgutil
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import msgspec
import pyarrow as pa
from msgspec import Struct

from workbench.catalog.dialect import detect, unwrap
from workbench.catalog.layout.sheet import text
from workbench.catalog.pieces import Cell, Grid, Reader
from workbench.catalog.profile import shown
from workbench.catalog.schema import ReadOptions
from workbench.catalog.sniff import true_format
from workbench.limits import MB, Limits

HEAD_CHARS = 2 * MB  # of delimited text, which may have gigabytes
MOST_CELL_CHARS = 2_000


class RowsWanted(Struct):
    path: str  # of the Arrow file
    offset: int
    limit: int


class CellsWanted(Struct):
    path: str
    name: str
    sheet: str | None
    encoding: str | None  # where the file is delimited text
    options: ReadOptions
    limits: Limits
    offset: int
    limit: int


class Cells(Struct):
    rows: list[list[str]]
    total: int
    whole: bool  # else the file goes on past these


def rows(payload: Any) -> list[list[str | None]]:
    """Each value as text, since a reader of JSON may round a number."""
    wanted = msgspec.convert(payload, RowsWanted)
    page = pa.ipc.open_file(pa.memory_map(wanted.path)).read_all().slice(wanted.offset, wanted.limit)
    columns = [_exactly(column.combine_chunks()) for column in page.columns]
    return [list(row) for row in zip(*columns, strict=True)]


def _exactly(values: pa.Array) -> list[str | None]:
    if pa.types.is_float32(values.type):  # widened, 0.1 would gain digits
        values = values.cast(pa.string())
    if pa.types.is_temporal(values.type) or pa.types.is_nested(values.type):
        return shown(values)
    return [None if value is None else _written(value) for value in values.to_pylist()]


def cells(payload: Any) -> Any:
    """None for a format that has types of its own, such as Parquet, and so no cells."""
    wanted = msgspec.convert(payload, CellsWanted)
    grid, whole = _delimited(Path(wanted.path), wanted.encoding) if wanted.encoding else (_sheet(wanted), True)
    if grid is None:
        return None
    page = itertools.islice(grid, wanted.offset, wanted.offset + wanted.limit)
    return msgspec.to_builtins(Cells([list(map(_written, row)) for row in page], len(grid), whole))


def _delimited(path: Path, encoding: str) -> tuple[Sequence[Sequence[Cell]], bool]:
    with path.open(encoding=encoding, errors="replace", newline="") as file:
        head = file.read(HEAD_CHARS)
        whole = not file.read(1)
    head, declared = unwrap(head.removeprefix("\ufeff"))
    grid = detect(head, declared)[0].split(head)
    return grid if whole else grid[:-1], whole


def _sheet(wanted: CellsWanted) -> Sequence[Sequence[Cell]] | None:
    found = true_format(Path(wanted.path), wanted.name, wanted.options)
    if found is None:
        return None
    reader: Reader = pkgutil.resolve_name(found.reader)
    pieces: Iterable[object] = reader(Path(wanted.path), wanted.options, wanted.limits)
    for piece in pieces:
        if isinstance(piece, Grid) and piece.sheet == wanted.sheet:
            return list(piece.rows)
    return None


def _written(cell: Cell) -> str:
    written = "" if cell is None else cell if isinstance(cell, str) else text(cell)
    return written if len(written) <= MOST_CELL_CHARS else f"{written[:MOST_CELL_CHARS]}…"
