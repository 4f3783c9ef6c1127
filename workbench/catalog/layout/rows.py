"""A table's rows as arithmetic sees them: their figures, their labels, and what sets a row apart from the rest."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from workbench.catalog.layout import labels
from workbench.catalog.layout.labels import Says
from workbench.catalog.layout.sheet import Kind, is_year, kind, line, number, text
from workbench.catalog.values.cells import SPACES, meaning
from workbench.catalog.values.native import in_microseconds

Mask = NDArray[np.bool_]
Places = NDArray[np.int64]
Figures = NDArray[np.float64]

_FIRST_COLUMNS, _LAST_COLUMNS = 24, 6  # of a wide table, only these are looked at
_MOST_FIGURES = 12_000_000
_LARGEST = 1e15  # a longer number is an ID, and loses its last digits as a float
_SAMPLE = 24
_SAMPLED_ROWS = 5_000
_NO_LABEL = r"^([-‐–—―−ー.・…]*|n/?a)$"
_PLAIN = {".": r"^-?\d{1,18}(,\d{3})*(\.\d+)?$", ",": r"^-?\d{1,18}(\.\d{3})*(,\d+)?$"}


class Rows:
    """Columns are known by their places in `table`, whose cells may be typed or still text."""

    def __init__(self, table: pa.Table) -> None:
        self.table = table
        self.count = len(table)
        width = table.num_columns
        seen = sorted({*range(min(width, _FIRST_COLUMNS)), *range(max(0, width - _LAST_COLUMNS), width)})
        self._samples = {column: _sample(table.column(column)) for column in seen}
        self.kinds = {column: _kind_of(cells) for column, cells in self._samples.items() if cells}
        if self.kinds.get(0) == "number" and _are_labels(self._samples[0]):
            self.kinds[0] = "text"
        numbers = [column for column, found in self.kinds.items() if found == "number"]
        amounts = [column for column in numbers if not self._is_key(column)] or numbers[1:]
        self.amounts = amounts[-max(2, _MOST_FIGURES // max(1, self.count)) :]
        self.keys = [column for column in self.kinds if column not in amounts]
        self.words = [column for column in self.keys if self.kinds[column] in ("text", "period")]
        cells = [cell for column in numbers for cell in self._samples[column] if isinstance(cell, str)]
        separated = (cell for cell in cells if "," in cell or cell.count(".") > 1)
        self.mark = "," if any(set(meaning(cell).values) == {","} for cell in separated) else "."
        self._codes: dict[int, Places] = {}
        self._texts: dict[int, pa.ChunkedArray] = {}

    def _is_key(self, column: int) -> bool:
        """Whether a column of numbers holds years, or codes at the table's left edge."""
        cells = self._samples[column]
        if all(is_year(cell) for cell in cells if kind(cell) == "number"):
            return True
        leading = column == min(self.kinds) and any(found == "text" for found in self.kinds.values())
        return leading and all(
            re.fullmatch(r"(\*+ )?\d+", str(cell).strip()) for cell in cells if kind(cell) == "number"
        )

    def text(self, column: int) -> pa.ChunkedArray:
        """A column as trimmed text, in which blank cells are empty."""
        if column not in self._texts:
            cells = self.table.column(column).cast(pa.large_string())
            self._texts[column] = pc.utf8_trim(cells.fill_null("") if cells.null_count else cells, SPACES)
        return self._texts[column]

    def blank(self, column: int) -> Mask:
        cells = self.table.column(column)
        if _is_text(cells):
            return np.asarray(pc.binary_length(self.text(column)).to_numpy() == 0)
        return mask(cells.is_null())

    def codes(self, column: int) -> Places:
        """A number for each distinct cell, in the order in which they first come."""
        if column not in self._codes:
            self._codes[column] = self.text(column).combine_chunks().dictionary_encode().indices.to_numpy().astype(int)
        return self._codes[column]

    def cells(self, places: Sequence[int] | Places, columns: Sequence[int]) -> list[tuple[str, ...]]:
        taken = [self.text(column).take(pa.array(places, pa.int64())).to_pylist() for column in columns]
        return list(zip(*taken, strict=True)) if taken else [()] * len(places)

    def label(self, place: int) -> str:
        """The cell that says most of the row's role, or else its first of words."""
        if self.says[place]:
            return str(self.text(max(self.said, key=lambda column: self.said[column][place]))[place].as_py())
        cells = (self.table.column(column)[place].as_py() for column in self.kinds)
        return next((cell.strip(SPACES) for cell in cells if isinstance(cell, str) and kind(cell) == "text"), "")

    def line(self, place: int) -> str:
        cells = (self.table.column(column)[place].as_py() for column in self.kinds)
        return line([cell for cell in cells if cell is not None])

    def labelled(self, patterns: Sequence[str]) -> Mask:
        """The rows with a cell that reads like one of a recipe's labels."""
        found = np.zeros(self.count, bool)
        stars = [re.escape(each).replace(r"\*", ".*") if each.strip("*") else re.escape(each) for each in patterns]
        stars = [re.sub(r"(\\?\s)+", r"[\\s\\pZ]+", each) for each in stars]  # nobody sees which space a cell has
        for column in self.kinds if patterns else ():
            if column in self.keys or _is_text(self.table.column(column)):
                found |= mask(pc.match_substring_regex(self.text(column), f"(?is)^({'|'.join(stars)})$"))
        return found

    @cached_property
    def figures(self) -> Figures:
        """A column for each of `amounts`. A cell that holds no number is NaN."""
        figures = np.empty((self.count, len(self.amounts)))
        for place, column in enumerate(self.amounts):
            figures[:, place] = to_figures(self.table.column(column), self.mark)
        return figures

    @cached_property
    def has_figures(self) -> Mask:
        return np.asarray(~np.isnan(self.figures).all(axis=1))

    @cached_property
    def said(self) -> dict[int, NDArray[np.int8]]:
        """What each row's cell says, in the columns where any says something."""
        said: dict[int, NDArray[np.int8]] = {}
        texts = [column for column in self.kinds if _is_text(self.table.column(column))]
        if self.count <= _SAMPLED_ROWS:  # compiling the pattern for each column would cost more than the search
            chunks = [chunk for column in texts for chunk in self.table.column(column).chunks]
            together = pa.concat_arrays([pa.array([], pa.large_string()), *chunks])
            if not pc.match_substring_regex(together, labels.HINT, ignore_case=True).true_count:
                return said
        for column in texts:
            cells = self.table.column(column)
            if column in self.amounts:  # a label may stand just left of its amounts
                places = np.flatnonzero(np.isnan(self.figures[:, self.amounts.index(column)]))
                cells = cells.take(places)
            else:
                places = np.arange(self.count)
            hinted = mask(pc.match_substring_regex(cells, labels.HINT, ignore_case=True))
            if not hinted.any():
                continue
            coded = cells.filter(hinted).combine_chunks().dictionary_encode()
            meant = [labels.says(cell) for cell in coded.dictionary.to_pylist()]
            if column != min(self.kinds):  # elsewhere, a star is a footnote's mark
                meant = [
                    Says.NOTHING if "*" in cell[:1] else each
                    for cell, each in zip(coded.dictionary.to_pylist(), meant, strict=True)
                ]
            found = np.zeros(self.count, np.int8)
            found[places[hinted]] = np.array(meant, np.int8)[coded.indices.to_numpy()]
            # What nearly every row says sets none apart.
            if found.any() and (found >= Says.MEMO).sum() <= 0.9 * self.count:
                said[column] = found
        return said

    @cached_property
    def says(self) -> NDArray[np.int8]:
        return np.maximum.reduce([np.zeros(self.count, np.int8), *self.said.values()])  # type: ignore[no-any-return]

    @cached_property
    def gaps(self) -> Mask:
        """The rows that lack a name or a date that most have, or have words where those have dates or numbers."""
        gaps = np.zeros(self.count, bool)
        ordinary = self.has_figures & (self.says < Says.POSSIBLE) if self.amounts else self.says < Says.POSSIBLE
        for column in self.keys:
            if _is_text(self.table.column(column)):
                lacking = mask(pc.match_substring_regex(self.text(column), _NO_LABEL))
            else:
                lacking = self.blank(column)
            if 3 * lacking[ordinary].sum() <= ordinary.sum():
                gaps |= lacking
        for column, found in self.said.items():
            if self.kinds[column] != "text":
                gaps |= found >= Says.RATIO
        return gaps

    @cached_property
    def dated(self) -> Mask:
        """Entries of a ledger, where one amount often is the sum of others, as a payment is of its bills."""
        dates = [~self.blank(column) for column in self.keys if self.kinds[column] == "date"]
        return np.logical_or.reduce([np.zeros(self.count, bool), *dates])  # type: ignore[no-any-return]

    @cached_property
    def years(self) -> Mask:
        """The rows whose figures are consecutive years, in a table whose figures are not years otherwise."""
        like = (self.figures >= 1900) & (self.figures <= 2100) & (self.figures % 1 == 0)
        if len(self.amounts) < 2 or like.mean() >= 0.4:
            return np.zeros(self.count, bool)
        return np.asarray(like.all(axis=1) & (np.abs(np.diff(self.figures, axis=1)) == 1).all(axis=1))

    @cached_property
    def is_statement(self) -> bool:
        """Whether several rows are named as results are, each once or twice."""
        if self.count > _SAMPLED_ROWS or self.dated.any():
            return False
        for cells in map(self.text, self.words):
            named = Counter(cells.filter(pc.match_substring_regex(cells, labels.RESULT, ignore_case=True)).to_pylist())
            if len(named) > 1 and max(named.values()) <= 2 and max(map(len, named)) <= 2 * labels.LONGEST:
                return True
        return False

    @cached_property
    def is_calculation(self) -> bool:
        """Whether rows are steps that are added and subtracted, with `=` before each result."""
        return any(pc.starts_with(self.text(column), "= ").to_numpy().any() for column in self.words)

    @cached_property
    def lone(self) -> Mask:
        """The rows of a single cell, which is no figure."""
        if not self.amounts or self.has_figures.all():
            return np.zeros(self.count, bool)
        filled = np.add.reduce([~self.blank(column) for column in self.kinds], dtype=np.int8)
        return np.asarray((filled == 1) & ~self.has_figures & ~self.dated)


