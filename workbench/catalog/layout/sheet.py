"""A grid of cells as layout sees it: which are filled, of what kind, and what a run of rows looks like."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from functools import lru_cache
from statistics import median_high
from typing import Literal

from workbench.catalog.pieces import Cell, Range
from workbench.catalog.values.cells import DATE_WAYS, NUMBER_WAYS, SPACES, meaning
from workbench.catalog.values.dates import ERA

Row = list[Cell]  # a blank cell is ""
Kind = Literal["blank", "mark", "number", "date", "period", "boolean", "text"]
VALUES = ("number", "date", "period", "boolean")

_SAMPLE_ROWS = 12
_PLAIN_NUMBER = re.compile(r"-?[0-9]{1,7}(\.[0-9]{1,17})?")
# Times, months, quarters and fiscal or era years. They stay text, but no more make a header than dates do.
_PERIOD = re.compile(
    r"\d\d?:\d\d(:\d\d([.,]\d+)?)?( ?[AP]M)?|(1[89]|20)\d\d([-/.]\d\d?|[- ]?[QM]\d\d?|[-/](19|20)\d\d"
    r"|年度?( ?\d\d?月)?| (?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec))"
    r"|(\d{4}/ ?)?\d\d?- ?\d\d?\."
    rf"|Q[1-4][- ]\d{{4}}|({ERA})\s*(\d\d?|元)\s*(年度?(\s*\d\d?月)?)?(?<![A-Z]\d)(?<![A-Z]\d\d)"
)


def kind(cell: Cell) -> Kind:
    if isinstance(cell, str):
        return _text_kind(cell) if cell else "blank"
    if isinstance(cell, bool):
        return "boolean"
    return "number" if isinstance(cell, int | float) else "date" if isinstance(cell, date) else "period"


@lru_cache(maxsize=16_384)
def _text_kind(text: str) -> Kind:
    if _PLAIN_NUMBER.fullmatch(text):
        return "number"
    found = meaning(text)
    if found.missing:
        return "mark"
    if found.values:
        return (
            "number" if NUMBER_WAYS & found.values.keys() else "date" if DATE_WAYS & found.values.keys() else "boolean"
        )
    return "period" if _PERIOD.fullmatch(text.strip(SPACES)) else "text"


def number(cell: Cell, mark: str = ".") -> float | None:
    """A cell's value, by `mark` where it can be read in two ways."""
    if isinstance(cell, str):
        values = meaning(cell).values
        value = values.get(mark, values.get("." if mark == "," else ","))
        return value if isinstance(value, int | float) and abs(value) < 1e300 else None
    return cell if isinstance(cell, int | float) and not isinstance(cell, bool) else None


def is_year(cell: Cell) -> bool:
    return re.fullmatch(r"(1[89]|2[01])\d\d", text(cell)) is not None


def text(cell: Cell) -> str:
    """A cell as a person sees it."""
    if isinstance(cell, str):
        return cell.strip(SPACES)
    if isinstance(cell, float):
        return str(int(cell)) if cell.is_integer() and abs(cell) < 1e19 else repr(cell)
    return str(cell).removesuffix(" 00:00:00") if isinstance(cell, datetime) else str(cell)


def line(row: Row) -> str:
    """A row that is set aside, as one line of context."""
    return " | ".join(" ".join(text(cell).split()) for cell in row if cell != "")


def filled(row: Row) -> list[int]:
    return [index for index, cell in enumerate(row) if cell != ""]


