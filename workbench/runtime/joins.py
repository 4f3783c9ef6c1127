"""Joins that lose most rows, and totals that count a row more than once because a join repeated it."""

import re
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from pandas.core.groupby.groupby import GroupBy
from pandas.core.reshape.merge import _CrossMergeOperation, _MergeOperation

from workbench.messages.message import message
from workbench.runtime.hooks import Hooks
from workbench.runtime.queries import Query, Repeat
from workbench.runtime.remote import Probed
from workbench.runtime.tables import Tables

MOST_TRACED = 200  # columns
MOST_FOLLOWED_ROWS = 200_000  # of a query's result; it is run again for each column
TOTALLED_THROUGH = ("aggregate", "pivot_table", "transform", "sum", "mean")
# What is looked up so as to count once for each row that has it. This only softens a veto.
PER_ROW = re.compile(
    r"(?i)price|rate|unit|cost|fare|weight|duration|length|minutes|seconds|points|score|calories|distance|(?<![a-z])per"
    r"|単価|価格|原価|料金|率|重|時間|点|距離"
)


@dataclass
class _Traced:
    """A column after a join, and the row that each of its values came from."""

    values: pd.Series
    rows: np.ndarray
    looked_up: bool  # as in `Repeat`
    written: bool  # its table is a few rows that the script wrote out


