"""Reports from web services name their columns once, and give each row as lists of cells in that order."""

import re
from collections.abc import Iterator
from typing import Any

from workbench.catalog.schema import unique

_HEADER_KEY = re.compile(r"header|column|field|^cols$", re.IGNORECASE)
_NAME_KEYS = ("name", "label", "title", "id")
_VALUE_KEYS = ("value", "v")
_HEADER_DEPTH = 2  # as in {"schema": {"fields": […]}}


def with_named_cells(document: dict[str, Any]) -> dict[str, Any]:
    """`{"headers": [{"name": "a"}], "rows": [{"cells": [{"value": 1}]}]}` as `{"rows": [{"a": 1}]}`."""
    headers = dict(_headers(document, ()))
    named, used = {}, set()
    for key, rows in document.items() if headers else ():
        if rows and isinstance(rows, list) and all(isinstance(row, dict) for row in rows):
            matched = _matched(rows, {path: names for path, names in headers.items() if path[0] != key})
            if matched:
                named[key] = [_record(row, {field: headers[path] for field, path in matched.items()}) for row in rows]
                used |= {path[0] for path in matched.values()}
    return {key: named.get(key, value) for key, value in document.items() if key not in used} if named else document


def _headers(value: dict[str, Any], path: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], list[str]]]:
    for key, inner in value.items():
        if isinstance(inner, dict) and len(path) + 1 < _HEADER_DEPTH:
            yield from _headers(inner, (*path, key))
        elif inner and isinstance(inner, list) and _HEADER_KEY.search(key):
            names = [_entry(label, _NAME_KEYS) for label in inner]
            if all(isinstance(name, str) for name in names):
                yield (*path, key), names


def _matched(rows: list[dict[str, Any]], headers: dict[tuple[str, ...], list[str]]) -> dict[str, tuple[str, ...]]:
    """The header of each field that holds as many plain cells in every row; of several, the one named most alike."""
    matched: dict[str, tuple[str, ...]] = {}
    for field in rows[0]:
        fitting = [
            path
            for path, names in headers.items()
            if path not in matched.values() and all(_are_cells(row.get(field), len(names)) for row in rows)
        ]
        if fitting:
            matched[field] = max(fitting, key=lambda path: sum(map(str.__eq__, path[-1], field)))
    return matched


def _are_cells(cells: Any, count: int) -> bool:
    if not isinstance(cells, list) or len(cells) != count:
        return False
    return not any(isinstance(_entry(cell, _VALUE_KEYS), dict) for cell in cells)


def _record(row: dict[str, Any], headers: dict[str, list[str]]) -> dict[str, Any]:
    record = {field: value for field, value in row.items() if field not in headers}
    taken = set(record)
    for field, names in headers.items():
        record |= {unique(name, taken): _entry(cell, _VALUE_KEYS) for name, cell in zip(names, row[field], strict=True)}
    return record


def _entry(item: Any, keys: tuple[str, ...]) -> Any:
    """What an object wraps: its only entry, or the first of `keys` that it has."""
    if not isinstance(item, dict):
        return item
    if len(item) < 2:
        return next(iter(item.values()), None)
    entries = {key.lower(): value for key, value in item.items()}
    return next((entries[key] for key in keys if entries.get(key, "") != ""), item)
