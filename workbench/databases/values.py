"""A driver's values as Arrow, in the few types that scripts compute with: as those of a file's table."""

import datetime
import decimal
import json
from collections.abc import Sequence
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from workbench.catalog.schema import unique
from workbench.catalog.values.native import widen

_ROWS_LOOKED_AT = 100


def from_rows(names: Sequence[str], rows: Sequence[Sequence[Any]]) -> pa.Table:
    columns = zip(*rows, strict=True) if rows else [()] * len(names)
    return pa.table([_array(cells) for cells in columns], list(names))


def _array(cells: Sequence[Any]) -> pa.Array:
    kinds = set(map(type, cells)) - {type(None)}
    if not kinds:
        return pa.nulls(len(cells))
    if kinds == {decimal.Decimal}:
        return numbers(pa.array([cell if cell is None else f"{cell:f}" for cell in cells], pa.string()))
    if str in kinds and kinds & {datetime.date, datetime.datetime}:  # MySQL's 0000-00-00
        cells = [None if isinstance(cell, str) and cell.startswith("0000-00-00") else cell for cell in cells]
    if len(kinds - {str}) <= 1 or kinds == {int, float}:
        try:
            if not kinds & {dict, list}:
                return widen(pa.array(cells))
        except (pa.ArrowException, OverflowError):
            pass
    return pa.array(list(map(_text, cells)), pa.large_string())


def _text(cell: Any) -> str | None:
    if isinstance(cell, dict | list):
        return json.dumps(cell, ensure_ascii=False, default=str)
    return None if cell is None else str(cell)


def numbers(digits: pa.Array) -> pa.Array:
    """Whole numbers stay exact: as integers or, where they are too long for that, as text."""
    heads = digits.slice(0, _ROWS_LOOKED_AT), digits
    if any(pc.any(pc.match_substring_regex(part, r"[^-\d]")).as_py() for part in heads):
        return digits.cast(pa.float64())
    try:
        return digits.cast(pa.int64())
    except pa.ArrowInvalid:
        return digits.cast(pa.large_string())


def joined(parts: list[pa.Table]) -> pa.Table:
    """One table, although a column's type may differ between the parts. Columns of one name are numbered."""
    columns = []
    for place in range(parts[0].num_columns):
        chunks = [chunk for part in parts for chunk in part.column(place).chunks]
        kinds = {chunk.type for chunk in chunks} - {pa.null()}
        kind = pa.float64() if kinds == {pa.int64(), pa.float64()} or not kinds else pa.large_string()
        kind = kinds.pop() if len(kinds) == 1 else kind
        columns.append(pa.chunked_array([chunk.cast(kind, safe=False) for chunk in chunks], kind))
    taken: set[str] = set()
    return pa.table(columns, [unique(name, taken) for name in parts[0].column_names])
