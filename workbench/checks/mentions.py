"""Which rows of a result a sentence names."""

import calendar
import re
import unicodedata
from collections.abc import Iterable
from typing import Any

Row = list[Any]


def mentioned(text: str, rows: Iterable[Row]) -> list[Row]:
    text = text.casefold()
    return [row for row in rows if _names(text, row)]


def is_number(cell: Any) -> bool:
    return type(cell) in (int, float)


def is_year(cell: Any) -> bool:
    return type(cell) is int and 1800 < cell < 2200


def _names(text: str, row: Row) -> bool:
    labels = [cell for cell in row if isinstance(cell, str) and len(cell) > 1] + [str(row[0])] * is_year(row[0])
    spellings = (spelling for label in labels for spelling in _spellings(unicodedata.normalize("NFKC", label)))
    return any(re.search(rf"(?<![a-z\d]){re.escape(each.casefold())}(?![a-z\d]|[.,]\d)", text) for each in spellings)


def _spellings(label: str) -> list[str]:
    if not (found := re.fullmatch(r"(\d{4})-(0[1-9]|1[0-2])(?:-\d\d)?", label)):
        return [label]
    year, month = found[1], int(found[2])
    return [
        label,
        f"{year}年{month}月",
        *(f"{names[month]} {year}" for names in (calendar.month_name, calendar.month_abbr)),
    ]