def mask(truths: pa.ChunkedArray | pa.Array) -> Mask:
    known = truths.fill_null(False) if truths.null_count else truths
    return np.array(known.to_numpy(zero_copy_only=False), bool)


def to_figures(cells: pa.ChunkedArray, mark: str) -> Figures:
    """NaN where a cell holds no number that can be added up."""
    if not _is_text(cells):
        figures = np.array(cells.cast(pa.float64(), safe=False).to_numpy(), np.float64)
        return np.where(np.abs(figures) < _LARGEST, figures, np.nan)
    plain = pc.match_substring_regex(cells, _PLAIN[mark])
    digits = pc.replace_substring(cells.filter(plain), "," if mark == "." else ".", "")
    digits = pc.replace_substring(digits, ",", ".") if mark == "," else digits
    figures = np.full(len(cells), np.nan)
    figures[mask(plain)] = digits.cast(pa.float64()).to_numpy()
    if len(digits) + cells.null_count == len(cells):
        return np.where(np.abs(figures) < _LARGEST, figures, np.nan)
    others = pc.invert(plain)
    coded = cells.filter(others).combine_chunks().dictionary_encode()
    values = np.array([number(cell, mark) for cell in coded.dictionary.to_pylist()], np.float64)
    figures[mask(others)] = values[coded.indices.to_numpy()]
    return np.where(np.abs(figures) < _LARGEST, figures, np.nan)


