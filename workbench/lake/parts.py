"""A group's parts as one table: its columns, and where the parts differ in them."""

from array import array
from collections import Counter, defaultdict

from msgspec.structs import replace

from workbench.catalog.schema import SKETCH_SIZE, Column, ColumnType, Table, Totals
from workbench.lake.groups import Part, column_keys
from workbench.messages.message import Message, listed, message


def respellings(parts: list[Part]) -> list[dict[str, str]]:
    """For each part, the group's name for each column that it spells otherwise. The first spelling stands."""
    spelling: dict[str, str] = {}
    return [
        {name: spelling[key] for name, key in column_keys(table).items() if spelling.setdefault(key, name) != name}
        for _, table in parts
    ]


def combine(name: str, parts: list[Part]) -> Table:
    """The profile of the parts put end to end. Its context is the text that all of them share."""
    tables = [table for _, table in parts]
    rows = sum(table.rows for table in tables)
    columns = []
    for title, found in _by_column(parts).items():
        column = _combine_columns(list(found.values()))
        absent = sum(table.rows for place, table in enumerate(tables) if place not in found)
        columns.append(replace(column, name=title, nulls=column.nulls + absent))
    seen = Counter(line for table in tables for line in dict.fromkeys(table.context))
    shared = [line for line, count in seen.items() if count == len(tables)]
    whole = Table(name, "", rows, sum(table.bytes for table in tables), columns, context=shared)
    if totals := [table.totals for table in tables if table.totals]:
        labels = dict.fromkeys(label for each in totals for label in each.labels)
        whole.totals = Totals(sum(each.rows for each in totals), list(labels))
    return whole


def in_every_part(parts: list[Part]) -> set[str]:
    return {name for name, found in _by_column(parts).items() if len(found) == len(parts)}


def odd_types(parts: list[Part]) -> dict[tuple[str, str], list[str]]:
    """(column, type) -> the parts in which that column has this type and not the group's."""
    odd = defaultdict(list)
    for name, found in _by_column(parts).items():
        usual = _usual_type(list(found.values()))
        for place, column in found.items():
            if column.type not in ("empty", usual):
                odd[name, str(column.type)].append(parts[place][1].name)
    return odd


def column_doubts(parts: list[Part]) -> list[tuple[str, Message]]:
    """The columns that some parts lack or give in another unit, each with the words for that."""
    doubts = []
    for name, found in _by_column(parts).items():
        if lacking := [table.name for place, (_, table) in enumerate(parts) if table.rows and place not in found]:
            doubts.append((name, message("lake-column-absent", column=name, parts=listed(lacking))))
        units = tuple(dict.fromkeys(column.unit for column in found.values() if column.unit))
        if len(units) > 1:
            doubts.append((name, message("lake-units-differ", column=name, units=listed(units))))
    return doubts


def _by_column(parts: list[Part]) -> dict[str, dict[int, Column]]:
    """Each column of the group, as it is in each part that has it."""
    found: dict[str, dict[int, Column]] = defaultdict(dict)
    for place, ((_, table), names) in enumerate(zip(parts, respellings(parts), strict=True)):
        for column in table.columns:
            found[names.get(column.name, column.name)][place] = column
    return found


def _usual_type(columns: list[Column]) -> ColumnType:
    types = Counter(column.type for column in columns if column.type != "empty")
    return types.most_common(1)[0][0] if types else "empty"


def _combine_columns(columns: list[Column]) -> Column:
    filled = [column for column in columns if column.type != "empty"] or columns
    kind = _usual_type(columns)
    typed = [column for column in filled if column.type == kind]
    values = Counter(value for column in typed for value in column.frequent)
    all_known = all(column.distinct == len(column.frequent) for column in filled)
    hashes = {value for column in filled for value in array("I", column.sketch)}
    return Column(
        name=columns[0].name,
        type=kind,
        nulls=sum(column.nulls for column in columns),
        integer=all(column.integer for column in typed),
        distinct=len(values) if all_known else None,
        min=min((column.min for column in typed if column.min is not None), default=None),
        max=max((column.max for column in typed if column.max is not None), default=None),
        frequent=[value for value, _ in values.most_common(20)],
        items=typed[0].items,
        empty_lists=sum(column.empty_lists for column in typed),
        sketch=array("I", sorted(hashes)[:SKETCH_SIZE]).tobytes() if all(c.sketch for c in filled) else b"",
        unit=" or ".join(dict.fromkeys(column.unit for column in typed if column.unit)) or None,
        holds=next((column.holds for column in typed if column.holds), None),
    )
