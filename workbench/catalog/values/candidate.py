"""A column while its type is open: what is said of it, and what its cells have shown."""

import re
from collections import Counter
from datetime import date

import pyarrow as pa
import pyarrow.compute as pc

from workbench.catalog.recipe import ColumnRecipe
from workbench.catalog.values import native
from workbench.catalog.values.cells import ALL_WAYS, DATE_WAYS, NUMBER_WAYS, SPACES, meaning
from workbench.catalog.values.names import holds_compact_dates, names_day
from workbench.catalog.values.placeholders import without_placeholders
from workbench.catalog.values.survey import Evidence, Readings, respelled_dates, sample, survey, without_marks

_WAYS_OF = {"number": NUMBER_WAYS, "date": DATE_WAYS, "boolean": frozenset({"boolean"}), "text": frozenset[str]()}


class Candidate:
    def __init__(self, name: str, first: pa.Array, stated: ColumnRecipe, saved: str | None) -> None:
        """`stated` is what a recipe says of it, and `saved` how a replay's or a model's own data was read."""
        self.name, self.stated, self.saved = name, stated, saved
        self.text_name = f"{name}_text"  # of the column that keeps its odd cells
        self.sample = sample(first) if native.is_text(first.type) else []
        dated = stated.type == "date" or (not stated.type and saved not in ("text", "number") and names_day(name))
        self._compact = dated and holds_compact_dates(self.sample)
        ways = DATE_WAYS if self._compact else _WAYS_OF.get(stated.type or "", ALL_WAYS)
        if stated.type == "date" and self.sample and all(_is_serial(text) for text in self.sample):
            ways = frozenset({"."})
        elif stated.type and (way := stated.decimal or stated.date_order) in ways:
            ways &= {way}
        self.evidence = Evidence(ways)

    def survey(self, cells: pa.Array) -> tuple[Evidence, Readings]:
        """Of a batch. The caller adds the evidence to the column's."""
        marks: Counter[str] = Counter()
        if self.stated.missing and native.is_text(cells.type):
            cells, marks = without_marks(pc.utf8_trim(cells, SPACES), self.stated.missing)
        cells = respelled_dates(cells) if self._compact else cells
        evidence, readings = survey(cells, self.evidence.ways, stated=bool(self.stated.type))
        if evidence.ways <= DATE_WAYS:
            _drop_placeholders(evidence, readings, self.stated.missing)
        evidence.marks.update(marks)
        if cells.null_count:
            evidence.traits.add("gaps")
        return evidence, readings

    @property
    def is_free(self) -> bool:
        """Whether nothing but its cells decides how it is read, and they may yet be plain numbers."""
        return "." in self.evidence.ways and not (self.stated.type or self.stated.missing or self._compact)

    def has_unsided(self) -> bool:
        """Whether some amounts have neither Dr nor Cr."""
        cells = map(meaning, self.sample)
        return any(any(cell.values.values()) and not cell.traits & {"Dr", "Cr"} for cell in cells)


def _drop_placeholders(evidence: Evidence, readings: Readings, marks: tuple[str, ...]) -> None:
    days = [day for mark in marks if isinstance(day := meaning(mark).values.get("ymd"), date)]
    distinct = {id(values): values for values in readings.values()}
    cleaned = {key: without_placeholders(values, days) for key, values in distinct.items()}
    for way, values in readings.items():
        readings[way], span, evidence.far_date = cleaned[id(values)]
        evidence.values = len(values) - values.null_count
        if span:
            evidence.spans[way] = span
        if readings[way].null_count > values.null_count:
            evidence.traits.add("placeholders")


def _is_serial(text: str) -> bool:
    return re.fullmatch(r"\d{5}(\.\d+)?", text) is not None


def is_open(name: str, first: pa.Array, stated: ColumnRecipe, saved: str | None) -> bool:
    """Whether a column of stored numbers is to be typed from its digits, as text is."""
    if not (pa.types.is_integer(first.type) or pa.types.is_floating(first.type)):
        return False
    if stated.type or stated.missing:
        return stated.type != "number" or bool(stated.missing)
    return not saved and names_day(name) and holds_compact_dates(sample(first.cast(pa.large_string())))
