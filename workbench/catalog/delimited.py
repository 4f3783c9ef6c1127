"""CSV and its relatives."""

from collections.abc import Iterator
from pathlib import Path

from pyarrow import csv

from workbench.catalog.schema import ReadOptions
from workbench.catalog.source import Piece, Typed, encoding_of
from workbench.limits import Limits


def read(path: Path, options: ReadOptions, limits: Limits) -> Iterator[Piece]:
    yield Typed(csv.read_csv(path, csv.ReadOptions(encoding=encoding_of(path, options))))
