"""Lays out cells that span rows and columns, as HTML places them."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from workbench.catalog.pieces import Grid, Range
from workbench.errors import InputError
from workbench.limits import Limits

_NUMBER = re.compile(r"\W{0,3}\d[\d\s.,:/-]*+[\W円人件]{0,3}")


class Span(NamedTuple):
    text: str
    rows: int = 1
    columns: int = 1

    @property
    def is_number(self) -> bool:
        """Whether the text looks like a number, an amount or a date. Typing proper comes later."""
        return _NUMBER.fullmatch(self.text) is not None


def spanned_grid(cells: Sequence[Sequence[Span]], sheet: str, context: Sequence[str], limits: Limits) -> Grid:
    """Each cell takes the next free place in its row. Its text is in its first place, as in a workbook."""
    rows: list[dict[int, str | None]] = [{} for _ in cells]
    merged: list[Range] = []
    covered = 0
    for top, row in enumerate(cells):
        left = 0
        for cell in row:
            while left in rows[top]:
                left += 1
            bottom, right = min(top + cell.rows, len(rows)) - 1, left + cell.columns - 1
            if (bottom, right) != (top, left):
                covered += (bottom - top + 1) * cell.columns
                if covered > limits.max_spanned_cells:
                    raise InputError("document-too-many-spans")
                merged.append(((top, left), (bottom, right)))
                for below in rows[top : bottom + 1]:
                    below.update(dict.fromkeys(range(left, right + 1)))
            rows[top][left] = cell.text or None
    places = [[row.get(place) for place in range(max(row, default=-1) + 1)] for row in rows]
    return Grid(places, sheet, merged, context=context)
