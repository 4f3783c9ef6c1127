"""Joins the parts of a table that runs over pages, whether they were found in a PDF or by OCR."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from workbench.catalog.formats.spans import Span, spanned_grid
from workbench.catalog.pieces import Grid
from workbench.catalog.schema import Note
from workbench.limits import Limits
from workbench.messages.message import message

Extent = tuple[float, float]  # left and right

_PAGE_NUMBER = re.compile(
    r"(?i)(?:page|p\.)\s*\d+(?:\s*(?:of|/)\s*\d+)?|^\W*\d{1,3}(?:\s*/\s*\d+)?\W*$|(?<!\d)\d+\s*ページ"
)
_CONTINUED = re.compile(r"(?i)\bcont(?:inued|'d|\.)|続き|つづき")


@dataclass
class Fragment:
    """A table, or the part of one that is on a page."""

    page: int
    rows: list[list[Span]]
    columns: list[Extent]
    top: float = 0
    bottom: float = 0
    ruled: bool = True
    headed: bool = False  # its first row is known to be a header
    above: list[str] = field(default_factory=list)  # the lines since the table before it, or the top of the page


def joined_grids(fragments: Iterable[Fragment], pages: list[str], limits: Limits) -> Iterator[Grid]:
    """A grid for each table. `pages` has their text, whose recurring lines are running heads and not titles."""
    repeats = Counter(line for text in pages for line in {_unnumbered(line) for line in text.splitlines()})
    tables: list[list[Fragment]] = []
    for fragment in fragments:
        if tables and _continues(tables[-1], fragment, repeats):
            tables[-1].append(fragment)
        else:
            tables.append([fragment])
    for number, (first, *rest) in enumerate(tables, 1):
        rows = first.rows + [row for later in rest for row in later.rows[_repeated_rows(first, later) :]]
        if len(rows) < 2:
            continue
        notes = []
        if rest:
            notes.append(Note(message("document-joined", first=first.page, last=rest[-1].page)))
        if not first.ruled:
            notes.append(Note(message("document-unruled", page=first.page)))
        grid = spanned_grid(rows, str(number), first.above[-2:], limits)
        grid.notes = notes
        yield grid


def _unnumbered(line: str) -> str:
    return "".join(_PAGE_NUMBER.sub("", line).split())


def _repeated_rows(first: Fragment, later: Fragment) -> int:
    """How many rows at the top of `later` repeat the header."""
    pairs = zip(first.rows[:3], later.rows, strict=False)
    same = [[cell.text for cell in one] == [cell.text for cell in other] for one, other in pairs]
    count = [*same, False].index(False)
    # Rows after the first that hold numbers are data that happen to be equal.
    return next((place for place in range(1, count) if _numeric_places(later.rows[place])), count)


def _numeric_places(row: list[Span]) -> set[int]:
    return {place for place, cell in enumerate(row) if cell.is_number}


def _continues(table: list[Fragment], fragment: Fragment, repeats: Counter[str]) -> bool:
    """Whether `fragment` opens the next page, under no new title, with the table's columns and no new header."""
    last = table[-1]
    if fragment.page != last.page + 1 or len(fragment.columns) != len(last.columns):
        return False
    titles = [line for line in fragment.above if _unnumbered(line) and repeats[_unnumbered(line)] < 2]
    if titles and not any(_CONTINUED.search(line) for line in titles):
        return False
    if _repeated_rows(table[0], fragment):
        return True
    if not all(a[0] < b[1] and b[0] < a[1] for a, b in zip(last.columns, fragment.columns, strict=True)):
        return False
    if numbers_above := _numeric_places(last.rows[-1]):
        return bool(numbers_above & _numeric_places(fragment.rows[0]))
    return not fragment.headed