def _is_text(cells: pa.ChunkedArray) -> bool:
    return bool(pa.types.is_large_string(cells.type))


def _sample(cells: pa.ChunkedArray) -> list[str | int | float]:
    if pa.types.is_nested(cells.type) or pa.types.is_binary(cells.type) or pa.types.is_large_binary(cells.type):
        return []
    start = in_microseconds(cells.slice(0, _SAMPLED_ROWS))
    filled = start.drop_null() if start.null_count else start
    # An odd step, since rows often come in twos.
    return filled.take(np.arange(0, len(filled), len(filled) // _SAMPLE | 1)).to_pylist()  # type: ignore[no-any-return]


def _are_labels(cells: Sequence[str | int | float]) -> bool:
    """Whether whole numbers stand among several names, as single ages do among their bands."""
    names = {cell for cell in cells if isinstance(cell, str) and kind(cell) == "text"}
    return len(names) > 2 and all(text(cell).isdecimal() for cell in cells if kind(cell) == "number")


def _kind_of(cells: Sequence[str | int | float]) -> Kind:
    found = Counter(map(kind, cells))
    if found["text"] < len(cells):  # labels of totals may stand among values
        found -= Counter(kind(cell) for cell in cells if kind(cell) == "text" and labels.says(str(cell)) >= Says.RATIO)
    found.pop("mark", None)
    found.pop("blank", None)
    return max(found, key=lambda each: (found[each], each != "text")) if found else "text"
