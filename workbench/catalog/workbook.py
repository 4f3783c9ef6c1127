"""Excel and OpenDocument workbooks: a grid for each sheet."""

import functools
import zipfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from pathlib import Path
from typing import Any

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    MergedCellsNotSupported,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from workbench.catalog.pieces import Grid, Piece
from workbench.catalog.schema import Note, ReadOptions
from workbench.catalog.workbook_markup import Markup, Place, sheet_markup
from workbench.errors import InputError
from workbench.limits import MB, Limits
from workbench.messages.message import listed, message

Rows = list[list[Any]]

_VOLATILE = {"TODAY", "NOW", "RAND", "RANDBETWEEN", "_XLFN.RANDARRAY"}
_OWN_ERRORS = ("#DIV/0!", "#N/A")  # any other may be the calculating library's, and not the formula's


def read(path: Path, options: ReadOptions, limits: Limits) -> Iterator[Piece]:
    try:
        yield from _pieces(path, limits)
    except PasswordError as error:
        raise InputError("workbook-password") from error
    except CalamineError as error:
        raise InputError("workbook-damaged", cause=str(error)) from error


def _pieces(path: Path, limits: Limits) -> Iterator[Piece]:
    if zipfile.is_zipfile(path):
        _check_expansion(path, limits)
    calculated = functools.cache(lambda: _calculate(path, markups.result()))
    empty = []
    # Opened as a stream, so that its content and not its extension decides the format.
    with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book, ThreadPoolExecutor(1) as pool:
        markups = pool.submit(sheet_markup, path)
        for about in (about for about in book.sheets_metadata if about.typ == SheetTypeEnum.WorkSheet):
            sheet, merged = _open(book, about.name)
            markup = markups.result().get(about.name, Markup())
            ends = [sheet.end or (-1, -1), *(last for _, last in markup.uncalculated)]
            height, width = (max(end) + 1 for end in zip(*ends, strict=True))
            if not height:
                empty.append(about.name)
                continue
            if height * width > limits.max_sheet_cells:
                raise InputError("workbook-too-many-cells", sheet=about.name, most=limits.max_sheet_cells)
            if about.visible != SheetVisibleEnum.Visible:
                yield Note(message("workbook-hidden-sheet", sheet=about.name))
            rows = _rows(sheet, markup.errors)
            notes: list[Note] = []
            if markup.uncalculated:
                rows += [[] for _ in range(height - len(rows))]
                rows = [row + [""] * (width - len(row)) for row in rows]
                notes += _fill_in_results(rows, about.name, markup, calculated())
            notes += _hidden_rows(rows, markup)
            if any(cell != "" for row in rows for cell in row):
                yield Grid(rows, about.name, merged, notes=notes)
            else:
                yield from notes
        if len(empty) == len(book.sheet_names):
            raise InputError("workbook-empty")
    if empty:
        yield Note(message("workbook-empty-sheets", sheets=listed(empty)))


def _open(book: CalamineWorkbook, name: str) -> tuple[CalamineSheet, list[Any]]:
    try:
        sheet = book.get_sheet_by_name(name, load_merged_cells=True)
    except MergedCellsNotSupported:  # OpenDocument
        return book.get_sheet_by_name(name, load_merged_cells=False), []
    return sheet, sheet.merged_cell_ranges


def _rows(sheet: CalamineSheet, may_hold_errors: bool) -> Rows:
    """An error cell becomes its text, `#DIV/0!`, which typing reports."""
    if not may_hold_errors:
        return sheet.to_python(skip_empty_area=False)
    rows = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    return [[cell.value if isinstance(cell, CellError) else cell for cell in row] for row in rows]


def _check_expansion(path: Path, limits: Limits) -> None:
    with zipfile.ZipFile(path) as archive:
        if sum(member.file_size for member in archive.infolist()) > limits.max_archive_mb * MB:
            raise InputError("workbook-too-large", most=limits.max_archive_mb)


def _hidden_rows(rows: Rows, markup: Markup) -> Iterator[Note]:
    """Only the author knows whether they count: a filter may have been left on, or a row hidden to be rid of it."""
    hidden = (index for span in markup.hidden for index in range(span.start, min(span.stop, len(rows))))
    if numbers := [str(index + 1) for index in hidden if any(cell != "" for cell in rows[index])]:
        yield Note(message("workbook-hidden-rows", rows=listed(numbers)), doubt=True)


def _calculate(path: Path, markups: dict[str, Markup]) -> CalamineWorkbook | None:
    """A copy with every formula's result, or None where the library does not know all that they use."""
    import formualizer  # large, and few workbooks need it

    # IFERROR would pass an unknown function off as a result, so each is tried on its own.
    probe = formualizer.Workbook()
    probe.add_sheet("probe")
    for row, name in enumerate({name for markup in markups.values() for name in markup.functions}, 1):
        probe.set_formula("probe", row, 1, f"={name}()")
        if probe.evaluate_cell("probe", row, 1) == {"type": "Error", "kind": "Name"}:
            return None
    try:
        formualizer.recalculate_xlsx_file(str(path), "calculated.xlsx")
    except OSError:
        return None
    return CalamineWorkbook.from_path("calculated.xlsx")


def _fill_in_results(rows: Rows, sheet: str, markup: Markup, calculated: CalamineWorkbook | None) -> Iterator[Note]:
    """Results that the file does store are left as they are."""
    results = _rows(calculated.get_sheet_by_name(sheet, load_merged_cells=False), True) if calculated else []
    done, failed = [], []
    for (top, left), (bottom, right) in markup.uncalculated:
        for row, column in product(range(top, bottom + 1), range(left, right + 1)):
            result = results[row][column] if row < len(results) and column < len(results[row]) else ""
            unsure = isinstance(result, str) and result.startswith("#") and result.endswith(("!", "?"))
            if not calculated or (unsure and result not in _OWN_ERRORS):
                rows[row][column] = ""
                failed.append((row, column))
            else:
                rows[row][column] = result
                done.append((row, column))
    if done:
        yield Note(message("workbook-calculated", cells=listed(map(_address, done))))
    if done and markup.functions & _VOLATILE:
        yield Note(message("workbook-volatile"), doubt=True)
    if failed:
        yield Note(message("workbook-uncalculated", cells=listed(map(_address, failed))), doubt=True)


def _address(place: Place) -> str:
    letters, number = "", place[1] + 1
    while number:
        number, letter = divmod(number - 1, 26)
        letters = chr(ord("A") + letter) + letters
    return f"{letters}{place[0] + 1}"
