"""Chooses how to read each text column, from the evidence of all its cells and of the columns beside it."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from workbench.catalog.schema import ReadOptions
from workbench.catalog.values.candidate import Candidate
from workbench.catalog.values.cells import DATE_WAYS, GUARDED, NUMBER_WAYS, SPACES, meaning
from workbench.catalog.values.names import DATE_NAME, holds_identifiers, names_day, names_identifier
from workbench.catalog.values.numerals import CURRENCY
from workbench.catalog.values.survey import Evidence, Readings, end_bytes, without_marks
from workbench.catalog.values.unsorted import is_period, looks_like_date, sorts_as_text
from workbench.catalog.values.zones import common_zone

Doubt = Literal[
    "ambiguous dates",
    "ambiguous numbers",
    "unread dates",
    "periods",
    "codes",
    "identifiers",
    "rounded",
    "long",
    "units",
    "zones",
    "mixed",
]

# Counted among the marks that text lost, where its cells were tidied.
TRIMMED, COMPOSED, UNGUARDED = "trimmed", "composed", "unguarded"

_COMBINING = "[\u0300-\u036f\u3099\u309a]"
_NO_TEXT = ("NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "\\N", "#N/A")  # what programs write for missing text
_CODE = re.compile(r"[A-Z]{2,5}")  # among these, NA is Namibia or North America
_ROUNDED = re.compile(r"\d[.,]\d{1,5}E\+[12]\d")  # as a spreadsheet saves a long ID
_SERIAL_DAYS = (18_264, 55_153)  # 1950 to 2050
_SERIAL_1970 = 25_569


@dataclass(frozen=True)
class Rule:
    """How a column is stored. Rules that store it alike are equal."""

    way: str | None = None  # None keeps the text
    fraction: bool = False
    zone: str | None = None
    serial: bool = False  # numbers that count a spreadsheet's days
    credits_negative: bool = False  # as on a card's statement, where only they are marked
    keeps_text: bool = False  # cells with no value are kept in a further column
    missing: tuple[str, ...] = ()  # the marks that a text column loses
    unit: str | None = field(default=None, compare=False)
    assumed: bool = field(default=False, compare=False)  # its own cells allow another way
    settled: bool = field(default=False, compare=False)  # another date order or decimal mark would not give the same
    doubt: Doubt | None = field(default=None, compare=False)  # why values stay text


def choose(columns: Sequence[Candidate], options: ReadOptions, delimiter: str | None) -> list[Rule]:
    # A column whose cells fit only one way speaks for those beside it.
    free = [column for column in columns if _few_are_odd(column) and not names_identifier(column.name)]
    proven = {way for column in free if len(ways := _likely(column.evidence)) == 1 for way in ways}
    if delimiter == ";" and not proven & NUMBER_WAYS and any(map(_groups_by_points, columns)):
        proven.add(",")
    rules = [_choose(column, proven, options, delimiter) for column in columns]
    used = {mark for column, rule in zip(columns, rules, strict=True) if rule.way for mark in column.evidence.marks}
    marks = [mark for mark in _NO_TEXT if mark in used]
    for index, (column, rule) in enumerate(zip(columns, rules, strict=True)):
        if not rule.way:
            coded = all(_CODE.fullmatch(text) for text in column.sample)
            missing = [*column.stated.missing, *(mark for mark in marks if mark != "NA" or not coded)]
            rules[index] = Rule(missing=tuple(dict.fromkeys(missing)), doubt=rule.doubt)
        elif column.evidence.odd or "placeholders" in column.evidence.traits:
            rules[index] = replace(rule, keeps_text=True)
    return rules


def apply(rule: Rule, cells: pa.Array, readings: Readings) -> tuple[pa.Array, Counter[str]] | None:
    """A batch as it is stored, and the marks that its text lost; None if it breaks the rule."""
    if rule.way is None:
        return _text(cells, rule.missing)
    values = readings.get(rule.way)
    if values is None:
        return None
    if rule.serial:
        seconds = pc.round(pc.multiply(pc.subtract(values.cast(pa.float64(), safe=False), _SERIAL_1970), 86_400))
        values = pc.multiply(seconds.cast(pa.int64(), safe=False), 10**6).view(pa.timestamp("us"))
    elif rule.way in NUMBER_WAYS:
        if pa.types.is_floating(values.type) != rule.fraction:
            if not rule.fraction:
                return None
            values = values.cast(pa.float64(), safe=False)
        if rule.credits_negative:
            values = pc.if_else(pc.match_substring(cells, "cr", ignore_case=True), pc.negate(values), values)
    elif rule.zone:
        values = values.view(pa.timestamp("us", rule.zone))
    return values, Counter()


def is_tidy(cells: pa.Array, missing: tuple[str, ...]) -> bool:
    """Whether text is stored just as it is."""
    return _text(cells, missing)[0] is cells


def text_without_value(cells: pa.Array, values: pa.Array) -> pa.Array:
    """The text of those cells that have no value."""
    texts = pc.if_else(values.is_null(), cells, pa.scalar(None, cells.type)).cast(pa.large_string())
    return _text(pc.replace_substring_regex(texts, r" 00:00:00(\.0+)?$", ""), ())[0]


def _text(cells: pa.Array, missing: tuple[str, ...]) -> tuple[pa.Array, Counter[str]]:
    lost: Counter[str] = Counter()
    data, starts, stops = end_bytes(cells)
    ends = np.concatenate([data.take(starts, mode="clip"), data.take(stops - 1, mode="clip")])
    if (ends.view(np.int8) <= ord(" ")).any() or (starts == stops).any():  # bytes beyond ASCII are negative
        trimmed = pc.utf8_trim(cells, SPACES)
        if (starts == stops).any() or pc.equal(trimmed, pc.utf8_rtrim(cells, SPACES[-1])).false_count:
            lost[TRIMMED] = 1
        cells, missing = trimmed, ("", *missing)
    if (ends[: len(starts)] == ord("=")).any() and pc.match_substring_regex(cells, GUARDED).true_count:
        cells, missing = pc.replace_substring_regex(cells, GUARDED, r"\1"), ("", *missing)
        lost[UNGUARDED] = 1
    if len(starts) and data[starts[0] : stops[-1]].max(initial=0) > 127:
        decomposed = pc.match_substring_regex(cells, _COMBINING)
        if decomposed.true_count:  # as macOS stores them; they would not equal what anyone types
            cells = pc.if_else(decomposed, pc.utf8_normalize(cells, "NFC"), cells)
            lost[COMPOSED] = 1
    if missing:
        cells, marks = without_marks(cells, missing)
        lost += marks
    return cells, lost


def _choose(column: Candidate, proven: set[str], options: ReadOptions, delimiter: str | None) -> Rule:
    evidence, stated = column.evidence, column.stated
    if stated.type == "text":
        return Rule()
    if "stored" in evidence.traits:
        return Rule("ymd")
    if not evidence.ways or not (stated.type or _few_are_odd(column)):
        return Rule(doubt=_why_text(column))
    if not evidence.units and stated.type:
        return Rule(max(evidence.ways), fraction=stated.type == "number")
    if not evidence.units:  # no cell has a value, and a column of nothing but NA or x may mean just that
        dashes = evidence.marks and not any(mark.strip("-–—―.…") for mark in evidence.marks)
        return Rule(".", fraction=True) if dashes else Rule()
    if column.saved == "text" and not stated.type:
        return Rule()
    saved = column.saved if column.saved in evidence.ways else None
    if evidence.ways <= NUMBER_WAYS:
        return _number(column, proven & NUMBER_WAYS, stated.decimal or options.decimal or saved, delimiter)
    if evidence.ways <= DATE_WAYS:
        return _date(evidence, proven & DATE_WAYS, stated.date_order or options.date_order or saved)
    one_letter = len(evidence.traits & {"t", "f"}) == 1  # a column of nothing but f may be of women
    return Rule() if one_letter and not stated.type else Rule("boolean")


def _few_are_odd(column: Candidate) -> bool:
    """A word or two, such as `Pending`, may be in any number of rows."""
    evidence = column.evidence
    if 3 * evidence.odd <= evidence.values:
        return True
    statuses = len(evidence.odd_cells) <= 2 and "odd digits" not in evidence.traits
    return statuses and evidence.values > (0 if names_day(column.name) else 1)


def _why_text(column: Candidate) -> Doubt | None:
    """Of a column that no way fits. The first cell may have ruled all out, so the sample decides."""
    texts = column.sample
    values = [text for text in texts if meaning(text).values]
    share = 0.2 if column.evidence.odd and names_day(column.name) else 0.6
    if column.stated.type or len(values) >= share * len(texts) > 0:
        codes = {text for text in texts if text not in values and re.search(r"[A-Z]", text) and re.search(r"\d", text)}
        coded = names_identifier(column.name) or (len(codes) > 1 and all(map(str.isdigit, values)))
        return "identifiers" if coded and not column.stated.type else "mixed"
    if sum(map(looks_like_date, texts)) >= 0.6 * len(texts) > 0:
        return "unread dates"
    return "periods" if texts and all(map(is_period, texts)) and not sorts_as_text(texts) else None


def _labels(column: Candidate) -> Rule | None:
    """The rule for numbers that name things, if these do."""
    traits, texts = column.evidence.traits, column.sample
    if "code" in traits:
        return Rule(doubt="codes")
    if "accounting" in traits and all(re.fullmatch(r"[(（]\d\d?[)）]", text) for text in texts):
        return Rule()  # (1), (2), (3) number things; they are not debts
    if not traits & {"fraction .", "fraction ,"} or column.saved == "number":
        return None
    if any(map(_ROUNDED.fullmatch, texts)) and names_identifier(column.name):
        return Rule(doubt="rounded")
    if "odd exponent" in traits and not any("." in text or "," in text for text in texts):
        return Rule(doubt="identifiers")
    return (
        Rule(doubt="identifiers")
        if "fraction ." in traits and texts and holds_identifiers(column.name, texts)
        else None
    )


def _number(column: Candidate, proven: set[str], chosen: str | None, delimiter: str | None) -> Rule:
    evidence, traits = column.evidence, column.evidence.traits
    if not column.stated.type and (labels := _labels(column)):
        return labels
    units = evidence.units - {""}
    symbols = sorted(unit for unit in units if unit)
    # Money is often signed in the first row alone, but 0.5 beside 50% is another scale.
    if len(symbols) > 1 or (symbols and None in units and symbols[0] in "%‰"):
        return Rule(doubt="units")
    two_faced = len(evidence.ways) == 2 and bool(traits & {"two-faced point", "two-faced comma"})
    mark: str | None = max(evidence.ways)
    if two_faced:
        mark = chosen or _decimal_mark(traits, symbols, proven, delimiter)
        if mark is None:
            return Rule(doubt="ambiguous numbers")
    fraction = f"fraction {mark}" in traits
    if "too long" in traits or ("long" in traits and (fraction or "gaps" in traits or evidence.marks)):
        return Rule(doubt="long")  # pandas holds whole numbers with gaps as floats
    least, greatest = evidence.spans.get(mark or "", (0, 0))
    serial = _SERIAL_DAYS[0] <= least <= greatest <= _SERIAL_DAYS[1] and not symbols and DATE_NAME.search(column.name)
    serial = column.stated.type == "date" if column.stated.type else serial
    credits = "Cr" in traits and "Dr" not in traits and column.has_unsided()
    # In a comma-separated file, `1.234` and `"1,234"` with a decimal point are no assumption worth a note.
    usual = mark == "." and (delimiter == "," or (delimiter != ";" and "two-faced comma" not in traits))
    assumed = two_faced and not chosen and not usual
    unit, settled = symbols[0] if symbols else None, two_faced or len(evidence.ways) == 1
    return Rule(mark, fraction, None, bool(serial), credits, unit=unit, assumed=assumed, settled=settled)


def _groups_by_points(column: Candidate) -> bool:
    """Whether `1.230` stands beside `550`. What pads decimals with zeros would have written `550.000`."""
    return column.evidence.ways == NUMBER_WAYS and all(
        any(re.fullmatch(pattern, text) for text in column.sample) for pattern in (r"[1-9]\d{0,2}\.\d\d0", r"[1-9]\d\d")
    )


def _decimal_mark(traits: set[str], symbols: list[str], proven: set[str], delimiter: str | None) -> str | None:
    """The decimal mark of a column in which every separator is followed by three digits."""
    if {"two-faced point", "two-faced comma"} <= traits:
        return None if len(proven) != 1 else min(proven)
    seen, other = (".", ",") if "two-faced point" in traits else (",", ".")
    if len(proven) == 1:
        return min(proven)
    if delimiter != ";" and seen == ".":
        return "."
    if symbols and re.fullmatch(CURRENCY, symbols[0]):
        return other  # money has no third decimal
    if delimiter != ";" and "," not in proven:
        return "."
    if "ungrouped" in traits:
        return seen  # 1234 beside 1.234: thousands are not grouped here
    return None


def _date(evidence: Evidence, proven: set[str], chosen: str | None) -> Rule:
    if len(evidence.units) > 1 and None in evidence.units:
        return Rule(doubt="zones")
    zone = None if None in evidence.units else common_zone({unit for unit in evidence.units if unit})
    if "two values" not in evidence.traits or len(evidence.ways) == 1:
        return Rule(max(evidence.ways), zone=zone, settled=len(evidence.ways) == 1)
    if chosen in evidence.ways:
        return Rule(chosen, zone=zone, settled=True)
    ways = _likely(evidence)
    ways = ways if len(ways) == 1 else ways & proven
    return Rule(min(ways), zone=zone, assumed=True, settled=True) if len(ways) == 1 else Rule(doubt="ambiguous dates")


def _likely(evidence: Evidence) -> frozenset[str]:
    """The ways that fit, less those that nobody means. A column of codes or of blanks has none."""
    ways = evidence.ways if evidence.units and "code" not in evidence.traits else frozenset()
    if len(ways) > 1 and "ordered" in evidence.traits and ways <= evidence.spans.keys():
        if "dotted" in evidence.traits and "dmy" in ways:
            ways -= {"mdy"}  # no country writes the month first with points
        # Year first is the rarest order, so it stays a rival only where it draws the dates closer together.
        widths = {way: evidence.spans[way][1] - evidence.spans[way][0] for way in ways}
        if "ymd" in ways and len(ways) > 1 and widths.pop("ymd") >= min(widths.values()):
            ways -= {"ymd"}
    return ways
