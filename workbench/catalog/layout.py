"""Finds the tables in a grid of raw cells."""

from collections.abc import Iterator
from itertools import zip_longest

import pyarrow as pa

from workbench.catalog.source import Grid, Piece, Typed


def find_tables(grid: Grid) -> Iterator[Piece]:
    columns = list(zip_longest(*grid.rows))
    if columns:
        arrays = [
            pa.array([None if cell is None else str(cell) for cell in column[1:]], pa.string()) for column in columns
        ]
        yield Typed(pa.table(arrays, names=[str(column[0]) for column in columns]), grid.sheet, grid.context)
