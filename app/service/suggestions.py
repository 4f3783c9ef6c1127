"""A few first questions that a table's columns can answer, chosen from their profiles with no model."""

import re
from collections.abc import Iterator
from datetime import date

from workbench.catalog.schema import Column, File, Table
from workbench.messages.message import Message, message

MOST_QUESTIONS = 4
FEW_GROUPS = 20  # as many bars as a chart can carry
SEVERAL_MONTHS, MANY_YEARS = 62, 5 * 366  # in days
# Numbers that name or place something. Nobody wants their mean.
_LABEL = re.compile(
    r"(?i:(?<![a-z])(id|no|code|key|index|zip|postal|postcode|phone|tel|year|month|day|week|lat|latitude|lon|lng"
    r"|longitude)(?![a-z]))|[a-z]I[dD]$|番号|コード|郵便|電話|緯度|経度|^[年月日]度?$"
)
# Only what is counted or paid can be added up. Of any other figure, the mean is asked for.
_ADDS_UP = re.compile(r"(?i)sales|revenue|amount|quantity|qty|units|profit|売上|金額|数量|件数|個数|利益")
_RATIO = re.compile(r"(?i)rate|ratio|share|margin|(?<![a-z])per(?![a-z])|%|率|単価|平均")


def suggestions(files: list[File]) -> list[Message]:
    """About the largest table. Columns whose reading is in doubt are left out."""
    tables = [(file, table) for file in files for table in file.tables if table.rows > 1]
    if not tables:
        return []
    file, table = max(tables, key=lambda found: found[1].rows)
    doubted = {name for note in file.notes if note.doubt for name in note.columns}
    usable = [
        column
        for column in table.columns
        if column.name not in doubted and not column.holds and 2 * column.nulls < table.rows and column.distinct != 1
    ]
    questions = list(_questions(table, usable))[:MOST_QUESTIONS]
    if len(tables) == 1:
        return questions
    return [message("suggest-in-table", table=table.name, question=question) for question in questions]


def _questions(table: Table, columns: list[Column]) -> Iterator[Message]:
    figures = sorted((column for column in columns if _is_figure(column, table)), key=_adds_up, reverse=True)
    repeating = [c for c in columns if c.type in ("text", "boolean") and 1 < (c.distinct or 0) < table.rows]
    groups = [column for column in repeating if (column.distinct or 0) <= FEW_GROUPS]
    many = [column for column in repeating if column not in groups]
    names = [column for column in columns if column.type == "text" and column.distinct == table.rows]
    dates = [column for column in columns if column.type == "date"]
    if figures:
        name, how = figures[0].name, "total" if _adds_up(figures[0]) else "mean"
        if groups:
            yield message("suggest-by-group", figure=name, how=how, group=groups[0].name)
        if dates:
            yield message("suggest-over-time", figure=name, how=how, time=dates[0].name, period=_period(dates[0]))
        if many:
            yield message("suggest-top", figure=name, how=how, group=many[0].name)
        elif names:
            yield message("suggest-highest", figure=name, name=names[0].name)
    elif dates:
        yield message("suggest-rows-over-time", time=dates[0].name, period=_period(dates[0]))
    if groups:
        yield message("suggest-count", group=groups[-1].name)
    if len(figures) > 1:
        yield message("suggest-related", first=figures[0].name, second=figures[1].name)
    if figures:
        yield message("suggest-spread", figure=figures[0].name)
    yield message("suggest-missing" if any(column.nulls for column in table.columns) else "suggest-rows")


def _is_figure(column: Column, table: Table) -> bool:
    counts_rows = column.integer and (column.min, column.max, column.distinct) == (1, table.rows, table.rows)
    return column.type == "number" and not counts_rows and not _LABEL.search(column.name)


def _adds_up(column: Column) -> bool:
    return bool(_ADDS_UP.search(column.name)) and not _RATIO.search(f"{column.name} {column.unit}")


def _period(column: Column) -> str:
    try:
        first, last = (date.fromisoformat(str(end)[:10]) for end in (column.min, column.max))
    except ValueError:  # a year past 9999
        return "year"
    days = (last - first).days
    return "day" if days < SEVERAL_MONTHS else "month" if days < MANY_YEARS else "year"
