"""A result's cell as a report shows it, in a table or in a sentence."""

from typing import Any

from workbench.text.spreadsheets import written


def is_number(cell: Any) -> bool:
    return type(cell) in (int, float)


def cell_text(cell: Any) -> str:
    """Four digits get no separator, since they may be a year."""
    if not is_number(cell):
        return written(cell)
    if abs(cell) < 1:
        return f"{cell:.4g}" if cell else "0"
    separator = "," if cell >= 10_000 or cell < 0 else ""
    if isinstance(cell, int) or cell.is_integer():
        return f"{int(cell):{separator}}"
    return f"{cell:,.2f}"
