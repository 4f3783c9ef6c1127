"""What the catalog asks of a confined reader, and the names of the files that the reader leaves."""

from msgspec import Struct

from workbench.catalog.inputs import unique
from workbench.catalog.schema import ReadOptions, Table
from workbench.limits import Limits


class Job(Struct):
    key: str  # of the cache entry
    path: str
    name: str  # its extension claims a format
    size: int


class Batch(Struct):
    jobs: list[Job]
    options: ReadOptions
    limits: Limits


def table_file(key: str, index: int) -> str:
    return f"{key}-{index}.arrow"


def text_file(key: str) -> str:
    return f"{key}.txt"


def table_labels(tables: list[Table]) -> list[str]:
    """What tells the tables of one file apart: the sheet, or else a number."""
    taken: set[str] = set()
    return [unique(table.sheet or str(number), taken) for number, table in enumerate(tables, 1)]
