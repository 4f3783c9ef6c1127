"""Parquet files, streamed."""

from collections.abc import Iterator
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from workbench.catalog.formats.frame import stated_columns, stated_notes
from workbench.catalog.pieces import Piece, Typed
from workbench.catalog.schema import ReadOptions
from workbench.errors import InputError
from workbench.limits import MB, Limits

_BATCH_BYTES = 32 * MB


def read(path: Path, options: ReadOptions, limits: Limits) -> Iterator[Piece]:
    def batches() -> Iterator[pa.RecordBatch]:
        try:
            file = pq.ParquetFile(path, pre_buffer=False, buffer_size=MB)
            yield from _batches(file)
        except (pa.ArrowInvalid, OSError) as error:
            raise InputError("records-damaged-parquet", cause=str(error)) from error

    try:
        schema = pq.read_schema(path)
    except (pa.ArrowInvalid, OSError):
        schema = pa.schema([])  # reading its rows reports that
    yield Typed(batches, notes=stated_notes(schema), columns=stated_columns(schema, options))


def _batches(file: pq.ParquetFile) -> Iterator[pa.RecordBatch]:
    metadata = file.metadata
    if not metadata.num_rows:
        yield pa.RecordBatch.from_pylist([], schema=file.schema_arrow)
        return
    stored = sum(metadata.row_group(index).total_byte_size for index in range(metadata.num_row_groups))
    row_bytes = max(stored // metadata.num_rows, 8 * metadata.num_columns, 1)
    yield from file.iter_batches(batch_size=max(_BATCH_BYTES // row_bytes, 1))
