"""Finds the tables in a grid of raw cells, and sets aside their titles, units, totals and footnotes."""

import re
from bisect import bisect
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby, pairwise
from typing import Any

import pyarrow as pa

from workbench.catalog.layout import header as headers
from workbench.catalog.layout import names as naming
from workbench.catalog.layout.arrays import to_array
from workbench.catalog.layout.sections import footer_start, is_preamble, side_by_side, stacked
from workbench.catalog.layout.sheet import Row, Shape, Sheet, filled, kind, line
from workbench.catalog.layout.totals import closing_statistics, find_totals, named_total, unlabelled_total
from workbench.catalog.pieces import Cell, Grid, Typed
from workbench.catalog.schema import unique
from workbench.catalog.values.notes import listed, quoted

EDGE_ROWS = 1_000  # of a long, even grid, only so many at each end are searched for titles and footnotes
_LONG = 20_000
_MOST_CONTEXT = 60
_LONGEST_CONTEXT = 1_000
_JAPANESE = re.compile(f"[{naming.CJK}]")
_RULE = re.compile(r" *[-=_]{3,} *")


@dataclass
class Found:
    """One table of a sheet. Rows and columns are given by their indexes in the sheet."""

    sheet: Sheet
    body: list[int]
    columns: list[int]
    names: list[str]
    units: dict[str, str]
    context: list[str]
    notes: list[str]
    recipe: dict[str, Any]
    uneven: bool  # totals or headings may stand among its rows
    sections: list[Cell] = field(default_factory=list)  # the heading above each row, where rows have headings


def find_tables(grid: Grid, recipe: dict[str, Any] | None = None) -> Iterator[Typed]:
    """Each table, from left to right and top to bottom. `recipe` holds the decisions that made the grid."""
    rows = list(grid.rows)
    found = _in_long_grid(rows, grid) if len(rows) > _LONG and not grid.merged else None
    if found:
        tables = [found]
    else:
        parts = side_by_side(Sheet(rows, grid.merged)) if not grid.has_header else [Sheet(rows, grid.merged)]
        tables = [
            (table, [part.rows[i] for i in table.body]) for part in parts for table in locate(part, grid.has_header)
        ]
        for table, _ in tables:
            # How many rows come before each row of empty cells. A line that is blank, or only spaces, is no row.
            inside = range(max(table.recipe["header_rows"], default=0), table.body[-1] if table.body else 0)
            least = min(2, table.sheet.width)
            if gaps := [bisect(table.body, i) for i in inside if len(rows[i]) >= least and not table.sheet.counts[i]]:
                table.recipe["empty_rows"] = gaps
    for table, body in tables:
        cells = list(zip(*body, strict=False)) or [()] * table.sheet.width
        arrays = [to_array(cells[column], name) for column, name in zip(table.columns, table.names, strict=False)]
        arrays += [to_array(table.sections)] if table.sections else []
        data = pa.table(arrays, names=table.names)
        yield Typed(
            data, grid.sheet, [*grid.context, *table.context], table.units, (recipe or {}) | table.recipe, table.notes
        )


def locate_by_ends(head: Sequence[Sequence[Cell]], tail: Sequence[Sequence[Cell]], known: bool = False) -> Found | None:
    """The one table that runs from `head` through unseen rows into `tail`; None where the ends show anything else."""
    sheet = Sheet([*head, *tail])
    tables = locate(sheet, known, unseen_at=len(head))
    return tables[0] if len(tables) == 1 and tables[0].body and tables[0].body[0] < len(head) else None


def _in_long_grid(rows: list[Sequence[Cell]], grid: Grid) -> tuple[Found, list[Sequence[Cell]]] | None:
    """The table of a grid whose middle is all of a piece: no row there is as empty as a gap or a title is."""
    middle = rows[EDGE_ROWS:-EDGE_ROWS]
    table = locate_by_ends(rows[:EDGE_ROWS], rows[-EDGE_ROWS:], grid.has_header)
    if (
        not table
        or table.uneven
        or set(map(len, middle)) != {table.sheet.width}
        or len(table.columns) < table.sheet.width
    ):
        return None
    if table.sheet.width < 2 or any(row[1] in ("", None) and row[-1] in ("", None) for row in middle):
        return None
    ends = [[table.sheet.rows[i] for i in table.body if (i >= EDGE_ROWS) == lower] for lower in (False, True)]
    return table, [*ends[0], *middle, *ends[1]]


def locate(sheet: Sheet, known: bool, unseen_at: int | None = None) -> list[Found]:
    """The tables that stand one above another. `known` says that the first row is the header of the only one."""
    sections = list(stacked(sheet)) if not known else [[i for i, count in enumerate(sheet.counts) if count or not i]]
    preamble: list[int] = []
    while len(sections) > 1 and is_preamble(sheet, sections[0]):
        preamble += sections.pop(0)
    tables = [_table(sheet, rows, known, unseen_at) for rows in sections if any(sheet.counts[i] for i in rows)]
    if preamble:
        tables[0].context[:0] = _context(sheet, preamble)
        tables[0].notes.insert(0, f"Set aside above the table, as details of the file: {_rows(preamble)}.")
    return tables


