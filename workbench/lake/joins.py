"""Guess which columns link tables, from their names and profiles. No cell is read."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass

from workbench.catalog.schema import Column, Table
from workbench.lake.search import terms

_KEY_NAME = re.compile(r"(?i:(?:^|[\W_])(?:id|key|code|no|sku|uuid))$|(?:[a-z]|[^\x00-\x7f])I[Dd]$|(?:コード|番号)$")
_OWN_KEY = {"id", "key", "code", "no", "name", "コード", "番号"}  # these name a row of their own table only
_FEWEST_SHARED_VALUES = 3


@dataclass(frozen=True)
class Key:
    table: str
    column: str
    type: str
    unique: bool


def find_joins(tables: list[Table]) -> list[list[Key]]:
    """Sets of columns, in two tables or more, that probably hold the same identifiers."""
    by_name: dict[tuple[str, ...], list[Key]] = defaultdict(list)
    texts = []
    for table in tables:
        for column in table.columns:
            if column.type not in ("text", "date") and not column.integer:
                continue
            key = Key(table.name, column.name, column.type, table.rows > 1 and column.distinct == table.rows)
            if column.type == "text":
                texts.append((key, column))
            if column.type != "number" or _KEY_NAME.search(column.name):
                by_name[meaning(table.name, column.name)].append(key)
    named = [
        keys
        for keys in by_name.values()
        if len({key.table for key in keys}) > 1 and any(key.unique or _KEY_NAME.search(key.column) for key in keys)
    ]
    join_of = {key: number for number, keys in enumerate(named) for key in keys}
    return named + _by_values(texts, join_of)


def is_identifier(column: str) -> bool:
    return _KEY_NAME.search(column) is not None


def meaning(table: str, column: str) -> tuple[str, ...]:
    """`customer_id`, `CustomerID` and the `id` of `shop/customers.csv` all mean the same."""
    words = terms(column) or [column]
    if column.casefold() in _OWN_KEY:
        subject = re.split(r"[/:#]", re.sub(r"\.\w+$", "", table))[-1]
        words = terms(subject)[-1:] + words
    return tuple(words)


def _by_values(texts: list[tuple[Key, Column]], join_of: dict[Key, int]) -> list[list[Key]]:
    """Link a unique column to columns of other names whose known values are mostly among its own."""
    owners: dict[str, Key] = {}
    for key, column in texts:
        if key.unique:
            for value in column.frequent:
                owners.setdefault(value, key)
    linked = defaultdict(list)
    for key, column in texts:
        votes = Counter(owners[value] for value in column.frequent if value in owners)
        for owner, shared in votes.most_common(1):
            known = key in join_of and join_of[key] == join_of.get(owner)
            if (
                owner.table != key.table
                and not known
                and shared >= max(_FEWEST_SHARED_VALUES, len(column.frequent) / 2)
            ):
                linked[owner].append(key)
    return [[owner, *keys] for owner, keys in linked.items()]
