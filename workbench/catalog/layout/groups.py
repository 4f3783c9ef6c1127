"""Gives each row the labels that were written only once: above it in its column, or in a heading or a total."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from workbench.catalog.layout import labels
from workbench.catalog.layout.rows import Mask, Places, Rows, mask
from workbench.catalog.layout.sheet import kind
from workbench.catalog.layout.sums import Sum

_DITTO = ("〃", "同上", "同", "々", "″", "”", '"', "''", "ditto", "Ditto", "dto.", "do.", "-do-")
_OPTIONAL = re.compile(r"(?i)\b(notes?|comments?|remarks?|flag|title|status|tag|coupon|memo)\b|備考|メモ")
_DAY = re.compile(r"(?i)date|day|year|datum|jahr|fecha|日付|年?月日|年度?")  # often written only as it changes
_DEEPEST = 6


def dittos(rows: Rows, column: int) -> Mask:
    """The cells that say "as above"."""
    if not pa.types.is_large_string(rows.table.column(column).type):
        return np.zeros(rows.count, bool)
    return mask(pc.is_in(rows.text(column), pa.array(_DITTO, pa.large_string())))


def sources(written: Mask) -> Places:
    """For each row, the nearest at or above it that is `written`; itself if there is none."""
    places = np.arange(len(written))
    above = np.maximum.accumulate(np.where(written, places, -1))
    return np.where(above < 0, places, above)


def written_once(rows: Rows, kept: Places, groups: Sequence[Sum]) -> Iterator[tuple[int, Literal["sure", "maybe"]]]:
    """The columns at the table's left in which a blank cell means the label above, from left to right."""
    outer: Mask | None = None  # where the column to the left starts a group
    numbered = False  # the table's first column gives each row its own number
    for place, column in enumerate(rows.kinds):
        if column not in rows.keys or len(kept) < 3:
            return
        written = ~rows.blank(column)[kept]
        if not written.any():
            continue
        codes = rows.codes(column)[kept]
        changes = np.concatenate([[True], codes[1:] != codes[:-1]])
        if written.all():
            if not place and rows.kinds[column] == "number" and changes.all():
                numbered = True
            elif changes.sum() > 1:
                return
            continue
        inner = [other for other in list(rows.kinds)[place + 1 :] if other in rows.keys]
        inner = [other for other in inner if (~rows.blank(other)[kept]).mean() > max(0.9, written.mean())]
        labels_in_order = codes[written]
        repeated = labels_in_order[1:] == labels_in_order[:-1]
        if outer is not None:
            repeated &= ~outer[written][1:]
        # A label that is written twice running was not left out for being the same.
        if not written[0] or not inner or 10 * repeated.sum() > len(repeated):
            return
        if outer is not None and (outer & ~written).any():
            return
        starts = np.searchsorted(kept, [group.first for group in groups if not group.whole]).clip(0, len(kept) - 1)
        grouped = len(starts) > 0 and np.isin(np.flatnonzero(written), starts).all()
        with_outer = outer is not None and (outer == written).all()
        optional = numbered or _OPTIONAL.search(rows.table.column_names[column])
        if grouped or with_outer or _cycles(rows.codes(inner[0])[kept], written):
            yield column, "sure"
        elif optional or not rows.amounts or written.mean() > 0.75 or (outer is None and _recurs(labels_in_order)):
            return
        else:
            beside = ~rows.blank(list(rows.kinds)[place + 1])[kept]
            nested = outer is not None or (beside[written].all() and written.sum() < beside.sum() < len(kept))
            customary = bool(groups or nested or _DAY.fullmatch(rows.table.column_names[column]))
            yield column, "sure" if _heads_groups(written, customary) else "maybe"
        outer = written


def _heads_groups(written: Mask, customary: bool) -> bool:
    """Whether the labels are too regular for an optional column whose first cell happens to be filled."""
    sizes = np.diff(np.flatnonzero(np.append(written, True)))
    if written.mean() > 0.6:
        return False
    return bool(customary or (sizes > 1).sum() > 2 or (len(sizes) > 1 and len(set(sizes.tolist())) == 1))


def _recurs(codes: Places) -> bool:
    """Whether labels come back, as the flags of a sparse column do and the names of groups do not."""
    return len(np.unique(codes)) < 0.9 * len(codes)


def _cycles(inner: Places, written: Mask) -> bool:
    """Whether the inner labels come back from group to group, and never within one."""
    group = written.cumsum()
    once_in_each = len(np.unique(group * (inner.max() + 1) + inner)) == len(inner)
    return bool(once_in_each and written.mean() <= 0.6 and len(np.unique(inner)) <= 0.7 * len(inner))


