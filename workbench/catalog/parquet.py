"""Parquet files, streamed."""

from collections.abc import Iterator
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from workbench.catalog.pieces import Piece, Typed
from workbench.catalog.recipe import ColumnRecipe
from workbench.catalog.schema import ReadOptions
from workbench.catalog.values import native
from workbench.errors import InputError
from workbench.limits import MB, Limits

_BATCH_BYTES = 32 * MB
_TYPED = b"dsstar.typed"  # in the metadata of what `dsstar/frames.py` writes


def read(path: Path, options: ReadOptions, limits: Limits) -> Iterator[Piece]:
    def batches() -> Iterator[pa.RecordBatch]:
        try:
            file = pq.ParquetFile(path, pre_buffer=False, buffer_size=MB)
            yield from _batches(file)
        except (pa.ArrowInvalid, OSError) as error:
            raise InputError("records-damaged-parquet", cause=str(error)) from error

    yield Typed(batches, columns=_stated(path, options))


def _stated(path: Path, options: ReadOptions) -> dict[str, ColumnRecipe]:
    """A Python caller's frame has the types that it means: its text is never taken for numbers, nor those for dates."""
    try:
        schema = pq.read_schema(path)
    except (pa.ArrowInvalid, OSError):
        return {}  # reading its rows reports that
    stated = {}
    for field in schema if _TYPED in (schema.metadata or {}) else ():
        kind = field.type.value_type if pa.types.is_dictionary(field.type) else field.type
        if native.is_text(kind):
            stated[field.name] = ColumnRecipe(field.name, "text")
        elif (pa.types.is_integer(kind) and kind != pa.uint64()) or pa.types.is_floating(kind):
            stated[field.name] = ColumnRecipe(field.name, "number")
    settled = dict(options.columns)  # by the data that a saved analysis or a model was made on
    return {name: column for name, column in stated.items() if name not in settled}


def _batches(file: pq.ParquetFile) -> Iterator[pa.RecordBatch]:
    metadata = file.metadata
    if not metadata.num_rows:
        yield pa.RecordBatch.from_pylist([], schema=file.schema_arrow)
        return
    stored = sum(metadata.row_group(index).total_byte_size for index in range(metadata.num_row_groups))
    row_bytes = max(stored // metadata.num_rows, 8 * metadata.num_columns, 1)
    yield from file.iter_batches(batch_size=max(_BATCH_BYTES // row_bytes, 1))
