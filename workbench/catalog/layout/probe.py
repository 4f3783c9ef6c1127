"""A quick look at a long table, which spares nearly all of them the search of every row."""

import re
from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from workbench.catalog.layout.labels import LONGEST, Says, is_common_word, says
from workbench.catalog.layout.rows import Rows, mask, to_figures
from workbench.catalog.layout.structure import examples, find_structure
from workbench.catalog.recipe import TableRecipe
from workbench.catalog.schema import Column, Note
from workbench.messages.message import message

FIRST_ROWS = 2_000
_MOST_RECORDS = 20_000
_COLUMNS = 3
_PIECE_ROWS = 100_000
_LONGEST_RUN = 2_000_000
_OUTLIER = 4  # times the mean size
_RARE = 0.05
_MOST_GAPS = 200
_MOST_LABELS = 20
_TOTAL_WORD = re.compile("(?i)tota|sum|gesamt|zusammen|[計计総]|全国|再掲|합계|итого")
_TOTAL_LABEL = (
    r"(?i)^\W*(sub-?|grand ?|overall ?)?tota|tota[a-z]{1,3}\W*$|^\W*sum(me)?\b|(summe|gesamt\w*|zusammen)\W*$"
    r"|[計计][^\pL]*$|^[^\pL]*([合小総]計|総[数額]|全国)|総[数額]$|再掲|합계|итого"
)


def may_have_structure(table: pa.Table) -> bool:
    """Small groups show in the first rows. The total of a large one is an outlier, and any total may lack a label."""
    if _shows_structure(table.slice(0, FIRST_ROWS)):
        return True
    rows = Rows(table)
    odd = list(_gaps(rows))
    for column in rows.amounts[-_COLUMNS:]:
        outliers = _outliers(table.column(column), rows.mark)
        if outliers and all(_is_a_sum(table.column(column), row, rows.mark) for row in outliers):
            return True
        odd += outliers
    cells = (table.column(column)[row].as_py() for row in odd for column in rows.kinds)
    return any(isinstance(cell, str) and says(cell) >= Says.MEMO for cell in cells)


def names_a_total(table: pa.Table, columns: list[Column]) -> bool:
    """Whether any cell at all has a total's label. One that may be a name, like `Colgate Total`, is judged in place."""
    firm, weak = _labelled_rows(table, columns)
    return bool(firm) or any(_shows_structure(table.slice(max(0, row - FIRST_ROWS // 2), FIRST_ROWS)) for row in weak)


def _shows_structure(part: pa.Table) -> bool:
    found = find_structure(part, TableRecipe(), np.arange(len(part)))
    return bool(found.changes or found.notes)


def _labelled_rows(table: pa.Table, columns: list[Column]) -> tuple[list[int], list[int]]:
    """The first row of each label that firmly names a total, and of each that only may; of each kind, a few."""
    firm: dict[str, int] = {}
    weak: dict[str, int] = {}
    for place, column in enumerate(columns):
        all_known = column.distinct == len(column.frequent)
        if column.type != "text" or (all_known and not _TOTAL_WORD.search(" ".join(column.frequent))):
            continue
        start = 0
        for cells in table.column(place).chunks:
            for row, label in _labels(cells):
                found = firm if says(label) >= Says.LIKELY and not is_common_word(label) else weak
                if len(found) < _MOST_LABELS:
                    found.setdefault(label, start + row)
            start += len(cells)
    return list(firm.values()), list(weak.values())


def _labels(cells: pa.Array) -> Iterator[tuple[int, str]]:
    """Each text that reads like a total's label, with its first row."""
    if not _has_total_word(cells):
        return
    short = pc.less_equal(pc.utf8_length(cells), LONGEST)
    rows = np.flatnonzero(mask(pc.and_(short, pc.match_substring_regex(cells, _TOTAL_LABEL))))
    coded = cells.take(rows).dictionary_encode()
    firsts = rows[np.unique(coded.indices.to_numpy(), return_index=True)[1]]
    for row, text in zip(firsts.tolist(), coded.dictionary.to_pylist(), strict=True):
        if says(text) >= Says.MEMO:
            yield row, text


def _has_total_word(cells: pa.Array) -> bool:
    """Searches the cells' bytes as one text, which is several times as quick as cell by cell."""
    _, offsets, data = cells.buffers()
    ends = np.frombuffer(offsets, np.int64)[[cells.offset, cells.offset + len(cells)]]
    joined = pa.Array.from_buffers(cells.type, 1, [None, pa.py_buffer(ends), data])
    return bool(pc.match_substring_regex(joined, _TOTAL_WORD.pattern).true_count)


def hidden_totals(table: pa.Table, columns: list[Column], entry: TableRecipe) -> list[Note]:
    """A doubt on records, as of JSON or a database, among which are labelled totals. Records are never set aside."""
    firm, weak = _labelled_rows(table, columns) if len(table) > _MOST_RECORDS else ([], [])
    later = [row - FIRST_ROWS // 2 for row in firm + weak if row >= _MOST_RECORDS]
    for start, count in [(0, _MOST_RECORDS), *((start, FIRST_ROWS) for start in later)]:
        if notes := _total_records(table.slice(start, count), start, entry):
            return notes
    return []


def _total_records(part: pa.Table, start: int, entry: TableRecipe) -> list[Note]:
    rows = Rows(part)
    if not rows.amounts or not (rows.says >= Says.POSSIBLE).any():
        return []
    structure = find_structure(part, TableRecipe(rows=entry.rows), np.arange(len(part)) + start + 1)
    totals = np.flatnonzero(structure.roles["total"] & (rows.says >= Says.POSSIBLE)).tolist()
    return [Note(message("layout-total-records", rows=examples(rows, totals)), doubt=True)] if totals else []


def _gaps(rows: Rows) -> Iterator[int]:
    for cells in map(rows.table.column, rows.keys):
        if 0 < cells.null_count < _RARE * rows.count:
            blank = np.flatnonzero(cells.is_null().to_numpy())
            yield from blank[:: len(blank) * len(rows.keys) // _MOST_GAPS + 1].tolist()


def _outliers(cells: pa.ChunkedArray, mark: str) -> list[int]:
    """The largest figure, and the next if it is in another piece and about as large; none if they are ordinary."""
    peaks, total = [], 0.0
    for start in range(0, len(cells), _PIECE_ROWS):
        sizes = np.abs(np.nan_to_num(to_figures(cells.slice(start, _PIECE_ROWS), mark), copy=False))
        peaks.append((float(sizes.max()), start + int(sizes.argmax())))
        total += float(sizes.sum())
    (largest, row), *others = sorted(peaks, reverse=True)
    if largest <= _OUTLIER * total / len(cells):
        return []
    return [row, *(place for size, place in others[:1] if size > 0.9 * largest)]


def _is_a_sum(cells: pa.ChunkedArray, row: int, mark: str) -> bool:
    """Whether a run beside the row adds up to it, or to twice it, as under a grand total with subtotals."""
    start = max(0, row - _LONGEST_RUN)
    figures = np.nan_to_num(to_figures(cells.slice(start, row - start + _LONGEST_RUN), mark), copy=False)
    value = figures[row - start]
    for run in figures[: row - start][::-1], figures[row - start + 1 :]:
        sums = run.cumsum()[1:]
        if len(sums) and (np.abs(sums - value).min() <= 1e-9 * abs(value) or np.isclose(sums[-1], 2 * value)):
            return True
    return False
