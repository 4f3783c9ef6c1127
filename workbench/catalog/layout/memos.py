"""Rows that repeat what others hold without being their total: "of which", ratios, balances, a second breakdown."""

from itertools import pairwise

import numpy as np

from workbench.catalog.layout import labels
from workbench.catalog.layout.labels import Says
from workbench.catalog.layout.rows import Mask, Rows
from workbench.catalog.layout.sums import ROUNDING

_FEW_ROWS = 4
_MOST_CHECKED = 30


def labelled_memos(rows: Rows) -> Mask:
    """None, in a table that has nothing else, such as the summary above a statement."""
    memos = _parts(rows) | _ratios(rows) | _balances(rows)
    return np.asarray(memos & (rows.has_figures & ~memos).any())


def _parts(rows: Rows) -> Mask:
    """Rows that state again a part of others: "of which", 再掲."""
    memos = np.asarray((rows.says == Says.MEMO) & bool(rows.amounts))
    for row in np.flatnonzero(memos & rows.has_figures)[:_MOST_CHECKED].tolist():
        fits_in_one_above = (np.abs(rows.figures[row]) <= np.abs(rows.figures[:row][-_MOST_CHECKED:])).any()
        memos[row] = fits_in_one_above or not labels.is_part(rows.label(row))
    for heading in np.flatnonzero(memos & rows.lone)[:_MOST_CHECKED].tolist():
        memos[heading : _end_of_memos(rows, heading)] = True
    return memos & (2 * memos.sum() <= rows.count)  # type: ignore[no-any-return]


def _end_of_memos(rows: Rows, heading: int) -> int:
    """Memo rows run to the next heading or total; those that are parts of the row above, only while they fit in it."""
    ends = (rows.lone | (rows.says >= Says.LIKELY))[heading + 1 :]
    if heading and not labels.restates(rows.label(heading)):
        parts = np.nan_to_num(rows.figures[heading + 1 :]).cumsum(axis=0)
        ends = ends | ~(parts <= rows.figures[heading - 1] * (1 + ROUNDING)).any(axis=1)
    return heading + 1 + int(ends.argmax()) if ends.any() else rows.count


def _ratios(rows: Rows) -> Mask:
    """Where such labels recur in full rows, they name one of several measures, as in a long table."""
    ratios = (rows.says == Says.RATIO) & rows.has_figures
    for row in np.flatnonzero((ratios & ~rows.gaps)[: -_FEW_ROWS + 1])[:_MOST_CHECKED].tolist():
        ratios[row] = rows.label(row).casefold() != "median"  # amid the rows, it is one's name
    few = ratios.sum() <= min(_FEW_ROWS, rows.count / 4)
    return np.asarray(ratios & (rows.gaps | few) & (2 * ratios.sum() < rows.count))


def _balances(rows: Rows) -> Mask:
    """Opening and closing balances, and the turnovers just above them or at the end."""
    balances = np.asarray((rows.says == Says.BALANCE) & bool(rows.amounts))
    in_a_ledger = 2 * rows.dated.sum() >= rows.count - balances.sum()
    if 2 * balances.sum() > rows.count + 1 or not (in_a_ledger or balances.sum() <= _FEW_ROWS):
        return np.zeros(rows.count, bool)
    if len({rows.label(row) for row in np.flatnonzero(balances)[:_MOST_CHECKED].tolist()}) == 1:
        balances[1:-1] &= rows.gaps[1:-1]  # with no counterpart, it is the text of an entry
    undated_end = [rows.count] if in_a_ledger and rows.gaps[-1] else []
    for row in np.flatnonzero(balances).tolist() + undated_end:
        while (row := row - 1) >= 0 and any(map(labels.is_turnover, rows.cells([row], rows.words)[0])):
            balances[row] = True
    return balances


def repeated_blocks(rows: Rows, stated: Mask) -> Mask:
    """Blocks that end in the same total as another, and whose rows a recipe calls memos, with their own totals."""
    blocks = np.zeros(rows.count, bool)
    if not stated.any() or not (worded := rows.has_figures & (rows.says >= Says.POSSIBLE)).any():
        return blocks
    figures = np.nan_to_num(rows.figures)
    ends = np.flatnonzero(worded & (figures == figures[np.flatnonzero(worded)[-1]]).all(axis=1)) + 1
    for block in (slice(*pair) for pair in pairwise([0, *ends.tolist()])):
        ordinary = (figures[block] != 0).any(axis=1) & ~worded[block]
        blocks[block] = ordinary.any() and stated[block][ordinary].all()
    return blocks & (not blocks[ends - 1].all())
