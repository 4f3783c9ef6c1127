"""Whether a join multiplied its rows or lost most of them."""

from typing import Any

import pandas as pd


def join_problem(left_keys: list[Any], right_keys: list[Any], how: str, whole_sizes: set[int]) -> str | None:
    """The problem in words, if any. `whole_sizes` are the row counts of the unfiltered tables."""
    if how not in ("inner", "left", "right", "outer") or not left_keys or not right_keys:
        return None
    left, right = _counts(left_keys), _counts(right_keys)
    if left.empty or right.empty:
        return None
    shared = left.index.intersection(right.index)
    ours, theirs = left.reindex(shared), right.reindex(shared)
    self_join = left.equals(right)  # pairs within groups are what a table is joined to itself for
    if ((ours > 1) & (theirs > 1)).any() and not self_join:
        return (
            f"A many-to-many join of {left.sum()} and {right.sum()} rows multiplied them to {(ours * theirs).sum()}: "
            "the key repeats on both sides. Drop duplicates from one side, aggregate it first, or add key columns."
        )
    # Joining to a filtered table is a way to filter, so few matches on one side alone mean nothing.
    if ours.sum() >= left.sum() / 2 or theirs.sum() >= right.sum() / 2:
        return None
    lost = f"A join matched only {ours.sum()} of {left.sum()} rows on the left and {theirs.sum()} of {right.sum()}"
    if len(_respelt(left) & _respelt(right)) > len(shared):
        return f"{lost} on the right. The keys differ in case, spaces or leading zeros: make them alike first."
    if {left.sum(), right.sum()} <= whole_sizes:
        return f"{lost} on the right. Check that these columns are the right keys, and are written alike."
    return None


def _counts(keys: list[Any]) -> pd.Series:
    return pd.DataFrame(dict(enumerate(keys))).value_counts(sort=False, dropna=False).sort_index()


def _respelt(counts: pd.Series) -> set[tuple[str, ...]]:
    return {tuple(str(part).strip().casefold().lstrip("0") for part in key) for key in counts.index[:100_000]}
