"""Values that are used as another type than they have, and titles or totals that are taken for rows."""

import os
import re
from typing import Any

import pandas as pd
from pandas.core.groupby.groupby import GroupBy

from workbench.catalog.values.unsorted import is_period, place_in_time
from workbench.messages.message import Message, message
from workbench.runtime.hooks import EXPRESSIONS, Hooks
from workbench.runtime.queries import Query
from workbench.runtime.tables import Tables
from workbench.runtime.totals import total_labels

NUMBER = re.compile(r"\s*+[$€£¥]?\s*+(-?\d[\d,]*+(?:\.\d++)?)\s*+[^\d\s]{0,5}\s*+")
QUOTED = re.compile(r"""(?<=['"])[^'"\n]{1,80}(?=['"])""")
CODE = re.compile(
    r"\d++(?!(?:[KMBLG]|[KMGT]B|KG|USD|EUR|GBP|JPY)$)[A-Z][A-Z\d-]*+"
)  # as 4999XX, which is no figure with a unit
PLACING = {"skiprows", "skipfooter", "header", "sheet_name"}
SAMPLE = 500  # values that decide what a text column holds
LISTS_ARE_MEANT = re.compile(r"(?i)combination|\bsets? of|\blists\b|組み?合わ?せ")


class Misuse:
    def __init__(self, hooks: Hooks, tables: Tables) -> None:
        self._hooks, self._tables = hooks, tables
        self._raw: list[tuple[pd.DataFrame, Message]] = []  # raw reads that have total rows

    def watch(self) -> None:
        after = self._hooks.after
        after(pd.Series, "sum cumsum", self._summed, EXPRESSIONS)
        after(pd.Series, "sum mean", self._totalled, EXPRESSIONS)
        after(GroupBy, "sum", self._summed, EXPRESSIONS)
        after(pd.Series, "sort_values max min idxmax idxmin", self._ordered, EXPRESSIONS)
        after(GroupBy, "max min", self._ordered, EXPRESSIONS)
        after(pd.DataFrame, "sort_values", self._sorted_frame)
        for owner in (pd.Series, pd.DataFrame):
            after(owner, "sort_index diff pct_change shift cumsum", self._in_sequence)
        after(pd.Series, "value_counts mode nunique", self._counted, EXPRESSIONS)
        after(pd.Series, "__add__", self._added, EXPRESSIONS)
        after(pd, "to_numeric", self._converted)
        after(pd, "read_csv read_excel", self._read_raw)

    def _summed(self, outcome: Any, data: Any, *arguments: Any, **options: Any) -> None:
        column = _sole_column(data)
        if _numbers_in(column):
            self._hooks.report("types", message("type-text-summed", column=repr(column.name)))

    def queried(self, query: Query) -> None:
        for column in query.ordered():
            self._ordered(None, column)
        for name, source in self._tables.sources.items():
            if any(source.totals) and (read := query.rows_read_whole(f"data/{source.files[0]}")) > source.rows:
                said = message("script-raw-read", read=read, file=source.files[0], rows=source.rows, table=repr(name))
                self._hooks.report("inputs_whole", said)
        for name, table in self._tables.used.items():
            if self._tables.has_totals(name, len(table)):
                for column in query.totalled_whole(table):
                    self._hooks.report("inputs_whole", message("script-totals-summed", column=repr(column)))

    def _totalled(self, outcome: Any, column: pd.Series, *arguments: Any, **options: Any) -> None:
        if any(column.name in frame and column.equals(frame[column.name]) for frame in self._tables.with_total_rows()):
            self._hooks.report("inputs_whole", message("script-totals-summed", column=repr(column.name)))
        for frame, said in self._raw:
            if column.name in frame and column.equals(frame[column.name]):
                self._hooks.report("inputs_whole", said)

    def _sorted_frame(self, outcome: Any, frame: pd.DataFrame, by: Any, **options: Any) -> None:
        self._ordered(outcome, frame[by[0] if isinstance(by, list) else by], **options)

    def _ordered(self, outcome: Any, data: Any, *arguments: Any, **options: Any) -> None:
        column = _sole_column(data)
        numbers = {} if options.get("key") else _numbers_in(column)
        if sorted(numbers.values()) != [numbers[text] for text in sorted(numbers)]:
            self._hooks.report("types", message("type-text-ordered", column=repr(column.name)))
        elif not options.get("key") and _sorts_out_of_time(column):
            self._hooks.report("types", message("type-times-ordered", column=repr(column.name)))

    def _in_sequence(self, outcome: Any, data: Any, *arguments: Any, **options: Any) -> None:
        """`groupby` sorts its labels unasked, and what follows may take that for the order of time."""
        labels = outcome.index[:SAMPLE].to_series()
        if is_text(labels) and labels.is_monotonic_increasing and _sorts_out_of_time(labels):
            self._hooks.report("types", message("type-times-ordered", column=repr(labels.name)))

    def _added(self, outcome: pd.Series, left: pd.Series, right: Any) -> None:
        if outcome.dtype == bool and (left & right).any():
            self._hooks.report("types", message("type-booleans-added"))

    def _counted(self, outcome: Any, column: pd.Series, *arguments: Any, **options: Any) -> None:
        cells = column.head(SAMPLE).dropna() if is_text(column) else column[:0]
        are_lists = len(cells) and cells.str.fullmatch(r"(?s)\[.*\]").all() and cells.str.contains(",").any()
        if are_lists and not LISTS_ARE_MEANT.search(self._hooks.script.question):
            self._hooks.report("types", message("type-whole-lists", column=repr(column.name)), suspicion=True)

    def _converted(self, outcome: pd.Series, column: pd.Series, *arguments: Any, **options: Any) -> None:
        lost = column[outcome.isna() & column.notna()]
        if is_text(column) and len(numbers := lost[lost.str.match(r"\s*[$€£¥(-]*\d")]):
            example = self._hooks.quoted(numbers.iloc[0])
            said = message("type-numbers-lost", count=len(numbers), column=repr(column.name), example=example)
            self._hooks.report("types", said, suspicion=all(map(CODE.fullmatch, numbers.head(SAMPLE))))

    def _read_raw(self, outcome: Any, path: Any, **options: Any) -> None:
        file = os.path.relpath(path, "data")
        found = [(name, source) for name, source in self._tables.sources.items() if source.files == [file]]
        if len(found) > 1:
            found = [(name, source) for name, source in found if name.endswith(f"/{options.get('sheet_name')}")]
        if len(found) != 1 or options.keys() & {"nrows", "chunksize"} or len(outcome) == found[0][1].rows:
            return
        [(name, source)] = found
        said = message("script-raw-read", read=len(outcome), file=file, rows=source.rows, table=repr(name))
        labels = total_labels(source.totals)
        quoted = set(QUOTED.findall(self._hooks.script.code.casefold()))
        # A script that says where the table is, or names its total, may well leave that out later.
        if options.keys() & PLACING or quoted & labels:
            if labels and len(outcome) > source.rows:
                self._raw.append((outcome, said))
        elif name not in self._tables.used:
            self._hooks.report("inputs_whole", said)


def is_text(column: pd.Series) -> bool:
    if column.dtype == object:
        return bool(pd.api.types.infer_dtype(column) == "string")
    return isinstance(column.dtype, pd.StringDtype)


def _sole_column(data: Any) -> pd.Series:
    """Raises `ValueError` if there are several."""
    data = data._obj_with_exclusions if isinstance(data, GroupBy) else data
    [column] = [data] if isinstance(data, pd.Series) else [column for _, column in data.items()]
    return column


def _sorts_out_of_time(column: pd.Series) -> bool:
    """Whether the sampled texts are all periods or times of day, whose order as text is not their order in time."""
    texts = sorted(column.head(10 * SAMPLE).dropna().unique()[:SAMPLE]) if is_text(column) else []
    return all(map(is_period, texts)) and texts != sorted(texts, key=place_in_time)


def _numbers_in(column: pd.Series) -> dict[str, float]:
    """The number in each sampled text, if the column is text and mostly holds numbers."""
    texts = column.head(10 * SAMPLE).dropna().unique()[:SAMPLE] if is_text(column) else []
    numbers = {text: float(match[1].replace(",", "")) for text in texts if (match := NUMBER.fullmatch(text))}
    return numbers if len(numbers) >= 0.7 * len(texts) else {}
