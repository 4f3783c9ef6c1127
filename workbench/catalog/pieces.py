"""What a format's reader yields.

A reader is `read(path, options, limits) -> Iterator[Piece]`. It runs confined, may keep scratch files in its
working folder, and raises `InputError` with the cause and the next step. Results are cached by content, so
neither pieces nor messages name the file. Each piece is used up before the next is asked for.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from pathlib import Path
from typing import Any

import pyarrow as pa

from workbench.catalog.recipe import ColumnRecipe, TableRecipe
from workbench.catalog.schema import Column, Note, RawRow, ReadOptions
from workbench.limits import Limits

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
    notes: Sequence[Note] = ()  # on each table that is found in it
    recipe: dict[str, Any] = field(default_factory=dict)  # the decisions that made the grid
    stray_quotes: Sequence[int] | None = None  # of delimited text alone: the rows that have one


@dataclass
class SetAside:
    """The totals and the like that were taken from among a table's rows."""

    cells: pa.Table  # not yet typed
    before: list[int]  # how many of the table's rows come before each
    labels: list[str]  # of each
    own_labels: list[str]  # that no row of the table has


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
    notes: Sequence[Note] = ()  # on this table alone
    columns: dict[str, ColumnRecipe] = field(default_factory=dict)  # what a recipe says of them, by name
    layout: TableRecipe | None = None
    excerpt: Sequence[RawRow] = ()
    totals: SetAside | None = None
    # Given the table as it was stored and its columns, what is to be stored in its place, if anything.
    review: "Callable[[pa.Table, list[Column]], Typed | None] | None" = None


@dataclass
class Text:
    """A document's text. Several are joined in order, with nothing between them."""

    text: str


@dataclass
class Outline:
    """The structure of nested data, with no values."""

    text: str


Piece = Grid | Typed | Text | Outline | Note
Reader = Callable[[Path, ReadOptions, Limits], Iterator[Piece]]
