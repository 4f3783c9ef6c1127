"""Finds the totals that stand next to their parts. Arithmetic decides; a label or a gap only lowers the odds to beat.

With the totals that are known left out, any further one is the sum of a run of ordinary rows beside it. So the search
is repeated until it finds no more, from the innermost subtotals out.
"""

import math
from collections import Counter
from collections.abc import Iterator

import numpy as np

from workbench.catalog.layout import labels
from workbench.catalog.layout.findings import SURE, Findings
from workbench.catalog.layout.labels import Says
from workbench.catalog.layout.outline import outline
from workbench.catalog.layout.rows import Mask
from workbench.catalog.layout.sums import Runs, Sum

_DEEPEST = 8
_LONG = 20_000
_MANY_PARTS = 8  # that one row is as large as so many together is no accident


class Nesting:
    def __init__(self, known: Findings) -> None:
        self._known = known
        self._sure_with_gap = 2 + math.log10(max(1, known.rows.gaps.sum()))
        self._outlined = np.zeros(known.rows.count, bool)  # an outline accounts for these, so other sums are chance
        self._inside = np.zeros(known.rows.count + 1, bool)  # whether the line above each row runs through a group

    def search(self, hidden: Mask) -> list[int]:
        """Accepts all the sums that it can, and returns the rows that may be totals but may as well be chance."""
        known = self._known
        for _ in range(_DEEPEST):
            sums = self._sums(hidden)
            if not known.groups and self._accept_outline(sums, hidden):
                sums = self._sums(hidden)
            worded = sum(
                int(known.says[each.row]) >= Says.POSSIBLE for each in sums if each.parts > 1 and each.odds > 0.5
            )
            sure = [each for each in sums if self._is_sure(each, worded > 1 or bool(known.groups))]
            sure += self._on_both_sides(sums, {each.row for each in sure})
            if known.rows.is_calculation:
                sure = [each for each in sure if known.says[each.row] >= Says.LIKELY]
            chains = [self._chain(sums, hidden, leading) for leading in (True, False)]
            odds, tiling = max(
                ((self._tiling_odds(chain, hidden), chain) for chain in chains), key=lambda pair: pair[0]
            )
            if odds >= SURE:
                in_chain = {each.row for each in tiling}
                sure = tiling + [each for each in sure if hidden[each.row] and each.row not in in_chain]
            if not (self._accept(self._by_merit(sure)) or self._reconcile(sums, chains, hidden)):
                break
        return [each.row for each in sums if self._is_likely(each)] + [each.row for each in tiling if odds >= 2]

    def _accept_outline(self, sums: list[Sum], hidden: Mask) -> bool:
        """Only where some sums show, since it takes a step for each row."""
        rows = self._known.rows
        sums = [each for each in sums if rows.gaps[each.row] or not rows.dated[each.row]]
        outlines = [
            outline(self._known, hidden, leading)
            for leading in (True, False)
            if any(each.parts > 1 and each.odds > 0.5 and (each.first > each.row) == leading for each in sums)
        ]
        parents = max(outlines, key=lambda parents: sum(each.odds for each in parents), default=[])
        for parent in parents:
            self._accept([parent])
            self._outlined[parent.first : parent.last + 1] = True
        return bool(parents)

    def _sums(self, hidden: Mask, among: Mask | None = None) -> list[Sum]:
        known = self._known
        rows = known.rows
        tried = known.leaves(known.data) if among is None else known.leaves(known.data) & among
        marked = (known.says >= Says.POSSIBLE) | rows.gaps
        tried &= ~self._outlined | marked
        marked[np.flatnonzero(known.leaves())[[0, -1]] if tried.any() else []] = True
        if not rows.words and not rows.kinds.keys() - rows.amounts:
            tried &= known.says >= Says.POSSIBLE  # nothing could tell a total from data, for a person either
        if rows.count > _LONG and (known.says >= Says.LIKELY).sum() > 2:
            tried &= marked  # the table labels its totals, and trying each of its other rows takes long
        breaks = np.flatnonzero(known.found | hidden | rows.lone | (known.says >= Says.POSSIBLE))
        sums = Runs(known.ledger, known.leaves(hidden), breaks).sums(np.flatnonzero(tried), marked)
        # Of two rows that are alike, the one that reads like a total is no part of the other.
        sums = [each for each in sums if each.parts > 1 or known.says[each.first] < Says.POSSIBLE or marked[each.row]]
        if rows.is_statement:  # sales are not the total of costs and profit
            return [each for each in sums if each.first < each.row or not labels.is_result(rows.label(each.last))]
        return sums

    def _on_both_sides(self, sums: list[Sum], sure: set[int]) -> Iterator[Sum]:
        """Notes the rows that add up both above and below, and yields those that only the two together make sure."""
        seen: dict[int, Sum] = {}
        for each in (each for each in sums if each.parts > 1 and each.odds >= 2):
            other = seen.setdefault(each.row, each)
            independent = min(each.independent, other.independent) > 1
            if other is not each and (
                each.row in sure or (independent and each.odds + other.odds >= self._known.sure + 2)
            ):
                self._known.both_ways[each.row] = other, each
                yield from [] if each.row in sure else [other]

    def _by_merit(self, sums: list[Sum]) -> list[Sum]:
        """Where a row fits both ways, it goes the way of the others. Inner totals come first."""
        leading = Counter(each.first > each.row for each in sums if each.parts > 1)
        worst_first = sorted(sums, key=lambda each: (each.parts > 1, each.matched, leading[each.first > each.row]))
        return sorted({each.row: each for each in worst_first}.values(), key=lambda each: each.span[1] - each.span[0])

    def _is_sure(self, found: Sum, in_company: bool) -> bool:
        """`in_company` says that the table has other totals."""
        known = self._known
        rows, says = known.rows, int(known.says[found.row])
        gap, several = rows.gaps[found.row], found.parts > 1
        if 3 * found.matched < found.valued and found.odds < 2:
            return False
        if says == Says.CERTAIN:  # but a grand total that fits only a few rows, in some columns, does so by chance
            fits = found.whole or found.odds >= 2 or found.matched == found.valued
            return fits or not labels.is_grand_total(rows.label(found.row))
        if says == Says.LIKELY and not labels.is_common_word(rows.label(found.row)):
            return bool(several or gap or in_company)
        if says >= Says.POSSIBLE:
            return self._is_sure_as_worded(found, in_company)
        if not several or (2 * found.matched < found.valued and found.independent < 3):
            return False
        if found.whole and gap and not rows.dated[found.row]:
            least_odds = 1 if rows.dated.any() else 2  # every entry of a ledger has its date
            return bool(found.odds >= least_odds or (found.independent and not rows.label(found.row)))
        if found.whole and found.parts > 2 and found.odds >= SURE - 0.5 and not rows.dated[found.row]:
            return True
        if found.independent > 1:
            weighty = found.independent > 2 or gap or found.parts >= min(_MANY_PARTS, rows.count / 4)
            return bool(
                weighty and found.odds + self._closes_groups(found) >= (self._sure_with_gap if gap else known.sure)
            )
        if rows.dated[found.row] and not gap:
            return False
        if self._closes_groups(found):
            return found.odds >= known.sure - 3
        return found.parts >= _MANY_PARTS and found.odds >= (self._sure_with_gap + 1 if gap else known.sure - 1)

    def _is_sure_as_worded(self, found: Sum, in_company: bool) -> bool:
        rows, in_every_column = self._known.rows, found.matched == found.valued
        if found.odds >= (1 if found.whole and found.parts > 2 else 2):
            return True
        if self._is_of_its_group(found):
            return in_every_column or found.parts > 1
        set_apart = in_company or bool(rows.gaps[found.row])
        if labels.may_be_a_name(rows.label(found.row)):
            return (set_apart and found.odds > 0.5) or (in_company and in_every_column and found.matched > 1)
        if found.parts > 1:
            return set_apart or found.odds >= 1
        return in_company and in_every_column

    def _is_likely(self, found: Sum) -> bool:
        known = self._known
        if found.parts < 2 or 2 * found.matched < found.valued:
            return False
        if int(known.says[found.row]) >= Says.POSSIBLE:
            return found.odds >= 1 or (known.rows.count < 50 and found.matched == found.valued)
        if found.whole:
            return found.odds >= 2.5 or (found.parts > 3 and found.odds >= 1.5)
        if self._closes_groups(found) and found.odds >= known.sure - SURE:
            return True
        if found.parts > 2 and found.odds >= known.sure - 0.5 and not known.rows.dated[found.row]:
            return True
        return (found.independent > 1 or found.parts >= _MANY_PARTS) and found.odds >= known.sure - 1

    def _is_of_its_group(self, found: Sum) -> bool:
        """Whether the total names the heading or the first row of its run, as `Total Income` under `Income` does."""
        name = labels.group_name(self._known.rows.label(found.row)).casefold()
        tops = [top for top in range(max(0, found.first - 3), found.first + 1) if top != found.row]
        rows = self._known.rows
        cells = [*map(rows.label, tops), *rows.cells([found.first], rows.words[-1:])[0]]  # a heading may be a column
        return bool(name) and any(cell.rstrip(":").casefold() == name for cell in cells)

    def _closes_groups(self, found: Sum) -> bool:
        """Whether the run begins and ends with groups that are known."""
        ends = all(self._inside[row] or self._inside[row + 1] for row in (found.first, found.last))
        return bool(ends and not self._ends_group(found) and self._extent(found))

    def _extent(self, found: Sum) -> tuple[int, int] | None:
        """The rows of the group with its total, and with the totals of its own groups; None if it cuts one."""
        top, bottom = found.span
        while self._inside[top] and top != found.row and self._known.found[top - 1]:
            top -= 1
        while self._inside[bottom + 1] and bottom != found.row and self._known.found[bottom + 1]:
            bottom += 1
        if self._ends_group(found):  # its own end lies in that group, so only the far one can cut another
            return None if self._inside[top if bottom == found.row else bottom + 1] else (top, bottom)
        return None if self._inside[top] or self._inside[bottom + 1] else (top, bottom)

    def _ends_group(self, found: Sum) -> bool:
        """Whether the row was taken for the last part of a known group, while its own parts lie beyond that."""
        above, below = self._inside[found.row], self._inside[found.row + 1]
        return bool(above and not below if found.first > found.row else below and not above)

    def _accept(self, sums: list[Sum]) -> bool:
        known = self._known
        before = len(known.groups)
        fresh = np.zeros(known.rows.count, bool)  # a run that holds one of these was summed with a total in it
        for each in sums:
            extent = None if known.found[each.row] else self._extent(each)
            if extent and not fresh[each.first : each.last + 1].any():
                if self._ends_group(each):
                    known.groups = [_grown(group, each) for group in known.groups]
                self._inside[extent[0] + 1 : extent[1] + 1] = True
                known.found[each.row] = True
                fresh[each.row] = int(known.says[each.row]) < Says.LIKELY
                known.groups.append(each)
        return len(known.groups) > before

    def _chain(self, sums: list[Sum], hidden: Mask, leading: bool) -> list[Sum]:
        """Groups that follow one another, each with its total first, or each with it last."""
        sums = [each for each in sums if 2 * each.matched >= each.valued or each.independent > 2]
        by_row = {each.row: each for each in sums if (each.first > each.row) == leading and not hidden[each.row]}
        if sum(each.parts > 1 for each in by_row.values()) > 0.7 * self._known.rows.count:
            return []  # a series in which each term is the sum of those before
        chain: list[Sum] = []
        for row in sorted(by_row, reverse=not leading):
            each = by_row[row]
            if chain and chain[-1].first <= row <= chain[-1].last:
                continue
            # A row that only repeats the next is its total if that is no total itself.
            inner = by_row.get(each.first)
            if each.parts > 1 or (each.matched == each.valued and not (inner and inner.parts > 1)):
                chain.append(each)
        return chain

    def _tiling_odds(self, chain: list[Sum], hidden: Mask) -> float:
        """Where the groups make up the table, their odds multiply. Otherwise there are none."""
        rows, groups = self._known.rows, [each for each in chain if each.parts > 1]
        if len(groups) < 2 or 2 * len(groups) < len(chain) or not rows.words or rows.is_calculation:
            return 0
        leaves = self._known.leaves(hidden).sum()
        outer = len(groups) // 2 + 1  # totals of totals, which add up only once these are left out
        if sum(each.parts + 1 for each in chain) < max(leaves - outer, 0.8 * leaves):
            return 0
        if any(rows.dated[each.row] and not rows.gaps[each.row] and each.independent < 2 for each in groups):
            return 0
        # It counts, too, if totals leave other cells blank than their parts, or if the groups have the same parts.
        totals, firsts = (rows.cells([getattr(each, end) for each in groups], rows.keys) for end in ("row", "first"))
        outlined = sum(
            list(map(bool, ours)) != list(map(bool, theirs)) for ours, theirs in zip(totals, firsts, strict=True)
        )
        alike = len(groups) if len({cells[-1] for cells in firsts}) == 1 and len(set(totals)) > 1 else 0
        odds = sum(max(0, each.odds) for each in groups) + 1.5 * max(outlined, alike)
        return odds if odds >= 0.8 * len(groups) else 0

    def _reconcile(self, sums: list[Sum], chains: list[list[Sum]], hidden: Mask) -> bool:
        """Accepts sums that might be chance, if a labelled total adds up once they are left out."""
        known = self._known
        blank = [known.rows.blank(column) for column in known.rows.keys]
        nameless = known.rows.gaps & np.logical_and.reduce(blank, initial=True)
        waiting = known.leaves() & ((known.says >= Says.POSSIBLE) | nameless)
        if not waiting.any():
            return False
        weak = [each for each in sums if each.parts > 1 and not hidden[each.row]]
        best = sorted(weak, key=lambda each: -each.odds)
        choices = [*chains, *([each for each in chain if each.parts > 1] for chain in chains), best[:1], best[:2]]
        for choice in filter(None, choices):
            without = hidden.copy()
            without[[each.row for each in choice]] = True
            for total in self._sums(without, waiting & ~(without & ~hidden)):
                within = [each for each in choice if total.first <= each.first and each.last <= total.last + 1]
                bounded = total.odds >= 2 or (total.whole and not labels.may_be_a_name(known.rows.label(total.row)))
                if within and bounded and 3 * total.matched >= total.valued and self._accept(within):
                    return True
        return False


def _grown(group: Sum, inner: Sum) -> Sum:
    """The group with the parts of `inner` in its place, if it is one of the group's."""
    if not group.first <= inner.row <= group.last:
        return group
    first, last = min(group.first, inner.first), max(group.last, inner.last)
    return group._replace(first=first, last=last, parts=group.parts + inner.parts - 1)