class Sheet:
    """Rows of equal length. Rows are known by their index; `counts` has the number of filled cells in each."""

    def __init__(self, rows: Iterable[Sequence[Cell]], merged: Sequence[Range] = ()) -> None:
        self.rows: list[Row] = [
            ["" if cell is None or (isinstance(cell, str) and not cell.strip(SPACES)) else cell for cell in row]
            for row in rows
        ]
        self.width = max(map(len, self.rows), default=0)
        for row in self.rows:
            row += [""] * (self.width - len(row))
        self.counts = [self.width - row.count("") for row in self.rows]
        self.merged = [
            ((top, left), (min(bottom, len(self.rows) - 1), min(right, self.width - 1)))
            for (top, left), (bottom, right) in merged
            if 0 <= top < len(self.rows) and 0 <= left < self.width and self.rows[top][left] != ""
        ]

    def insert(self, index: int, rows: Sequence[Sequence[Cell]]) -> None:
        """Adds rows of the sheet's width as they are, and takes them to be full."""
        self.rows[index:index] = rows  # type: ignore[assignment]
        self.counts[index:index] = [self.width] * len(rows)

    def band(self, top: int, stop: int) -> "Sheet":
        """Only the rows from `top` up to `stop`, in their places."""
        return Sheet([*[()] * top, *self.rows[top:stop]], self.merged)

    def part(self, left: int, right: int) -> "Sheet":
        """The columns from `left` up to `right`."""
        merged = [((top, a - left), (bottom, b - left)) for (top, a), (bottom, b) in self.merged]
        return Sheet((row[left:right] for row in self.rows), merged)

    def shape(self, indexes: Sequence[int]) -> "Shape":
        """What the data among these rows looks like. The first rows may be headers, so they have no say."""
        least = min(2, max((self.counts[index] for index in indexes), default=0))
        wide = [index for index in indexes if self.counts[index] >= least]
        lower = wide[min(len(wide) // 2, 100) :]
        rows = [self.rows[index] for index in lower[:: max(1, len(lower) // _SAMPLE_ROWS)]]
        kinds: dict[int, Kind] = {}
        for column, cells in enumerate(zip(*rows, strict=True)):
            found = Counter(map(kind, cells))
            if found["blank"] < len(cells):
                value = max(VALUES, key=lambda name: found[name])  # type: ignore[index]
                values = sum(found[name] for name in found if name in VALUES)
                kinds[column] = value if values >= found["text"] and values else "text" if found["text"] else "mark"  # type: ignore[assignment]
        return Shape(rows, kinds, median_high([self.width - row.count("") for row in rows] or [0]))


@dataclass
class Shape:
    sample: list[Row]
    kinds: dict[int, Kind]  # of each column that is used
    typical: int  # filled cells in a row

    def __post_init__(self) -> None:
        self.values = [column for column, found in self.kinds.items() if found in VALUES]
        self.left = min(self.kinds, default=0)

    def fit(self, row: Row, start: int = 0) -> tuple[int, int]:
        """How many of the row's cells in columns of values are such values, and how many are something else."""
        fits = misfits = 0
        for column in self.values:
            found, expected = kind(row[column]), self.kinds[column]
            if column >= start and found not in ("blank", "mark"):
                # Labels of time come in mixed forms (昭和35, 40, 45), but a date over amounts is a heading.
                loose = found in VALUES and column == self.left
                fits, misfits = (fits + 1, misfits) if found == expected or loose else (fits, misfits + 1)
        return fits, misfits

    def numbered(self, row: Row) -> bool:
        """Whether the row's numbers name the columns: years in order, a count, or rising sizes over fractions."""
        columns = [column for column in self.values if kind(row[column]) == "number"]
        cells = [row[column] for column in columns]
        if not cells:
            return False
        years = [text(cell).rstrip(" *†") for cell in cells]
        if all(map(is_year, years)):
            like_years = sum(1800 <= (number(other[column]) or 0) < 2200 for other in self.sample for column in columns)
            ordered = years in (sorted(years), sorted(years, reverse=True)) or len(set(years)) * 2 <= len(years)
            return ordered and 2 * like_years <= len(self.sample) * len(columns) - 1
        if self.kinds[self.left] == "text" and len(cells) > 2 and all(text(cell).isdecimal() for cell in cells):
            # A footnote's raised digit joins its year on export: 2020¹ becomes 20201.
            years = [text(cell)[:4] for cell in cells if re.fullmatch(r"(19|20)\d\d\d?", text(cell))]
            if len(set(years)) == len(cells) and years in (sorted(years), sorted(years, reverse=True)):
                return not any(
                    text(other[c])[:4] in years for other in self.sample if other is not row for c in columns
                )
            sizes = [int(text(cell)) for cell in cells]
            others = [text(other[column]) for other in self.sample if other is not row for column in columns]
            if sizes == sorted(set(sizes)) and len(others) > 5 and not any(map(str.isdecimal, others)):
                return all(map(number, others))
        return counts_up(cells) and not any(
            counts_up([other[c] for c in columns]) for other in self.sample if other is not row
        )


def counts_up(cells: Sequence[Cell]) -> bool:
    labels = [text(cell) for cell in cells]
    return len(labels) > 2 and any(labels == [str(start + step) for step in range(len(labels))] for start in (0, 1))
