"""Makes tables of a grid of raw cells."""

from bisect import bisect
from collections.abc import Iterator, Mapping, Sequence

import numpy as np
import pyarrow as pa

from workbench.catalog.layout.account import account
from workbench.catalog.layout.arrays import to_array
from workbench.catalog.layout.doubts import ragged_rows
from workbench.catalog.layout.frames import EDGE_ROWS, Frame, locate
from workbench.catalog.layout.labels import Says
from workbench.catalog.layout.probe import FIRST_ROWS, may_have_structure
from workbench.catalog.layout.rows import Rows
from workbench.catalog.layout.sections import side_by_side, stacked
from workbench.catalog.layout.sheet import Sheet, line
from workbench.catalog.layout.structure import Structure, find_structure
from workbench.catalog.pieces import Cell, Grid, Typed
from workbench.catalog.recipe import Recipe, TableRecipe
from workbench.catalog.schema import Note, unique
from workbench.messages.message import message

_LONG = 20_000
_DASHBOARD_ROWS, _DASHBOARD_COLUMNS, _DASHBOARD_BANDS = 1_000, 5, 20

Lines = Sequence[Sequence[Cell]]


def find_tables(grid: Grid, recipe: Recipe | None = None) -> Iterator[Typed]:
    """Each table, from left to right and top to bottom."""
    entries = recipe.of_sheet(grid.sheet) if recipe else {}
    lines = list(grid.rows)
    frame = _in_long_grid(lines, grid, entries) if len(lines) > _LONG and not grid.merged else None
    if frame:
        yield _typed(frame, grid, lines, 1)
        return
    sheet = Sheet(lines, grid.merged)
    whole = grid.has_header or (1 in entries and entries[1].whole_sheet)
    number = 1
    for part in [sheet] if whole else _parts(sheet):
        for frame in locate(part, grid.has_header, entries, number):
            yield _typed(frame, grid, lines if part is sheet else part.rows, number)
            number += 1


def _parts(sheet: Sheet) -> list[Sheet]:
    """Cuts a sheet at empty columns. On a dashboard, each band of tables has its own."""
    columns = side_by_side(sheet)
    small = sheet.width >= _DASHBOARD_COLUMNS and len(sheet.rows) <= _DASHBOARD_ROWS
    bands = list(stacked(sheet)) if small and 0 in sheet.counts else []
    if not 1 < len(bands) <= _DASHBOARD_BANDS:
        return columns
    cut = [side_by_side(sheet.band(band[0], band[-1] + 1)) for band in bands]
    return [part for parts in cut for part in parts] if max(map(len, cut)) > len(columns) else columns


def locate_by_ends(head: Lines, tail: Lines, entries: Mapping[int, TableRecipe], known: bool = False) -> Frame | None:
    """The one table that runs from `head` through unseen rows into `tail`; None where the ends show anything else."""
    frames = locate(Sheet([*head, *tail]), known, entries)
    return frames[0] if len(frames) == 1 and frames[0].body and frames[0].body[0] < len(head) else None


def _in_long_grid(lines: Lines, grid: Grid, entries: Mapping[int, TableRecipe]) -> Frame | None:
    """The table of a grid whose middle is all of a piece: no row there is as empty as a gap or a title is."""
    middle = lines[EDGE_ROWS:-EDGE_ROWS]
    frame = locate_by_ends(lines[:EDGE_ROWS], lines[-EDGE_ROWS:], entries, grid.has_header)
    if not frame or frame.headings or frame.repeats or frame.rules or frame.sheet.width < 2:
        return None
    if set(map(len, middle)) != {frame.sheet.width} or len(frame.columns) < frame.sheet.width:
        return None
    if any(row[1] in ("", None) and row[-1] in ("", None) for row in middle):
        return None
    frame.sheet.insert(EDGE_ROWS, middle)
    cut = bisect(frame.body, EDGE_ROWS - 1)
    later = [index + len(middle) for index in frame.body[cut:]]
    frame.body[cut:] = [*range(EDGE_ROWS, EDGE_ROWS + len(middle)), *later]
    frame.below = [index + len(middle) for index in frame.below]
    return frame


def _typed(frame: Frame, grid: Grid, lines: Lines, number: int) -> Typed:
    body = np.array(frame.body, np.int64)
    table = to_table(frame, frame.body)
    structure = find_structure(table, frame.entry, body + 1 - frame.top) if _needs_search(table, frame.entry) else None
    kept = body[structure.kept].tolist() if structure else frame.body
    if structure and structure.changes:
        table = _arranged(frame, structure, kept)
    typed = account(frame, table, structure, number)
    typed.sheet, typed.context = grid.sheet, [*grid.context, *typed.context]
    typed.recipe |= grid.recipe
    inside = range(max(frame.header.naming, default=-1) + 1, frame.body[-1] if kept else 0)
    blank = [index for index in inside if not frame.sheet.counts[index]]
    # How many rows come before each row of empty cells. A line that is blank, or only spaces, is no row.
    if gaps := [bisect(kept, index) for index in blank if len(lines[index]) >= min(2, frame.sheet.width)]:
        typed.recipe["empty_rows"] = gaps
    notes = list(typed.notes)
    if count := sum(kept[0] < index < kept[-1] for index in blank):
        notes.append(Note(message("layout-empty-rows", count=count)))
    if not kept:
        notes.append(Note(message("layout-no-rows")))
    if grid.stray_quotes is not None:
        notes += ragged_rows(frame, kept, lines, grid.stray_quotes)
    typed.notes = notes
    return typed


def _needs_search(table: pa.Table, entry: TableRecipe) -> bool:
    if len(table) <= 2 * FIRST_ROWS or entry.rows or entry.fill_down:
        return True
    return may_have_structure(table) or bool((Rows(table).says >= Says.RATIO).any())


def to_table(frame: Frame, indexes: list[int]) -> pa.Table:
    """These rows of the sheet. Where rows have headings, each has its own in a last column."""
    cells = list(zip(*(frame.sheet.rows[index] for index in indexes), strict=False)) or [()] * frame.sheet.width
    arrays = [to_array(cells[column], name) for column, name in zip(frame.columns, frame.names, strict=True)]
    if len(frame.headings) < 2:
        return pa.table(arrays, names=frame.names)
    titles = ["", *(line(frame.sheet.rows[index]) for index in frame.headings)]
    sections = to_array([titles[bisect(frame.headings, index)] for index in indexes])
    return pa.table([*arrays, sections], names=[*frame.names, unique("section", set(frame.names))])


def _arranged(frame: Frame, structure: Structure, kept: list[int]) -> pa.Table:
    """The kept rows, made anew from their cells, since a total's label turns a column of stored dates into text."""
    table = to_table(frame, kept)
    for column, sources in structure.filled.items():
        cells = table.column(column).take(np.searchsorted(structure.kept, sources))
        table = table.set_column(column, table.field(column), cells)
    for column, cells in structure.rewritten.items():
        table = table.set_column(column, table.column_names[column], cells)
    for name, cells in structure.parents.items():
        table = table.append_column(name, cells)
    # A column may have held nothing but the labels of totals, and the others' names depend on it.
    before = dict(zip(frame.columns, frame.names, strict=True))
    frame.name_columns(kept or frame.body, [frame.columns[at] for at in structure.rewritten if at < len(before)])
    names = {
        before.pop(column): name for column, name in zip(frame.columns, frame.names, strict=True) if column in before
    }
    structure.rename(names, list(before.values()))
    return table.drop_columns(list(before.values())).rename_columns(names)
