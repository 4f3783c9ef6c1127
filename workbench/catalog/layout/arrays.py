"""From rows of raw cells to Arrow columns."""

from collections.abc import Sequence
from datetime import date, datetime, time, timedelta

import numpy as np
import pyarrow as pa

from workbench.catalog.layout.sheet import text
from workbench.catalog.pieces import Cell
from workbench.catalog.values.cells import STORED_NUMBER
from workbench.catalog.values.names import DATE_NAME
from workbench.catalog.values.numerals import EXACT_IN_FLOAT

_STORED_AS = {
    frozenset({bool}): pa.bool_(),
    frozenset({date}): pa.date32(),
    frozenset({time}): pa.time64("us"),
    frozenset({timedelta}): pa.duration("us"),
}


def to_array(cells: Sequence[Cell], name: str = "") -> pa.Array:
    """Cells of one stored type keep it. Any others become text, which is then typed as a whole."""
    kinds = frozenset(map(type, cells))
    if kinds <= {str}:
        return to_text(cells)
    if kinds & {str, type(None)}:
        cells = [None if cell == "" else cell for cell in cells]
        kinds = frozenset(map(type, cells)) - {type(None)}
    if kinds in _STORED_AS:
        return pa.array(cells, _STORED_AS[kinds])
    if kinds and kinds <= {date, datetime}:
        moments = [datetime.combine(cell, time()) if type(cell) is date else cell for cell in cells]
        return pa.array(moments)
    if kinds and kinds <= {int, float} and not DATE_NAME.search(name):  # typing tells serial dates from numbers
        numbers = np.array(cells, np.float64)
        blank = np.isnan(numbers)
        known = numbers[~blank]
        if (np.abs(known) < EXACT_IN_FLOAT).all() and (known == np.trunc(known)).all():
            return pa.array(np.where(blank, 0, numbers).astype(np.int64), mask=blank)
        if int not in kinds or (np.abs(known) < EXACT_IN_FLOAT).all():
            return pa.array(numbers, mask=blank)
    return to_text([_as_text(cell) for cell in cells])


def to_text(cells: Sequence[Cell]) -> pa.Array:
    return pa.array([cell or None for cell in cells] if "" in cells else cells, pa.large_string())


def _as_text(cell: Cell) -> str | None:
    if cell is None or isinstance(cell, str):
        return cell
    return text(cell) + (STORED_NUMBER if isinstance(cell, float) and not cell.is_integer() else "")
