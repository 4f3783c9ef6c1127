"""A clean table, written out for other programs."""

from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from workbench.catalog.schema import Table


def export(table: Table, path: Path) -> None:
    """Writes the table as Parquet, one batch in memory at a time."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with pa.OSFile(table.path) as source:
        stored = pa.ipc.open_file(source)
        with pq.ParquetWriter(path, stored.schema) as writer:
            for index in range(stored.num_record_batches):
                batch = stored.get_batch(index)
                batch.validate(full=True)  # a confined reader wrote it, and this process is not confined
                writer.write_batch(batch)
