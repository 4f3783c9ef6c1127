"""Gives each row of a table its role, so that a plain sum of the rows that are kept is right."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import get_args

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from msgspec.structs import replace

from workbench.catalog.layout import groups, labels
from workbench.catalog.layout.findings import Findings
from workbench.catalog.layout.labels import Says
from workbench.catalog.layout.memos import labelled_memos, repeated_blocks
from workbench.catalog.layout.rows import Mask, Places, Rows
from workbench.catalog.layout.sheet import kind
from workbench.catalog.layout.summaries import is_their_mean, summary_rows
from workbench.catalog.layout.totals import find_totals
from workbench.catalog.pieces import SetAside
from workbench.catalog.recipe import Role, RowRule, TableRecipe
from workbench.catalog.schema import MOST_TOTAL_LABELS, Note, unique
from workbench.messages.message import Message, listed, message

_EXAMPLES = 3
_LONGEST_EXAMPLE = 60
_MOST_LABELS_SHOWN = 30


@dataclass
class Structure:
    """Rows are known by their places in the table that was searched, and so are columns."""

    rows: Rows
    roles: dict[Role, Mask]
    kept: Places
    filled: dict[int, Places] = field(default_factory=dict)  # for each kept row, the row that has its label
    rewritten: dict[int, pa.Array] = field(default_factory=dict)  # columns that were made anew, of the kept rows
    parents: dict[str, pa.Array] = field(default_factory=dict)  # further columns, of the kept rows
    fill_down: list[str] = field(default_factory=list)  # the columns whose blank cells were filled
    notes: list[Note] = field(default_factory=list)
    doubted: list[int] = field(default_factory=list)  # the rows that the doubts among them are about
    unchecked: int = 0  # rows with figures whose role rests on the recipe's word alone

    @property
    def changes(self) -> bool:
        return len(self.kept) < self.rows.count or bool(self.filled)

    def rename(self, names: dict[str, str], dropped: list[str]) -> None:
        """Follows the table, whose columns got their final names once the totals were out."""
        table = self.rows.table
        self.rows.table = table.rename_columns(
            ["" if name in dropped else names.get(name, name) for name in table.column_names]
        )
        self.fill_down = [names.get(name, name) for name in self.fill_down]
        self.notes = [
            replace(note, columns=tuple(names.get(name, name) for name in note.columns)) for note in self.notes
        ]

    def batches(self, size: int) -> Iterator[pa.RecordBatch]:
        """The table as it is to be stored."""
        table = self.rows.table
        for start in range(0, max(1, len(self.kept)), size):
            places = self.kept[start : start + size]
            arrays = [
                self.rewritten[column].slice(start, size)
                if column in self.rewritten
                else _taken(cells, self.filled[column][start : start + size] if column in self.filled else places)
                for column, cells in enumerate(table.columns)
            ]
            arrays += [cells.slice(start, size) for cells in self.parents.values()]
            yield pa.record_batch(arrays, names=[*table.column_names, *self.parents])

    def set_aside(self) -> SetAside | None:
        """The rows that a script may still ask for. A label that was written once is theirs too."""
        places = np.flatnonzero(self.roles["total"] | self.roles["memo"])
        if not len(places):
            return None
        rows, before = self.rows, np.searchsorted(self.kept, places)
        cells = rows.table.take(places)
        for column in self.filled:
            inner = [~rows.blank(other)[places] for other in rows.keys if other > column]
            continues = rows.blank(column)[places] & np.logical_or.reduce(inner, initial=False)
            above = groups.sources(~rows.blank(column))[places]
            taken = rows.table.column(column).take(np.where(continues, above, places))
            cells = cells.set_column(column, cells.field(column), taken)
        own = self.own_labels(places)
        return SetAside(cells, before.tolist(), _row_labels(rows, places), own[:MOST_TOTAL_LABELS])

    def own_labels(self, places: Places) -> list[str]:
        """The cells of words that these rows have, and no kept row has in that column."""
        found: dict[str, None] = {}
        for column in dict.fromkeys([*self.rows.said, *self.rows.words]) if len(places) else ():
            cells = self.rows.text(column)
            theirs = cells.take(places).unique()
            shared = cells.take(self.kept).filter(pc.is_in(cells.take(self.kept), theirs)).unique()
            own = theirs.filter(pc.invert(pc.is_in(theirs, shared))).slice(0, MOST_TOTAL_LABELS).to_pylist()
            found |= dict.fromkeys(cell for cell in own if kind(cell) in ("text", "period"))
        return list(found)

    def rules(self, entry: TableRecipe) -> tuple[RowRule, ...]:
        """The roles that `entry` does not state. Rows that no label sets apart are found again by their arithmetic."""
        rules = []
        for role in ("total", "memo", "heading"):
            places = np.flatnonzero(self.roles[role])[:MOST_TOTAL_LABELS]
            if not len(places):
                continue
            own = set(self.own_labels(places))
            names = [label for label in dict.fromkeys(_row_labels(self.rows, places)) if label in own]
            names = [name for name in names if "*" not in name and not any(rule.names(name) for rule in entry.rows)][
                :_MOST_LABELS_SHOWN
            ]
            while names and self.rows.labelled(names)[self.kept].any():  # in another column, or another case
                names = names[: len(names) // 2]
            if names:
                rules.append(RowRule(role, tuple(names)))
        return tuple(rules)


def find_structure(table: pa.Table, entry: TableRecipe, numbers: Places) -> Structure:
    """`numbers` are the rows' own, as the recipe counts them."""
    rows = Rows(table)
    roles = _stated_roles(rows, entry, numbers)
    data, declared = roles["data"].copy(), roles["total"].copy()

    def undecided() -> Mask:
        return np.asarray(~(roles["memo"] | roles["heading"] | roles["note"] | roles["continuation"]))

    if not rows.count or not rows.kinds:
        return Structure(rows, roles, np.flatnonzero(undecided()))
    discarded = roles["heading"] | roles["note"] | roles["continuation"]
    blocks, memos = repeated_blocks(rows, roles["memo"]), labelled_memos(rows)
    stated_memos = roles["memo"] & ~blocks & ~memos
    declared &= ~blocks
    roles["memo"] |= blocks & undecided()
    roles["memo"] |= memos & undecided() & ~data & ~declared
    roles["continuation"] |= groups.continuations(rows, undecided() & ~data & ~declared)
    totals = find_totals(rows, undecided(), declared, data)
    roles["total"] = totals.found
    summaries = summary_rows(rows, (undecided() | stated_memos) & ~totals.found)
    unsettled = [row for row in summaries if not (data[row] or stated_memos[row] or row in totals.suspects)]
    roles["memo"][[row for row in unsettled if is_their_mean(rows, row, totals.leaves())]] = True
    unsettled = [row for row in unsettled if not roles["memo"][row]]
    heading_of = groups.headings(rows, (undecided() | roles["heading"]) & ~data & ~totals.found, totals.groups)
    loose_headings = roles["heading"].copy()
    loose_headings[list(heading_of.values())] = False
    roles["heading"][list(heading_of.values())] = True
    top = slice(min(heading_of.values(), default=0))
    roles["heading"][top] |= (rows.lone & ~data)[top].all()  # above the first heading, they head it in turn
    structure = Structure(rows, roles, np.flatnonzero(undecided() & ~totals.found))
    if len(structure.kept):
        _fill_down(structure, entry, totals)
        _add_parents(structure, totals, heading_of, loose_headings)
    for column in rows.words if roles["continuation"].any() else ():
        if not rows.blank(column)[roles["continuation"]].all():
            structure.rewritten[column] = groups.joined(rows, column, roles["continuation"]).take(structure.kept)
    structure.notes += _unused(rows, entry, numbers)
    structure.notes += _doubts(rows, totals, entry)
    if unsettled:
        structure.notes.append(Note(message("layout-summaries-kept", rows=examples(rows, unsettled)), doubt=True))
    structure.doubted = [*totals.suspects, *totals.twice, *totals.disagreeing, *unsettled]
    stated_memos[summaries] = False  # their place and their figures bear the recipe out
    unchecked = discarded | (declared & ~totals.proven) | _denied_totals(rows, data)
    if stated_memos.any():
        # Memo rows are shown to be such by a total that adds up without them, and they are no totals themselves.
        unchecked |= stated_memos & ((rows.says >= Says.POSSIBLE) | ~_vouched_for(totals))
    structure.unchecked = int((unchecked & rows.has_figures & ~rows.years).sum())
    return structure


