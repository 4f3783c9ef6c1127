"""Tells totals from data. Arithmetic decides, and a label or a gap only lowers the odds that it must beat.

With the totals that are known left out, any further one is the sum of a run of ordinary rows beside it. So the search
is repeated until it finds no more, from the innermost subtotals out.
"""

import math
from collections import Counter
from collections.abc import Iterator
from itertools import product

import numpy as np
import pyarrow.compute as pc

from workbench.catalog.layout import labels
from workbench.catalog.layout.labels import Says
from workbench.catalog.layout.rows import Mask, Places, Rows, mask
from workbench.catalog.layout.sums import Ledger, Runs, Sum

_DEEPEST = 8
_EDGE_ROWS = 6
_SURE = 4  # odds against chance, as a power of ten, in a table of ten rows
_MANY_PARTS = 8  # that one row is as large as so many together is no accident
_MOST_OUTER = 20
_MOST_CHECKED = 2_000  # totals whose every column is compared with its rows
_LONGEST_STATEMENT = 2_000


class Totals:
    """`open` are the rows that may be totals or their parts; a recipe has `declared` some totals, and some `data`."""

    def __init__(self, rows: Rows, open_rows: Mask, declared: Mask, data: Mask) -> None:
        self._rows, self._open, self._declared, self._data = rows, open_rows, declared, data
        self._ledger = Ledger.of(rows.figures)
        self._says = np.where(declared, Says.CERTAIN, np.where(data | ~open_rows, Says.NOTHING, rows.says))
        self._sure = _SURE + math.log10(max(1, rows.count / 10))
        self._sure_with_gap = 2 + math.log10(max(1, rows.gaps.sum()))
        self._inside = np.zeros(rows.count + 1, bool)  # whether the line above each row runs through a group
        self._both_ways: dict[int, tuple[Sum, Sum]] = {}
        self._tiled: list[int] = []  # rows that would divide the table into groups, but too possibly by chance
        self.found = np.zeros(rows.count, bool)
        self.groups: list[Sum] = []
        self.suspects: list[int] = []  # rows that look like totals, and are kept
        self.twice: list[int] = []  # totals of which the kept rows hold more than one breakdown
        self.disagreeing: dict[int, Mask] = {}  # totals that are not the sums of the rows kept, and in which columns

        for firmness in (Says.LIKELY, Says.CERTAIN):  # a row that only reads like a total may be a part of one
            left_over = self._search(self._says >= firmness)
            self._categories()
            if not (~self.found & (self._says == Says.LIKELY)).any():
                break
        self._second_breakdowns()
        self._result_lines()
        self.proven = self.found.copy()  # by arithmetic
        self._check_groups()
        self._by_label()
        self._statistics()
        self._suspect(left_over)

    def _leaves(self, hidden: Mask | None = None) -> Mask:
        leaves = self._open & self._rows.has_figures & ~self.found
        return leaves if hidden is None else leaves & ~hidden

    def _sums(self, hidden: Mask, among: Mask | None = None) -> list[Sum]:
        rows = self._rows
        tried = self._leaves(self._data) if among is None else self._leaves(self._data) & among
        marked = (self._says >= Says.POSSIBLE) | rows.gaps
        marked[np.flatnonzero(self._leaves())[[0, -1]] if tried.any() else []] = True
        if not rows.words and not rows.kinds.keys() - rows.amounts:
            tried &= self._says >= Says.POSSIBLE  # nothing could tell a total from data, for a person either
        breaks = np.flatnonzero(self.found | hidden | rows.lone | (self._says >= Says.POSSIBLE))
        return Runs(self._ledger, self._leaves(hidden), breaks).sums(np.flatnonzero(tried), marked)

    def _search(self, hidden: Mask) -> list[Sum]:
        """Accepts all the sums that it can, and returns the rest."""
        sums: list[Sum] = []
        for _ in range(_DEEPEST):
            sums = self._sums(hidden)
            worded = sum(self._says[each.row] >= Says.POSSIBLE for each in sums if each.parts > 1 and each.odds > 0.5)
            sure = [each for each in sums if self._is_sure(each, worded > 1 or bool(self.groups))]
            sure += self._on_both_sides(sums, {each.row for each in sure})
            if self._rows.is_calculation:
                sure = [each for each in sure if self._says[each.row] >= Says.LIKELY]
            chains = [self._chain(sums, hidden, leading) for leading in (True, False)]
            odds = [self._tiling_odds(chain, hidden) for chain in chains]
            best = chains[odds.index(max(odds))]
            tiling = best if max(odds) >= _SURE else []
            self._tiled = [each.row for each in best if max(odds) >= 2 and not tiling]
            if not (
                self._accept(tiling) or self._accept(self._by_merit(sure)) or self._reconcile(sums, chains, hidden)
            ):
                break
        return sums

    def _on_both_sides(self, sums: list[Sum], sure: set[int]) -> Iterator[Sum]:
        """Notes the rows that add up both above and below, and yields those that only the two together make sure."""
        seen: dict[int, Sum] = {}
        for each in (each for each in sums if each.parts > 1 and each.odds >= 2):
            other = seen.setdefault(each.row, each)
            independent = min(each.independent, other.independent) > 1
            if other is not each and (each.row in sure or (independent and each.odds + other.odds >= self._sure + 2)):
                self._both_ways[each.row] = other, each
                yield from [] if each.row in sure else [other]

    def _by_merit(self, sums: list[Sum]) -> list[Sum]:
        """Where a row fits both ways, it goes the way of the others. Inner totals come first."""
        leading = Counter(each.first > each.row for each in sums if each.parts > 1)
        worst_first = sorted(sums, key=lambda each: (each.parts > 1, each.matched, leading[each.first > each.row]))
        return sorted({each.row: each for each in worst_first}.values(), key=lambda each: each.span[1] - each.span[0])

    def _is_sure(self, found: Sum, in_company: bool) -> bool:
        """`in_company` says that the table has other totals."""
        rows, says = self._rows, self._says[found.row]
        gap, several = rows.gaps[found.row], found.parts > 1
        if 3 * found.matched < found.valued and found.odds < 2:
            return False
        if says == Says.CERTAIN:
            return True
        if says == Says.LIKELY and not labels.is_common_word(rows.label(found.row)):
            return bool(several or gap or in_company)
        if says >= Says.POSSIBLE:
            if found.odds >= (1 if found.whole and found.parts > 2 else 2):
                return True
            if self._is_of_its_group(found):
                return found.matched == found.valued or several
            if labels.may_be_a_name(rows.label(found.row)):
                return bool((gap or in_company) and found.odds > 0.5)
            return bool(
                gap or in_company or found.odds >= 1 if several else in_company and found.matched == found.valued
            )
        if not several or (2 * found.matched < found.valued and found.independent < 3):
            return False
        if found.whole and gap and not rows.dated[found.row]:
            return bool(found.odds >= 2 or (found.independent and not rows.label(found.row)))
        if found.independent > 1:
            weighty = found.independent > 2 or gap or found.parts >= min(_MANY_PARTS, rows.count / 4)
            return bool(
                weighty and found.odds + self._closes_groups(found) >= (self._sure_with_gap if gap else self._sure)
            )
        if rows.dated[found.row] and not gap:
            return False
        if self._closes_groups(found):
            return found.odds >= self._sure - 3
        return found.parts >= _MANY_PARTS and found.odds >= (self._sure_with_gap + 1 if gap else self._sure - 1)

    def _is_of_its_group(self, found: Sum) -> bool:
        """Whether the total names the heading or the first row of its run, as `Total Income` under `Income` does."""
        name = labels.group_name(self._rows.label(found.row)).casefold()
        tops = [top for top in range(max(0, found.first - 3), found.first + 1) if top != found.row]
        return bool(name) and any(self._rows.label(top).rstrip(":").casefold() == name for top in tops)

    def _closes_groups(self, found: Sum) -> bool:
        """Whether the run begins and ends with groups that are known."""
        ends = all(self._inside[row] or self._inside[row + 1] for row in (found.first, found.last))
        return bool(ends and not self._ends_group(found) and self._extent(found))

    def _extent(self, found: Sum) -> tuple[int, int] | None:
        """The rows of the group with its total, and with the totals of its own groups; None if it cuts one."""
        top, bottom = found.span
        if self._ends_group(found):
            return None if self._inside[found.first : found.last + 2].any() else (top, bottom)
        while self._inside[top] and top != found.row and self.found[top - 1]:
            top -= 1
        while self._inside[bottom + 1] and bottom != found.row and self.found[bottom + 1]:
            bottom += 1
        return None if self._inside[top] or self._inside[bottom + 1] else (top, bottom)

    def _ends_group(self, found: Sum) -> bool:
        """Whether the row was taken for the last part of a known group, while its own parts lie beyond that."""
        above, below = self._inside[found.row], self._inside[found.row + 1]
        return bool(above and not below if found.first > found.row else below and not above)

    def _accept(self, sums: list[Sum]) -> bool:
        before = len(self.groups)
        fresh = np.zeros(self._rows.count, bool)  # a run that holds one of these was summed with a total in it
        for each in sums:
            extent = None if self.found[each.row] else self._extent(each)
            if extent and not fresh[each.first : each.last + 1].any():
                if self._ends_group(each):
                    self.groups = [_grown(group, each) for group in self.groups]
                self._inside[extent[0] + 1 : extent[1] + 1] = True
                self.found[each.row] = True
                fresh[each.row] = self._says[each.row] < Says.LIKELY
                self.groups.append(each)
        return len(self.groups) > before

    def _chain(self, sums: list[Sum], hidden: Mask, leading: bool) -> list[Sum]:
        """Groups that follow one another, each with its total first, or each with it last."""
        by_row = {each.row: each for each in sums if (each.first > each.row) == leading and not hidden[each.row]}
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
        rows, groups = self._rows, [each for each in chain if each.parts > 1]
        if len(groups) < 2 or 2 * len(groups) < len(chain) or not rows.words or rows.is_calculation:
            return 0
        leaves = self._leaves(hidden).sum()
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
        odds = sum(each.odds for each in groups) + 1.5 * max(outlined, alike)
        return odds if odds >= 0.8 * len(groups) else 0

    def _reconcile(self, sums: list[Sum], chains: list[list[Sum]], hidden: Mask) -> bool:
        """Accepts sums that might be chance, if a labelled total adds up once they are left out."""
        waiting = ~self.found & (self._says >= Says.POSSIBLE) & self._rows.has_figures
        if not waiting.any():
            return False
        weak = [each for each in sums if each.parts > 1 and not hidden[each.row]]
        best = sorted(weak, key=lambda each: -each.odds)
        choices = [*chains, *([each for each in chain if each.parts > 1] for chain in chains), best[:1], best[:2]]
        for choice in filter(None, choices):
            without = hidden.copy()
            without[[each.row for each in choice]] = True
            for total in self._sums(without, waiting & ~(without & ~hidden)):
                within = [each for each in choice if total.first - 1 <= each.first and each.last <= total.last + 1]
                within = [each for each in within if total.first <= each.first <= total.last]
                bounded = total.odds >= 2 or (total.whole and not labels.may_be_a_name(self._rows.label(total.row)))
                if within and bounded and 3 * total.matched >= total.valued and self._accept(within):
                    return True
        return False

    def _categories(self) -> None:
        """Totals that are a category, like `Total` beside `Male` and `Female`, wherever their parts stand."""
        rows = self._rows
        for column, said in rows.said.items():
            worded = (said >= Says.POSSIBLE) & (self._says >= Says.POSSIBLE) & self._leaves()
            cells = rows.text(column)
            for entry in pc.value_counts(cells.filter(worded)).to_pylist()[:_DEEPEST]:
                totals = worded & mask(pc.equal(cells, entry["values"]))
                if entry["counts"] > 1:
                    self._category(column, totals, self._leaves(worded), labels.may_be_a_name(entry["values"]))

    def _category(self, column: int, totals: Mask, parts: Mask, may_be_a_name: bool) -> None:
        key = np.zeros(self._rows.count, np.int64)
        for other in (other for other in self._rows.keys if other != column):
            codes = self._rows.text(other).combine_chunks().dictionary_encode().indices.to_numpy()
            if np.isin(codes[totals], codes[parts]).mean() > 0.5:  # else it is the category's code, or the row's
                key = np.unique(key * (int(codes.max()) + 1) + codes, return_inverse=True)[1]
        size = int(key.max()) + 1
        stated, summed = (np.zeros((size, len(self._rows.amounts))) for _ in range(2))
        np.add.at(stated, key[totals], self._ledger.values[totals])
        np.add.at(summed, key[parts], self._ledger.values[parts])
        counts = np.bincount(key[parts], minlength=size)
        matched = (stated != 0) & (np.abs(stated - summed) <= self._ledger.slack(stated, counts[:, None]))
        compared = (stated != 0).any(axis=1) & (counts > 0)
        if not compared.any() or counts[compared].max() < 2:
            return
        additive = matched[compared].mean(axis=0) >= 0.8 * (stated != 0)[compared].mean(axis=0)
        additive &= matched.any(axis=0)
        telling = matched & additive & (counts[:, None] > 1)
        odds = np.log10((np.abs(stated) / self._ledger.steps)[telling]).sum()
        if odds >= (_SURE if may_be_a_name else 0.5):
            self.found |= totals & (counts[key] > 0)  # a total without parts is all that the file has of its group
            self._says[totals & ~self.found] = Says.NOTHING
            wrong = (stated != 0) & ~matched & additive
            for row in np.flatnonzero(totals & self.found & wrong.any(axis=1)[key])[:_MOST_CHECKED].tolist():
                self.disagreeing[row] = wrong[key[row]]

    def _result_lines(self) -> None:
        """Rows of a statement that add and subtract the totals above them, as net income does."""
        if not self.groups or self._rows.count > _LONGEST_STATEMENT:
            return
        members = self._members()
        above: list[int] = []
        for row in np.flatnonzero(self._open & self._rows.has_figures).tolist():
            if members[row]:
                continue
            if not self.found[row] and not self._data[row] and (terms := self._terms(row, above[-5:])):
                self.found[row] = True
                del above[-terms:]
            above.append(row)

    def _members(self) -> Mask:
        """The rows that are parts of some total."""
        members = np.zeros(self._rows.count, bool)
        for group in self.groups:
            members[min(group.first, group.row + 1) : max(group.last + 1, group.row)] = True
        return members

    def _second_breakdowns(self) -> None:
        """A total may be broken down twice, as a country is by its regions and by its states. The finer is kept."""
        members = self._members()
        for group in [group for group in self.groups if not members[group.row] and group.odds >= 1][:_MOST_OUTER]:
            sides = (side for side in self._both_ways.get(group.row, ()) if side.first != group.first)
            others = [side for side in sides if not (members | self.found)[side.first : side.last + 1].any()]
            beyond = group
            while beyond := self._again(beyond):
                others.append(beyond)
            if not others:
                continue
            *coarser, finest = sorted([group, *others], key=lambda each: each.parts)
            label = self._rows.label(group.row)
            statement = (self._ledger.values[finest.first : finest.last + 1] < 0).any() or labels.is_result(label)
            if len(coarser) == 1 and 3 * coarser[0].parts <= 2 * finest.parts and not statement:
                self.found[coarser[0].first : coarser[0].last + 1] |= self._leaves(self._data)[
                    coarser[0].first : coarser[0].last + 1
                ]
                self.groups[self.groups.index(group)] = finest._replace(whole=True)
            else:
                # No breakdown is less worth keeping, so no choice of rows makes a plain sum right.
                self.groups.remove(group)
                self.found[group.row] = self._says[group.row] >= Says.LIKELY
                self.twice.append(group.row)

    def _again(self, group: Sum) -> Sum | None:
        """A further run with the same sum, beyond the group's far end."""
        leaves = np.flatnonzero(self._leaves())
        beyond = leaves[leaves > group.last] if group.first > group.row else leaves[leaves < group.first][::-1]
        total = self._ledger.values[group.row]
        counts = np.arange(1, len(beyond) + 1)[:, None]
        misses = np.abs(self._ledger.values[beyond].cumsum(axis=0) - total)
        matched = ((misses <= self._ledger.slack(total, counts)) & (total != 0)).sum(axis=1)
        if len(beyond) < 2 or matched[1:].max() < max(1, group.matched - 1, min(2, group.matched)):
            return None
        run = beyond[: int(matched[1:].argmax()) + 2]
        if len(run) < len(beyond) and (matched.max() < 2 or len(run) > _LONGEST_STATEMENT) and len(beyond) > 20:
            return None  # among many rows, some run comes near to any sum
        if any((other.first, other.last) == (run.min(), run.max()) for other in self.groups):
            return None  # it has a total of its own, as liabilities have beside assets
        return group._replace(first=int(run.min()), last=int(run.max()), parts=len(run))

    def _terms(self, row: int, above: list[int]) -> int:
        """How many of the last rows give this one, with some choice of signs; 0 if none do."""
        values = self._ledger.values
        target = values[row]
        worded = self._says[row] >= Says.POSSIBLE or labels.is_result(self._rows.label(row))
        for count in range(1 if worded else 2, len(above) + 1) if target.any() else ():
            if not self.found[above[-count:]].any():
                continue
            signs = np.array(list(product((1, -1), repeat=count)))
            misses = np.abs(signs @ values[above[-count:]] - target)
            matched = ((misses <= self._ledger.slack(target, np.array(count))) & (target != 0)).sum(axis=1).max()
            if 2 * matched >= (target != 0).sum() and (worded or (matched > 1 and np.abs(target).max() >= 100)):
                return count
        return 0

    def _check_groups(self) -> None:
        """Notes the columns in which a labelled total is larger than any of its rows, and yet not their sum."""
        leaves = self._leaves(self._says == Says.CERTAIN)
        for group in [group for group in self.groups if group.matched < group.valued][:_MOST_CHECKED]:
            run = slice(group.first, group.last + 1)
            self._compare(group.row, self._ledger.values[run][leaves[run]])
        if len(self.groups) == 1 and not self.twice:
            [group] = self.groups
            if self._says[group.row] >= Says.LIKELY and self._at_edge()[group.row] and self._leaves_out(group, leaves):
                self.disagreeing[group.row] = self._ledger.values[group.row] != 0

    def _leaves_out(self, group: Sum, leaves: Mask) -> bool:
        """Whether rows outside the run have figures in the columns that the total sums."""
        outside = leaves.copy()
        outside[group.first : group.last + 1] = False
        summed = self._ledger.values[group.row] != 0
        return bool((self._ledger.values[outside][:, summed].sum(axis=0) != 0).sum() > summed.sum() - group.matched)

    def _compare(self, row: int, parts: np.ndarray) -> None:
        if (conflicts := self._ledger.conflicts(self._ledger.values[row], parts)).any():
            self.disagreeing[row] = conflicts

    def _at_edge(self) -> Mask:
        """The first row, and the last rows if all of them are totals or statistics."""
        edge = np.zeros(self._rows.count, bool)
        rows = np.flatnonzero(self._open)
        edge[rows[:1]] = True
        for row in rows[-_EDGE_ROWS:][::-1].tolist():
            if not (self.found[row] or self._says[row] >= Says.POSSIBLE or self._is_statistic(row)):
                break
            edge[row] = True
        return edge

    def _is_statistic(self, row: int) -> bool:
        return not self._data[row] and labels.says(self._rows.label(row)) == Says.STATISTIC

    def _by_label(self) -> None:
        """Rows that do not add up, but whose label and place leave no doubt of what they are meant to be."""
        rows = self._rows
        worded = np.flatnonzero(~self.found & (self._says >= Says.POSSIBLE))
        if not len(worded):
            return
        edge, leaves = self._at_edge(), self._leaves(self._says >= Says.LIKELY)
        cells = {row: rows.label(row) for row in worded[-_MOST_CHECKED:].tolist()}
        uses = Counter(cells.values())
        proven = Counter(rows.label(group.row) for group in self.groups[:_MOST_CHECKED])
        fences = np.concatenate([[-1], np.flatnonzero(self.found | (self._says >= Says.LIKELY)), [rows.count]])
        for row, label in cells.items():
            says, gap, alone = self._says[row], rows.gaps[row], uses[label] == 1 and not proven[label]
            first = row == np.argmax(self._open)
            if self._declared[row] or proven[label] >= uses[label]:
                total = True
            elif says == Says.CERTAIN:
                total = alone and (edge[row] or gap) and rows.count > 2
            elif says == Says.LIKELY and not labels.is_common_word(label):
                total = alone and edge[row] and (gap or (not first and self._towers(row, leaves)))
            else:
                explicit = not labels.may_be_a_name(label) and label.lower().startswith("total")
                total = edge[row] and not first and explicit and (gap or self.found[row - 1])
            if not total:
                continue
            if not (says == Says.POSSIBLE and self.found[row - 1]):
                self._compare_with_neighbours(row, leaves, fences, whole=alone and bool(edge[row]))
            self.found[row] = True
        self.found |= self._declared

    def _compare_with_neighbours(self, row: int, leaves: Mask, fences: Places, whole: bool) -> None:
        before, after = fences[np.searchsorted(fences, row) - 1], fences[np.searchsorted(fences, row, "right")]
        run = slice(None) if whole else slice(before + 1, row) if leaves[before + 1 : row].any() else slice(row, after)
        self._compare(row, self._ledger.values[run][leaves[run]])

    def _towers(self, row: int, leaves: Mask) -> bool:
        """Whether the row is too large to be one of the others."""
        values, parts = np.abs(self._ledger.values[row]), np.abs(self._ledger.values[leaves])
        if len(parts) < 2:
            return False
        sums = np.abs(self._ledger.values[leaves].sum(axis=0))
        large = (values >= 0.95 * sums) | ((values > parts.max(axis=0)) & (values >= 0.45 * sums) & (len(parts) > 4))
        return bool(2 * (large & (values != 0)).sum() >= (values != 0).sum() > 0)

    def _statistics(self) -> None:
        """Last rows such as `Mean` and `Max`, after a total or where the mean is that of the rows above."""
        closing = np.flatnonzero(self._at_edge())[1:].tolist()
        statistics = [row for row in closing if not self.found[row] and self._is_statistic(row)]
        if not statistics:
            return
        leaves = self._leaves()
        leaves[statistics] = False
        means = [row for row in statistics if labels.is_mean(self._rows.label(row))]
        totals = [row for row in closing if self.found[row]]
        if totals:
            self.found[[row for row in statistics if row > totals[0]] + means] = True
        elif means and leaves.sum() > 2:
            stated, figures = self._rows.figures[means[0]], self._rows.figures[leaves]
            counts = (~np.isnan(figures)).sum(axis=0)
            close = np.isclose(stated * counts, np.nansum(figures, axis=0), rtol=0.01)
            self.found[statistics] = 2 * close.sum() > (~np.isnan(stated)).sum()

    def _suspect(self, sums: list[Sum]) -> None:
        rows = self._rows
        likely = {each.row for each in sums if not self.found[each.row] and self._is_likely(each)}
        self.suspects = sorted(
            likely.union(self._worded_suspects(), (row for row in self._tiled if not self.found[row])).difference(
                self.twice
            )
        )
        if not rows.amounts:
            self.suspects = []

    def _is_likely(self, found: Sum) -> bool:
        if found.parts < 2 or 2 * found.matched < found.valued:
            return False
        if self._says[found.row] >= Says.POSSIBLE:
            return found.odds >= 1 or (self._rows.count < 50 and found.matched == found.valued)
        if found.whole:
            return found.odds >= 2.5 or (found.parts > 3 and found.odds >= 1.5)
        if self._closes_groups(found) and found.odds >= self._sure - _SURE:
            return True
        return (found.independent > 1 or found.parts >= _MANY_PARTS) and found.odds >= self._sure - 1

    def _worded_suspects(self) -> Iterator[int]:
        """Rows that read like totals, and either say so firmly or are large enough to be."""
        worded = np.flatnonzero(self._leaves() & (self._says >= Says.POSSIBLE))
        if not len(worded):
            return
        sizes = np.abs(self._ledger.values)
        ordinary = self._leaves(self._says >= Says.POSSIBLE)
        cells = {row: self._rows.label(row) for row in worded[:_MOST_CHECKED].tolist()}
        uses = Counter(cells.values())
        large = {row: self._dwarfs(row, sizes, ordinary) for row in cells}
        larger = Counter(label for row, label in cells.items() if large[row])
        for row, label in cells.items():
            firm = self._says[row] >= Says.LIKELY and not labels.is_common_word(label)
            mostly_large = larger[label] >= 0.8 * uses[label]
            if (firm and (mostly_large or uses[label] > 1 or self._says[row] == Says.CERTAIN)) or (
                mostly_large and (uses[label] > 2 or self._rows.gaps[row] or self.groups or self._towers(row, ordinary))
            ):
                yield row

    def _dwarfs(self, row: int, sizes: np.ndarray, ordinary: Mask) -> bool:
        """Whether in most columns the row is larger than each of the few next to it, above or below."""
        for near in slice(max(0, row - 3), row), slice(row + 1, row + 4):
            others = sizes[near][ordinary[near]]
            if len(others) > 1 and 2 * (sizes[row] > others.max(axis=0)).sum() >= (sizes[row] != 0).sum() > 0:
                return True
        return False


def _grown(group: Sum, inner: Sum) -> Sum:
    """The group with the parts of `inner` in its place, if it is one of the group's."""
    if not group.first <= inner.row <= group.last:
        return group
    first, last = min(group.first, inner.first), max(group.last, inner.last)
    return group._replace(first=first, last=last, parts=group.parts + inner.parts - 1)
