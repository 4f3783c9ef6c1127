"""Surveys the plain columns of a wide table together, since each call to Arrow costs as much as hundreds of cells.

Each of them gets the rule that it would get alone. Any other column is left to be surveyed alone.
"""

from collections import Counter
from collections.abc import Iterator
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from workbench.catalog.values.cells import DATE_WAYS, NUMBER_WAYS, meaning
from workbench.catalog.values.survey import COMMON_MARKS, Evidence, Readings

Surveyed = Iterator[tuple[int, Evidence, Readings]]

_FEWEST_COLUMNS = 50
_MOST_ROWS = 3_000  # in a longer batch, the calls cost less than looking twice
_CELLS_AT_ONCE = 250_000
_WHOLE = r"-?(?:0|[1-9][0-9]{0,14})"
_NUMBER = rf"^{_WHOLE}(?:\.[0-9]{{1,20}}(?:[eE]-[0-9]{{1,2}})?)?$"
_THOUSANDS = r"^-?[1-9][0-9]{0,2}\.[0-9]{3}$"  # under a decimal comma
_POINT = frozenset({"."})
_EXAMPLES_PER_COLUMN = 8


def survey_alike(columns: dict[int, pa.Array]) -> Surveyed:
    """Of those that hold only plain numbers, or a few words. All are large strings, of which nothing is stated."""
    rows = len(next(iter(columns.values()), ()))
    if len(columns) < _FEWEST_COLUMNS or not 0 < rows <= _MOST_ROWS:
        return
    places, step = list(columns), _CELLS_AT_ONCE // rows
    for start in range(0, len(places), step):
        some = places[start : start + step]
        cells = pa.concat_arrays([columns[place] for place in some])
        numbers = list(_numbers(some, cells, rows))
        yield from numbers
        if others := sorted(set(some) - {place for place, _, _ in numbers}):
            yield from _words(others, pa.concat_arrays([columns[place] for place in others]), rows)


def _grid(flags: pa.Array, rows: int) -> Any:
    """A row of flags for each column."""
    return flags.fill_null(False).to_numpy(zero_copy_only=False).reshape(-1, rows)


def _firsts(cells: pa.Array, flags: Any) -> list[str | None]:
    """Each column's first cell that is flagged."""
    texts: list[str | None] = cells.take(flags.argmax(axis=1) + np.arange(0, flags.size, flags.shape[1])).to_pylist()
    return texts


def _numbers(places: list[int], cells: pa.Array, rows: int) -> Surveyed:
    matched = pc.match_substring_regex(cells, _NUMBER)
    plain = _grid(matched, rows)
    if not plain.any():
        return
    blank = _grid(cells.is_null(), rows)
    marked = ~(plain | blank)
    fits = plain.any(axis=1)
    texts = cells
    if marked.any():
        known = _grid(pc.is_in(cells, pa.array(COMMON_MARKS, cells.type)), rows)
        fits &= (known | ~marked).all(axis=1)
        texts = pc.if_else(matched, cells, pa.scalar(None, cells.type))
    pointed = _grid(pc.match_substring(texts, "."), rows)
    fractional = pointed.any(axis=1)
    two_faced = fractional
    if fractional.any():
        two_faced = fractional & (_grid(pc.match_substring_regex(texts, _THOUSANDS), rows) == pointed).all(axis=1)

    floats = texts.cast(pa.float64())
    values = floats.to_numpy(zero_copy_only=False).reshape(-1, rows)
    # Fifteen digits are exact in a float, as is a thousand times a number with three decimals, once it is rounded.
    wholes = np.where(pointed, np.rint(values * 1000), values) if two_faced.any() else values
    integers = pa.array(np.nan_to_num(wholes).astype(np.int64).ravel(), mask=~plain.ravel())
    float_spans, integer_spans = _spans(values, float), _spans(wholes, np.int64)
    ungrouped = (np.abs(values) > 999).any(axis=1, where=~pointed)
    examples = _firsts(cells, np.where(two_faced[:, None], pointed, plain))
    has_marks, has_gaps = marked.any(axis=1), blank.any(axis=1)

    for at in np.flatnonzero(fits).tolist():
        evidence = Evidence(NUMBER_WAYS, units={None}, example=examples[at])
        readings = {}
        if two_faced[at] or not fractional[at]:
            readings = dict.fromkeys(NUMBER_WAYS, integers.slice(at * rows, rows))
            evidence.spans = dict.fromkeys(NUMBER_WAYS, integer_spans[at])
            if ungrouped[at]:
                evidence.traits.add("ungrouped")
        else:
            evidence.ways = _POINT
        if fractional[at]:
            readings["."], evidence.spans["."] = floats.slice(at * rows, rows), float_spans[at]
            evidence.traits.add("fraction .")
        if two_faced[at]:
            evidence.traits |= {"grouped ,", "two-faced point"}
        if has_marks[at]:
            marks = cells.take(np.flatnonzero(marked[at]) + at * rows).to_pylist()
            evidence.marks = Counter(filter(None, marks))
        if has_gaps[at]:
            evidence.traits.add("gaps")
        yield places[at], evidence, readings


def _spans(values: Any, kind: type) -> list[tuple[Any, Any]]:
    least, greatest = (np.nan_to_num(end.reduce(values, axis=1)).astype(kind).tolist() for end in (np.fmin, np.fmax))
    return list(zip(least, greatest, strict=True))


def _words(places: list[int], cells: pa.Array, rows: int) -> Surveyed:
    """Columns that start with a word and have no date, which could make the word an odd cell among dates."""
    encoded = cells.dictionary_encode()
    if len(encoded.dictionary) > _EXAMPLES_PER_COLUMN * len(places):  # alone, no more of a column's are looked at
        return
    meanings = [meaning(text) for text in encoded.dictionary.to_pylist()]
    dated = pa.array([not DATE_WAYS.isdisjoint(cell.values) for cell in meanings], pa.bool_())
    has_dates = _grid(dated.take(encoded.indices), rows).any(axis=1)
    filled = _grid(cells.is_valid(), rows)
    has_gaps = ~filled.all(axis=1)
    for at, first in enumerate(_firsts(cells, filled)):
        is_word = first and first not in "tfTF" and not meaning(first).values and not meaning(first).missing
        if is_word and not has_dates[at]:
            yield places[at], Evidence(frozenset(), {"gaps"} if has_gaps[at] else set(), misfit=first), {}
