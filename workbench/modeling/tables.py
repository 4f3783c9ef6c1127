"""Finds the table and the columns that a training or a prediction is about, and what their reader doubted."""

import difflib
import re
import unicodedata
from collections.abc import Iterable

from workbench.catalog.schema import Column
from workbench.catalog.ways import ways_of
from workbench.checks.inputs import doubts_about
from workbench.errors import InputError
from workbench.lake.groups import Part
from workbench.lake.lake import Lake
from workbench.lake.parts import combine, respellings
from workbench.messages.message import Message, listed, message
from workbench.modeling.records import TableFile


class SeveralTables(InputError):
    def __init__(self, names: list[str]) -> None:
        super().__init__("modeling-several-tables", names=listed(map(repr, names), 10))
        self.names = names


def choose_table(lake: Lake, name: str | None, wanted: list[str]) -> str:
    """The table that was named; else the only one that has most of the `wanted` columns. Alike files count as one."""
    if name and name not in lake.tables:
        raise InputError("modeling-unknown-table", name=name, hint=hint(name, list(lake.tables)))
    if name:
        return name
    if not lake.tables:
        raise InputError("modeling-no-table")
    held = {each: len(columns_of(lake, each).keys() & wanted) for each in whole(lake)}
    most = max(held.values())
    best = [each for each in held if held[each] == most]
    if len(best) > 1:
        raise SeveralTables(best)
    return best[0]


def whole(lake: Lake) -> list[str]:
    """The tables that are not parts of a group."""
    grouped = {table.name for parts in lake.tables.values() if len(parts) > 1 for _, table in parts}
    return [name for name in lake.tables if name not in grouped]


def stem(name: str) -> str:
    """A table's name without its dates and numbers."""
    return re.sub(r"[\W\d_]+", "", plain(name))


def columns_of(lake: Lake, table: str) -> dict[str, Column]:
    parts = lake.tables[table]
    whole = combine(table, parts) if len(parts) > 1 else parts[0][1]
    return {column.name: column for column in whole.columns}


def stored(parts: list[Part]) -> list[TableFile]:
    return [TableFile(table.path, renames) for (_, table), renames in zip(parts, respellings(parts), strict=True)]


def date_orders(lake: Lake, table: str) -> dict[str, str]:
    ways = ways_of([part for _, part in lake.tables[table]])
    return {name: way for name, way in ways.items() if way in ("dmy", "mdy", "ymd")}


def files_of(lake: Lake, table: str) -> list[str]:
    return [file.name for file, _ in lake.tables[table]]


def doubts_of(lake: Lake, table: str, columns: set[str]) -> list[Message]:
    """The reader's doubts about the table's rows, or about these columns."""
    return doubts_about(lake, files_of(lake, table), [table], lambda _: columns)


def refuse_ambiguous(columns: Iterable[Column]) -> None:
    for column in columns:
        if column.holds == "ambiguous dates":
            raise InputError("modeling-ambiguous-dates", name=column.name)
        if column.holds == "ambiguous numbers":
            raise InputError("modeling-ambiguous-numbers", name=column.name)


def hint(name: str, names: list[str]) -> Message:
    """For a name that is not among `names`."""
    return suggestion(name, names) or message("modeling-there-are", names=listed(map(repr, names), 30))


def suggestion(name: str, names: list[str]) -> Message | None:
    spellings = {plain(each): each for each in names}
    near = difflib.get_close_matches(plain(name), spellings, n=3, cutoff=0.6)
    near += [spelling for spelling in spellings if plain(name) in spelling and spelling not in near][:3]
    return message("modeling-did-you-mean", names=tuple(repr(spellings[each]) for each in near)) if near else None


def plain(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold().strip()
