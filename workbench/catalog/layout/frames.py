"""Finds where each table of a sheet stands: its header, its rows, and the titles and footnotes around them."""

import re
from bisect import bisect
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from workbench.catalog.layout import header as headers
from workbench.catalog.layout import names as naming
from workbench.catalog.layout.labels import Says, says
from workbench.catalog.layout.sections import footer_start, is_preamble, stacked
from workbench.catalog.layout.sheet import Row, Shape, Sheet, filled, is_year, kind, text
from workbench.catalog.pieces import Cell
from workbench.catalog.recipe import TableRecipe
from workbench.catalog.schema import unique

EDGE_ROWS = 1_000  # of a long, even grid, only so many at each end are searched for titles and footnotes
_JAPANESE = re.compile(f"[{naming.CJK}]")
_RULE = re.compile(r" *[-=_]{3,} *")
_AS_FOUND = TableRecipe()


@dataclass
class Frame:
    """One table of a sheet. Rows and columns are given by their indexes in the sheet."""

    sheet: Sheet
    entry: TableRecipe
    top: int  # the row from which the recipe counts
    shape: Shape
    header: headers.Header
    guessed: list[int]  # the header's rows, had the recipe not named them
    above: list[int]
    body: list[int]  # with its totals
    below: list[int]
    repeats: list[int]  # of the header
    rules: list[int]  # ruled lines
    headings: list[int]
    details: list[int] = field(default_factory=list)  # of the file, in blocks of their own above
    guessed_start: int = 0  # the first row of data, had the recipe said nothing
    merged_down: bool = False
    columns: list[int] = field(default_factory=list)
    names: list[str] = field(default_factory=list)
    renamed: list[str] = field(default_factory=list)
    units: dict[str, str] = field(default_factory=dict)

    def has_role(self, index: int) -> bool:
        return _has_role(self.sheet, index, self.entry, self.top)

    def name_columns(self, rows: list[int], also: Sequence[int] = ()) -> None:
        """Takes the columns that have a heading of their own or a cell in `rows`, and `also`."""
        names, units = naming.names(self.sheet, self.header.naming), naming.units(self.sheet, self.header.unit_row)
        for column, found in self.shape.kinds.items():
            if found == "text" and not names[column]:  # labels have no unit, so what stands over them is their name
                names[column], units[column] = units[column], ""
        self.columns = sorted({*_columns(self.sheet, rows, self.header), *also})
        told = _code_and_name(self.sheet, rows, names, self.columns)
        self.names, self.renamed = _final_names(told, [units[column] for column in self.columns])
        self.units = {
            name: units[column] for name, column in zip(self.names, self.columns, strict=True) if units[column]
        }


def locate(sheet: Sheet, known: bool, entries: Mapping[int, TableRecipe], number: int = 1) -> list[Frame]:
    """The tables that stand one above another, of which the first has `number` in its sheet.

    `known` says that the first row is the header of the only one.
    """
    first = entries.get(number, _AS_FOUND)
    if known or first.whole_sheet:
        sections = [[index for index, count in enumerate(sheet.counts) if count or (known and not index)]]
    else:
        sections = list(stacked(sheet))
    stated = [row - 1 for row in (*(first.header_rows or ()), first.first_row) if row]
    details: list[int] = []
    while len(sections) > 1:
        if sections[0][-1] < min(stated) if stated else is_preamble(sheet, sections[0]):
            details += sections.pop(0)
        elif stated and sections[0][-1] <= max(stated):
            sections[:2] = [sections[0] + sections[1]]
        else:
            break
    sections = [rows for rows in sections if any(sheet.counts[index] for index in rows)]
    frames = [
        _frame(sheet, rows, known, entries.get(number + place, _AS_FOUND), rows[0] if place else 0)
        for place, rows in enumerate(sections)
    ]
    if details:
        frames[0].details = details
        if stated and not is_preamble(sheet, details):
            frames[0].guessed_start = 0
    return frames


