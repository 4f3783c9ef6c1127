"""Excel and OpenDocument workbooks: a grid for each sheet."""

import re
import zipfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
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
from workbench.catalog.values.notes import listed
from workbench.errors import InputError
from workbench.limits import MB, Limits
from workbench.messages.message import Message

_UNCALCULATED = re.compile(
    rb"<(?:\w+:)?f[ >/][^<]*(?:</(?:\w+:)?f>)?\s*(?:<(?:\w+:)?v\s*/>|<(?:\w+:)?v></(?:\w+:)?v>)?\s*</(?:\w+:)?c>"
)
_CELL = re.compile(rb"<(?:\w+:)?c ([^>]*)>\s*$")
_ERROR = b't="e"'


def read(path: Path, options: ReadOptions, limits: Limits) -> Iterator[Piece]:
    zipped = zipfile.is_zipfile(path)
    if zipped:
        _check_expansion(path, limits)
    try:
        # Opened as a stream, so that its content and not its extension decides the format.
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book, ThreadPoolExecutor(1) as pool:
            scan = pool.submit(_scan, path) if zipped else None
            empty = []
            for about in book.sheets_metadata:
                if about.typ != SheetTypeEnum.WorkSheet:
                    continue
                sheet, merged = _open(book, about.name)
                if sheet.end is None:
                    empty.append(about.name)
                    continue
                if (sheet.end[0] + 1) * (sheet.end[1] + 1) > limits.max_sheet_cells:
                    raise InputError(
                        f"The sheet {about.name} spans more than {limits.max_sheet_cells:,} cells. "
                        "Delete stray cells far from the data, save it as CSV, or raise DSSTAR_MAX_SHEET_CELLS."
                    )
                if about.visible != SheetVisibleEnum.Visible:
                    yield Note(
                        Message(f"The sheet {about.name} is hidden in the workbook; it was read like the others.")
                    )
                yield Grid(_rows(sheet, may_hold_errors=not scan or scan.result()[1]), about.name, merged)
            if len(empty) == len(book.sheet_names) and not (scan and scan.result()[0]):
                raise InputError("Every sheet of the workbook is empty. Check that it is the right file.")
            if empty:
                yield Note(Message(f"Empty sheets: {listed(empty)}."))
            if scan and (cells := scan.result()[0]):
                yield Note(
                    Message(
                        f"Formulas with no stored result are missing values: {listed(cells)}. "
                        "Open the workbook in a spreadsheet program and save it to calculate them."
                    )
                )
    except PasswordError as error:
        raise InputError("The workbook is protected by a password. Save a copy without one.") from error
    except CalamineError as error:
        raise InputError(f"It is not a whole workbook ({error}). Check that it opens, and save it again.") from error


def _open(book: CalamineWorkbook, name: str) -> tuple[CalamineSheet, list[Any]]:
    try:
        sheet = book.get_sheet_by_name(name, load_merged_cells=True)
    except MergedCellsNotSupported:  # OpenDocument
        return book.get_sheet_by_name(name, load_merged_cells=False), []
    return sheet, sheet.merged_cell_ranges


def _rows(sheet: CalamineSheet, may_hold_errors: bool) -> list[Any]:
    """An error cell becomes its text, `#DIV/0!`, which typing reports."""
    if not may_hold_errors:
        return sheet.to_python(skip_empty_area=False)
    rows = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    return [[cell.value if isinstance(cell, CellError) else cell for cell in row] for row in rows]


def _check_expansion(path: Path, limits: Limits) -> None:
    with zipfile.ZipFile(path) as archive:
        if sum(member.file_size for member in archive.infolist()) > limits.max_archive_mb * MB:
            raise InputError(
                f"The workbook expands to more than {limits.max_archive_mb:,} MB. "
                "Save its sheets as CSV, or raise DSSTAR_MAX_ARCHIVE_MB."
            )


def _scan(path: Path) -> tuple[list[str], bool]:
    """The cells whose formula has no stored result, which calamine reads as blank; and whether any may be an error."""
    cells: list[str] = []
    with zipfile.ZipFile(path) as archive:
        sheets = [name for name in archive.namelist() if re.fullmatch(r"xl/worksheets/[^/]+\.xml", name)]
        errors = not sheets
        for name in sheets:
            where = f"{Path(name).stem} " if len(sheets) > 1 else ""
            for xml in _whole_rows(archive, name):
                errors = errors or _ERROR in xml
                for formula in _UNCALCULATED.finditer(xml) if b"f>" in xml or b"<f " in xml else ():
                    cell = _CELL.search(xml, max(0, formula.start() - 200), formula.start())
                    if cell and b't="str"' not in cell[1]:  # a stored empty text is a result
                        address = re.search(rb'\br="(\w+)"', cell[1])
                        cells.append(where + (address[1].decode() if address else "a cell"))
    return cells, errors


def _whole_rows(archive: zipfile.ZipFile, name: str) -> Iterator[bytes]:
    with archive.open(name) as member:
        rest = b""
        while block := member.read(4 * MB):
            xml, end, rest = (rest + block).rpartition(b"row>")
            yield xml + end
