"""Dates in a result, which JSON carries as text."""

import re
from datetime import date, datetime

_ISO = re.compile(r"\d{4}-\d\d-\d\d(T\d\d:\d\d:\d\d(\.\d{1,9})?)?")
FIRST_IN_EXCEL = datetime(1900, 3, 1)  # before it, Excel counts a day that never was


def as_excel_date(text: str) -> date | None:
    """None for any other text, and for a time with a zone, which Excel cannot hold."""
    if not (found := _ISO.fullmatch(text)):
        return None
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        return None
    if moment < FIRST_IN_EXCEL:
        return None
    return moment if found[1] else moment.date()
