"""Whether the whole numbers of an unnamed index are labels, such as years or counts, or only row numbers."""

from collections import deque
from collections.abc import Mapping
from typing import Any

import pandas as pd
from pandas.core.generic import NDFrame

from workbench.runtime.hooks import Hooks
from workbench.runtime.tables import Tables
from workbench.runtime.values import is_labelled

MOST_KEPT = 100
YEARS = range(1900, 2101)


class Labels:
    """Row numbers are what pandas gives unasked. So labels are those that the script was seen to make from values."""

    def __init__(self, hooks: Hooks, tables: Tables) -> None:
        self._hooks, self._tables = hooks, tables
        self._made: deque[tuple[Any, bool]] = deque(maxlen=MOST_KEPT)  # an index or a grouping; whether of labels
        self._unpacked: deque[pd.Series] = deque(maxlen=MOST_KEPT)  # into a dict, perhaps

    def watch(self) -> None:
        after = self._hooks.after
        after(pd.Series, "value_counts", lambda outcome, *a, **k: self._note(outcome.index))
        after(pd.DataFrame, "set_index", lambda outcome, *a, **k: self._note(outcome.index))
        after(NDFrame, "_set_axis", lambda _, data, axis, labels: self._given(data.index, labels))
        after(pd.Series, "to_dict items", lambda _, series, **k: self._unpacked.append(series.iloc[:1]))
        for owner in (pd.Series, pd.DataFrame):
            after(owner, "__init__", self._built, ("from_dict",))
            after(owner, "groupby", self._grouped)
            after(owner, "rename_axis", self._unnamed)
            after(owner, "reindex set_axis", lambda outcome, _, labels, **k: self._given(outcome.index, labels))
            after(owner, "reset_index", lambda outcome, *a, **k: self._made.append((outcome.index, False)))

    def are_labels(self, data: pd.Series | pd.DataFrame) -> bool:
        index = data.index
        if is_labelled(data):
            return True
        if index.empty or self._are_rows_of_a_table(data):
            return False
        for made, of_labels in reversed(self._made):
            known = made if isinstance(made, pd.Index) else made.result_index
            if pd.api.types.is_integer_dtype(known.dtype) and index.isin(known).all():
                return bool(of_labels)
        return len(index) > 1 and index.min() in YEARS and index.max() in YEARS

    def as_series(self, value: Any, depth: int = 0) -> Any:
        """`value`, with a series in place of each dict that was made from it. Only its names are of use."""
        if not isinstance(value, dict) or not value:
            return value
        label, figure = next(iter(value.items()))
        for series in reversed(self._unpacked) if pd.api.types.is_scalar(figure) else []:
            if series.index.name is not None and list(map(str, series.index)) == [str(label)]:
                return series
        return value if depth or len(value) > MOST_KEPT else {k: self.as_series(v, 1) for k, v in value.items()}

    def _are_rows_of_a_table(self, data: pd.Series | pd.DataFrame) -> bool:
        rows = data.index
        for name, column in [(data.name, data)] if isinstance(data, pd.Series) else list(data.items())[:3]:
            for whole in self._tables.columns_named(name):
                if rows.min() >= 0 and rows.max() < len(whole) and whole.iloc[rows].equals(column):
                    return True
        return False

    def _note(self, index: pd.Index) -> None:
        if index.name is None and pd.api.types.is_integer_dtype(index.dtype):
            self._made.append((index, True))

    def _given(self, index: pd.Index, labels: Any) -> None:
        """Another frame's index is what it was there, and `range(n)` numbers rows."""
        if not isinstance(labels, pd.Index) and not (isinstance(labels, range) and labels.start == 0):
            self._note(index)

    def _built(self, _: None, made: Any, data: Any = None, index: Any = None, *arguments: Any, **options: Any) -> None:
        if index is not None:
            self._given(made.index, index)
        elif isinstance(data, Mapping) and (made.ndim == 1 or isinstance(next(iter(data.values()), None), Mapping)):
            self._note(made.index)
        if isinstance(data, Mapping) and made.ndim == 2:
            self._note(made.columns)  # they may be turned into rows

    def _grouped(self, groups: Any, *arguments: Any, **options: Any) -> None:
        if groups.as_index and groups._grouper.names == [None] and groups.level is None:
            self._made.append((groups._grouper, True))

    def _unnamed(self, outcome: Any, data: Any, *arguments: Any, **options: Any) -> None:
        if data.index.name is not None:
            self._note(outcome.index)
