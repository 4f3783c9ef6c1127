"""Reads a batch of one column's text in every way that fits it, and keeps the evidence for choosing one.

`meaning` defines what a cell can be. The common spellings take a shortcut through Arrow, to the same result.
"""

import re
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from workbench.catalog.values.cells import ALL_WAYS, DATE_WAYS, NUMBER_WAYS, SPACES, Meaning, meaning
from workbench.catalog.values.numerals import DIGITS, EXACT_IN_FLOAT, GROUPING

_SAMPLE = 40
_FEW = 16  # cells that Python reads sooner than Arrow starts
_ODD_SHOWN = 4
_MOST_ODD = 1_000
_ODD_AT_FIRST = 8  # distinct cells that are no dates, before a column is taken not to be of dates
_LETTERS = {letter: Meaning({"boolean": letter in "tT"}, frozenset({letter.lower()})) for letter in "tfTF"}
COMMON_MARKS = ("", "NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "None", "\\N", "#N/A", "-", ".", "?")
_ISO = re.compile(r"\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(Z|[-+]\d\d:?\d\d)?)?")
_COMPACT = (
    (r"^(\d+)\.0$", r"\1"),
    ("^0+$", "0000-00-00"),
    ("^9{8}$", "9999-12-31"),
    (r"^(\d{4})(\d\d)(\d\d)$", r"\1-\2-\3"),
    (r"^(\d{4})(\d\d)(\d\d)(\d\d)(\d\d)(\d\d)$", r"\1-\2-\3 \4:\5:\6"),
)
_PLAIN = re.compile(r"-?[0-9.,]+(e[-+]?\d+)?", re.IGNORECASE)


@dataclass
class Evidence:
    """What a column's cells have shown so far. `a | b` is the evidence of both."""

    ways: frozenset[str] = ALL_WAYS  # those that fit every cell
    traits: set[str] = field(default_factory=set)
    units: set[str | None] = field(default_factory=set)  # one for each kind of cell, so empty if none had a value
    marks: Counter[str] = field(default_factory=Counter)  # the cells that stand for no value
    spans: dict[str, tuple[Any, Any]] = field(default_factory=dict)  # the least and greatest value or day, by way
    example: str | None = None  # a cell that can be read in two ways, else any with a value
    misfit: str | None = None  # the cell that left no way
    values: int = 0  # how many cells have one, where they are dates
    odd: int = 0  # how many have none and are no marks
    odd_cells: tuple[str, ...] = ()  # the first of those
    far_date: str | None = None  # one that may be a placeholder

    def __or__(self, other: "Evidence") -> "Evidence":
        spans = self.spans | other.spans
        for way in self.spans.keys() & other.spans.keys():
            ends = self.spans[way] + other.spans[way]
            spans[way] = min(ends), max(ends)
        ways = self.ways & other.ways
        return Evidence(
            ways,
            self.traits | other.traits,
            self.units | other.units,
            self.marks + other.marks,
            spans,
            self.example or other.example,
            self.misfit or other.misfit or (None if ways else other.example),
            self.values + other.values,
            self.odd + other.odd,
            tuple(dict.fromkeys(self.odd_cells + other.odd_cells))[:_ODD_SHOWN],
            self.far_date or other.far_date,
        )


Readings = dict[str, pa.Array]  # the batch under each way that fits


def survey(cells: pa.Array, ways: frozenset[str] = ALL_WAYS, stated: bool = False) -> tuple[Evidence, Readings]:
    """Tries `ways` on large strings or timestamps. Among dates, and cells of a `stated` type, some may be odd."""
    if not ways:
        return Evidence(ways), {}
    if pa.types.is_timestamp(cells.type):
        evidence, readings = Evidence(DATE_WAYS, {"stored"}), dict.fromkeys(DATE_WAYS, cells)
    else:
        evidence, readings = _strictly(cells, ways)
    if not evidence.ways and (stated or _may_be_dates(cells, ways)):
        misfit = evidence.misfit
        evidence, readings = _leniently(cells, ways if stated else ways & DATE_WAYS)
        evidence.misfit = evidence.misfit or misfit
        if not stated and evidence.odd > max(_MOST_ODD, len(cells) // 2) and len(evidence.odd_cells) == _ODD_SHOWN:
            return Evidence(frozenset(), misfit=misfit), {}  # prose, with a date here and there
    return evidence, readings


def _strictly(cells: pa.Array, ways: frozenset[str]) -> tuple[Evidence, Readings]:
    first = _first_value(cells)
    if first is not None and not ways & _meaning(first).values.keys():
        return Evidence(frozenset(), misfit=first), {}
    if first is not None and len(cells) > _FEW:
        if shortcut := _shortcut(cells, first, ways):
            return shortcut
        cleaned, marks = without_marks(pc.utf8_trim(cells, " "), COMMON_MARKS)
        if shortcut := _shortcut(cleaned, first.strip(" "), ways):
            shortcut[0].marks = marks
            return shortcut
        if _ISO.fullmatch(first):  # the lenient way is quicker, and comes to the same
            return Evidence(frozenset()), {}
    return _by_value(cells, ways)


def _may_be_dates(cells: pa.Array, ways: frozenset[str]) -> bool:
    if not ways & DATE_WAYS or ways <= DATE_WAYS:
        return bool(ways & DATE_WAYS)
    distinct = cells.slice(0, 5_000).unique().slice(0, _ODD_AT_FIRST + 1).to_pylist()
    texts = [text for text in distinct if text is not None][:_ODD_AT_FIRST]
    return any(DATE_WAYS & meaning(text).values.keys() for text in texts)


def _leniently(cells: pa.Array, ways: frozenset[str]) -> tuple[Evidence, Readings]:
    """Cells that fit none of `ways` are odd. Plain ISO dates among them still take the shortcut."""
    plain = pc.match_substring_regex(cells, f"^{_ISO.pattern}$")
    if ways <= DATE_WAYS and plain.true_count > _FEW:
        nothing = pa.scalar(None, cells.type)
        if shortcut := _shortcut(pc.if_else(plain, cells, nothing), cells.filter(plain)[0].as_py(), ways):
            evidence, readings = _by_value(pc.if_else(plain, nothing, cells), ways, lenient=True)
            both = {way: pc.coalesce(shortcut[1][way], values) for way, values in readings.items()}
            return evidence | shortcut[0], both
    return _by_value(cells, ways, lenient=True)


def _meaning(cell: str) -> Meaning:
    """A lone `t` or `f` is a truth value only in a column of nothing else, so layout does not see it as one."""
    return _LETTERS.get(cell) or meaning(cell)


def sample(cells: pa.Array) -> list[str]:
    """The first cells that are not missing."""
    texts = cells.slice(0, _SAMPLE).to_pylist()
    if not any(texts):
        texts = cells.drop_null().slice(0, _SAMPLE).to_pylist()
    present = (text for text in texts if text and (text.lstrip("-")[:1].isdigit() or not meaning(text).missing))
    return [text.strip(SPACES) for text in present]


def without_marks(cells: pa.Array, marks: tuple[str, ...]) -> tuple[pa.Array, Counter[str]]:
    """The cells with each of `marks` made missing, and how often each occurred."""
    marked = pc.is_in(cells, pa.array(marks, cells.type))
    if not marked.true_count:
        return cells, Counter()
    found = cells.filter(marked).value_counts().to_pylist()
    counts = Counter({entry["values"]: entry["counts"] for entry in found if entry["values"]})
    return pc.if_else(marked, pa.scalar(None, cells.type), cells), counts


def respelled_dates(cells: pa.Array) -> pa.Array:
    """`20240101` and `20240101093000` in ISO 8601."""
    cells = pc.utf8_trim(cells, SPACES)
    for compact, usual in _COMPACT:
        cells = pc.replace_substring_regex(cells, compact, usual)
    return cells


def end_bytes(cells: pa.Array) -> tuple[Any, Any, Any]:
    """NumPy views of an array of large strings: its bytes, and where each cell that is not null starts and stops."""
    _, offsets, data = cells.buffers()
    bounds = np.frombuffer(offsets, np.int64, len(cells) + 1, cells.offset * 8)
    starts, stops = bounds[:-1], bounds[1:]
    if cells.null_count:
        valid = cells.is_valid().to_numpy(zero_copy_only=False)
        starts, stops = starts[valid], stops[valid]
    return np.frombuffer(data or b"\0", np.uint8), starts, stops


def _first_value(cells: pa.Array) -> str | None:
    text = cells[0].as_py() if len(cells) else None
    return text if text and not meaning(text).missing else next(iter(sample(cells)), None)


def _shortcut(cells: pa.Array, first: str, ways: frozenset[str]) -> tuple[Evidence, Readings] | None:
    if unit := meaning(first).unit if ways & NUMBER_WAYS & meaning(first).values.keys() else None:
        return _with_unit(cells, first, unit, ways)
    try:
        if iso := _ISO.fullmatch(first):
            return _iso_dates(cells, first, iso[1], ways & DATE_WAYS)
        if _PLAIN.fullmatch(first):
            return _numbers(cells, first, ways & NUMBER_WAYS)
    except pa.ArrowInvalid:
        pass
    return None


def _with_unit(cells: pa.Array, first: str, unit: str, ways: frozenset[str]) -> tuple[Evidence, Readings] | None:
    """Plain numbers that all have one symbol, on the same side."""
    leads = first.startswith(unit)
    if (pc.starts_with if leads else pc.ends_with)(cells, unit).false_count:
        return None
    bare = pc.utf8_slice_codeunits(cells, len(unit)) if leads else pc.utf8_slice_codeunits(cells, 0, -len(unit))
    shortcut = _shortcut(bare, first.removeprefix(unit) if leads else first.removesuffix(unit), ways)
    if shortcut:
        shortcut[0].units = {unit}
    return shortcut


def _iso_dates(cells: pa.Array, first: str, zone: str | None, ways: frozenset[str]) -> tuple[Evidence, Readings] | None:
    if zone and pc.ends_with(cells, zone).false_count:
        return None
    values = cells.cast(pa.timestamp("us", "UTC" if zone else None)).view(pa.timestamp("us"))
    return Evidence(ways, units={zone}, example=first), dict.fromkeys(ways, values)


def _may_hold_codes(data: Any, starts: Any, stops: Any) -> bool:
    """Whether a cell starts as `007`, `0x1f` or `+81…` do, all of which Arrow would take for numbers."""
    first = data.take(starts, mode="clip")
    suspects = np.flatnonzero((first == ord("0")) | (first == ord("+")))
    if not len(suspects):
        return False
    second = data.take(starts[suspects] + 1, mode="clip")
    padded = (second >= ord("0")) & (stops[suspects] - starts[suspects] > 1)
    return bool((padded | (first[suspects] == ord("+"))).any())


def _numbers(cells: pa.Array, first: str, ways: frozenset[str]) -> tuple[Evidence, Readings] | None:
    data, starts, stops = end_bytes(cells)
    if _may_hold_codes(data, starts, stops):
        return None
    content = data[starts[0] : stops[-1]].tobytes()
    if any(letter in content for letter in (b"n", b"N", b"x", b"X", b" ")):  # "nan", "inf", "-0x1", "1 234"
        return None
    evidence = Evidence(ways, units={None}, example=first)
    separators = {mark for mark in DIGITS if mark.encode() in content}
    if not separators:
        readings = dict.fromkeys(ways, cells.cast(pa.int64()))
    else:
        readings = {}
        # A few cells rule a mark out sooner than a pass over all. Without a comma, the point needs no such pass.
        texts = cells.slice(0, _FEW).to_pylist()
        for mark in ways:
            found = (meaning(text) for text in texts if text)
            possible = separators == {mark} == {"."} or all(mark in cell.values or cell.missing for cell in found)
            if possible and (values := _under(mark, cells, separators)) is not None:
                readings[mark] = values
                evidence.traits |= {f"grouped {mark}"} if separators - {mark} else set()
                evidence.traits |= {f"fraction {mark}"} if mark in separators else set()
            elif possible:
                return None
        if len(readings) == 2:
            evidence.traits |= {"two-faced point" if mark == "." else "two-faced comma" for mark in separators}
            evidence.example = cells.filter(pc.match_substring(cells, min(separators)))[0].as_py()
            if pc.match_substring_regex(cells, "[0-9]{4}").true_count:
                evidence.traits.add("ungrouped")
    for values in {id(values): values for values in readings.values()}.values():
        numbers = values.drop_null().to_numpy() if values.null_count else values.to_numpy()
        least, greatest = numbers.min().item(), numbers.max().item()  # NumPy is several times as quick at this
        if max(-least, greatest) >= EXACT_IN_FLOAT:
            return None
        evidence.spans |= {way: (least, greatest) for way in readings if readings[way] is values}
    if not separators and any(max(-least, most) > 999 for least, most in evidence.spans.values()):
        evidence.traits.add("ungrouped")
    evidence.ways = frozenset(readings)
    return (evidence, readings) if readings else None


def _under(mark: str, cells: pa.Array, separators: set[str]) -> pa.Array | None:
    """The numbers under one decimal mark, if every cell is digits and separators that fit it."""
    if mark == "," or "," in separators:
        if pc.match_substring_regex(cells, f"^-?(?:{DIGITS[mark]})$").false_count:
            return None
        cells = pc.replace_substring(cells, GROUPING[mark][0], "")
        cells = pc.replace_substring(cells, ",", ".") if mark == "," else cells
    return cells.cast(pa.float64() if mark in separators else pa.int64())


def _by_value(cells: pa.Array, ways: frozenset[str], lenient: bool = False) -> tuple[Evidence, Readings]:
    """Asks what each distinct cell means."""
    evidence = Evidence(ways)
    encoded = cells.dictionary_encode()
    found = []
    marks, odd = {}, {}
    for index, text in enumerate(encoded.dictionary.to_pylist()):
        cell = _meaning(text)
        found.append(cell.values)
        if cell.missing:
            marks[index] = text.strip(SPACES)
            continue
        if lenient and ways.isdisjoint(cell.values):
            odd[index] = text
            continue
        if not evidence.ways <= cell.values.keys():
            evidence.ways = evidence.ways.intersection(cell.values)
            if not evidence.ways:
                return Evidence(evidence.ways, example=evidence.example, misfit=text), {}
        if "two values" not in evidence.traits:
            differs = len(set(cell.values.values())) > 1
            evidence.example = text if differs else evidence.example or text
            evidence.traits |= {"two values"} if differs else set()
        evidence.traits |= cell.traits
        # A bare zero goes with any unit.
        evidence.units.add(cell.unit if cell.unit or cell.values.get(".") != 0 else "")
    if marks or odd:
        counts = np.bincount(encoded.indices.drop_null().to_numpy())
        for index, mark in marks.items():
            evidence.marks += Counter({mark: int(counts[index])} if mark else {})
        evidence.odd, evidence.odd_cells = int(counts[list(odd)].sum()), tuple(odd.values())[:_ODD_SHOWN]
        if any(re.search(r"\d", text) for text in odd.values()):
            evidence.traits.add("odd digits")
    readings: Readings = {}
    for way in evidence.ways if "too long" not in evidence.traits else ():
        values: list[Any] = [cell.get(way) for cell in found]
        if "long" in evidence.traits and f"fraction {way}" in evidence.traits:
            continue
        readings[way] = pa.array(values, _type(way, evidence)).take(encoded.indices)
        present = [value for value in values if value is not None]
        if present and way in NUMBER_WAYS:
            evidence.spans[way] = min(present), max(present)
    return evidence, readings


def _type(way: str, evidence: Evidence) -> pa.DataType:
    if way in NUMBER_WAYS:
        return pa.float64() if f"fraction {way}" in evidence.traits else pa.int64()
    return pa.timestamp("us") if way in DATE_WAYS else pa.bool_()
