"""Accounts for a table's reading: what was set aside, what is in doubt, and the recipe that reads it so again."""

from collections.abc import Callable, Iterator

import msgspec
import numpy as np
import pyarrow as pa

from workbench.catalog.layout.doubts import figures_above, header_doubts, row_numbers, stray_headers
from workbench.catalog.layout.excerpt import excerpt
from workbench.catalog.layout.frames import Frame
from workbench.catalog.layout.sheet import line
from workbench.catalog.layout.structure import Structure
from workbench.catalog.pieces import Typed
from workbench.catalog.recipe import LAYOUT_DOUBTS, Role, TableRecipe
from workbench.catalog.schema import Note, unique
from workbench.messages.message import Message, listed, message

_MOST_CONTEXT = 60
_LONGEST_CONTEXT = 1_000
_ROLES: dict[Role, str] = {
    "total": "totals",
    "memo": "memo rows",
    "heading": "headings",
    "note": "notes",
    "continuation": "continuations",
}


def account(
    frame: Frame, data: pa.Table | Callable[[], Iterator[pa.RecordBatch]], structure: Structure | None, number: int = 1
) -> Typed:
    """`data` as the `number`th table of its sheet. A stream's rows are not numbered, but for those at its start."""
    streamed = not isinstance(data, pa.Table)
    around = {"titles and notes": frame.above, "footnotes": frame.below, "repeated headers": frame.repeats}
    around |= {"headings": frame.headings, "ruled lines": frame.rules}
    around["units"] = [] if frame.header.unit_row is None else [frame.header.unit_row]
    aside = {what: indexes for what, indexes in around.items() if indexes}
    for role, what in _ROLES.items():
        if structure and (places := np.flatnonzero(structure.roles[role]).tolist()):
            aside[what] = sorted(aside.get(what, []) + (places if streamed else [frame.body[at] for at in places]))
    parts = tuple(
        _part(what, indexes, streamed and what not in ("titles and notes", "units")) for what, indexes in aside.items()
    )
    remarks = {
        message("layout-details", rows=row_numbers(frame.details)): frame.details,
        message("layout-set-aside", parts=parts): parts,
        message("layout-no-header"): not frame.header.naming,
        message("layout-header-joined", rows=row_numbers(frame.header.naming)): len(frame.header.naming) > 1,
        message("layout-names-made-unique", names=listed(frame.renamed)): frame.renamed,
        message("layout-merged-repeated"): frame.merged_down,
        message("layout-parents", columns=unique("section", set(frame.names))): len(frame.headings) > 1,
    }
    notes = [*(Note(remark) for remark, applies in remarks.items() if applies), *header_doubts(frame)]
    notes += [*structure.notes, *stray_headers(structure)] if structure else []
    recipe = {
        "header_rows": [index + 1 for index in frame.header.naming],
        "columns_used": [column + 1 for column in frame.columns],
        "set_aside": {what: len(indexes) for what, indexes in aside.items()},
    }
    typed = Typed(data, None, _context(frame, structure), frame.units, recipe, notes)
    typed.columns = {column.name: column for column in frame.entry.columns}
    typed.layout = _layout(frame, structure, number)
    if any(note.message.code in LAYOUT_DOUBTS for note in notes):
        typed.excerpt = excerpt(frame, structure, streamed)
    if frame.top:
        typed.recipe["rows_above"] = frame.top
    if unchecked := figures_above(frame) + (structure.unchecked if structure else 0):
        typed.recipe["unchecked_rows"] = unchecked
    if structure:
        typed.totals = structure.set_aside()
        typed.recipe["set_aside"] |= {"blanks under labels": len(structure.filled)} if structure.filled else {}
        typed.recipe |= {"changed": changes} if (changes := _changes(structure)) else {}
    return typed


def _part(what: str, indexes: list[int], counted: bool) -> Message:
    rows = message("layout-row-count", count=len(indexes)) if counted else row_numbers(indexes)
    return message(f"layout-aside-{what.replace(' ', '-')}", rows=rows)


def _layout(frame: Frame, structure: Structure | None, number: int) -> TableRecipe:
    header, entry = frame.header, frame.entry
    last = max([*header.naming, -1 if header.unit_row is None else header.unit_row])
    skips = frame.body and any(index > last for index in frame.above + frame.details)
    found = structure.rules(entry) if structure else ()
    return msgspec.structs.replace(
        entry,
        table=number,
        header_rows=tuple(index + 1 - frame.top for index in header.naming),
        unit_row=None if header.unit_row is None else header.unit_row + 1 - frame.top,
        first_row=min(frame.body[:1] + frame.headings[:1]) + 1 - frame.top if skips else entry.first_row,
        rows=entry.rows + found,
        fill_down=tuple(structure.fill_down) if structure and structure.fill_down else entry.fill_down,
        columns=(),
    )


def _changes(structure: Structure) -> list[str]:
    """What a reader that went by labels alone would have done otherwise, for the sake of analyses that one saved."""
    aside = np.flatnonzero(structure.roles["total"] | structure.roles["memo"])
    at_an_edge = len(aside) == 1 and aside[0] in (0, structure.rows.count - 1) and structure.roles["total"][aside[0]]
    changes = {
        "totals": len(aside) and not at_an_edge,
        "filled": structure.filled,
        "joined": structure.roles["continuation"].any(),
    }
    return [what for what, applies in changes.items() if applies]


def _context(frame: Frame, structure: Structure | None) -> list[str]:
    """The text that was set aside: from above the rows, from among them, and from below them."""
    lone_heading = frame.headings if len(frame.headings) == 1 else []
    lines = [line(frame.sheet.rows[index]) for index in _ends(frame.details + frame.above + lone_heading)]
    if structure:
        among = (
            structure.roles["total"] | structure.roles["memo"] | structure.roles["note"] | structure.roles["heading"]
        )
        lines += map(structure.rows.line, _ends(np.flatnonzero(among).tolist()))
    lines += [line(frame.sheet.rows[index]) for index in _ends(frame.below)]
    return [lines[place][:_LONGEST_CONTEXT] for place in _ends(list(range(len(lines))))]


def _ends(indexes: list[int]) -> list[int]:
    half = _MOST_CONTEXT // 2
    return indexes if len(indexes) <= _MOST_CONTEXT else indexes[:half] + indexes[-half:]
