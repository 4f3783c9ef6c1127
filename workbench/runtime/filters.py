"""Filters that match nothing, by a misspelling or because the data lacks the value, and bounds in another unit."""

import re
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pandas.core.strings.accessor import StringMethods

from workbench.messages.message import Message, message, sentences
from workbench.runtime.hooks import EXPRESSIONS, MOST_FINDINGS, Hooks
from workbench.runtime.misuse import SAMPLE, is_text
from workbench.runtime.nearness import is_mentioned, near_values
from workbench.runtime.queries import BOUNDS, EQUALITIES, Query
from workbench.runtime.remote import Probed
from workbench.runtime.tables import Tables
from workbench.sandbox.script import Absent

FEW_VALUES = 15  # so few are listed
MOST_LISTED = 20  # values in one `isin`
FAR = 10  # times a column's largest value, or that much below its smallest


class Filters:
    def __init__(self, hooks: Hooks, tables: Tables) -> None:
        self.absent: dict[str, Absent] = {}
        self._hooks, self._tables = hooks, tables

    def watch(self) -> None:
        after = self._hooks.after
        after(pd.Series, "__eq__ eq", self._equal, EXPRESSIONS)
        after(pd.Series, "__ne__ ne", self._unequal, EXPRESSIONS)
        after(pd.Series, "__gt__ __ge__ __lt__ __le__ gt ge lt le", self._bounded, EXPRESSIONS)
        after(pd.Series, "isin", self._among, EXPRESSIONS)
        after(pd.Series, "map", self._mapped)
        after(pd.Series, "get", self._looked_up)
        after(pd.Series, "__contains__", self._sought)
        after(pd.Series, "mean median", self._aggregated, EXPRESSIONS)
        after(StringMethods, "startswith endswith", self._matched_an_end, EXPRESSIONS)
        after(StringMethods, "contains", self._searched, EXPRESSIONS)

    def queried(self, query: Query | Probed) -> None:
        wanted = {column.name for column, _ in query.tested(*(kind for kind in EQUALITIES if EQUALITIES[kind]))}
        for column, values in query.tested(*EQUALITIES):
            # DuckDB casts a text that is compared with anything else.
            alike = [value for value in values if isinstance(value, str) == is_text(column)]
            self._among(column.isin(alike), column, alike, wanted=column.name in wanted)
        for operator in ("~~", "~~*"):  # LIKE and ILIKE
            for column, patterns in query.tested(operator):
                self._liked(column, patterns, case=operator == "~~")
        for column, bounds in query.tested(*BOUNDS):
            for bound in bounds:
                self._bounded(column.notna(), column, bound)

    def _liked(self, column: pd.Series, patterns: list[str], *, case: bool) -> None:
        cells = pa.array(column)
        if any(pc.any(pc.match_like(cells, pattern, ignore_case=not case)).as_py() for pattern in patterns):
            return
        if any(pc.any(pc.match_like(cells, pattern, ignore_case=True)).as_py() for pattern in patterns):
            self._report(message("filter-like-case", pattern=repr(patterns[0][:200]), column=repr(column.name)))
        else:
            self._lacks(patterns[0].strip("%"), column, wanted=True)

    def _report(self, *parts: Message, suspicion: bool = False) -> None:
        self._hooks.report("filters", sentences(*parts), suspicion=suspicion)

    def _equal(self, outcome: pd.Series, column: pd.Series, other: Any) -> None:
        if isinstance(other, str | int | float) and not outcome.any():
            self._missed(other, column, wanted=True)

    def _unequal(self, outcome: pd.Series, column: pd.Series, other: Any) -> None:
        if isinstance(other, str | int | float) and outcome.all():
            self._missed(other, column, wanted=False)

    def _among(self, outcome: pd.Series, column: pd.Series, values: Any, wanted: bool = True) -> None:
        if isinstance(values, list | tuple | set) and len(values) <= MOST_LISTED:
            present = column[outcome].unique().tolist()
            for value in values:
                # A list of spellings, of which some match, is a script being careful.
                if isinstance(value, str | int | float) and value not in present and not near_values(value, present):
                    self._missed(value, column, wanted=wanted and not present)

    def _missed(self, value: str | float, column: pd.Series, *, wanted: bool) -> None:
        """`wanted`: the filter kept no row for lack of `value`. Otherwise it may only have been a precaution."""
        if column.empty:
            return
        if any(whole.dtype == column.dtype and (whole == value).any() for whole in self._wholes(column)):
            return  # the value exists, though not in these rows: a true zero
        lead = message("filter-no-row", column=repr(column.name), value=self._hooks.quoted(value))
        if self._misspelt(value, column.dropna().unique()[:50_000].tolist(), lead):
            return
        if isinstance(value, str) and pd.api.types.is_numeric_dtype(column):
            self._report(lead, message("filter-not-text", kind=str(column.dtype)))
        elif not isinstance(value, str) and is_text(column):
            self._report(lead, message("filter-is-text"))
        elif isinstance(value, str) and wanted and (other := self._column_with(value, column.name)):
            self._report(lead, message("filter-other-column", column=repr(other)))
        else:
            self._lacks(value, column, wanted=wanted)

    def _lacks(self, value: str | float, column: pd.Series, *, wanted: bool) -> None:
        """Note a value that the script spells out, if it is in no row of the data and the user would want to know."""
        script, text, wholes = self._hooks.script, str(value), self._wholes(column)
        asked = is_mentioned(text, script.question)
        if not (asked or (wanted and isinstance(value, str) and text in script.code and re.search(r"\w", text))):
            return
        if isinstance(value, str) and wholes and all(map(is_text, wholes)):
            # The script may have filtered the column, and then cut its texts or changed their case.
            changed = not column.dropna().head(SAMPLE).isin(pd.concat(wholes)).all()
            if changed and any(whole.str.contains(value, case=False, regex=False).any() for whole in wholes):
                return
        elif value == 0 or (len(column) not in map(len, wholes) and not _is_unchanged(column, wholes)):
            return
        values = pd.concat(wholes).dropna().unique()[: FEW_VALUES + 1].tolist() if is_text(wholes[0]) else []
        shown = script.show_values and 0 < len(values) <= FEW_VALUES
        hint = message("filter-values", values=tuple(map(self._hooks.quoted, values))) if shown else None
        if len(self.absent) < MOST_FINDINGS:
            self.absent.setdefault(text, Absent(str(column.name), text[:200], hint))

    def _misspelt(self, value: Any, present: list[Any], lead: Message) -> bool:
        if near := near_values(value, present):
            self._report(lead, message("filter-near", values=tuple(map(self._hooks.quoted, near))))
        return bool(near)

    def _mapped(self, outcome: pd.Series, column: pd.Series, mapping: Any, **options: Any) -> None:
        if isinstance(mapping, dict) and len(mapping) <= 50 and outcome.isna().any():
            present = set(column.dropna().unique().tolist())
            left_out = [value for value in present if value not in mapping][:SAMPLE]
            for key in mapping.keys() - present:
                lead = message("filter-no-row", column=repr(column.name), value=self._hooks.quoted(key))
                self._misspelt(key, left_out, lead)

    def _looked_up(self, outcome: Any, series: pd.Series, key: Any, *arguments: Any, **options: Any) -> None:
        if isinstance(key, str | int) and key not in series.index and series.index.name is not None:
            self._missed(key, series.index.to_series(), wanted=True)

    def _sought(self, outcome: bool, column: pd.Series, key: Any) -> None:
        if isinstance(key, str) and pd.api.types.is_integer_dtype(column.index) and is_text(column):
            self._report(message("filter-in-row-numbers"))

    def _matched_an_end(self, outcome: pd.Series, methods: Any, pat: str, **options: Any) -> None:
        if not outcome.any() and len(pat) > 2:
            texts = pd.concat(self._wholes(methods._orig) or [methods._orig]).str
            if not texts.contains(pat, case=False, regex=False).any():
                self._lacks(pat, methods._orig, wanted=True)
            elif not texts.contains(pat, regex=False).any():
                self._report(message("filter-other-case", pattern=self._hooks.quoted(pat)))

    def _searched(self, outcome: pd.Series, methods: Any, pat: str, *arguments: Any, **options: Any) -> None:
        if outcome.any():
            return
        column = pd.concat(self._wholes(methods._orig) or [methods._orig])
        if column.str.contains(pat, *arguments, **options).any():
            return
        if not column.str.contains(pat.strip(), case=False, regex=False).any():
            self._lacks(pat, column, wanted=True)
        elif methods._orig.dropna().head(SAMPLE).isin(column).all():
            self._report(message("filter-search-plainly", pattern=self._hooks.quoted(pat), column=repr(column.name)))

    def _bounded(self, outcome: pd.Series, column: pd.Series, bound: Any) -> None:
        if type(bound) not in (int, float) or bound <= 0 or column.dtype.kind not in "iuf" or len(column) < 2:
            return
        wholes = self._wholes(column) if outcome.sum() in (0, column.count()) else []
        low, high = min(each.min() for each in [column, *wholes]), max(each.max() for each in [column, *wholes])
        if wholes and high > 0 and (bound >= FAR * high or (bound != 1 and bound * FAR <= low)):
            span = f"{low:g} – {high:g}" if self._hooks.script.show_values else "…"
            said = message("filter-far-bound", column=repr(column.name), bound=self._hooks.quoted(bound), span=span)
            self._report(said, suspicion=True)

    def _aggregated(self, outcome: Any, column: pd.Series, *arguments: Any, **options: Any) -> None:
        if column.empty and self.absent:
            last = list(self.absent.values())[-1]
            self._report(sentences(last.said, last.hint), message("filter-statistic-of-nothing"))

    def _wholes(self, column: pd.Series) -> list[pd.Series]:
        """The column as each table has it, before the script's filters."""
        return self._tables.columns_named(column.name)

    def _column_with(self, value: str, beside: Any) -> str | None:
        """Another column of the same table that has `value`, unless the two share their kind of values."""
        for loaded, frame in self._tables.frames.items():
            table = self._tables.used[loaded]  # the frame may lack columns that the script does not name
            for name in table.column_names if beside in frame and value.strip() else []:
                if name == beside or table[name].type not in (pa.string(), pa.large_string()):
                    continue
                if ((other := table[name].to_pandas()) == value).any():
                    return None if other.dropna().isin(frame[beside].unique()).any() else str(name)
        return None


def _is_unchanged(column: pd.Series, wholes: list[pd.Series]) -> bool:
    return any(whole.dtype == column.dtype and column.head(SAMPLE).isin(whole).all() for whole in wholes)
