"""The structure of a table that is too large to hold. It is stored as it comes, and looked at afterwards.

Only where that look finds more than a total at either end is the table searched and stored a second time.
"""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from workbench.catalog.layout.account import account
from workbench.catalog.layout.frames import Frame
from workbench.catalog.layout.probe import may_have_structure, names_a_total
from workbench.catalog.layout.structure import Structure, find_structure
from workbench.catalog.layout.tables import to_table
from workbench.catalog.pieces import Typed
from workbench.catalog.schema import Column, Note
from workbench.messages.message import message

_MOST_SEARCHED_ROWS = 8_000_000  # the search holds some 300 bytes a row
_BATCH_CELLS = 500_000
_SPOOL = "rows.spool"


class Streamed:
    """`batches` streams the table, with these of the frame's rows at its ends."""

    def __init__(
        self,
        frame: Frame,
        batches: Callable[[list[int]], Iterator[pa.RecordBatch]],
        recipe: dict[str, Any],
    ) -> None:
        self._frame, self._batches, self._recipe = frame, batches, recipe
        self.notes: list[Note] = []  # known once the table is stored

    def typed(self) -> Typed:
        frame = self._frame
        if frame.entry.rows or frame.entry.fill_down:
            return self._searched()
        ends = find_structure(to_table(frame, frame.body), frame.entry, np.array(frame.body) + 1)
        unbroken = len(ends.kept) and ends.kept[-1] - ends.kept[0] < len(ends.kept)
        if ends.filled or not unbroken:
            return self._searched()
        ends.notes.clear()  # they are of the ends alone
        typed = self._account(partial(self._batches, [frame.body[place] for place in ends.kept]), ends)
        typed.review = partial(self._review, typed, ends)
        return typed

    def _review(self, typed: Typed, ends: Structure, stored: pa.Table, columns: list[Column]) -> Typed | None:
        if typed.totals:
            typed.totals.before = [before and len(stored) for before in typed.totals.before]
        if _adds_up(ends, stored) and not names_a_total(stored, columns) and not may_have_structure(stored):
            return None
        if len(stored) > _MOST_SEARCHED_ROWS:
            self.notes.append(Note(message("layout-too-long-to-search", most=_MOST_SEARCHED_ROWS), doubt=True))
            return None
        return self._searched()

    def _searched(self) -> Typed:
        frame = self._frame
        schema = pa.schema(dict.fromkeys(frame.names, pa.large_string()))
        with pa.OSFile(_SPOOL, "wb") as file, pa.ipc.new_file(file, schema) as writer:
            for batch in self._batches(frame.body):
                writer.write_batch(batch)
        table = pa.ipc.open_file(pa.memory_map(_SPOOL)).read_all()
        Path(_SPOOL).unlink()
        if len(table) > _MOST_SEARCHED_ROWS:
            self.notes.append(Note(message("layout-too-long-to-search", most=_MOST_SEARCHED_ROWS), doubt=True))
            return self._account(lambda: iter(table.to_batches()), None)
        structure = find_structure(table, frame.entry, np.arange(len(table)) + frame.body[0] + 1)
        return self._account(partial(structure.batches, _BATCH_CELLS // table.num_columns + 1), structure)

    def _account(self, batches: Callable[[], Iterator[pa.RecordBatch]], structure: Structure | None) -> Typed:
        typed = account(self._frame, batches, structure)
        typed.recipe |= self._recipe
        return typed


def _adds_up(ends: Structure, stored: pa.Table) -> bool:
    """Whether each figure of the totals at the ends is its column's sum or, like a mean, lies among its values."""
    stated = ends.rows.figures[ends.roles["total"]]
    for place, column in enumerate(ends.rows.amounts if len(stated) else []):
        cells, figures = stored.column(column), stated[:, place]
        if not (pa.types.is_integer(cells.type) or pa.types.is_floating(cells.type)) or cells.null_count == len(cells):
            continue
        least, most = (end.as_py() for end in pc.min_max(cells).values())
        summed = np.isclose(figures, pc.sum(cells).as_py(), rtol=1e-9)
        if not (np.isnan(figures) | summed | ((least <= figures) & (figures <= most))).all():
            return False
    return True
