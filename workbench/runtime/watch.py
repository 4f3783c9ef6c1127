"""Watches what a script really does with pandas and SQL: its filters, joins, sorts, sums and raw reads."""

import contextlib
import functools
import os
import re
import sys
from collections.abc import Callable
from types import FrameType
from typing import Any

import pandas as pd
from pandas.core.groupby.groupby import GroupBy
from pandas.core.reshape.merge import _MergeOperation
from pandas.core.strings.accessor import StringMethods

from workbench.messages.message import Message, message
from workbench.runtime.failures import SCRIPT_FILE
from workbench.runtime.joins import join_problem
from workbench.runtime.nearness import near_values
from workbench.runtime.queries import Query
from workbench.runtime.tables import Tables
from workbench.sandbox.finding import WHOLE_LISTS, CheckName, Finding

NUMBER = re.compile(r"\s*[$€£¥]?\s*(-?\d[\d,]*(?:\.\d+)?)\s*[^\d\s]{0,5}\s*")
SAMPLE = 500  # values that decide whether a text column holds numbers
MOST_FINDINGS = 5
MOST_STEPS = 12  # of the flow
FEW_VALUES = 15  # so few are listed
MOST_QUERIED_ROWS = 2_000_000  # a larger table is not loaded for the sake of checking a query
WATCHED_THROUGH = (None, "query", "eval", "merge", "join", "aggregate")