class Joins:
    def __init__(self, hooks: Hooks, tables: Tables) -> None:
        self._hooks, self._tables = hooks, tables
        self._traced: deque[_Traced] = deque(maxlen=MOST_TRACED)

    def watch(self) -> None:
        after = self._hooks.after
        after(_MergeOperation, "_reindex_and_concat", self._joined, ("merge", "join"))
        for way in ("sum", "mean"):
            for owner in (pd.Series, pd.DataFrame, GroupBy):
                after(owner, way, lambda _, data, *a, way=way, **k: self._totalled(way, data, k), TOTALLED_THROUGH)
        after(pd.DataFrame, "reset_index set_index rename", self._relabelled)
        after(pd.Series, "__add__ __sub__", self._combined)

    def queried(self, query: Query | Probed) -> None:
        selects: list[Any] = query.selects
        for place, select in enumerate(selects):
            for repeat in query.repeats(select, self._first_rows):
                self._repeated(repeat)
            for part, (left, right, matched, matching, pairs) in enumerate(query.joined(select)):
                self._flow(left, right, matched, matching, pairs, 100 * place + part)
                multiplied = pairs > max(matched, matching) and query.kept(select)[0] > max(matched, matching)
                if multiplied and not query.joins_itself(select):
                    self._multiplied(left, right, pairs)

    def follow(self, rows: pd.DataFrame, query: Query) -> None:
        """Trace the columns that the script names from a query's `rows` into pandas."""
        for name, column in _numeric(rows) if query.selects and len(rows) <= MOST_FOLLOWED_ROWS else []:
            if name in self._hooks.script.code and (first := query.first_rows(name, rows)):
                self._traced.append(_Traced(column, *first, written=False))

    def _first_rows(self, column: pd.Series) -> tuple[np.ndarray, bool] | None:
        traced = self._find(column)
        return (traced.rows, traced.looked_up) if traced and not traced.written else None

    def _joined(self, outcome: pd.DataFrame, join: Any, _: Any, *indexers: Any) -> None:
        """`indexers` give each side's row for each row of `outcome`: -1 for none, and None for all as they are."""
        ours, theirs = (np.arange(len(outcome)) if rows is None else rows for rows in indexers[:2])
        both = (ours >= 0) & (theirs >= 0)
        left, right = np.bincount(ours[both], minlength=1), np.bincount(theirs[both], minlength=1)
        matched, matching = int(np.count_nonzero(left)), int(np.count_nonzero(right))
        self._flow(len(join.left), len(join.right), matched, matching, int(both.sum()), 0)
        crossed = isinstance(join, _CrossMergeOperation)
        many = ((left[ours[both]] > 1) & (right[theirs[both]] > 1)).any()
        if many and not crossed and not _same_rows(join.orig_left, join.orig_right):
            self._multiplied(len(join.left), len(join.right), int(both.sum()))
        # Joining to a filtered table is a way to filter, so few matches on one side alone mean nothing.
        if matched < len(join.left) / 2 and matching < len(join.right) / 2 and join.left_join_keys:
            self._lost(join, matched, matching)
        for side, rows, suffix in ((join.left, ours, join.suffixes[0]), (join.right, theirs, join.suffixes[1])):
            looked_up = side is join.right and bool(left.max() <= 1)
            repeats = (left if side is join.left else right).max() > 1
            for name, column in _numeric(side):
                label = name if name in outcome else f"{name}{suffix}"
                if before := self._find(column):
                    first = np.where(rows >= 0, before.rows[rows], -1)
                    self._traced.append(
                        _Traced(outcome[label], first, before.looked_up and not repeats, before.written)
                    )
                elif repeats:
                    written = looked_up and not self._tables.columns_named(name) and len(side) <= 50
                    written = written and all(str(value) in self._hooks.script.code for value in column.tolist())
                    self._traced.append(_Traced(outcome[label], rows, looked_up, written))

    def _flow(self, left: int, right: int, matched: int, matching: int, pairs: int, part: int) -> None:
        self._hooks.step(
            message("flow-joined", left=left, right=right, matched=matched, matching=matching, rows=pairs), part
        )

    def _multiplied(self, left: int, right: int, pairs: int) -> None:
        self._hooks.report("joins", message("join-many-to-many", left=left, right=right, rows=pairs), suspicion=True)

    def _lost(self, join: Any, matched: int, matching: int) -> None:
        sizes = {"left": len(join.left), "right": len(join.right), "matched": matched, "matching": matching}
        (ours, ours_respelt), (theirs, theirs_respelt) = _keys(join.left_join_keys), _keys(join.right_join_keys)
        if len(ours_respelt & theirs_respelt) > len(ours & theirs):
            self._hooks.report("joins", message("join-keys-spelt-apart", **sizes))
        elif {len(join.left), len(join.right)} <= {source.rows for source in self._tables.sources.values()}:
            self._hooks.report("joins", message("join-few-matches", **sizes), suspicion=True)

    def _find(self, column: pd.Series) -> _Traced | None:
        """The first rows of `column`, if it holds rows of a joined column as they were."""
        for traced in reversed(self._traced):
            known = traced.values
            if known.name not in (column.name, None) or known.index.names != column.index.names or column.empty:
                continue
            if column.index.equals(known.index):
                places = np.arange(len(known))
            elif not known.index.is_unique or (_is_renumbered(column) and column.nunique() == 1):
                continue
            else:
                places = known.index.get_indexer(column.index)
            if places.min() >= 0 and np.array_equal(_floats(known)[places], _floats(column)):
                return _Traced(column, traced.rows[places], traced.looked_up, traced.written)
        return None

    def _relabelled(self, outcome: pd.DataFrame, frame: pd.DataFrame, *arguments: Any, **options: Any) -> None:
        for name, column in _numeric(frame) if self._traced else []:
            label = name if name in outcome else outcome.columns[frame.columns.get_loc(name)]
            if traced := self._find(column):
                self._traced.append(_Traced(outcome[label], traced.rows, traced.looked_up, traced.written))

    def _combined(self, outcome: pd.Series, *operands: Any) -> None:
        """A difference of two columns is repeated as they are. It has no name until the script gives it one."""
        for operand in operands if self._traced else []:
            traced = self._find(operand) if isinstance(operand, pd.Series) else None
            if traced and not traced.looked_up and outcome.index.equals(operand.index):
                self._traced.append(_Traced(outcome.rename(None), traced.rows, False, False))

    def _totalled(self, way: str, data: Any, options: dict[str, Any]) -> None:
        if not self._traced or options.get("axis") in (1, "columns"):
            return
        grouped = isinstance(data, GroupBy)
        table = data._obj_with_exclusions if grouped else data
        for name, column in _numeric(table):
            # Of a whole frame's totals, the script may go on to use only some.
            if (table.ndim == 1 or str(name) in self._hooks.script.code) and (traced := self._find(column)):
                groups = data.ngroup().to_numpy() if grouped else 0
                taken = pd.DataFrame({"group": groups, "row": traced.rows})
                counts = taken[(traced.rows >= 0) & (_floats(column) != 0)].value_counts(sort=False)
                uneven = counts.groupby(level="group").nunique().max() > 1
                if counts.max() > 1 and (way == "sum" or uneven) and not traced.written:
                    self._repeated(Repeat(str(name or "…"), way, int(counts.sum()), len(counts), traced.looked_up))

    def _repeated(self, repeat: Repeat) -> None:
        said = message("join-repeated", column=repeat.column, total=repeat.way, rows=repeat.rows, once=repeat.distinct)
        may_be_meant = repeat.looked_up and (repeat.way == "mean" or PER_ROW.search(repeat.column) is not None)
        self._hooks.report("joins", said, suspicion=may_be_meant)


def _numeric(data: pd.DataFrame | pd.Series) -> Iterator[tuple[Any, pd.Series]]:
    columns = [(data.name, data)] if isinstance(data, pd.Series) else data.items()
    return ((name, column) for name, column in columns if column.dtype.kind in "iuf")


def _floats(column: pd.Series) -> np.ndarray:
    """With 0 for a gap, as a script may have filled it."""
    return np.asarray(column.to_numpy(dtype=float, na_value=0))


def _is_renumbered(column: pd.Series) -> bool:
    return bool(column.index.equals(pd.RangeIndex(len(column))))


def _same_rows(left: pd.DataFrame, right: pd.DataFrame) -> bool:
    """Pairs within groups are what a table is joined to itself for. One side may have other names for its columns."""
    if left.shape != right.shape:
        return False
    return all(ours.equals(theirs) for (_, ours), (_, theirs) in zip(left.items(), right.items(), strict=True))


def _keys(columns: list[Any]) -> tuple[set[Any], set[Any]]:
    """As they are, and without case, spaces and leading zeros."""
    keys = set(pd.DataFrame(dict(enumerate(columns))).drop_duplicates().head(100_000).itertuples(index=False))
    return keys, {tuple(str(part).strip().casefold().lstrip("0") for part in key) for key in keys}
