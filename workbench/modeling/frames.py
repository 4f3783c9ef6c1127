"""From the catalog's table to a frame of numbers and categories. Each cell is converted on its own."""

import re
import unicodedata

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from workbench.catalog.values.cells import meaning
from workbench.errors import InputError
from workbench.messages.message import message
from workbench.modeling.records import Kind, TableFile

Floats = NDArray[np.floating]
Rows = NDArray[np.integer]

MISSING = ""  # the level of a category's empty cells
# Whether the catalog takes these for missing depends on the file's other cells, and a prediction must not.
_NO_VALUE = {"", "na", "n/a", "nan", "null", "\\n", "#n/a"}
_DAY_MICROSECONDS = 86_400e6
_LARGEST = 1e30  # the learners compute in 32 bits


def read_table(files: list[TableFile]) -> pa.Table:
    parts = [pa.ipc.open_file(pa.memory_map(file.path)).read_all().rename_columns(file.renames) for file in files]
    try:
        return pa.concat_tables(parts, promote_options="permissive")
    except pa.ArrowTypeError as error:
        raise InputError("modeling-unlike-files", error=str(error)) from None


def to_frame(table: pa.Table, kinds: dict[str, Kind]) -> pd.DataFrame:
    """Dates become days since 1970. Raises `InputError` where a column does not hold its kind."""
    columns = {name: to_column(table[name], kind, name) for name, kind in kinds.items()}
    return pd.DataFrame(columns, index=pd.RangeIndex(len(table)), copy=False)


def to_column(cells: pa.ChunkedArray, kind: Kind, name: str) -> Floats | pd.Categorical:
    if kind == "category":
        codes, texts = distinct(cells)
        merged, levels = pd.factorize(np.array([level(text) for text in texts], object))
        return pd.Categorical.from_codes(merged[codes], levels)
    if pa.types.is_large_string(cells.type):
        codes, texts = distinct(cells)
        stray = [text for text in texts if level(text) != MISSING]
        if stray and kind != "mixed":
            example = next((text for text in stray if not meaning(text).values), stray[0])
            raise InputError(
                "modeling-stray-text", name=name, kind=message(f"modeling-kind-{kind}"), example=example[:40]
            )
        return bounded(np.array([_number_in(text) for text in texts])[codes])
    if cells.null_count == len(cells):
        return np.full(len(cells), np.nan)
    if pa.types.is_timestamp(cells.type) != (kind == "date") or pa.types.is_nested(cells.type):
        raise InputError("modeling-other-kind", name=name, kind=message(f"modeling-kind-{kind}"))
    if kind == "date":
        cells = pc.local_timestamp(cells) if cells.type.tz else cells
        return _floats(cells.cast(pa.timestamp("us"), safe=False).cast(pa.int64())) / _DAY_MICROSECONDS
    if pa.types.is_time(cells.type) or pa.types.is_duration(cells.type):
        unit = pa.time64("us") if pa.types.is_time(cells.type) else pa.duration("us")
        return _floats(cells.cast(unit, safe=False).cast(pa.int64())) / 1e6
    return bounded(_floats(cells))


def distinct(cells: pa.ChunkedArray) -> tuple[Rows, list[str]]:
    """Each cell's place among the column's different texts, and those."""
    encoded = cells.cast(pa.large_string()).fill_null(MISSING).combine_chunks().dictionary_encode()
    return encoded.indices.to_numpy(), encoded.dictionary.to_pylist()


def level(text: str) -> str:
    """A category, however it is typed or saved: `Tokyo` is `TOKYO`, and `3.0` is `3`."""
    text = unicodedata.normalize("NFKC", text).strip().lower()
    return MISSING if text in _NO_VALUE else re.sub(r"^(-?\d+)\.0$", r"\1", text)


def bounded(numbers: Floats) -> Floats:
    """What is infinite counts as missing."""
    wild = np.abs(numbers) > _LARGEST
    return np.where(wild, np.nan, numbers) if wild.any() else numbers


def _floats(cells: pa.ChunkedArray) -> Floats:
    return np.asarray(cells.cast(pa.float64(), safe=False).to_numpy())


def _number_in(text: str) -> float:
    values = meaning(text).values
    number = values.get(".", values.get(","))
    return float(number) if isinstance(number, int | float) else np.nan


def empty(frame: pd.DataFrame) -> np.ndarray:
    """For each cell, whether it is missing."""
    return np.column_stack([column.isna() | (column == MISSING) for _, column in frame.items()])
