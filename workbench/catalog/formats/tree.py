"""Finds the tables in a parsed JSON or XML document."""

import json
from collections.abc import Iterator
from itertools import filterfalse
from typing import Any

from workbench.catalog.formats.positions import with_named_cells
from workbench.catalog.formats.records import Records, record_tables
from workbench.catalog.formats.shape import Shape
from workbench.catalog.pieces import Grid, Outline, Piece, Text
from workbench.catalog.schema import Note, unique
from workbench.errors import InputError
from workbench.limits import Limits
from workbench.messages.message import message

_LOOKUP_FROM = 30  # an object with so many values, all of one type, is a look-up table
_PROSE_CHARS = 48  # longer strings would be clipped as cells, so their document is shown as text too
_COLUMN_LISTS = ("columns", "column_names", "header", "headers", "fields", "cols", "names")


def list_pieces(items: Records, limits: Limits) -> Iterator[Piece]:
    """The tables and outline of a document that is one list."""
    shape = Shape.of(items(), limits)
    if not (shape.kinds or shape.fields or shape.repeated):
        raise InputError("records-no-records")
    yield Outline(f"a list of {shape.outline()}")
    yield from _list_tables(items, shape, None, limits)


def object_pieces(document: dict[str, Any], limits: Limits) -> Iterator[Piece]:
    """The tables and outline of a document that is one object. What is in no table becomes its text."""
    whole = Shape.of([document], limits)
    if not document:
        raise InputError("records-no-records")
    found: list[tuple[str, str, list[Any]]] = []
    rest = _take_tables(document, "", found)
    if not found:
        yield Outline(whole.outline())
        yield from record_tables(lambda: [document], whole, None)
    else:
        shapes = [Shape.of(rows, limits) for _, _, rows in found]
        lines = [f"{at or 'top'}: {form} {shape.outline()}" for (at, form, _), shape in zip(found, shapes, strict=True)]
        yield Outline("\n".join(lines + ([f"also {Shape.of([rest], limits).outline()}"] if rest else [])))
        for (path, _, rows), shape in zip(found, shapes, strict=True):
            yield from _list_tables(rows.__iter__, shape, path or None, limits)
    if rest and (found or _has_prose(rest)):
        yield Text(json.dumps(rest, ensure_ascii=False, indent=0))


def _list_tables(items: Records, shape: Shape, sheet: str | None, limits: Limits) -> Iterator[Piece]:
    if shape.repeated and not shape.objects and not shape.irregular:
        yield Grid((item if isinstance(item, list) else [item] for item in items()), sheet)
    elif shape.repeated and shape.objects and not shape.irregular:  # pages of records
        yield from _paged_records(items, sheet, limits)
    else:
        yield from record_tables(items, shape, sheet)


def _paged_records(items: Records, sheet: str | None, limits: Limits) -> Iterator[Piece]:
    """Lists of records, end to end. An object between them with other fields, such as a page count, is text."""
    paged = (record for item in items() if isinstance(item, list) for record in item)
    fields = Shape.of(paged, limits).fields.keys()

    def is_aside(item: Any) -> bool:
        return isinstance(item, dict) and bool(fields) and 2 * len(item.keys() & fields) < len(item)

    def records() -> Iterator[Any]:
        for item in filterfalse(is_aside, items()):
            yield from item if isinstance(item, list) else [item]

    yield Note(message("records-pages-joined"))
    yield from record_tables(records, Shape.of(records(), limits), sheet)
    if aside := list(filter(is_aside, items())):
        yield Text(json.dumps(aside, ensure_ascii=False, indent=0))


