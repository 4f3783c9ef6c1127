"""A bounded sample of a table's raw rows: its two ends, and the rows that are in doubt with their neighbours."""

from bisect import bisect
from collections.abc import Sequence

import numpy as np

from workbench.catalog.layout.frames import Frame
from workbench.catalog.layout.sheet import text
from workbench.catalog.layout.structure import Structure
from workbench.catalog.pieces import Cell
from workbench.catalog.schema import RawRow

_AROUND_TABLE = 12  # rows above it and below it
_FIRST_ROWS, _LAST_ROWS = 30, 15
_WHOLE_TABLE = 90
_DOUBTED_ROWS, _NEIGHBOURS = 6, 3
_FIRST_COLUMNS, _LAST_COLUMNS = 10, 2
_LONGEST_CELL = 120


def excerpt(frame: Frame, structure: Structure | None, streamed: bool) -> list[RawRow]:
    header = frame.header
    around = dict.fromkeys((frame.details + frame.above)[-_AROUND_TABLE:], "title")
    around |= dict.fromkeys(header.naming, "header") | dict.fromkeys(frame.headings[:_AROUND_TABLE], "heading")
    around |= {} if header.unit_row is None else {header.unit_row: "units"}
    around |= {} if streamed else dict.fromkeys(frame.below[:_AROUND_TABLE], "footnote")
    rows = [_raw(frame, index, role, frame.sheet.rows[index]) for index, role in around.items()]
    if not structure or not frame.body:
        rows += [_raw(frame, index, "data", frame.sheet.rows[index]) for index in frame.body[:_FIRST_ROWS]]
        return sorted(rows, key=lambda row: row.number)
    count = structure.rows.count
    doubted = structure.doubted + [bisect(frame.body, repeat) for repeat in frame.repeats]
    near = np.add.outer(doubted[:_DOUBTED_ROWS], range(-_NEIGHBOURS, _NEIGHBOURS + 1)).ravel().tolist()
    first = range(count if count <= _WHOLE_TABLE else _FIRST_ROWS)
    for place in {*first, *range(count - _LAST_ROWS, count), *map(int, near)}:
        if 0 <= place < count:
            role = next((role for role, members in structure.roles.items() if members[place]), "data")
            if streamed:
                cells = [column[place].as_py() or "" for column in structure.rows.table.columns]
                rows.append(_raw(frame, frame.body[0] + place, role, cells))
            else:
                rows.append(_raw(frame, frame.body[place], role, frame.sheet.rows[frame.body[place]]))
    return sorted(rows, key=lambda row: row.number)


def _raw(frame: Frame, index: int, role: str, cells: Sequence[Cell]) -> RawRow:
    """A cell is shown whole or not at all, since half of an address would escape the mask."""
    texts = ["" if cell is None else text(cell) for cell in cells]
    while texts and not texts[-1]:
        texts.pop()
    if len(texts) > _FIRST_COLUMNS + _LAST_COLUMNS + 1:
        texts = [*texts[:_FIRST_COLUMNS], "…", *texts[-_LAST_COLUMNS:]]
    return RawRow(
        index + 1 - frame.top, role, [cell if len(cell) <= _LONGEST_CELL else "(long text)" for cell in texts]
    )
