"""Makes one name and one unit for each column from a table's header rows."""

import re
from itertools import pairwise

from workbench.catalog.layout.sheet import Row, Sheet, text
from workbench.catalog.pieces import Range

UNIT_LABEL = re.compile(r"(?i:units?|einheit|unité)|単\s*位")
CJK = "\u3040-\u30ff\u4e00-\u9fff"


def spread(sheet: Sheet, naming: list[int]) -> list[Row]:
    """The header's rows, with each group's name over all of its columns."""
    rows = [list(sheet.rows[index]) for index in naming]
    edges: set[int] = set()  # the columns at which a group of a higher row begins
    for level, (index, row) in enumerate(zip(naming, rows, strict=True)):
        merges: list[Range] = [merge for merge in sheet.merged if merge[0][0] == index]
        for (_, left), (_, right) in merges:
            row[left : right + 1] = [row[left]] * (right + 1 - left)
        spelled_out = any(a == b != "" for a, b in pairwise(row))
        under = [any(lower[column] != "" for lower in rows[level + 1 :]) for column in range(sheet.width)]
        for column in range(1, sheet.width if not spelled_out else 0):
            if row[column] == "" and under[column] and under[column - 1] and column not in edges:
                row[column] = row[column - 1]
        edges |= {column for column in range(1, sheet.width) if row[column] != row[column - 1]}
    return rows


def names(sheet: Sheet, naming: list[int]) -> list[str]:
    """A name for each column of the sheet: its header cells from top to bottom. It may be empty or repeated."""
    if not naming:
        return [""] * sheet.width
    joined = []
    for cells in zip(*spread(sheet, naming), strict=True):
        parts = dict.fromkeys(_tidy(text(cell)) for cell in cells if cell != "")
        joined.append(" ".join(part for part in parts if len(parts) == 1 or part.strip("*※")))
    return joined


def units(sheet: Sheet, unit_row: int | None) -> list[str]:
    if unit_row is None:
        return [""] * sheet.width
    (row,) = spread(sheet, [unit_row])
    found = [re.sub(r"^(?:in )?[(\[（〔](.*)[)\]）〕]$", r"\1", _tidy(text(cell))) for cell in row]
    return [
        "" if unit == "-" or (UNIT_LABEL.fullmatch(unit) and not index) else unit for index, unit in enumerate(found)
    ]


def _tidy(name: str) -> str:
    """Takes out what only laid the name out: line breaks, and the spaces of `総　数`."""
    if re.fullmatch(rf"[{CJK}\d](\s+[{CJK}])+", name):
        return "".join(name.split())
    lines = "\n".join(filter(None, map(str.strip, re.split(r"[\r\n]", name))))
    return re.sub(rf"(?<=[{CJK}])\n(?=[{CJK}])", "", lines).replace("\n", " ")
