"""What the catalog asks of a confined reader, and the names of the files that the reader leaves."""

from msgspec import Struct

from workbench.catalog.schema import ReadOptions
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