def _denied_totals(rows: Rows, data: Mask) -> Mask:
    """The rows that a recipe calls data, though their labels can hardly be names."""
    denied = data & (rows.says >= Says.POSSIBLE)
    for row in np.flatnonzero(denied)[:MOST_TOTAL_LABELS].tolist():
        denied[row] = not labels.may_be_a_name(rows.label(row))
    return np.asarray(denied)


def _vouched_for(totals: Findings) -> Mask:
    """The rows that a proven total would have to include, were they data."""
    members = totals.members()
    if totals.groups and (totals.leaves() & ~members).any():
        return members
    return np.full(totals.rows.count, totals.proven.any())


def examples(rows: Rows, places: list[int]) -> Message:
    shown = [f'"{_start(rows.line(place))}"' for place in places[:_EXAMPLES]]
    return listed([*shown, *[""] * (len(places) - len(shown))], _EXAMPLES)


def _start(line: str) -> str:
    """Whole cells only, since half of an address would escape the mask."""
    if len(line) <= _LONGEST_EXAMPLE:
        return line
    label = line.partition(" | ")[0]
    return (line[: _LONGEST_EXAMPLE + 3].rpartition(" | ")[0] or (label if len(label) <= labels.LONGEST else "")) + " …"


def _stated_roles(rows: Rows, entry: TableRecipe, numbers: Places) -> dict[Role, Mask]:
    roles: dict[Role, Mask] = {role: np.zeros(rows.count, bool) for role in get_args(Role)}
    stated = np.zeros(rows.count, bool)
    for rule in entry.rows:
        named = (rows.labelled(rule.labels) | np.isin(numbers, rule.at)) & ~stated
        roles[rule.role] |= named
        stated |= named
    return roles


