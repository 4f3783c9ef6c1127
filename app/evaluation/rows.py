"""Whether a result has the rows that a reference query gives."""

import contextlib
import datetime
import itertools
import math
import re
from collections.abc import Iterator
from typing import Any

from workbench.text.spreadsheets import sheets_of

DECLINED = "cannot answer"  # stands for the result of a run that said so
Rows = list[list[Any]]
_MOMENT = re.compile(r"(\d{4}-\d\d)(-\d\d)?(?:[T ](\d\d:\d\d:\d\d)(?:\.\d+)?(?:Z|[+-]\d\d:?\d\d)?)?")
_MOST_PAIRINGS = 1_000


def has_rows(references: list[Rows], given: Any) -> bool:
    """Those of any reference, in any order, and with any further columns. With no reference, it must decline."""
    if not references or given == DECLINED:
        return not references and given == DECLINED
    return any(_covers(rows, wanted) for wanted in references for rows in _as_rows(given))


def plain(cell: Any) -> Any:
    """A reference's cell as JSON has it. A duration is in days."""
    if isinstance(cell, datetime.timedelta):
        return cell / datetime.timedelta(days=1)
    return cell if cell is None or isinstance(cell, str | int | float) else str(cell)


def _as_rows(value: Any) -> Iterator[Rows]:
    if not isinstance(value, list | dict):
        yield [[value]]
    elif not value:
        yield []
    else:
        yield from (sheet.rows for sheet in sheets_of(value, {}))
        yield [list(value.values() if isinstance(value, dict) else value)]  # a few figures may be one row


def _covers(rows: Rows, wanted: Rows) -> bool:
    if len(rows) != len(wanted) or not wanted:
        return len(rows) == len(wanted)
    columns = [[[cell] for cell in column] for column in zip(*rows, strict=False)]
    choices = [
        [place for place, ours in enumerate(columns) if _same(ours, [[cell] for cell in column])]
        for column in zip(*wanted, strict=True)
    ]
    pairings = itertools.islice(itertools.product(*choices), _MOST_PAIRINGS)
    return any(_same([[row[place] for place in places] for row in rows], wanted) for places in pairings)


def _same(rows: Rows, wanted: Rows) -> bool:
    left = list(rows)
    for reference in wanted:
        match = next((row for row in left if all(map(_equal, row, reference))), None)
        if match is None:
            return False
        left.remove(match)
    return True


def _equal(cell: Any, reference: Any) -> bool:
    if cell is None or reference is None:
        return cell is reference
    with contextlib.suppress(TypeError, ValueError):
        ours, theirs = float(cell), float(reference)
        is_rounded = theirs == round(theirs, 2) and theirs != round(theirs)
        return math.isclose(ours, theirs, rel_tol=1e-5, abs_tol=0.005 if is_rounded else 1e-4)
    return _text(cell) == _text(reference)


def _text(cell: Any) -> str:
    """A month is its first day, and a day its midnight."""
    if moment := _MOMENT.fullmatch(text := str(cell).strip()):
        return f"{moment[1]}{moment[2] or '-01'} {moment[3] or '00:00:00'}"
    return text.casefold()
