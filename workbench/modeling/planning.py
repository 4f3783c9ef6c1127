"""Decides the task, the metric and the split. It comes before the seal, so it looks only at what those need."""

import re

import numpy as np
import pandas as pd
import pyarrow as pa

from workbench.errors import InputError
from workbench.messages.message import Message, listed, message
from workbench.modeling.frames import MISSING, distinct, level, to_column
from workbench.modeling.records import REGRESSION_METRICS, Metric, Plan, Settled, Split, Task, positive_of

MOST_CLASSES = 100
FEW_CODES = 10  # a column of whole numbers with so few values holds classes
LEAST_CLASS_ROWS = 3  # one to test, and one in each of two folds
LEAST_TIMES = 10
LEAST_GROUPS = 20
LOOKED_AT = 20_000  # rows in which repeated entities are sought

ID_NAME = re.compile(
    r"(?i:(?:^|[\W_])(?:id|uuid|guid|key|index|row|rownames?)$|^id[\W_]|^unnamed)|[a-z]I[dD]$|番号|ID$"
)
_ENTITY = re.compile(r"(?i)^(?:customer|client|patient|user|subject|member|participant|account|person|顧客|患者|会員)")
_TIME_NAME = re.compile(r"(?i)date|timestamp|year|period|日付|年月|年度|年")
_BIRTH = re.compile(r"(?i)birth|born|dob|生年|誕生")


def decide(settled: Settled, table: pa.Table) -> tuple[Plan, list[Message]]:
    """The plan, without its counts of rows, and notes. Raises `InputError` for a target that cannot be learnt."""
    options, target = settled.options, str(settled.options.target)
    classify, task_reason = _classifies(settled, table[target])
    counts, notes = _classes(settled, table) if classify else (pd.Series(), [])
    task: Task = "regression" if not classify else "binary" if len(counts) == 2 else "multiclass"
    metric, metric_reason = (options.metric, message("training-chosen")) if options.metric else _metric(counts)
    if (metric in REGRESSION_METRICS) == classify:
        raise InputError("modeling-unsuited-metric", metric=metric, task=message(f"training-task-{task}"))
    split, by, split_reason = _split(settled, table)
    if split == "random" and classify:
        split, split_reason = "stratified", message("training-stratified")
    reasons = {
        "target": settled.target_reason,
        "task": task_reason,
        "metric": metric_reason,
        "split": split_reason,
    }
    positive = positive_of(*counts) if task == "binary" else 0
    plan = Plan(
        target, task, metric, split, by, reasons, list(counts.index), positive, options.test_share, options.seed
    )
    return plan, notes


def labels(cells: pa.ChunkedArray) -> pd.Categorical:
    """Each row's class, in the commonest of its spellings."""
    codes, texts = distinct(cells)
    coded = all(re.fullmatch(r"[A-Z]{2,5}|", text) for text in texts)  # among such, NA is a place
    keys, names = [text if coded else level(text) for text in texts], {MISSING: MISSING}
    for code in np.argsort(-np.bincount(codes), kind="stable"):
        names.setdefault(keys[code], texts[code].title() if pa.types.is_boolean(cells.type) else texts[code].strip())
    merged, found = pd.factorize(np.array([names[key] for key in keys], object))
    return pd.Categorical.from_codes(merged[codes], found)


def _classifies(settled: Settled, cells: pa.ChunkedArray) -> tuple[bool, Message]:
    options = settled.options
    target = str(options.target)
    kind = settled.source.kinds[target]
    if kind not in ("number", "category", "mixed"):
        raise InputError("modeling-target-kind", name=target)
    asked = options.task or (options.metric and ("regression" if options.metric in REGRESSION_METRICS else "classes"))
    if kind == "category" and asked == "regression":
        raise InputError("modeling-target-text", name=target)
    if asked:
        return asked != "regression", message("training-chosen" if options.task else "training-by-metric")
    if kind == "category" or pa.types.is_boolean(cells.type):
        return True, message("training-labels")
    numbers = np.asarray(to_column(cells, kind, ""))
    values = np.unique(numbers[~np.isnan(numbers)])
    # Many programs write 0 and 1 as 0.0 and 1.0 once a cell is empty.
    if (pa.types.is_integer(cells.type) and len(values) <= FEW_CODES) or values.tolist() == [0, 1]:
        return True, message("training-codes", count=len(values))
    return False, message("training-quantity")


