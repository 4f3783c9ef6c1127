"""Find which columns link tables, from their names and the sketches of their values. No cell is read."""

import re
from array import array
from collections import defaultdict
from dataclasses import dataclass, replace

from workbench.catalog.schema import SKETCH_SIZE, Column, Table
from workbench.lake.search import terms

_KEY_NAME = re.compile(r"(?i:(?:^|[\W_])(?:id|key|code|no|sku|uuid))$|(?:[a-z]|[^\x00-\x7f])I[Dd]$|(?:コード|番号)$")
_OWN_KEY = {"id", "key", "code", "no", "name", "コード", "番号"}  # these name a row of their own table only
_FEWEST_SHARED = 3  # values, where the names differ
_NEARLY_UNIQUE = 0.95
_RIVALS = 8  # so many owners of a value or a name are tried, which keeps the search linear


@dataclass(frozen=True)
class Key:
    table: str
    column: str
    type: str
    unique: bool
    found: float | None = None  # the share of its distinct values that the join's first key has, if that is known


@dataclass(frozen=True, eq=False)
class _Side:
    key: Key
    column: Column
    meaning: tuple[str, ...]
    hashes: frozenset[int]
    is_owner: bool  # it has each value about once


def find_joins(tables: list[Table]) -> list[list[Key]]:
    """Each is a column that lists some identifiers, then the columns of other tables that refer to them."""
    sides = [_side(table, column) for table in tables for column in table.columns if may_link(column)]
    owners: dict[int | tuple[str, ...], list[_Side]] = defaultdict(list)
    for side in sorted(sides, key=lambda side: not side.is_owner):
        if side.is_owner or is_identifier(side.column.name):
            for mark in (side.meaning, *(side.hashes if side.is_owner else ())):
                owners[mark].append(side)
    joins: dict[_Side, list[Key]] = defaultdict(list)
    linked = set()
    for side in sorted(sides, key=lambda side: (side.is_owner, len(side.hashes))):
        marks: list[int | tuple[str, ...]] = [side.meaning, *side.hashes]
        rivals = dict.fromkeys(owner for mark in marks for owner in owners.get(mark, ())[:_RIVALS])
        others = [owner for owner in rivals if owner.key.table != side.key.table and (side, owner) not in linked]
        links = [(owner, key) for owner in others if (key := _link(side, owner))]
        if links:
            owner, key = max(
                links, key=lambda link: (link[0].is_owner, link[0].meaning == side.meaning, link[1].found or 0)
            )
            joins[owner].append(key)
            linked.add((owner, side))
    return [[owner.key, *keys] for owner, keys in joins.items()]


def may_link(column: Column) -> bool:
    return column.integer or column.type in ("text", "date")


def is_identifier(column: str) -> bool:
    return _KEY_NAME.search(column) is not None


def meaning(table: str, column: str) -> tuple[str, ...]:
    """`customer_id`, `CustomerID` and the `id` of `shop/customers.csv` all mean the same."""
    words = terms(column) or [column]
    if column.casefold() in _OWN_KEY:
        subject = re.split(r"[/:#]", re.sub(r"\.\w+$", "", table))[-1]
        words = terms(subject)[-1:] + words
    return tuple(words)


def _side(table: Table, column: Column) -> _Side:
    filled, distinct = table.rows - column.nulls, column.distinct or 0
    unique = filled > 1 and (distinct == filled or table.key == [column.name])
    key = Key(table.name, column.name, column.type, unique)
    is_owner = unique or (distinct > 1 and distinct >= _NEARLY_UNIQUE * filled)
    return _Side(key, column, meaning(table.name, column.name), frozenset(array("I", column.sketch)), is_owner)


def _link(side: _Side, owner: _Side) -> Key | None:
    """`side` as a key that refers to `owner`, if it does."""
    named = side.meaning == owner.meaning and (side.column.type != "number" or is_identifier(side.column.name))
    # Each sketch is whole up to its greatest hash, so below both they can be compared.
    bound = min((max(each.hashes) for each in (side, owner) if len(each.hashes) >= SKETCH_SIZE), default=2**32)
    compared = [value for value in side.hashes if value <= bound] if owner.hashes else []
    shared = len(owner.hashes.intersection(compared))
    if len(compared) < min(_FEWEST_SHARED, len(side.hashes)) or not compared:
        return side.key if named and _ranges_meet(side.column, owner.column) else None
    share = shared / len(compared)
    by_values = shared >= _FEWEST_SHARED and share >= 0.5 and _meet_by_design(side.column, owner.column)
    return replace(side.key, found=share) if by_values or (named and share >= 0.1) else None


def _meet_by_design(*columns: Column) -> bool:
    """Amounts are no keys, and small whole numbers, or those that count up, meet by chance."""
    if not any(column.integer or column.holds == "numbers" for column in columns):
        return True
    spans = [(c.min, c.max - c.min, c.distinct) for c in columns if isinstance(c.min, int) and isinstance(c.max, int)]
    are_sparse = all(least > 2100 and span > 20 * (distinct or 1) for least, span, distinct in spans)
    return are_sparse and any(is_identifier(column.name) for column in columns)


def _ranges_meet(one: Column, other: Column) -> bool:
    if isinstance(one.min, str) and isinstance(other.min, str):
        return one.min <= str(other.max) and other.min <= str(one.max)
    if isinstance(one.min, int) and isinstance(other.min, int):
        return one.min <= int(other.max or 0) and other.min <= int(one.max or 0)
    return one.type == other.type
