"""Tells totals from data: by arithmetic first, and then by label. What is left over is checked for doubts."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from workbench.catalog.layout import labels
from workbench.catalog.layout.categories import find_named_categories, find_totals_by_kind, find_worded_categories
from workbench.catalog.layout.findings import Findings
from workbench.catalog.layout.labels import Says
from workbench.catalog.layout.nesting import Nesting
from workbench.catalog.layout.rows import Figures, Mask, Places, Rows
from workbench.catalog.layout.statements import find_repeated_totals, find_result_lines, find_second_breakdowns
from workbench.catalog.layout.summaries import find_mean_parents
from workbench.catalog.layout.sums import Sum

_EDGE_ROWS = 6
_MOST_CHECKED = 2_000  # totals whose every column is compared with its rows


def find_totals(rows: Rows, open_rows: Mask, declared: Mask, data: Mask) -> Findings:
    known = Findings(rows, open_rows, declared, data)
    nesting = Nesting(known)
    for firmness in (Says.LIKELY, Says.CERTAIN):  # a row that only reads like a total may be a part of one
        likely = nesting.search(known.says >= firmness)
        find_worded_categories(known)
        if not (~known.found & (known.says == Says.LIKELY)).any():
            break
    _sole_parents(known)
    find_second_breakdowns(known)
    find_repeated_totals(known)
    _check_groups(known)
    find_totals_by_kind(known)
    find_result_lines(known)
    if rows.amounts:
        find_named_categories(known)
    known.proven = known.found.copy()
    _by_label(known)
    _statistics(known)
    find_mean_parents(known)
    nameless = list(_nameless(known))
    if len(rows.amounts) > 1 and rows.count > _EDGE_ROWS and rows.count - 1 in nameless:
        known.found[-1] = True
        _compare(known, rows.count - 1, known.ledger.values[known.leaves()])
    suspects = {*likely, *_worded_suspects(known), *nameless} - set(known.twice)
    known.suspects = sorted(row for row in suspects if not known.found[row])
    return known


def _sole_parents(known: Findings) -> None:
    """Where parents lead their groups, a row that repeats the total of the rows under it is one of them."""
    if all(group.last < group.row for group in known.groups):
        return
    values, free = known.ledger.values, known.leaves(known.data)
    for group in [group for group in known.groups if 0 < group.first <= group.last < group.row]:
        if free[row := group.first - 1] and (values[row] == values[group.row]).all():
            known.found[row] = True
            known.groups.append(group._replace(row=row))


def _check_groups(known: Findings) -> None:
    """Notes the columns in which a labelled total is larger than any of its rows, and yet not their sum."""
    leaves = known.leaves(known.says == Says.CERTAIN)
    for group in [group for group in known.groups if group.matched < group.valued][:_MOST_CHECKED]:
        run = slice(group.first, group.last + 1)
        _compare(known, group.row, known.ledger.values[run][leaves[run]])
    if len(known.groups) == 1 and not known.twice:
        [group] = known.groups
        if known.says[group.row] >= Says.LIKELY and _at_edge(known)[group.row] and _leaves_out(known, group, leaves):
            known.disagreeing[group.row] = known.ledger.values[group.row] != 0


def _leaves_out(known: Findings, group: Sum, leaves: Mask) -> bool:
    """Whether rows outside the run have figures in the columns that the total sums."""
    outside = leaves.copy()
    outside[group.first : group.last + 1] = False
    summed = known.ledger.values[group.row] != 0
    return bool((known.ledger.values[outside][:, summed].sum(axis=0) != 0).sum() > summed.sum() - group.matched)


def _compare(known: Findings, row: int, parts: Figures) -> None:
    if (conflicts := known.ledger.conflicts(known.ledger.values[row], parts)).any():
        known.disagreeing[row] = conflicts


def _at_edge(known: Findings) -> Mask:
    """The first row, and the last rows if all of them are totals or statistics."""
    edge = np.zeros(known.rows.count, bool)
    rows = np.flatnonzero(known.open)
    edge[rows[:1]] = True
    for row in rows[-_EDGE_ROWS:][::-1].tolist():
        if not (known.found[row] or known.says[row] >= Says.POSSIBLE or _is_statistic(known, row)):
            break
        edge[row] = True
    return edge


def _is_statistic(known: Findings, row: int) -> bool:
    return not known.data[row] and labels.says(known.rows.label(row)) in (Says.STATISTIC, Says.RATIO)


def _by_label(known: Findings) -> None:
    """Rows that do not add up, but whose label and place leave no doubt of what they are meant to be."""
    rows = known.rows
    worded = np.flatnonzero(~known.found & (known.says >= Says.POSSIBLE))
    if not len(worded):
        return
    edge = _at_edge(known)
    leaves = known.leaves((known.says >= Says.LIKELY) | (edge & known.rows.gaps & (known.says >= Says.POSSIBLE)))
    cells = {row: rows.label(row) for row in worded[-_MOST_CHECKED:].tolist()}
    uses = Counter(cells.values())
    proven = Counter(rows.label(group.row) for group in known.groups[:_MOST_CHECKED])
    fences = np.concatenate([[-1], np.flatnonzero(known.found | (known.says >= Says.LIKELY)), [rows.count]])
    for row, label in cells.items():
        says, gap, alone = known.says[row], rows.gaps[row], uses[label] == 1 and not proven[label]
        first = row == np.argmax(known.open)
        if known.declared[row] or proven[label] >= uses[label]:
            total = True
        elif says == Says.CERTAIN:
            total = alone and (edge[row] or gap) and rows.count > 2
        elif says == Says.LIKELY and not labels.is_common_word(label):
            total = alone and edge[row] and (gap or (not first and _towers(known, row, leaves)))
        else:
            total = edge[row] and not first and labels.is_explicit(label) and (gap or known.found[row - 1])
        if not total:
            continue
        if not (says == Says.POSSIBLE and known.found[row - 1]):
            _compare_with_neighbours(known, row, leaves, fences, whole=alone and bool(edge[row]))
        known.found[row] = True
    known.found |= known.declared


def _compare_with_neighbours(known: Findings, row: int, leaves: Mask, fences: Places, whole: bool) -> None:
    before, after = fences[np.searchsorted(fences, row) - 1], fences[np.searchsorted(fences, row, "right")]
    run = slice(None) if whole else slice(before + 1, row) if leaves[before + 1 : row].any() else slice(row, after)
    _compare(known, row, known.ledger.values[run][leaves[run]])


def _towers(known: Findings, row: int, leaves: Mask) -> bool:
    """Whether the row is too large to be one of the others."""
    values, parts = np.abs(known.ledger.values[row]), np.abs(known.ledger.values[leaves])
    if len(parts) < 2:
        return False
    sums = np.abs(known.ledger.values[leaves].sum(axis=0))
    large = (values >= 0.95 * sums) | ((values > parts.max(axis=0)) & (values >= 0.45 * sums) & (len(parts) > 4))
    return bool(2 * (large & (values != 0)).sum() >= (values != 0).sum() > 0)


def _statistics(known: Findings) -> None:
    """Last rows such as `Mean` and `Max`, after a total or where the mean is that of the rows above."""
    closing = np.flatnonzero(_at_edge(known))[1:].tolist()
    statistics = [row for row in closing if not known.found[row] and _is_statistic(known, row)]
    if not statistics:
        return
    leaves = known.leaves()
    leaves[statistics] = False
    means = [row for row in statistics if labels.is_mean(known.rows.label(row))]
    totals = [row for row in closing if known.found[row]]
    if totals:
        known.found[[row for row in statistics if row > totals[0]] + means] = True
    elif means and leaves.sum() > 2:
        stated, figures = known.rows.figures[means[0]], known.rows.figures[leaves]
        counts = (~np.isnan(figures)).sum(axis=0)
        close = np.isclose(stated * counts, np.nansum(figures, axis=0), rtol=0.01)
        known.found[statistics] = 2 * close.sum() > (~np.isnan(stated)).sum()


def _worded_suspects(known: Findings) -> Iterator[int]:
    """Rows that read like totals, and either say so firmly or are large enough to be."""
    worded = np.flatnonzero(known.leaves() & (known.says >= Says.POSSIBLE))
    if not len(worded):
        return
    sizes = np.abs(known.ledger.values)
    ordinary = known.leaves(known.says >= Says.POSSIBLE)
    cells = {row: known.rows.label(row) for row in worded[:_MOST_CHECKED].tolist()}
    uses = Counter(cells.values())
    places = np.flatnonzero(ordinary)
    large = {row: _dwarfs(row, sizes, places) for row in cells}
    larger = Counter(label for row, label in cells.items() if large[row])
    for row, label in cells.items():
        firm = known.says[row] >= Says.LIKELY and not labels.is_common_word(label)
        mostly_large = larger[label] >= 0.8 * uses[label]
        if firm and (mostly_large or uses[label] > 1 or known.says[row] == Says.CERTAIN):
            yield row
        elif not mostly_large:
            continue
        elif uses[label] > 2 or known.rows.gaps[row] or known.groups or _towers(known, row, ordinary):
            yield row


def _nameless(known: Findings) -> Iterator[int]:
    """A first or last row without a name that outweighs all others, as when an export lists only the top rows."""
    places = np.flatnonzero(known.leaves())
    for row in places[[0, -1]].tolist() if len(places) > 3 and not known.found.any() else ():
        if known.rows.gaps[row] and not known.data[row] and not known.rows.label(row) and not known.rows.dated[row]:
            values, sums = known.ledger.values[row], known.ledger.values[places[places != row]].sum(axis=0)
            if 2 * ((values >= 0.95 * sums) & (sums > 0)).sum() >= (values != 0).sum() > 0:
                yield row


def _dwarfs(row: int, sizes: Figures, ordinary: Places) -> bool:
    """Whether in most columns the row is larger than each of the few next to it, above or below."""
    at = int(np.searchsorted(ordinary, row))
    for others in sizes[ordinary[max(0, at - 3) : at]], sizes[ordinary[at : at + 3]]:
        if len(others) > 1 and 2 * (sizes[row] > others.max(axis=0)).sum() >= (sizes[row] != 0).sum() > 0:
            return True
    return False