def _frame(sheet: Sheet, rows: list[int], known: bool, entry: TableRecipe, top: int) -> Frame:
    rules = [index for index in rows[1:] if _is_rule(sheet.rows[index])]
    rows = _without(rows, rules)
    shape = sheet.shape(rows[1:] if known and len(rows) > 1 else rows)
    guessed = headers.find_header(sheet, rows, shape, known)
    header = _as_stated(guessed, rows, entry, top)
    above = [index for index in rows[: header.body] if index not in header.naming and index != header.unit_row]
    repeats = _repeated_headers(sheet, rows[header.body :], header)
    body = _without(rows[header.body :], repeats)
    end = footer_start(sheet, body, shape)
    end = max([end] + [at + 1 for at in range(end, len(body)) if _has_role(sheet, body[at], entry, top)])
    body, below = body[:end], body[end:]
    headings = [index for index in _headings(sheet, body, shape) if not _has_role(sheet, index, entry, top, "data")]
    body = _without(body, headings)
    frame = Frame(sheet, entry, top, shape, header, guessed.naming, above, body, below, repeats, rules, headings)
    frame.guessed_start = rows[guessed.body - 1] + 1 if guessed.body else 0
    frame.merged_down = _repeat_merged(sheet, body, shape)
    frame.name_columns(body)
    return frame


def _as_stated(guessed: headers.Header, rows: list[int], entry: TableRecipe, top: int) -> headers.Header:
    """The header, with whatever the recipe says of it."""
    present = set(rows)
    naming, unit_row, body = guessed.naming, guessed.unit_row, guessed.body
    if entry.header_rows is not None:
        stated = sorted({top + row - 1 for row in entry.header_rows})
        naming = [index for index in stated if index in present]
        body = (
            bisect(rows, stated[-1])
            if stated
            else bisect(rows, min(guessed.naming, default=rows[body - 1] + 1 if body else 0) - 1)
        )
        unit_row = None
    if entry.unit_row and top + entry.unit_row - 1 in present:
        unit_row = top + entry.unit_row - 1
        body = max(body, bisect(rows, unit_row))
    if entry.first_row:
        body = bisect(rows, max([top + entry.first_row - 2, *naming]))
    return headers.Header(naming, unit_row, body)


def _has_role(sheet: Sheet, index: int, entry: TableRecipe, top: int, role: str | None = None) -> bool:
    """Whether the recipe names the row, so that it is not for the rules here to set aside."""
    rules = [rule for rule in entry.rows if role in (None, rule.role)]
    cells = [text(cell) for cell in sheet.rows[index] if cell != ""] if rules else []
    return any(index + 1 - top in rule.at or any(map(rule.names, cells)) for rule in rules)


def _without(indexes: list[int], unwanted: list[int]) -> list[int]:
    dropped = set(unwanted)
    return [index for index in indexes if index not in dropped] if dropped else indexes


def _is_rule(row: Row) -> bool:
    """Whether a row is a line drawn under each column."""
    return len(row) > 1 and all(isinstance(cell, str) and _RULE.fullmatch(cell) for cell in row)


def _repeated_headers(sheet: Sheet, body: list[int], header: headers.Header) -> list[int]:
    repeated: list[Row] = [sheet.rows[index] for index in header.naming if sheet.counts[index] > 1]
    if not any(kind(cell) == "text" for row in repeated for cell in row):
        return []
    return [index for index in body if sheet.rows[index] in repeated]


