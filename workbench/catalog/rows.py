"""What a table's rows are like as a whole: the first of them, what identifies one, and what links them to others."""

import math
import zlib
from itertools import combinations
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from workbench.catalog.profile import Profile, shown
from workbench.catalog.schema import SKETCH_SIZE, Table

_SAMPLE_ROWS = 3
_SMALL_ROWS, _SMALL_CELLS = 15, 90  # such a table is kept whole
_MOST_ROWS = 50_000  # in a larger one, the search would delay the first question
_LEADING = 6  # keys stand on the left, and figures further right are unique by chance
_LONGEST_KEY = 3
_SKETCHED_COLUMNS, _SKETCHED_VALUES = 50, 20_000


def describe_rows(table: Table, data: pa.Table, profiles: list[Profile]) -> None:
    """Set `sample`, `key`, `repeated_rows` and the columns' sketches."""
    for column, profile in zip(table.columns[:_SKETCHED_COLUMNS], profiles, strict=False):
        if (column.integer or column.type == "text") and 0 < (column.distinct or 0) <= _SKETCHED_VALUES:
            column.sketch = _sketch(pa.array(profile.numbers) if column.integer else profile.values)
    is_small = table.rows <= _SMALL_ROWS and table.rows * len(table.columns) <= _SMALL_CELLS
    head = data.slice(0, table.rows if is_small else _SAMPLE_ROWS)
    for batch in head.combine_chunks().to_batches():
        table.sample += map(list, zip(*map(shown, batch.columns), strict=True))
    if _SMALL_ROWS < table.rows <= _MOST_ROWS:
        table.key = _key(table, data)
        if not table.key and not any(pa.types.is_nested(kind) for kind in data.schema.types):
            table.repeated_rows = _repeated(data)


def _sketch(values: pa.Array) -> bytes:
    """Case and leading zeros are ignored, as a join can be made to."""
    texts = pc.utf8_ltrim(pc.utf8_lower(values.cast(pa.large_string())), "0").cast(pa.large_binary())
    sums = np.fromiter(map(zlib.crc32, texts.to_pylist()), np.uint32)
    return np.unique(sums * np.uint32(2654435761))[:SKETCH_SIZE].tobytes()  # neighbours have kindred checksums


def _key(table: Table, data: pa.Table) -> list[str]:
    labels = [c for c in table.columns if (c.integer or c.type in ("text", "date")) and not c.nulls and c.distinct != 1]
    codes = {}
    for column in labels[:_LEADING]:
        codes[column.name] = _codes(data[column.name])
        is_label = not column.integer or len(codes) == 1
        if is_label and codes[column.name].max() == table.rows - 1:
            return [column.name]
    for size in range(2, _LONGEST_KEY + 1):
        for names in combinations(codes, size):
            sizes = [int(codes[name].max()) + 1 for name in names]
            # Among far more combinations than rows, no two rows meet anyway.
            if max(sizes) < table.rows <= math.prod(sizes) <= table.rows**2 / 4:
                ordered = np.sort(np.ravel_multi_index([codes[name] for name in names], sizes))
                if np.diff(ordered).all():
                    return list(names)
    return []


def _repeated(data: pa.Table) -> int:
    kinds = np.zeros(data.num_rows, np.int64)
    for cells in data.itercolumns():
        kinds = _codes(pa.chunked_array([kinds * data.num_rows + _codes(cells)]))
        if kinds.max() == data.num_rows - 1:
            break
    return int(data.num_rows - 1 - kinds.max())


def _codes(cells: pa.ChunkedArray) -> Any:
    """A number from 0 for each distinct value."""
    return cells.combine_chunks().dictionary_encode("encode").indices.to_numpy().astype(np.int64)