def headings(rows: Rows, open_rows: Mask, groups: Sequence[Sum]) -> dict[int, int]:
    """The row of one cell that heads a group, by the row of the total that closes it."""
    free = rows.lone & open_rows
    if not free.any():
        return {}
    totals = {group.row for group in groups}
    leading = {group.row for group in groups if group.row < group.first}
    found = {}
    for group in sorted((group for group in groups if group.last < group.row), key=lambda group: group.parts):
        top = group.first
        while top - 1 in leading:
            top -= 1
        above = top - 1
        while above >= 0 and not rows.has_figures[above] and above not in totals:
            above -= 1
        # Accounts with no amount may stand between a heading and its first figure.
        candidates = [row for row in range(top - 1, above, -1) if free[row]]
        name = labels.group_name(rows.label(group.row)).casefold()
        named = [row for row in candidates if rows.label(row).rstrip(":").casefold() == name]
        if named or (candidates and not group.whole):
            found[group.row] = (named or candidates)[0]
            free[found[group.row]] = False
    return found


def parents(
    rows: Rows, kept: Places, groups: Sequence[Sum], heading_of: dict[int, int], filled: dict[int, Places]
) -> Iterator[tuple[int | None, pa.Array]]:
    """For each depth, from the outermost: the group of each kept row, and the empty column that was meant for it."""
    groups = sorted(groups, key=lambda group: (-group.parts, group.span[0] - group.span[1]))
    firsts = np.searchsorted(kept, [group.first for group in groups]).clip(0, len(kept) - 1)
    lasts = (np.searchsorted(kept, [group.last for group in groups], "right") - 1).clip(0)
    own = rows.cells([heading_of.get(group.row, group.row) for group in groups], rows.words)
    ends = [
        [rows.text(column).take(filled.get(column, kept)[end]).to_pylist() for end in (firsts, lasts)]
        for column in rows.words
    ]
    depth = np.zeros(len(kept), np.int8)
    names: list[str] = []
    levels: list[tuple[set[int], Places]] = []
    for place, (group, cells) in enumerate(zip(groups, own, strict=True)):
        top = heading_of.get(group.row, group.span[0])
        run = slice(*np.searchsorted(kept, [top, group.span[1] + 1]))
        # What a column already says of all the group's rows needs no column of its own.
        has = {top[place].casefold() for top, bottom in ends if top[place] == bottom[place] and len(ends) > 1}
        named = ((column, labels.group_name(cell)) for column, cell in zip(rows.words, cells, strict=True))
        column, name = next(((c, name) for c, name in named if kind(name) not in ("blank", "mark")), (0, ""))
        if not name or name.casefold() in has or run.stop - run.start in (0, len(kept)) or depth[run.start] >= _DEEPEST:
            continue
        if depth[run.start] == len(levels):
            levels.append((set(), np.full(len(kept), -1)))
        columns, codes = levels[depth[run.start]]
        columns.add(column)
        codes[run] = len(names)
        names.append(name)
        depth[run] += 1
    empty = {column for column in rows.words if rows.blank(column)[kept].all()}
    for columns, codes in levels:
        place_for_it = min(columns) if len(columns) == 1 and columns <= empty else None
        empty -= columns
        yield place_for_it, pa.array(names, pa.large_string()).take(pa.array(codes, mask=codes < 0))


def continuations(rows: Rows, open_rows: Mask) -> Mask:
    """Lines of a ledger that only carry on the text of the entry above."""
    nothing = np.zeros(rows.count, bool)
    if not rows.amounts or rows.has_figures.all() or not rows.dated[0]:
        return nothing
    lines = open_rows & ~rows.has_figures & ~rows.dated & (rows.says == labels.Says.NOTHING)
    entries = sources(~lines)
    for column in rows.kinds:
        filled = ~rows.blank(column)
        lines &= ~filled | (filled[entries] & (column in rows.words) & (column != min(rows.kinds)))
    entry = open_rows & ~lines
    complete = (rows.has_figures & rows.dated)[entry].mean() >= 0.8 or rows.has_figures[entry].all()
    return lines if complete and lines.sum() > 1 and rows.has_figures[entries[lines]].all() else nothing


def joined(rows: Rows, column: int, lines: Mask) -> pa.Array:
    """A column in which each of `lines` is added to the cell above."""
    cells = rows.text(column).to_pylist()
    entries = sources(~lines).tolist()
    parts: dict[int, list[str]] = {}
    for line in np.flatnonzero(lines).tolist():
        parts.setdefault(entries[line], [cells[entries[line]]]).append(cells[line])
    for entry, texts in parts.items():
        cells[entry] = " ".join(filter(None, texts))
    return pa.array([cell or None for cell in cells], pa.large_string())
