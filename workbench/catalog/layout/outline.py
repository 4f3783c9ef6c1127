"""Reads a whole table as an outline, in which each parent is the sum of its children, however few they are.

One sum of two small figures tells little. That a table folds up into such sums from end to end is no chance.
"""

from typing import NamedTuple

import numpy as np

from workbench.catalog.layout.findings import Findings
from workbench.catalog.layout.rows import Figures, Mask
from workbench.catalog.layout.sums import Sum, roundness

_LONGEST = 3_000
_DEEPEST = 5
_MOST_CHILDREN = 300


class _Branch(NamedTuple):
    """A row, with the ordinary rows that it stands for; itself, if it is one."""

    row: int
    first: int
    last: int
    leaves: int
    depth: int


def outline(known: Findings, hidden: Mask, leading: bool) -> list[Sum]:
    """The parents, from the innermost out, if the rows that are not `hidden` are an outline beyond chance."""
    rows, values = known.rows, known.ledger.values
    places = np.flatnonzero(known.leaves(hidden))
    if len(places) > _LONGEST or not rows.words or rows.is_calculation or rows.is_statement:
        return []
    may_be_parent = ~known.data & (~rows.dated | rows.gaps)
    branches: list[_Branch] = []
    parents: list[Sum] = []
    for row in (places[::-1] if leading else places).tolist():
        nearest = branches[: -_MOST_CHILDREN - 1 : -1]
        count, matched = _children(known, values[row], nearest) if may_be_parent[row] else (0, values[row] != 0)
        if not count or (count == 1 and known.says[nearest[0].row] > known.says[row] and not nearest[0].depth):
            branches.append(_Branch(row, row, row, 1, 0))
            continue
        children = nearest[:count]
        first, last = min(each.first for each in children), max(each.last for each in children)
        leaves, depth = sum(each.leaves for each in children), max(each.depth for each in children) + 1
        branches[-count:] = [_Branch(row, first, last, leaves, depth)]
        odds = _odds(known, values[row], matched, count)
        columns, valued = int(matched.sum()), int((values[row] != 0).sum())
        parents.append(Sum(row, first, last, leaves, columns, columns, valued, odds, whole=False))
    return parents if _is_beyond_chance(known, hidden, branches, parents) else []


def _children(known: Findings, figures: Figures, nearest: list[_Branch]) -> tuple[int, Mask]:
    """How many of the nearest branches add up to these figures, and in which columns. An only child repeats them."""
    valued = figures != 0
    if not nearest or not valued.any():
        return 0, valued
    parts = known.ledger.values[[each.row for each in nearest]]
    misses = np.abs(parts.cumsum(axis=0) - figures)
    matched = valued & (misses <= known.ledger.slack(figures, np.arange(1, len(parts) + 1)[:, None]))
    matched[0] &= (parts[0] == figures).all()
    scores = matched.sum(axis=1)
    best = int(scores.argmax())
    return (best + 1 if 2 * scores[best] > valued.sum() else 0), matched[best]


def _odds(known: Findings, figures: Figures, matched: Mask, children: int) -> float:
    """Columns may be in proportion, so only the best counts in full."""
    grain = np.maximum(roundness(figures, known.ledger.steps), known.ledger.slack(figures, np.array(children)))
    odds = np.log10(np.maximum(np.abs(figures) / grain, 1))[matched]
    return float(odds.max() + 0.3 * (len(odds) - 1))


def _is_beyond_chance(known: Findings, hidden: Mask, tops: list[_Branch], parents: list[Sum]) -> bool:
    telling = [each.odds for each in parents if each.parts > 1]  # rows repeat one another for many reasons
    if not telling or max(each.depth for each in tops) > _DEEPEST:
        return False
    if any(hidden[slice(*each.span)].any() for each in parents):
        return False  # labelled subtotals come first
    whole = known.ledger.values[[each.row for each in tops]].sum(axis=0)
    stated = known.ledger.values[hidden & known.rows.has_figures]
    borne_out = (np.abs(stated - whole) <= known.ledger.slack(stated, np.array(len(tops)))) & (whole != 0)
    if (2 * borne_out.sum(axis=1) > (whole != 0).sum()).any():
        return True  # the file's own total adds up without the parents
    loose = sum(not each.depth for each in tops)
    covered = loose <= 0.1 * sum(each.leaves for each in tops) and 2 * loose < len(tops)
    return covered and len(parents) > 1 and sum(telling) >= max(known.sure, len(telling))
