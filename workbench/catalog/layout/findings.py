"""What is known so far of a table's totals. Each way of finding them adds to it."""

import math

import numpy as np

from workbench.catalog.layout.labels import Says
from workbench.catalog.layout.rows import Mask, Rows
from workbench.catalog.layout.sums import Ledger, Sum

SURE = 4  # odds against chance, as a power of ten, that rule it out in a table of ten rows


class Findings:
    """The `open` rows may be totals or their parts; a recipe has `declared` some totals, and some `data`."""

    def __init__(self, rows: Rows, open_rows: Mask, declared: Mask, data: Mask) -> None:
        self.rows, self.open, self.declared, self.data = rows, open_rows, declared, data
        self.ledger = Ledger.of(rows.figures)
        self.says = np.where(declared, Says.CERTAIN, np.where(data | ~open_rows, Says.NOTHING, rows.says))
        self.sure = SURE + math.log10(max(1, rows.count / 10))
        self.found = np.zeros(rows.count, bool)
        self.proven = np.zeros(rows.count, bool)  # those of them that arithmetic found
        self.groups: list[Sum] = []
        self.both_ways: dict[int, tuple[Sum, Sum]] = {}  # rows that are the sum of a run on either side
        self.suspects: list[int] = []  # rows that look like totals, and are kept
        self.twice: list[int] = []  # totals of which the kept rows hold more than one breakdown
        self.disagreeing: dict[int, Mask] = {}  # totals that are not the sums of the rows kept, and in which columns

    def leaves(self, hidden: Mask | None = None) -> Mask:
        """The rows with figures that are not known to be totals."""
        leaves = self.open & self.rows.has_figures & ~self.found
        return leaves if hidden is None else leaves & ~hidden

    def members(self) -> Mask:
        """The rows that are parts of some total."""
        members = np.zeros(self.rows.count, bool)
        for group in self.groups:
            members[min(group.first, group.row + 1) : max(group.last + 1, group.row)] = True
        return members