def _table(sheet: Sheet, rows: list[int], known: bool, unseen_at: int | None) -> Found:
    rules = [index for index in rows[1:] if _is_rule(sheet.rows[index])]
    rows = _without(rows, rules)
    shape = sheet.shape(rows[1:] if known and len(rows) > 1 else rows)
    header = headers.find_header(sheet, rows, shape, known)
    above = [index for index in rows[: header.body] if index not in header.naming and index != header.unit_row]
    body = rows[header.body :]
    repeats = _repeated_headers(sheet, body, header)
    body = _without(body, repeats)
    end = footer_start(sheet, body, shape)
    body, below = body[:end], body[end:]
    totals, suspects = find_totals(sheet, body, shape, partial=unseen_at is not None)
    if not totals and len(body) > 2 and unlabelled_total(sheet, body, shape):
        totals = body[-1:]
    if not totals and not suspects and unseen_at is None:
        totals, suspects = named_total(sheet, body, shape)
    if not totals and unseen_at is None:
        totals = closing_statistics(sheet, body, shape)
    body = _without(body, totals)
    headings = _headings(sheet, body, shape)
    uneven = bool(suspects or headings)
    headings = headings if unseen_at is None else []
    body = _without(body, headings)
    filled_down = _fill_down(sheet, body, shape)

    names, units = naming.names(sheet, header.naming), naming.units(sheet, header.unit_row)
    columns = _columns(sheet, body, header)
    final, renamed = _final_names(_code_and_name(sheet, body, names, columns), [units[c] for c in columns])
    table = Found(
        sheet,
        body,
        columns,
        final,
        {name: units[column] for name, column in zip(final, columns, strict=True) if units[column]},
        _context(sheet, sorted(above + totals + below + (headings if len(headings) == 1 else []))),
        [],
        {"header_rows": [index + 1 for index in header.naming], "columns_used": [column + 1 for column in columns]},
        uneven,
    )
    if len(headings) > 1:
        table.names.append(unique("section", set(final)))
        table.sections = [line(sheet.rows[headings[at - 1]]) if (at := bisect(headings, i)) else "" for i in body]

    def where(indexes: list[int]) -> str:
        # Past unseen rows, a row's number is not known.
        seen = unseen_at is None or indexes[-1] < unseen_at
        return _rows(indexes) if seen else f"{len(indexes)} near the end"

    aside = {"titles and notes": above, "totals": totals, "footnotes": below, "repeated headers": repeats}
    aside["headings" + (f", now the column {table.names[-1]}" if table.sections else "")] = headings
    aside["ruled lines"] = rules
    aside["units"] = [] if header.unit_row is None else [header.unit_row]
    if parts := [f"{what} ({where(indexes)})" for what, indexes in aside.items() if indexes]:
        table.notes.append(f"Set aside from the rows: {'; '.join(parts)}.")
    table.recipe["set_aside"] = {what: len(indexes) for what, indexes in aside.items() if indexes}
    blank = body[-1] - body[0] + 1 - len([i for i in rows if body[0] <= i <= body[-1]]) if body else 0
    remarks = {
        "No header row was found, so the columns are numbered.": not header.naming,
        f"Column names were joined from {_rows(header.naming)}.": len(header.naming) > 1,
        f"Repeated column names were made unique: {listed(renamed)}.": renamed,
        f"Empty rows within the table were left out: {blank:,}.": blank,
        "Merged cells were repeated in each row that they cover.": filled_down,
        "The table has a header but no rows.": not body,
    }
    table.notes += [sentence for sentence, applies in remarks.items() if applies]
    if suspects:
        example = quoted(line(sheet.rows[suspects[0]]))
        table.notes.append(f"Rows such as {example} may be totals but were kept; leave them out of sums if they are.")
    return table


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
    if len(columns) > 1 or any(kind(sheet.rows[index][column]) != "text" for index in lone):
        return []
    leading = lone[0] == body[0]
    cells = [sheet.rows[index][column] for index in _without(body, lone)]
    if column in shape.values:
        set_off = leading or not any(sheet.counts[index - 1] for index in lone)
        return lone if set_off and all(kind(cell) != "text" for cell in cells) else []
    firsts = {sheet.rows[body[bisect(body, index)]][column] for index in lone}
    groups_alike = len(firsts) == 1 and len(lone) > 1 and all(b - a > 2 for a, b in pairwise(lone))
    return lone if leading and groups_alike and {sheet.rows[index][column] for index in lone}.isdisjoint(cells) else []


def _fill_down(sheet: Sheet, body: list[int], shape: Shape) -> bool:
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


def _context(sheet: Sheet, indexes: list[int]) -> list[str]:
    half = _MOST_CONTEXT // 2
    kept = indexes if len(indexes) <= _MOST_CONTEXT else indexes[:half] + indexes[-half:]
    return [line(sheet.rows[index])[:_LONGEST_CONTEXT] for index in kept]


def _rows(indexes: list[int]) -> str:
    """Rows as a person counts them: `rows 1-3, 7`."""
    runs = [[index + 1 for _, index in run] for _, run in groupby(enumerate(indexes), lambda at: at[1] - at[0])]
    spans = [f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs]
    return f"row{'s' if len(indexes) > 1 else ''} {listed(spans)}"
