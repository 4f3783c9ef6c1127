"""Rows that sum others up without being their sum: a mean, a target, a margin of error, a country's rate.

No arithmetic proves most of them, so they are only suspected, and a recipe decides.
"""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from workbench.catalog.layout import labels
from workbench.catalog.layout.findings import Findings
from workbench.catalog.layout.rows import Mask, Places, Rows
from workbench.catalog.layout.sums import Sum

_LONGEST = 4_000  # a longer table is one of records
_EDGE = 3
_ORDERED = 6  # so many labels are not in order by chance


def summary_rows(rows: Rows, candidates: Mask) -> list[int]:
    """Those of `candidates` that stand at either end of them and look like summaries."""
    places = np.flatnonzero(candidates & rows.has_figures)
    if not rows.words or not _EDGE < len(places) <= _LONGEST:
        return []
    names = [" ".join(cells).strip() for cells in rows.cells(places, rows.words[:1])]
    return sorted({*_worded(rows, places, names), *_out_of_order(rows, places, names)})


def _worded(rows: Rows, places: Places, names: list[str]) -> Iterator[int]:
    """Where rows in the middle read so too, such words name the table's measures or categories."""
    worded = np.array([labels.is_summary(name) for name in names])
    if worded[1:-_EDGE].any() or 2 * worded.sum() >= len(places):
        return
    filled = (~np.isnan(rows.figures[places])).sum(axis=1)
    for at in np.flatnonzero(worded).tolist():
        row = int(places[at])
        is_a_name = labels.may_be_a_name(names[at]) and filled[at] >= np.median(filled)
        if not is_a_name and (rows.gaps[row] or not rows.dated[row]):
            yield row


def _out_of_order(rows: Rows, places: Places, names: list[str]) -> Iterator[int]:
    """Rows before or after an alphabetical list, whose figures are near the list's mean or its sum."""
    if len(set(names)) < len(names) or rows.dated.any():
        return
    initials = [name[:1].casefold() for name in names]
    falls = [at + 1 for at, (upper, lower) in enumerate(pairwise(initials)) if upper > lower]
    start = max((at for at in falls if at == 1), default=0)
    stop = min((at for at in falls if at >= len(names) - _EDGE), default=len(names))
    strays = sum(start < at < stop for at in falls)
    if len(set(initials[start:stop])) < 3 or stop - start < _ORDERED or strays > (stop - start) // 20:
        return
    listed = np.ma.masked_invalid(rows.figures[places[start:stop]])
    rates = bool((listed % 1 != 0).any())
    for ends in places[:start].tolist(), places[stop:].tolist():
        if ends and not labels.is_remainder(rows.label(ends[0])):
            own = rows.figures[ends[0]]
            central = (np.abs(own - listed.mean(axis=0)) <= listed.std(axis=0))[~np.isnan(own)].filled(True)
            whole = (np.abs(own - listed.sum(axis=0)) <= 0.1 * np.abs(own))[~np.isnan(own)].filled(False)
            if (whole.any() or rates) and (central | whole).all():
                yield from ends


def find_mean_parents(known: Findings) -> None:
    """A pivot of means or maxima: labels that come once head labels that recur, and lie among their figures."""
    rows = known.rows
    places = np.flatnonzero(known.leaves() | (known.declared & (rows.says < labels.Says.POSSIBLE)))
    if known.groups or not known.found.any() or len(rows.keys) != 1 or not _EDGE < len(places) <= _LONGEST:
        return
    codes = rows.codes(rows.keys[0])[places]
    heads = np.flatnonzero(np.bincount(codes)[codes] == 1).tolist()
    runs = [(int(places[head]), places[head + 1 : stop]) for head, stop in pairwise([*heads, len(places)])]
    if len(heads) < 2 or heads[0] or not all(len(run) and not known.data[row] for row, run in runs):
        return
    if not any(known.ledger.conflicts(known.ledger.values[row], known.ledger.values[run]).any() for row, run in runs):
        for row, run in runs:
            known.found[row] = True
            known.disagreeing.pop(row, None)
            known.groups.append(Sum(row, int(run[0]), int(run[-1]), len(run), 0, 0, 0, 0, False))


def is_their_mean(rows: Rows, row: int, leaves: Mask) -> bool:
    """Whether a row is worded as a summary, and is the plain mean of the others to its last digit."""
    others = np.ma.masked_invalid(rows.figures[leaves & (np.arange(rows.count) != row)])
    own = rows.figures[row]
    matched = (np.abs(own - others.mean(axis=0)) <= 0.001 * np.abs(own)) & (others.std(axis=0) > 0.01 * np.abs(own))
    return labels.is_summary(rows.label(row)) and bool(matched.filled(False)[~np.isnan(own)].all())
