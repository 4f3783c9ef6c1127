"""Two results as tables to be shown side by side, with the cells in which they differ."""

from collections import Counter
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from typing import Any

from workbench.checks.likeness import same
from workbench.checks.meaning import scalar
from workbench.text.cells import is_number
from workbench.text.spreadsheets import Sheet, sheets_of, written

MOST_ROWS = 100  # of a longer table, only rows that differ are given
MOST_CHARS = 2_000  # of a cell

Pairs = list[tuple[int, int]]
Cells = list[frozenset[int]]  # for each row, the places of some columns


@dataclass
class Marked:
    name: str
    columns: list[str]
    rows: list[list[Any]]
    total: int
    marks: list[list[int]] = field(default_factory=list)  # for each of `rows`, the places of the cells that differ


@dataclass
class SideBySide:
    ours: list[Marked]
    theirs: list[Marked]


def tables_of(value: Any, headings: dict[str, list[str]]) -> list[Sheet]:
    """A single value is a table of one cell."""
    return sheets_of(value, headings) or [Sheet("", [""], [[value]])]


def side_by_side(ours: list[Sheet], theirs: list[Sheet]) -> SideBySide:
    """What only one side has differs as a whole."""
    marks: tuple[dict[int, Cells], dict[int, Cells]] = ({}, {})
    for left, right in _paired([sheet.name for sheet in ours], [sheet.name for sheet in theirs]):
        marks[0][left], marks[1][right] = _differing(ours[left], theirs[right])
    ours_marked, theirs_marked = (
        [_marked(sheet, found.get(place) or _cells(sheet)) for place, sheet in enumerate(sheets)]
        for sheets, found in zip((ours, theirs), marks, strict=True)
    )
    return SideBySide(ours_marked, theirs_marked)


def _marked(sheet: Sheet, cells: Cells) -> Marked:
    marked = Marked(sheet.name, sheet.columns, [], len(sheet.rows))
    only_differing = len(sheet.rows) > MOST_ROWS and any(cells)
    for row, marks in zip(sheet.rows, cells, strict=True):
        if marks or not only_differing:
            marked.rows.append([cell if is_number(cell) else written(cell)[:MOST_CHARS] for cell in row])
            marked.marks.append(sorted(marks))
        if len(marked.rows) == MOST_ROWS:
            break
    return marked


def _differing(ours: Sheet, theirs: Sheet) -> tuple[Cells, Cells]:
    columns = _paired_columns(ours, theirs)
    keys = [pair for pair in columns if not _is_numeric(ours, pair[0])] or columns[: len(columns) > 1]
    if len(ours.rows) == len(theirs.rows) == 1:
        keys = []
    our_rows = dict(_keyed(ours, [left for left, _ in keys]))
    their_rows = dict(_keyed(theirs, [right for _, right in keys]))
    rows = [(row, their_rows[key]) for key, row in our_rows.items() if key in their_rows]

    left, right = _cells(ours), _cells(theirs)
    for our_row, their_row in rows:
        alike = [pair for pair in columns if _are_alike(ours.rows[our_row][pair[0]], theirs.rows[their_row][pair[1]])]
        left[our_row] -= {column for column, _ in alike}
        right[their_row] -= {column for _, column in alike}
    if not any(left) and not any(right):  # then it is their order
        for our_row, their_row in rows:
            left[our_row] = right[their_row] = frozenset([0] if our_row != their_row else [])
    return left, right


def _are_alike(one: Any, other: Any) -> bool:
    return one == other or same(scalar(one), scalar(other))


def _cells(sheet: Sheet) -> Cells:
    return [frozenset(range(len(sheet.columns)))] * len(sheet.rows)


def _is_numeric(sheet: Sheet, column: int) -> bool:
    return any(is_number(row[column]) for row in sheet.rows[:MOST_ROWS])


def _paired_columns(ours: Sheet, theirs: Sheet) -> Pairs:
    """Two scripts name their columns as they like, so figures go with figures, and labels with labels."""
    pairs = []
    for numeric in (False, True):
        left, right = (
            [place for place in range(len(sheet.columns)) if _is_numeric(sheet, place) == numeric]
            for sheet in (ours, theirs)
        )
        names = [ours.columns[place] for place in left], [theirs.columns[place] for place in right]
        pairs += [(left[one], right[other]) for one, other in _paired(*names)]
    return sorted(pairs)


def _paired(ours: list[str], theirs: list[str]) -> Pairs:
    """The places of equal names, and then of the others in their order."""
    free = {name: place for place, name in enumerate(theirs) if name}
    pairs = {place: free.pop(name) for place, name in enumerate(ours) if name in free}
    taken = set(pairs.values())
    left = [place for place in range(len(ours)) if place not in pairs]
    right = [place for place in range(len(theirs)) if place not in taken]
    return [*pairs.items(), *zip(left, right, strict=False)]


def _keyed(sheet: Sheet, columns: list[int]) -> Iterator[tuple[Hashable, int]]:
    """Each row by its labels, and by how many rows before it had the same."""
    seen: Counter[Hashable] = Counter()
    for number, row in enumerate(sheet.rows):
        labels = tuple(scalar(written(row[place])) for place in columns)
        seen[labels] += 1
        yield (labels, seen[labels]), number
