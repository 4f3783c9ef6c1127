"""Which reader takes which extension. Readers are named, not imported, so that the main process stays light."""

from pathlib import PurePath
from typing import NamedTuple


class Format(NamedTuple):
    kind: str
    reader: str  # "module:function"


_DELIMITED = "workbench.catalog.delimited:read"
_WORKBOOK = "workbench.catalog.workbook:read"
_PARQUET = "workbench.catalog.parquet:read"

FORMATS: dict[str, Format] = {
    ".csv": Format("csv", _DELIMITED),
    ".tsv": Format("tsv", _DELIMITED),
    ".tab": Format("tsv", _DELIMITED),
    ".psv": Format("csv", _DELIMITED),
    ".xlsx": Format("xlsx", _WORKBOOK),
    ".xlsm": Format("xlsx", _WORKBOOK),
    ".xlsb": Format("xlsb", _WORKBOOK),
    ".xls": Format("xls", _WORKBOOK),
    ".ods": Format("ods", _WORKBOOK),
    ".parquet": Format("parquet", _PARQUET),
    ".pq": Format("parquet", _PARQUET),
}


def format_of(name: str) -> Format | None:
    """The format that a file's name claims, or None where the catalog knows none."""
    return FORMATS.get(PurePath(name).suffix.lower())
