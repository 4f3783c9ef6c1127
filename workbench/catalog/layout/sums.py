"""Finds rows that are the sum of a run of their neighbours, and says how unlikely it is that they are so by chance.

Every run's sum is a difference of two running sums, so a search takes the time of a sort.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from workbench.catalog.layout.rows import Figures, Mask, Places

ROUNDING = 0.005  # the most by which a total of rounded figures may miss, as a share of itself
_NEGLIGIBLE = 1e-6  # as when a total was made before its figures were rounded
_LEADS = 8  # columns in which runs are sought; they are then tested in all
_SMALL = 4  # in steps of its column; so small a sum tells nothing
_TESTED_AT_ONCE = 50_000


class Sum(NamedTuple):
    """A row, and the run of ordinary rows from `first` to `last` that adds up to it."""

    row: int
    first: int
    last: int
    parts: int  # rows in the run
    matched: int  # columns that add up
    independent: int  # of those, the ones that are not in proportion, as a price and its tax are
    valued: int  # columns in which the row has a figure
    odds: float  # against chance, as a power of ten
    whole: bool  # the run is all the ordinary rows

    @property
    def span(self) -> tuple[int, int]:
        return min(self.row, self.first), max(self.row, self.last)


@dataclass
class Ledger:
    """A table's figures, with 0 for a blank, and the step in which each column's figures come."""

    values: Figures
    steps: Figures

    @classmethod
    def of(cls, figures: Figures) -> "Ledger":
        values = np.nan_to_num(figures)
        spread = values[:: len(values) // 2_000 + 1]
        return cls(values, np.array([_step(column) for column in spread.T]))

    def slack(self, totals: Figures, counts: Places | Figures, column: int | slice = slice(None)) -> Figures:
        """By how much a total may miss the sum of `counts` rounded figures."""
        steps = np.minimum((counts + 1) / 2, 25 + 1.2 * np.sqrt(np.abs(counts)))  # over many rows, the errors cancel
        rounding = np.minimum(self.steps[column] * steps, ROUNDING * np.abs(totals))
        return np.asarray(rounding + _NEGLIGIBLE * np.abs(totals))

    def conflicts(self, totals: Figures, parts: Figures) -> Mask:
        """The columns in which a total is neither the sum of its parts nor, as a mean or a rate is, among them."""
        if not len(parts):
            return np.asarray(totals != 0)
        counts, miss = (parts != 0).sum(axis=0), np.abs(totals - parts.sum(axis=0))
        shares = np.isclose(self.steps, 0.1) & (miss <= 0.05 * (counts + 1))  # small ones round by much of themselves
        adds_up = shares | (miss <= self.slack(totals, counts))
        among = (parts.min(axis=0) <= totals) & (totals <= parts.max(axis=0))
        return np.asarray((totals != 0) & ~adds_up & ~among)


class Runs:
    """The runs among `leaves`, the rows that are taken to be ordinary. A group is likely to end at `breaks`."""

    def __init__(self, ledger: Ledger, leaves: Mask, breaks: Places) -> None:
        self._ledger, self._is_leaf = ledger, leaves
        self.leaves = np.flatnonzero(leaves)
        self._fences = np.concatenate([[-1], breaks, [len(leaves)]])
        self._fenced = np.zeros(len(self.leaves) + 1, bool)
        self._fenced[np.searchsorted(self.leaves, self._fences)] = True
        parts = ledger.values[leaves]
        zeros = np.zeros((1, parts.shape[1]), np.int32)
        self._running = np.concatenate([zeros, parts.cumsum(axis=0)])
        self._counts = np.concatenate([zeros, (parts != 0).cumsum(axis=0, dtype=np.int32)])

    def sums(self, rows: Places, marked: Mask) -> list[Sum]:
        """The best run above and the best below each of `rows`, where there is any.

        A `marked` row is also tried against all rows, and against those up to the nearest break.
        """
        if not len(self.leaves) or not len(rows) or not self._running.shape[1]:
            return []
        bounded = self._bounded(rows[marked[rows]]) if marked.any() else []
        tries = np.concatenate([*bounded, *self._sought(rows, marked)], axis=1)
        tries = tries[:, tries[1] < tries[2]]
        best: dict[tuple[int, bool], Sum] = {}
        for start in range(0, tries.shape[1], _TESTED_AT_ONCE):
            for found in self._tested(*tries[:, start : start + _TESTED_AT_ONCE]):
                side = found.row, found.first > found.row
                if side not in best or found.matched > best[side].matched:
                    best[side] = found
        return list(best.values())

    def _around(self, rows: Places) -> tuple[Places, Places]:
        """Where the leaves above each row end, and where those below it begin."""
        above = np.searchsorted(self.leaves, rows)
        return above, above + self._is_leaf[rows]

    def _bounded(self, rows: Places) -> list[Places]:
        """Each try is three rows of numbers: the row, and where its run of leaves starts and stops."""
        above, below = self._around(rows)
        fences = self._fences
        before = np.searchsorted(self.leaves, fences[np.searchsorted(fences, rows) - 1], "right")
        after = np.searchsorted(self.leaves, fences[np.searchsorted(fences, rows, "right")])
        top, bottom = np.zeros_like(rows), np.full_like(rows, len(self.leaves))
        runs = [(before, above), (below, after), (top, above), (below, bottom)]
        return [np.stack([rows, start, stop]) for start, stop in runs]

    def _sought(self, rows: Places, marked: Mask) -> list[Places]:
        """In each leading column, the runs whose sum comes nearest to the row's figure, if that is near enough."""
        tries = []
        width = self._running.shape[1]
        for column in np.unique(np.linspace(0, width - 1, min(width, _LEADS)).astype(int)).tolist():
            values = self._ledger.values[rows, column]
            telling = (np.abs(values) >= _SMALL * self._ledger.steps[column]) | (marked[rows] & (values != 0))
            sought, values = rows[telling], values[telling]
            above, below = self._around(sought)
            running = self._running[:, column]
            order = np.argsort(running, kind="stable")
            # Rows that are blank in this column add nothing to it, so a run is tried with and without those at its end.
            starts = _nearest(running[order], running[above] - values)
            stops = _nearest(running[order], running[below] + values)
            start = np.array([order[starts[0]], order[starts[1]], below, below])
            stop = np.array([above, above, order[stops[0]], order[stops[1]]])
            miss = np.abs(running[stop] - running[start] - values)
            near = miss <= self._ledger.slack(values, stop - start, column)
            tries.append(np.array([sought[near.nonzero()[1]], start[near], stop[near]]))
        found = np.concatenate(tries, axis=1)
        return [np.unique(found, axis=1) if found.size else found]

    def _tested(self, rows: Places, starts: Places, stops: Places) -> list[Sum]:
        values, steps = self._ledger.values[rows], self._ledger.steps
        counts = self._counts[stops] - self._counts[starts]
        miss = np.abs(self._running[stops] - self._running[starts] - values)
        valued = values != 0
        matched = valued & (miss <= self._ledger.slack(values, counts))
        # A column tells nothing new if one part makes up its sum, or if it is in proportion to the first that tells.
        telling = matched & (counts > 1)
        ends = self._ledger.values[self.leaves[starts]], self._ledger.values[self.leaves[stops - 1]]
        for part in ends:
            telling &= np.abs(part - values) > _NEGLIGIBLE * np.abs(values)
        each, lead = np.arange(len(rows)), telling.argmax(axis=1)
        follows = np.ones_like(telling)
        for part in ends:
            share = part[each, lead] / np.where(valued[each, lead], values[each, lead], 1)
            follows &= np.abs(part - share[:, None] * values) < steps * 0.75
        follows[each, lead] = False
        telling &= ~follows
        grain = np.where(miss < steps / 2, roundness(values, steps), 2 * self._ledger.slack(values, counts) + steps)
        choices = np.maximum(np.abs(values) / grain, 1)
        parts = stops - starts
        whole = parts == len(self.leaves) - self._is_leaf[rows]
        odds = (np.log10(choices) * (telling & (choices >= _SMALL))).sum(axis=1)
        # A run that ends anywhere had as many chances as it has rows.
        fenced = self._fenced[np.where(self.leaves[starts] < rows, starts, stops)]
        odds -= np.log10(np.where(whole, 1, np.where(fenced, 2, parts)))
        odds -= np.minimum(0.3 * (valued & ~matched).sum(axis=1), 0.6 * matched.sum(axis=1))
        fields = (rows, self.leaves[starts], self.leaves[stops - 1], parts)
        tallies = (matched.sum(axis=1), telling.sum(axis=1), valued.sum(axis=1), odds, whole)
        found = matched.any(axis=1)
        return list(map(Sum, *(field[found].tolist() for field in (*fields, *tallies))))


def _nearest(ordered: Figures, targets: Figures) -> tuple[Places, Places]:
    """The first and the last place of the value that is nearest to each target."""
    upper = np.searchsorted(ordered, targets).clip(1, len(ordered) - 1)
    nearest = np.where(targets - ordered[upper - 1] <= ordered[upper] - targets, ordered[upper - 1], ordered[upper])
    return np.searchsorted(ordered, nearest), np.searchsorted(ordered, nearest, "right") - 1


def _step(values: Figures) -> float:
    """The largest number of which all are multiples, down to millionths."""
    values = np.abs(values[values != 0])
    if not len(values) or values.max() > 1e12:
        return 1.0
    return float(np.gcd.reduce(np.round(values * 1e6).astype(np.int64))) / 1e6 or 1e-6


def roundness(values: Figures, steps: Figures) -> Figures:
    """The step in which a figure seems to come: round numbers add up easily, even among others that are not."""
    grain = np.broadcast_to(steps, values.shape)
    for unit in (1, 10, 100, 1_000, 10_000):
        grain = np.where(values % unit == 0, np.maximum(grain, unit), grain)
    return grain