def _fill_down(structure: Structure, entry: TableRecipe, totals: Findings) -> None:
    rows, kept = structure.rows, structure.kept
    names = rows.table.column_names
    if entry.fill_down is None:
        found = dict(groups.written_once(rows, kept, totals.groups))
        columns = [column for column, verdict in found.items() if verdict == "sure"]
        if unsure := tuple(names[column] for column, verdict in found.items() if verdict == "maybe"):
            said = message("layout-blank-labels", columns=listed(unsure))
            structure.notes.append(Note(said, doubt=True, columns=unsure))
    else:
        columns = [place for place, name in enumerate(names) if name in entry.fill_down]
    for column in dict.fromkeys([*columns, *rows.keys]):
        ditto = groups.dittos(rows, column)[kept]
        if column in columns:
            structure.filled[column] = kept[groups.sources(~ditto & ~rows.blank(column)[kept])]
        elif ditto.any() and not ditto[0]:
            structure.filled[column] = kept[groups.sources(~ditto)]
    structure.fill_down = [names[column] for column in columns]
    if structure.filled:
        filled = tuple(names[column] for column in structure.filled)
        structure.notes.append(Note(message("layout-filled-down", columns=listed(filled)), columns=filled))


def _add_parents(structure: Structure, totals: Findings, heading_of: dict[int, int], loose_headings: Mask) -> None:
    rows, kept = structure.rows, structure.kept
    levels: list[tuple[int | None, pa.Array]] = []
    if loose_headings.any():
        places = np.flatnonzero(loose_headings)
        above = np.searchsorted(places, kept) - 1
        levels.append(
            (None, pa.array(_row_labels(rows, places), pa.large_string()).take(pa.array(above, mask=above < 0)))
        )
    if totals.groups:
        levels += groups.parents(rows, kept, totals.groups, heading_of, structure.filled)
    taken = set(rows.table.column_names)
    for column, cells in levels:
        if column is None:
            structure.parents[unique("section", taken)] = cells
        else:
            structure.rewritten[column] = cells
    if names := [*(rows.table.column_names[column] for column in structure.rewritten), *structure.parents]:
        structure.notes.append(Note(message("layout-parents", columns=listed(names))))


def _unused(rows: Rows, entry: TableRecipe, numbers: Places) -> Iterator[Note]:
    """What a recipe names in vain. It may be misspelt, or only absent this month."""
    idle = [rule for rule in entry.rows if not (rows.labelled(rule.labels) | np.isin(numbers, rule.at)).any()]
    names = [str(name) for rule in idle for name in (*rule.labels, *rule.at)]
    names += [name for name in entry.fill_down or () if name not in rows.table.column_names]
    if names:
        yield Note(message("layout-recipe-unused", names=listed(names)))


def _doubts(rows: Rows, totals: Findings, entry: TableRecipe) -> Iterator[Note]:
    if totals.suspects:
        yield Note(message("layout-totals-kept", rows=examples(rows, totals.suspects)), doubt=True)
    if totals.twice and not entry.totals_differ:
        yield Note(message("layout-broken-down-twice", rows=examples(rows, totals.twice)), doubt=True)
    if totals.disagreeing and not entry.totals_differ:
        yield disagreement(rows, totals.disagreeing)


def disagreement(rows: Rows, conflicts: dict[int, Mask]) -> Note:
    """`conflicts` has, for each total, those of the columns of amounts in which it is not the sum of the rows."""
    wrong = np.logical_or.reduce(list(conflicts.values()))
    names = tuple(
        rows.table.column_names[column] for column, is_wrong in zip(rows.amounts, wrong, strict=True) if is_wrong
    )
    said = message("layout-totals-disagree", rows=examples(rows, sorted(conflicts)), columns=listed(names))
    # Where nothing adds up, rows may be missing or doubled, which touches every column.
    return Note(said, doubt=True, columns=() if wrong.all() else names)


def _row_labels(rows: Rows, places: Places) -> list[str]:
    """For each row, the cell that says most about its role, or else its first of words."""
    found = [""] * len(places)
    for column in reversed(rows.words):
        cells = rows.text(column).take(places).to_pylist()
        found = [cell if kind(cell) in ("text", "period") else label for cell, label in zip(cells, found, strict=True)]
    for column, said in reversed(rows.said.items()):
        firmest = ((said == rows.says) & (said > 0))[places].tolist()
        cells = rows.text(column).take(places).to_pylist()
        found = [cell if says else label for cell, says, label in zip(cells, firmest, found, strict=True)]
    return found


def _taken(cells: pa.ChunkedArray, places: Places) -> pa.Array:
    """Arrow joins all of a column's chunks to take from it, so only those that are needed are given to it."""
    first = int(places.min()) if len(places) else 0
    return cells.slice(first, int(places.max(initial=0)) - first + 1).take(places - first).combine_chunks()
