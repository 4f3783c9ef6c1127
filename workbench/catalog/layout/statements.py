"""What is not a plain sum of parts: the result lines of a statement, and a total that is broken down twice."""

from itertools import combinations, product

import numpy as np

from workbench.catalog.layout import labels
from workbench.catalog.layout.findings import Findings
from workbench.catalog.layout.labels import Says
from workbench.catalog.layout.sums import Sum

_LONGEST_STATEMENT = 2_000
_MOST_SIGNED = 5  # terms whose every choice of signs is tried
_MOST_TERMS = 30
_MOST_OUTER = 20


def find_result_lines(known: Findings) -> None:
    """Rows that add and subtract the lines above them, as net income does."""
    rows = known.rows
    if not (known.groups or rows.is_statement) or known.twice or rows.is_calculation or rows.count > _LONGEST_STATEMENT:
        return
    group_of = {group.row: group for group in known.groups}
    above: list[int] = []  # the lines so far, with each total in the place of its parts
    skip_to, members = 0, known.members()
    # A part of a total draws only on the parts before it: any line of a balance sheet follows from all the others.
    floor = np.zeros(rows.count, int)
    for each in sorted(known.groups, key=lambda each: each.first):
        floor[each.first + 1 : each.last + 1] = each.first
    for row in np.flatnonzero(known.open & rows.has_figures).tolist():
        if row < skip_to:
            continue
        if group := group_of.get(row):
            above = [line for line in above if line < group.first]
            skip_to = group.last + 1
        elif not known.found[row] and not known.data[row]:
            if terms := _terms(known, row, [line for line in above[-_MOST_TERMS:] if line >= floor[row]]):
                known.found[row] = True
                del above[-terms:]
            elif known.groups and not members[row] and labels.is_only_a_result(rows.label(row)):
                known.found[row] = known.found[above[-2:]].any()  # whatever it adds back
        above.append(row)


def _terms(known: Findings, row: int, above: list[int]) -> int:
    """How many of the last lines give this one, with some choice of signs; 0 if none do."""
    values = known.ledger.values
    target = values[row]
    worded = known.says[row] >= Says.POSSIBLE or labels.is_result(known.rows.label(row))
    if not target.any() or not (worded or known.found[above[-2:]].any()):
        return 0
    large = (np.abs(target) / known.ledger.steps).max() >= 100
    for count in range(1 if worded else 2, len(above) + 1):
        after_total = known.found[above[-count:]].any()
        if not (after_total or (worded and count > 1 and known.rows.is_statement)):
            continue
        choices = product((1, -1), repeat=count) if count <= _MOST_SIGNED else [(1, *[-1] * (count - 1))]
        misses = np.abs(np.array(list(choices)) @ values[above[-count:]] - target)
        matched = ((misses <= known.ledger.slack(target, np.array(count))) & (target != 0)).sum(axis=1).max()
        valued = target != 0
        if worded and matched > 1 and count > 1:  # a column may give the results without the lines that lead to them
            valued &= (values[above[-count:]] != 0).sum(axis=0) > 1
        signs_of_it = int(worded) + int(matched > 1 and large) + int(large or (after_total and count <= 3))
        of_totals = count > 1 and known.found[above[-count:]].all() and matched == (target != 0).sum()
        signs_of_it += int(of_totals or (count <= 3 and labels.is_only_a_result(known.rows.label(row))))
        if 2 * matched >= max(1, valued.sum()) and signs_of_it > 1:
            return count
    return 0


def find_second_breakdowns(known: Findings) -> None:
    """A total may be broken down twice, as a country is by its regions and by its states. The finer is kept."""
    members = known.members()
    for group in [group for group in known.groups if not members[group.row] and group.odds >= 1][:_MOST_OUTER]:
        sides = (side for side in known.both_ways.get(group.row, ()) if side.first != group.first)
        others = [side for side in sides if not (members | known.found)[side.first : side.last + 1].any()]
        beyond = _again(known, group)
        while beyond:
            others.append(beyond)
            beyond = _again(known, beyond)
        if not others:
            continue
        *coarser, finest = sorted([group, *others], key=lambda each: each.parts)
        label = known.rows.label(group.row)
        statement = (known.ledger.values[finest.first : finest.last + 1] < 0).any() or labels.is_result(label)
        if len(coarser) == 1 and 3 * coarser[0].parts <= 2 * finest.parts and not statement:
            run = slice(coarser[0].first, coarser[0].last + 1)
            known.found[run] |= known.leaves(known.data)[run]
            known.groups[known.groups.index(group)] = finest._replace(whole=True)
        else:
            # No breakdown is less worth keeping, so no choice of rows makes a plain sum right.
            known.groups.remove(group)
            known.found[group.row] = known.says[group.row] >= Says.LIKELY
            known.twice.append(group.row)


def find_repeated_totals(known: Findings) -> None:
    """The same total under blocks of different rows: by fare, by mode and by day, say."""
    members, rows = known.members(), known.rows
    outer = [group for group in known.groups if not members[group.row] and group.independent > 1][:_MOST_OUTER]
    for one, other in combinations(outer, 2):
        alike = (known.ledger.values[one.row] == known.ledger.values[other.row]).all()
        if alike and rows.label(one.row) == rows.label(other.row) and one.parts != other.parts:
            known.twice.append(one.row)
            return


def _again(known: Findings, group: Sum) -> Sum | None:
    """A further run with the same sum, beyond the group's far end."""
    leaves = np.flatnonzero(known.leaves())
    beyond = leaves[leaves > group.last] if group.first > group.row else leaves[leaves < group.first][::-1]
    total = known.ledger.values[group.row]
    counts = np.arange(1, len(beyond) + 1)[:, None]
    misses = np.abs(known.ledger.values[beyond].cumsum(axis=0) - total)
    matched = ((misses <= known.ledger.slack(total, counts)) & (total != 0)).sum(axis=1)
    if len(beyond) < 2 or matched[1:].max() < max(1, group.matched - 1, min(2, group.matched)):
        return None
    run = beyond[: int(matched[1:].argmax()) + 2]
    if len(run) < len(beyond) and (matched.max() < 2 or len(run) > _LONGEST_STATEMENT) and len(beyond) > 20:
        return None  # among many rows, some run comes near to any sum
    if any((other.first, other.last) == (run.min(), run.max()) for other in known.groups):
        return None  # it has a total of its own, as liabilities have beside assets
    return group._replace(first=int(run.min()), last=int(run.max()), parts=len(run))
