"""Writes a table as an Arrow file and describes it."""

from pathlib import Path

import pyarrow as pa

from workbench.catalog.schema import Column, ReadOptions, Table
from workbench.catalog.source import Typed


def store(source: Typed, path: Path, options: ReadOptions) -> tuple[Table, list[str]]:
    data = source.data
    if not isinstance(data, pa.Table):
        data = pa.Table.from_batches(data() if callable(data) else data)
    with pa.ipc.new_file(str(path), data.schema) as writer:
        writer.write_table(data)
    columns = [
        Column(name, "text" if pa.types.is_string(column.type) else "number", column.null_count)
        for name, column in zip(data.column_names, data.columns, strict=True)
    ]
    return Table("", path.name, data.num_rows, data.nbytes, columns, source.sheet, list(source.context)), []
