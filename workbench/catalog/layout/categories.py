"""Finds totals that are a category, like `Total` beside `Male` and `Female`, wherever their parts stand."""

import numpy as np
import pyarrow.compute as pc

from workbench.catalog.layout import labels
from workbench.catalog.layout.findings import SURE, Findings
from workbench.catalog.layout.labels import Says
from workbench.catalog.layout.rows import Mask, mask
from workbench.catalog.layout.sums import Ledger, Runs

_MOST_LABELS = 8  # in one column, that read like a total
_MOST_COLUMNS = 3
_MOST_CATEGORIES = 2_000
_DEEPEST = 4
_MOST_CHECKED = 2_000


def find_worded_categories(known: Findings) -> None:
    rows = known.rows
    for column, said in rows.said.items():
        worded = (said >= Says.POSSIBLE) & (known.says >= Says.POSSIBLE) & known.leaves()
        cells = rows.text(column)
        for entry in pc.value_counts(cells.filter(worded)).to_pylist()[:_MOST_LABELS]:
            totals = worded & mask(pc.equal(cells, entry["values"]))
            if entry["counts"] > 1:
                least_odds = SURE if labels.may_be_a_name(entry["values"]) else 0.5
                _category(known, column, totals, known.leaves(worded), least_odds)


def find_named_categories(known: Findings) -> None:
    """Where each label has several rows, as each area has one for each year, its sums stand in for them.

    A label whose sums are those of its neighbours is then checked year by year.
    """
    rows = known.rows
    for column in rows.words[:_MOST_COLUMNS] if len(rows.keys) > 1 and not rows.is_calculation else ():
        codes = rows.codes(column)
        uses = np.bincount(codes[known.leaves()], minlength=int(codes.max()) + 1)
        used = uses[uses > 0]
        if not 2 < len(used) <= _MOST_CATEGORIES or used.min() < 2 or used.max() > 1.5 * np.median(used):
            continue
        if (used == used.max()).sum() < 2 and 2 * np.bincount(used).max() < len(used) + 1:
            continue  # labels that come at random do not come equally often
        for _ in range(_DEEPEST):
            leaves, before = known.leaves(), known.found.sum()
            sums = np.zeros((len(uses), len(rows.amounts)))
            np.add.at(sums, codes[leaves], known.ledger.values[leaves])
            present = np.bincount(codes[leaves], minlength=len(uses)) > 0
            runs = Runs(Ledger(sums, known.ledger.steps * np.median(used)), present, np.array([], np.int64))
            found = [each for each in runs.sums(np.flatnonzero(present), np.zeros_like(present)) if each.parts > 1]
            found = [each for each in found if 2 * each.matched >= each.valued or each.independent > 2]
            for each in sorted(found, key=lambda each: -each.odds)[: _MOST_CATEGORIES // 20]:
                parts = leaves & (each.first <= codes) & (codes <= each.last)
                _category(known, column, known.leaves(known.data) & (codes == each.row), parts, known.sure + 2)
            if known.found.sum() == before:
                break


def find_totals_by_kind(known: Findings) -> None:
    """A labelled total of the rows of one kind, wherever they stand, as of the debits among a ledger's entries."""
    rows, values = known.rows, known.ledger.values
    worded = known.leaves() & (known.says >= Says.POSSIBLE)
    if not 0 < worded.sum() <= _MOST_LABELS:
        return
    parts = known.leaves(worded)
    for column in rows.words[:_MOST_LABELS]:
        kinds, firsts, codes = np.unique(rows.codes(column)[parts], return_index=True, return_inverse=True)
        if not 1 < len(kinds) <= min(_MOST_LABELS, parts.sum() / 2):
            continue
        sums, counts = np.zeros((len(kinds), values.shape[1])), np.bincount(codes)
        np.add.at(sums, codes, values[parts])
        names = [name.casefold() for (name,) in rows.cells(np.flatnonzero(parts)[firsts], [column])]
        for row in np.flatnonzero(worded).tolist():
            stated, of = values[row], labels.group_name(rows.label(row)).casefold()
            matched = (stated != 0) & (np.abs(sums - stated) <= known.ledger.slack(stated, counts[:, None]))
            named = np.array([bool(name) and of.startswith(name) for name in names])
            telling = (counts > 1) & (np.abs(stated) / known.ledger.steps * matched >= 10 ** (SURE - 1)).any(axis=1)
            known.found[row] |= ((named | telling) & (2 * matched.sum(axis=1) >= max(1, (stated != 0).sum()))).any()


def _category(known: Findings, column: int, totals: Mask, parts: Mask, least_odds: float) -> None:
    """Accepts `totals` if they are the sums of the `parts` that have the same other labels."""
    if not totals.any():
        return
    key = np.zeros(known.rows.count, np.int64)
    for other in (other for other in known.rows.keys if other != column):
        codes = known.rows.codes(other)
        if np.isin(codes[totals], codes[parts]).mean() > 0.5:  # else it is the category's code, or the row's
            key = np.unique(key * (int(codes.max()) + 1) + codes, return_inverse=True)[1]
    size = int(key.max()) + 1
    stated, summed = (np.zeros((size, len(known.rows.amounts))) for _ in range(2))
    np.add.at(stated, key[totals], known.ledger.values[totals])
    np.add.at(summed, key[parts], known.ledger.values[parts])
    counts = np.bincount(key[parts], minlength=size)
    matched = (stated != 0) & (np.abs(stated - summed) <= known.ledger.slack(stated, counts[:, None]))
    compared = (stated != 0).any(axis=1) & (counts > 0)
    if not compared.any() or counts[compared].max() < 2:
        return
    additive = matched[compared].mean(axis=0) >= 0.8 * (stated != 0)[compared].mean(axis=0)
    additive &= matched.any(axis=0)
    telling = matched & additive & (counts[:, None] > 1)
    grain = np.where(np.abs(stated - summed) < known.ledger.steps / 2, 1, counts[:, None] + 1) * known.ledger.steps
    odds = np.log10(np.unique((np.abs(stated) / grain)[telling]).clip(1)).sum()  # a figure that recurs tells once
    if odds >= least_odds:
        known.found |= totals & (counts[key] > 0)  # a total without parts is all that the file has of its group
        known.says[totals & ~known.found] = Says.NOTHING
        wrong = (stated != 0) & ~matched & additive
        for row in np.flatnonzero(totals & known.found & wrong.any(axis=1)[key])[:_MOST_CHECKED].tolist():
            known.disagreeing[row] = wrong[key[row]]