def _classes(settled: Settled, table: pa.Table) -> tuple[pd.Series, list[Message]]:
    """The rows of each class that has enough, in the order of their names."""
    target = str(settled.options.target)
    counts = pd.Series(labels(table[target])).value_counts().drop(MISSING, errors="ignore")
    if len(counts) > MOST_CLASSES:
        raise InputError("modeling-many-classes", name=target, count=len(counts), most=MOST_CLASSES)
    rare, counts = counts[counts < LEAST_CLASS_ROWS], counts[counts >= LEAST_CLASS_ROWS]
    if len(counts) < 2:
        raise InputError("modeling-few-classes", name=target, least=LEAST_CLASS_ROWS)
    names = sorted(counts.index, key=lambda name: (float(name) if re.fullmatch(r"-?\d+(\.\d+)?", name) else 0, name))
    note = message("training-rare-classes", names=listed(rare.index, 20), least=LEAST_CLASS_ROWS)
    return pd.Series([counts[name] for name in names], names), [note] if len(rare) else []


def _metric(counts: pd.Series) -> tuple[Metric, Message]:
    if counts.empty:
        return "rmse", message("training-rmse")
    share = counts.min() / counts.sum()
    uneven = share < 0.2 / len(counts)
    metrics: tuple[Metric, Metric] = ("roc_auc", "pr_auc") if len(counts) == 2 else ("log_loss", "f1_macro")
    return metrics[int(uneven)], message("training-uneven" if uneven else "training-even", share=f"{share:.1%}")


def _split(settled: Settled, table: pa.Table) -> tuple[Split, str | None, Message]:
    options = settled.options
    if options.time or options.group or options.split:
        split: Split = "time" if options.time else "group" if options.group else "random"
        return split, options.time or options.group, message("training-chosen")
    kinds = {name: kind for name, kind in settled.source.kinds.items() if name not in (options.target, *options.drop)}
    times = {
        name: np.asarray(to_column(table[name], kind, name))
        for name, kind in kinds.items()
        if (kind == "date" and not _BIRTH.search(name)) or (kind == "number" and _TIME_NAME.fullmatch(name))
    }
    # A date with gaps records an event that not every row had; it does not order the rows.
    steps = {name: len(pd.unique(days)) for name, days in times.items() if not np.isnan(days).any()}
    if steps := {name: count for name, count in steps.items() if count >= LEAST_TIMES}:
        name = max(steps, key=lambda name: (kinds[name] == "date", kinds[name] == "number" and steps[name]))
        return "time", name, message("training-ordered", name=name)
    head = table.slice(0, LOOKED_AT).select([name for name, kind in kinds.items() if kind])
    codes = {
        name: head[name].combine_chunks().dictionary_encode("encode").indices.to_numpy() for name in head.schema.names
    }
    for name in codes:
        whole = kinds[name] == "category" or pa.types.is_integer(table[name].type)
        if whole and table[name].null_count <= len(table) / 10 and _is_entity(name, table[name], codes):
            return "group", name, message("training-grouped", name=name)
    return "random", None, message("training-random")


def _is_entity(name: str, cells: pa.ChunkedArray, codes: dict[str, np.ndarray]) -> bool:
    """Whether a column's repeats are one thing seen again: by its name, by what is fixed for it, by its rows' order."""
    named = bool(ID_NAME.search(name))
    if _ENTITY.fullmatch(name) or (named and _ENTITY.match(name)):
        return LEAST_GROUPS <= len(cells.unique()) <= (len(cells) - cells.null_count) / 1.2
    own = codes[name]
    if not LEAST_GROUPS <= (groups := int(own.max()) + 1) <= len(own) / 2:
        return False
    last = np.zeros(groups, np.int64)
    last[own] = np.arange(len(own))
    others = (other for other_name, other in codes.items() if other_name != name)
    fixed = [
        other.max() + 1
        for other in others
        if np.bincount(other).max() < 0.9 * len(own) and (other == other[last[own]]).all()
    ]
    # A band of ages is fixed for each age too. What was measured of an entity has nearly as many values as there are.
    measured, together = any(count > groups / 2 for count in fixed), np.count_nonzero(np.diff(own)) < groups
    return bool(len(fixed) >= 3 or (fixed and named) or (measured and together))
