"""The rows of a training, with the test set sealed. Each step builds this again, and gets the same."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa

from workbench.errors import InputError
from workbench.modeling import planning
from workbench.modeling.frames import Floats, Rows, distinct, read_table, to_column, to_frame
from workbench.modeling.records import Kind, Plan, Settled
from workbench.modeling.splits import Splitter

LEAST_ROWS = 20
SAMPLED_OF_A_CLASS = 40
MOST_TWINS = 10  # more alike rows are a common case, not copies
TWINS_SOUGHT_IN = 100_000  # rows; with none there, the rest is not searched


@dataclass
class Problem:
    """Rows are places in the table. Only the last step, which scores the chosen model, uses `test`."""

    plan: Plan
    table: pa.Table
    y: Floats  # the number, or the class's place in the plan
    splitter: Splitter
    train: Rows
    test: Rows

    def frame(self, rows: Rows, inputs: dict[str, Kind]) -> pd.DataFrame:
        return to_frame(self.table.select(list(inputs)).take(rows), inputs)

    def sample(self, size: int) -> Rows:
        """About `size` of the training rows, from all times. Rare classes keep enough rows for every fold."""
        chance = np.full(len(self.train), size / len(self.train))
        if self.plan.classes:
            classes = self.y[self.train].astype(int)
            chance = np.maximum(chance, SAMPLED_OF_A_CLASS / np.bincount(classes)[classes])
        return self.train[np.random.default_rng(self.plan.seed).random(len(chance)) < chance]


def seal(settled: Settled, plan: Plan, table: pa.Table | None = None) -> Problem:
    table = read_table(settled.source.parts) if table is None else table
    if plan.classes:
        y = planning.labels(table[plan.target]).set_categories(plan.classes).codes.astype(float)
        y[y < 0] = np.nan
    else:
        y = np.asarray(to_column(table[plan.target], "mixed", plan.target))
    keys = _keys(settled, plan, table) if plan.by else y if plan.classes else np.zeros(len(y))
    rows: Rows = np.flatnonzero(~np.isnan(y) & ~np.isnan(keys))
    if plan.twins != 0 and not plan.by:
        sought = plan.twins or len(_twins(table.slice(0, TWINS_SOUGHT_IN), settled))
        single = np.setdiff1d(rows, _twins(table, settled) if sought else [])
        plan.twins, rows = len(rows) - len(single), single
    if len(rows) < LEAST_ROWS:
        raise InputError("modeling-few-rows", count=len(rows), name=plan.target, least=LEAST_ROWS)
    if plan.by and len(np.unique(keys[rows])) < 4:
        raise InputError("modeling-few-keys", name=plan.by)
    splitter = Splitter(plan.split, keys)
    train, test = splitter.cut(rows, plan.test_share, plan.seed)
    if np.ptp(y[train]) == 0:
        raise InputError("modeling-target-constant", name=plan.target)
    return Problem(plan, table, y, splitter, train, test)


def fold_count(problem: Problem) -> int:
    count = 5 if len(problem.train) + len(problem.test) >= 250 else 3
    if problem.plan.classes:
        count = min(count, int(np.unique(problem.y[problem.train], return_counts=True)[1].min()))
    made = len(problem.splitter.folds(problem.train, max(count, 2), problem.plan.seed))
    if not made:
        raise InputError("modeling-one-key", name=str(problem.plan.by))
    return made


def _twins(table: pa.Table, settled: Settled) -> Rows:
    """Rows that repeat an earlier one in all but an ID. Where no column has many values, that is chance."""
    kinds = {name: kind for name, kind in settled.source.kinds.items() if kind and name not in settled.options.drop}
    counts = {name: len(table[name].unique()) for name in kinds}
    told = [name for name in kinds if counts[name] < len(table) or pa.types.is_floating(table[name].type)]
    rows = pd.util.hash_pandas_object(table.select(told).to_pandas(), index=False) if told else pd.Series()
    different = rows.nunique()
    if len(told) < 3 or max(counts[name] for name in told) < max(50, different / 4):
        return np.array([], int)
    return np.flatnonzero(rows.duplicated() & (rows.map(rows.value_counts()) <= MOST_TWINS))


def _keys(settled: Settled, plan: Plan, table: pa.Table) -> Floats:
    name = str(plan.by)
    if plan.split == "time" and (kind := settled.source.kinds[name]) in ("date", "number"):
        return np.asarray(to_column(table[name], kind, name))
    codes, texts = distinct(table[name])
    if plan.split == "time":
        # Such as 2024-03 or 2024Q1, which sort as they pass.
        if len({len(text) for text in texts if text}) > 1 or not all(text[:4].isdecimal() for text in texts if text):
            raise InputError("modeling-unordered", name=name)
        return np.where(np.array(texts) == "", np.nan, np.argsort(np.argsort(texts)))[codes]
    # A row with no group is a group of its own.
    return np.where(np.array(texts)[codes] == "", -1.0 - np.arange(len(codes)), codes)