def _headings(sheet: Sheet, body: list[int], shape: Shape) -> list[int]:
    """Rows of one cell that head a group of rows. As such a row may be data, the signs must all agree."""
    lone = [index for index in body if sheet.counts[index] == 1]
    if shape.typical < 2 or not shape.values or not lone or lone[-1] == body[-1]:
        return []
    columns = {filled(sheet.rows[index])[0] for index in lone}
    column = min(columns)
    if len(columns) > 1 or not all(_may_head(sheet.rows[index][column]) for index in lone):
        return []
    leading = lone[0] == body[0]
    cells = [sheet.rows[index][column] for index in _without(body, lone)]
    if column in shape.values:
        cells = [cell for cell in cells if says(text(cell)) < Says.POSSIBLE]
        set_off = leading or not any(sheet.counts[index - 1] for index in lone)
        return (
            lone
            if set_off
            and all(kind(cell) != "text" for cell in cells)
            and not any(is_year(sheet.rows[i][column]) for i in lone)
            else []
        )
    firsts = {sheet.rows[body[bisect(body, index)]][column] for index in lone}
    groups_alike = len(firsts) == 1 and len(lone) > 1 and all(b - a > 2 for a, b in pairwise(lone))
    # Where every other row is full of figures, one without any is no row like them.
    full = len(shape.values) > 2 and all(sheet.counts[index] >= shape.typical - 1 for index in _without(body, lone))
    groups_alike |= full and 3 * len(lone) <= len(body) and all(b - a > 1 for a, b in pairwise(lone)) and len(lone) > 1
    return lone if leading and groups_alike and {sheet.rows[index][column] for index in lone}.isdisjoint(cells) else []


def _may_head(cell: Cell) -> bool:
    return kind(cell) == "text" or is_year(cell)


def _repeat_merged(sheet: Sheet, body: list[int], shape: Shape) -> bool:
    """Repeats labels that are merged over several rows. A merged amount is not repeated: it would count twice."""
    rows = set(body) if sheet.merged else set()
    done = False
    for (top, left), (bottom, _) in sheet.merged:
        if top in rows and bottom > top and (kind(sheet.rows[top][left]) != "number" or left == shape.left):
            for index in range(top + 1, bottom + 1):
                sheet.rows[index][left] = sheet.rows[top][left]
            done = True
    return done


def _columns(sheet: Sheet, body: list[int], header: headers.Header) -> list[int]:
    """Those with data, or with a heading of their own."""
    used = {column for column in range(sheet.width) if any(sheet.rows[index][column] != "" for index in body)}
    lent = {corner for corner, (_, right) in sheet.merged if used.intersection(range(corner[1], right + 1))}
    headed = {column for index in header.naming for column in filled(sheet.rows[index]) if (index, column) not in lent}
    return sorted(used | headed)


def _code_and_name(sheet: Sheet, body: list[int], names: Sequence[str], columns: list[int]) -> list[str]:
    """The columns' names. Where one heading covers codes and the names beside them, each says which it holds."""
    told = {column: names[column] for column in columns}
    uses, rows = Counter(told.values()), [sheet.rows[index] for index in body[:EDGE_ROWS]]
    for left, right in pairwise(columns):
        if not (name := names[left]) or name != names[right] or uses[name] > 2:
            continue
        coded = all(str(row[left]).strip().isdecimal() for row in rows)
        if coded and len(rows) > 1 and all(kind(row[right]) == "text" for row in rows):
            code, label = ("コード", "名") if _JAPANESE.search(name) else (" code", " name")
            told[left], told[right] = name + code, name + label
    return list(told.values())


def _final_names(names: list[str], units: list[str]) -> tuple[list[str], list[str]]:
    """Unique names, and those among them that had to be changed. A unit sets a repeated name apart before a number."""
    uses, uses_with_unit = Counter(names), Counter(zip(names, units, strict=True))
    taken = {name for name in names if uses[name] == 1}
    final = []
    for number, (name, unit) in enumerate(zip(names, units, strict=True), 1):
        if not name or uses[name] > 1:
            by_unit = name and unit and uses_with_unit[name, unit] < uses[name]
            name = unique(f"{name} ({unit})" if by_unit else name or f"column_{number}", taken)
        final.append(name)
    return final, [new for old, new in zip(names, final, strict=True) if old and old != new]