class Watch(contextlib.ExitStack):
    """While entered, collects findings about the pandas calls that the script itself makes."""

    def __init__(self, tables: Tables, show_values: bool) -> None:
        super().__init__()
        self.findings: list[Finding] = []
        self.unmatched: dict[str, str] = {}  # no fault in itself: a count may truly be zero
        self.flow: dict[tuple[str, int], Message] = {}
        self._tables = tables
        self._show_values = show_values
        self._busy = False

    def __enter__(self) -> "Watch":
        for name in ("__eq__", "eq"):
            self._after(pd.Series, name, lambda out, column, other: self._filtered(column, [other], out.any()))
        for name in ("__ne__", "ne"):
            self._after(pd.Series, name, lambda out, column, other: self._filtered(column, [other], not out.all()))
        self._after(pd.Series, "map", self._mapped)
        self._after(pd.Series, "get", self._looked_up)
        self._after(pd.Series, "__contains__", self._sought)
        for name in ("startswith", "endswith"):
            self._after(StringMethods, name, self._matched_an_end)
        self._after(pd.Series, "isin", self._tested_membership)
        self._after(StringMethods, "contains", self._searched)
        self._after(_MergeOperation, "get_result", self._joined)
        for name in ("mean", "median"):
            self._after(pd.Series, name, self._aggregated)
        for name in ("sum", "cumsum"):
            self._after(pd.Series, name, lambda _, column, *a, **k: self._summed(column))
        self._after(GroupBy, "sum", lambda _, groups, *a, **k: self._summed(groups._obj_with_exclusions))
        for name in ("sort_values", "max", "min", "idxmax", "idxmin"):
            self._after(pd.Series, name, lambda _, column, *a, **k: self._ordered(column, k.get("key")))
        for name in ("max", "min"):
            self._after(GroupBy, name, lambda _, groups, *a, **k: self._ordered(groups._obj_with_exclusions, None))
        self._after(pd.DataFrame, "sort_values", self._sorted_frame)
        for name in ("value_counts", "mode", "nunique"):
            self._after(pd.Series, name, lambda _, column, *a, **k: self._counted(column))
        self._after(pd.Series, "__add__", self._added)
        self._after(pd, "to_numeric", self._converted)
        for name in ("read_csv", "read_excel"):
            self._after(pd, name, self._read_raw)
        for owner in (pd.DataFrame, pd.Series):
            self._after(owner, "__getitem__", self._masked)
            for name in ("dropna", "drop_duplicates"):
                self._after(owner, name, functools.partial(self._kept, name))
        return self

    def aside(self, compute: Callable[[], Any]) -> Any:
        busy, self._busy = self._busy, True
        try:
            return compute()
        finally:
            self._busy = busy

    def _masked(self, outcome: Any, data: Any, key: Any) -> None:
        if isinstance(key, pd.Series) and key.dtype == bool:
            self._kept("filter", outcome, data)

    def _kept(self, step: str, outcome: Any, data: Any, *arguments: Any, **options: Any) -> None:
        self._step("flow-kept", step=step, kept=len(outcome), rows=len(data))

    def _step(self, code: str, **values: Any) -> None:
        frame = sys._getframe()
        while frame.f_back and frame.f_code.co_filename != SCRIPT_FILE:
            frame = frame.f_back
        if len(self.flow) < MOST_STEPS:
            self.flow.setdefault((code, frame.f_lasti), message(code, line=str(frame.f_lineno), **values))

    def sql(self, query: str) -> pd.DataFrame:
        """A script's `sql`: the rows of the query, whose filters and joins are checked too."""
        rows = self._tables.sql(query)
        with contextlib.suppress(Exception):  # the query has run; a check that cannot follow it must not fail it
            self._queried(Query(self._tables.parse(query), self._queried_table))
        return rows

    def _queried_table(self, alias: str) -> pd.DataFrame | None:
        name = self._tables.sql_names.get(alias)
        return self._tables.load(name) if name and self._tables.sources[name].rows <= MOST_QUERIED_ROWS else None

    def _queried(self, query: Query) -> None:
        for column, texts in query.compared():
            if _is_text(column):  # DuckDB casts a text that is compared with anything else
                self._tested_membership(column.isin(texts), column, texts)
        for column, patterns in query.searched():
            likes = "|".join(re.escape(pattern).replace("%", ".*").replace("_", ".") for pattern in patterns)
            if not column.str.fullmatch(likes).any() and column.str.fullmatch(likes, case=False).any():
                self._report("filters", f"LIKE {patterns[0]!r} matched nothing in {column.name!r}. Use ILIKE.")
        for left, right in query.totalled_joins():
            self._check_join(left, right, "inner")

    def _after(self, owner: Any, name: str, look: Callable[..., None]) -> None:
        """Call `look(outcome, *arguments)` after each call of `owner.name`."""
        original = getattr(owner, name)

        @functools.wraps(original)
        def watched(*arguments: Any, **options: Any) -> Any:
            if self._busy or not _called_by_script():
                return original(*arguments, **options)
            self._busy = True
            try:
                outcome = original(*arguments, **options)
                # A script may call these with anything; what a check cannot make sense of is not its business.
                with contextlib.suppress(TypeError, ValueError, KeyError, AttributeError):
                    look(outcome, *arguments, **options)
                return outcome
            finally:
                self._busy = False

        setattr(owner, name, watched)
        self.callback(setattr, owner, name, original)

    def _report(self, check: CheckName, text: str) -> None:
        finding = Finding(check, Message(text), suspicion=text.startswith(WHOLE_LISTS))
        if finding not in self.findings and len(self.findings) < MOST_FINDINGS:
            self.findings.append(finding)

    def _tested_membership(self, outcome: pd.Series, column: pd.Series, values: Any) -> None:
        if isinstance(values, list | tuple | set) and len(values) <= 20:
            present = set(column[outcome].unique())
            absent = [value for value in values if value not in present]
            # A list of spellings, of which some match, is a script being careful.
            self._filtered(column, [v for v in absent if not near_values(v, list(present))], False)

    def _mapped(self, outcome: pd.Series, column: pd.Series, mapping: Any, **options: Any) -> None:
        if isinstance(mapping, dict) and len(mapping) <= 50 and outcome.isna().any():
            present = set(column.dropna().unique())
            left_out = [value for value in present if value not in mapping][:SAMPLE]
            for key in mapping.keys() - present:
                self._misspelt(key, left_out, f"The key {key!r} of the mapping matched no row of {column.name!r}.")

    def _looked_up(self, outcome: Any, series: pd.Series, key: Any, *arguments: Any, **options: Any) -> None:
        if isinstance(key, str) and key not in series.index and series.index.name is not None:
            labels = series.index.to_series()
            if not (self._whole(labels) == key).any():
                self._misspelt(key, labels.iloc[:SAMPLE].tolist(), f"There is no label {key!r} in {labels.name!r}.")

    def _sought(self, outcome: bool, column: pd.Series, key: Any) -> None:
        if isinstance(key, str) and pd.api.types.is_integer_dtype(column.index) and _is_text(column):
            self._report("filters", "`in` looks among a column's row numbers, not its values. Use (column == x).any().")

    def _misspelt(self, value: Any, present: list[Any], lead: str) -> bool:
        if near := near_values(value, present):
            shown = ", ".join(repr(v)[:80] for v in near) if self._show_values else "it, spelt another way"
            self._report("filters", f"{lead} The column has {shown}. Use the data's own spelling and type.")
        return bool(near)

    def _matched_an_end(self, outcome: pd.Series, methods: Any, pat: str, **options: Any) -> None:
        if not outcome.any() and len(pat) > 2:
            texts = self._whole(methods._orig).str
            if not texts.contains(pat, regex=False).any() and texts.contains(pat, case=False, regex=False).any():
                self._report("filters", f"The search for {pat!r} matched nothing. The data has it in another case.")

    def _searched(self, outcome: pd.Series, methods: Any, pat: str, *arguments: Any, **options: Any) -> None:
        if outcome.any():
            return
        column = self._whole(methods._orig)
        if column.str.contains(pat, *arguments, **options).any():
            return
        lead = f"The search for {pat!r} in {column.name!r} matched nothing."
        if column.str.contains(pat.strip(), case=False, regex=False).any():
            self._report("filters", f"{lead} It does match with case=False, regex=False.")
        else:
            self._missed(pat, column, lead)

    def _filtered(self, column: pd.Series, wanted: list[Any], matched: bool) -> None:
        if matched or column.empty:
            return
        for value in wanted:
            if not isinstance(value, str | int | float):
                continue
            whole = self._whole(column)
            if whole.dtype == column.dtype and (whole == value).any() and len(whole) > len(column):
                continue  # the value exists, though not in these rows: a true zero
            lead = f"The comparison of {column.name!r} with {value!r} matched no row."
            if self._misspelt(value, column.dropna().unique()[:50_000].tolist(), lead):
                continue
            if isinstance(value, str) and pd.api.types.is_numeric_dtype(column):
                self._report("filters", f"{lead} The column is {column.dtype}, not text.")
            elif not isinstance(value, str) and _is_text(column):
                self._report("filters", f"{lead} The column is text: compare it with one of its values.")
            elif isinstance(value, str) and (other := self._column_with(value, column.name)):
                self._report("filters", f"{lead} That value is in the column {other!r}.")
            elif isinstance(value, str):
                self._missed(value, whole, lead)

    def _missed(self, text: str, column: pd.Series, lead: str) -> None:
        values = column.dropna().unique()[: FEW_VALUES + 1].tolist()
        known = f" Its values are {values}." if self._show_values and len(values) <= FEW_VALUES else ""
        if len(self.unmatched) < MOST_FINDINGS:
            self.unmatched[text] = f"{lead}{known[:400]}"

    def _aggregated(self, outcome: Any, column: pd.Series, *arguments: Any, **options: Any) -> None:
        if column.empty and self.unmatched:
            self._report("filters", f"{list(self.unmatched.values())[-1]} A statistic of no rows was then used.")

    def _whole(self, column: pd.Series) -> pd.Series:
        """The column as it was loaded, before the script's filters."""
        return next((frame[column.name] for frame in self._tables.frames.values() if column.name in frame), column)

    def _column_with(self, value: str, beside: Any) -> str | None:
        """Another column of the same table that has `value`, unless the two share their kind of values."""
        for frame in self._tables.frames.values():
            for name, other in frame.items() if beside in frame and value.strip() else []:
                if name != beside and _is_text(other) and (other == value).any():
                    return None if other.dropna().isin(frame[beside].unique()).any() else str(name)
        return None

    def _joined(self, outcome: pd.DataFrame, join: Any) -> None:
        self._step("flow-joined", left=len(join.left), right=len(join.right), rows=len(outcome))
        if join.left_index and join.right_index and join.left.index.nlevels == join.right.index.nlevels == 1:
            self._check_join([join.left.index], [join.right.index], join.how)
        else:
            self._check_join(join.left_join_keys, join.right_join_keys, join.how)

    def _check_join(self, left_keys: list[Any], right_keys: list[Any], how: str) -> None:
        whole = {source.rows for source in self._tables.sources.values()}
        if problem := join_problem(left_keys, right_keys, how, whole):
            self._report("joins", problem)

    def _summed(self, data: pd.Series | pd.DataFrame) -> None:
        for column in [data] if isinstance(data, pd.Series) else [column for _, column in data.items()]:
            if _numbers_in(column) is not None and (column is data or data.shape[1] == 1):
                self._text_as_numbers(column, "summed, which joins the texts together")

    def _sorted_frame(self, outcome: Any, frame: pd.DataFrame, by: Any, **options: Any) -> None:
        self._ordered(frame[by[0] if isinstance(by, list) else by], options.get("key"))

    def _ordered(self, column: Any, key: Any) -> None:
        numbers = _numbers_in(column) if key is None and isinstance(column, pd.Series) else None
        if numbers and sorted(numbers.values()) != [numbers[text] for text in sorted(numbers)]:
            self._text_as_numbers(column, "ordered as text, where '9' comes after '10'")

    def _added(self, outcome: pd.Series, left: pd.Series, right: Any) -> None:
        if outcome.dtype == bool and (left & right).any():
            self._report(
                "types", "Adding two columns of True and False gave `or`, not a count. Use .astype(int) on each."
            )

    def _counted(self, column: pd.Series) -> None:
        cells = column.head(SAMPLE).dropna() if _is_text(column) else column[:0]
        if len(cells) and cells.str.fullmatch(r"(?s)\[.*\]").all() and cells.str.contains(",").any():
            items = """.str.strip('[]').str.split(',').explode().str.strip(' "\\'').loc[lambda item: item != '']"""
            self._report("types", f"{WHOLE_LISTS} of {column.name!r}. Count the items of df[{column.name!r}]{items}")

    def _converted(self, outcome: pd.Series, column: pd.Series, *arguments: Any, **options: Any) -> None:
        lost = column[outcome.isna() & column.notna()]
        if _is_text(column) and len(numbers := lost[lost.str.match(r"\s*[$€£¥(-]*\d")]):
            example = f", such as {numbers.iloc[0][:60]!r}" if self._show_values else ""
            problem = (
                f"pd.to_numeric turned {len(numbers)} cells of {column.name!r} that hold a number into NaN{example}"
            )
            advice = r"Take the number out first: .str.replace(',', '').str.extract(r'(-?[\d.]+)')[0].astype(float)"
            self._report("types", f"{problem}. {advice}")

    def _text_as_numbers(self, column: pd.Series, what: str) -> None:
        advice = "Take off any unit and convert it to numbers first."
        self._report("types", f"The column {column.name!r} holds numbers as text, and was {what}. {advice}")

    def _read_raw(self, outcome: Any, path: Any, **options: Any) -> None:
        if options.keys() & {"nrows", "chunksize", "skiprows", "skipfooter", "header", "sheet_name"}:
            return
        file = os.path.relpath(path, "data")
        found = [(name, source) for name, source in self._tables.sources.items() if source.files == [file]]
        if len(found) == 1 and len(outcome) != found[0][1].rows and found[0][0] not in self._tables.used:
            name, source = found[0]
            problem = f"pandas read {len(outcome)} rows from {file}, but its table has {source.rows}"
            self._report("inputs_whole", f"{problem}: the rest are titles, totals or notes. Use load({name!r}).")


def _called_by_script() -> bool:
    """Directly, or through `query`, `merge` or `agg`; not by a library for its own ends."""
    frame: FrameType | None = sys._getframe(2)
    through = None
    while frame and frame.f_globals.get("__name__", "").startswith("pandas."):
        through, frame = frame.f_code.co_name, frame.f_back
    return frame is not None and frame.f_code.co_filename == SCRIPT_FILE and through in WATCHED_THROUGH


def _is_text(column: pd.Series) -> bool:
    if column.dtype == object:
        return bool(pd.api.types.infer_dtype(column) == "string")
    return isinstance(column.dtype, pd.StringDtype)


def _numbers_in(column: pd.Series) -> dict[str, float] | None:
    """The number in each sampled text, if the column is text and mostly holds numbers."""
    if not _is_text(column):
        return None
    texts = column.head(10 * SAMPLE).dropna().unique()[:SAMPLE]
    numbers = {text: float(match[1].replace(",", "")) for text in texts if (match := NUMBER.fullmatch(text))}
    return numbers if numbers and len(numbers) >= 0.7 * len(texts) else None