def _take_tables(value: Any, path: str, found: list[tuple[str, str, list[Any]]]) -> Any:
    """Adds (path, form, rows) to `found` for each table in `value`. Returns what is left of it, or None."""
    if isinstance(value, list) and any(isinstance(item, dict | list) for item in value):
        found.append((path, "a list of", value))
        return None
    if not isinstance(value, dict) or not value:
        return value
    value = with_named_cells(value)
    if named := _named_rows(value):
        rows, used = named
        found.append((path, "column names and rows, read as records", rows))
        value = {name: inner for name, inner in value.items() if name not in used}
    elif columns := _from_columns(value):
        found.append((path, "an object of columns, read as records", columns))
        return None
    elif keyed := _from_keys(value):
        found.append((path, "an object with an entry for each key, read as records", keyed))
        return None
    rest = {name: _take_tables(inner, f"{path}.{name}" if path else name, found) for name, inner in value.items()}
    return {name: inner for name, inner in rest.items() if inner is not None} or None


def _named_rows(value: dict[str, Any]) -> tuple[list[Any], set[str]] | None:
    """`{"columns": ["a", "b"], "data": [[1, 2]]}` as records, and the keys that this used up."""
    header = next((key for key in value if key.lower() in _COLUMN_LISTS and isinstance(value[key], list)), None)
    if header is None:
        return None
    labels = [label.get("name") if isinstance(label, dict) else label for label in value[header]]
    if not labels or not all(isinstance(label, str) for label in labels):
        return None
    taken: set[str] = set()
    names = [unique(str(label), taken) for label in labels]
    for key, rows in value.items():
        if rows and isinstance(rows, list) and all(isinstance(row, list) and len(row) == len(names) for row in rows):
            records = [dict(zip(names, row, strict=True)) for row in rows]
            index = value.get("index")
            if not isinstance(index, list) or len(index) != len(rows):
                return records, {header, key}
            if index != list(range(len(rows))):
                name = unique("index", taken)
                records = [{name: label, **record} for label, record in zip(index, records, strict=True)]
            return records, {header, key, "index"}
    return None


def _from_columns(value: dict[str, Any]) -> list[Any] | None:
    """`{"a": [1, 2], "b": [3, 4]}`, or `{"a": {"0": 1, "1": 2}, …}` as pandas writes it, as records."""
    columns = list(value.values())
    first = columns[0]
    if isinstance(first, dict) and _numbers_rows(first):
        if not all(isinstance(column, dict) and column.keys() == first.keys() for column in columns):
            return None
        columns = [[column[label] for label in first] for column in columns]
        if list(first) != list(map(str, range(len(first)))):
            value, columns = {unique("index", set(value)): None, **value}, [list(first), *columns]
    elif not all(isinstance(column, list) and len(column) == len(first) for column in columns) or any(
        isinstance(cell, dict | list) for column in columns for cell in column
    ):
        return None
    return [dict(zip(value, row, strict=True)) for row in zip(*columns, strict=True)]


def _numbers_rows(labels: dict[str, Any]) -> bool:
    return bool(labels) and all(label.isdecimal() for label in labels)


def _from_keys(value: dict[str, Any]) -> list[Any] | None:
    """`{"x": {"a": 1}, "y": {"a": 2}}`, or a long `{"x": 1, "y": 2, …}`, as records with a column `key`."""
    entries = list(value.values())
    if len(entries) > 1 and all(isinstance(entry, dict) and entry for entry in entries):
        fields = {name for entry in entries for name in entry}
        if sum(map(len, entries)) * 2 > len(fields) * min(len(entries), 6):
            key = unique("key", fields)
            return [{key: name, **entry} for name, entry in value.items()]
    kinds = {float if type(entry) is int else type(entry) for entry in entries if entry is not None}
    if len(entries) >= _LOOKUP_FROM and len(kinds) == 1:
        return [{"key": name, "value": entry} for name, entry in value.items()]
    return None


def _has_prose(value: Any) -> bool:
    if isinstance(value, dict | list):
        return any(map(_has_prose, value.values() if isinstance(value, dict) else value))
    return isinstance(value, str) and len(value) > _PROSE_CHARS
