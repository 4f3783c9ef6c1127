"""A result as tables, and tables as CSV and Excel files in which text stays text."""

import csv
import io
import itertools
import json
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TextIO

from workbench.errors import InputError
from workbench.text.dates import as_excel_date

MOST_PARTS = 12  # a result with more labels is one table, whatever stands under them
SMALL_CELLS, MOST_BLANKS = 1_000_000, 20  # a larger table may have so many blanks for each filled cell
EXCEL_ROWS, EXCEL_COLUMNS, EXCEL_CHARS = 1_048_576, 16_384, 32_767
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r\n]")
_NUMBER = re.compile(r"-\d+(\.\d+)?")
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


@dataclass
class Sheet:
    name: str
    columns: list[str]
    rows: list[list[Any]]


def sheets_of(value: Any, headings: Mapping[str, Sequence[str]], name: str = "") -> list[Sheet]:
    """A table for each part of a result; none for a single value. `headings` names a labelled series' two columns."""
    if not isinstance(value, list | dict) or not value:
        return []
    label, figure = headings.get(name) or ("", "")
    if isinstance(value, dict):
        first = next(iter(value.values()))
        if len(value) > 1 and all(isinstance(v, dict) and v.keys() == first.keys() for v in value.values()):
            return [Sheet(name, [label, *first], [[key, *(row[k] for k in first)] for key, row in value.items()])]
        parts = {key: v for key, v in value.items() if isinstance(v, list | dict) and v and len(value) <= MOST_PARTS}
        single = [[key, item] for key, item in value.items() if key not in parts]
        inner = [sheet for key, part in parts.items() for sheet in sheets_of(part, headings, f"{name} {key}".strip())]
        return [Sheet(name, [label, figure], single), *inner] if single else inner
    header, *rows = as_rows(value)
    return [Sheet(name, header if isinstance(value[0], dict) else [""], rows)]


def one_table(value: Any, headings: Mapping[str, Sequence[str]]) -> list[list[Any]]:
    """A whole result for a file, its header first. Several parts stand one below the other, each with its name."""
    sheets = sheets_of(value, headings)
    tables = [list(headed(sheet.columns, sheet.rows, len(sheet.rows))) for sheet in sheets]
    if len(tables) < 2:
        return tables[0] if tables else [["value"]] if value in ([], {}) else [["value"], [value]]
    records = [
        (sheet.name, dict(zip(_distinct(header), row, strict=True)))
        for sheet, (header, *rows) in zip(sheets, tables, strict=True)
        for row in rows
    ]
    names = list(dict.fromkeys(name for header, *_ in tables for name in _distinct(header)))
    return [_distinct([*names, "part"])[-1:] + names, *([part, *map(record.get, names)] for part, record in records)]


def headed(columns: list[str], rows: Iterable[list[Any]], count: int) -> Iterable[list[Any]]:
    """One table for a file, its header first. A few named figures are one row, under their names."""
    if columns == ["", ""] and count <= MOST_PARTS:
        return map(list, zip(*rows, strict=True))
    *labels, last = columns or [""]
    return itertools.chain([[*(name or "name" for name in labels), last or "value"]], rows)


def _distinct(names: list[str]) -> list[str]:
    found: dict[str, None] = {}
    for name in names:
        while name in found:
            name += "_"
        found[name] = None
    return list(found)


def as_rows(value: Any) -> list[list[Any]]:
    """Any result as one table, its header first."""
    if isinstance(value, dict):
        return [["name", "value"], *map(list, value.items())]
    if not isinstance(value, list):
        return [["value"], [value]]
    if value and all(isinstance(record, dict) for record in value):
        names = list(dict.fromkeys(name for record in value for name in record))
        # Records that share few names would make a table whose size is the square of theirs.
        if len(names) * len(value) <= max(SMALL_CELLS, MOST_BLANKS * sum(map(len, value))):
            return [names, *([record.get(name) for name in names] for record in value)]
    return [["value"], *([item] for item in value)]


def written(cell: Any) -> str:
    """A cell as a person would write it."""
    if isinstance(cell, list | dict):
        items = [f"({written(item)})" if isinstance(item, list | dict) else written(item) for item in _items(cell)]
        return "; ".join(map("{}: {}".format, cell, items) if isinstance(cell, dict) else items)
    if cell is None or isinstance(cell, str):
        return cell or ""
    return json.dumps(cell, ensure_ascii=False)


def _items(cell: list[Any] | dict[str, Any]) -> Iterable[Any]:
    return cell.values() if isinstance(cell, dict) else cell


def inert(text: str) -> str:
    """For a cell of a CSV file: what would be taken for a formula gains an apostrophe."""
    return f"'{text}" if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text


def xml_text(text: str) -> str:
    return _NOT_XML.sub("�", text)


def csv_text(rows: Iterable[Sequence[Any]]) -> str:
    write_csv(rows, text := io.StringIO())
    return text.getvalue()


def write_csv(rows: Iterable[Sequence[Any]], file: TextIO) -> None:
    csv.writer(file).writerows(
        [inert(c) if isinstance(c, str) else c if type(c) in (int, float) else written(c) for c in row] for row in rows
    )


def write_workbook(name: str, rows: Iterable[Sequence[Any]], count: int, path: Path) -> None:
    """Every text is a cell of the type text, so it needs no apostrophe. Raises `InputError` past Excel's limits."""
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    too_large = InputError("service-past-excel")
    if count > EXCEL_ROWS:
        raise too_large
    book = Workbook(write_only=True)
    page = book.create_sheet(re.sub(r"[\[\]:*?/\\']", " ", xml_text(name))[:28].strip() or "result")
    page.freeze_panes = "A2"
    page.sheet_format.defaultColWidth = 20  # in a column of the usual width, Excel shows a date as ####

    def cell(value: Any) -> Any:
        if value is None or isinstance(value, float) or (isinstance(value, int) and abs(value) < 10**15):
            return value
        if isinstance(value, str) and (day := as_excel_date(value)):
            return day
        if len(text := xml_text(written(value))) > EXCEL_CHARS:
            raise too_large
        made = WriteOnlyCell(page, text)
        made.data_type = "s"
        return made

    for row in rows:
        if len(row) > EXCEL_COLUMNS:
            raise too_large
        page.append([cell(value) for value in row])
    book.save(path)
