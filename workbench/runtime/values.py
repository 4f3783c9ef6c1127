"""A script's result as JSON: a table is a list of records, a labelled series an object."""

import datetime
import decimal
import math
import sys
from collections.abc import Callable, Iterator, Mapping, Set, ValuesView
from typing import Any

import numpy as np
import pandas as pd

from workbench.errors import InputError
from workbench.text.cleaning import clean

MOST_LEVELS = 32  # of nesting; JSON readers further on give up at about 200
MOST_TYPED_PARTS, MOST_CATEGORIES = 50, 1_000  # the types stay small beside the result
Labelled = Callable[[Any], bool]


def is_labelled(data: pd.Series | pd.DataFrame) -> bool:
    """By its index alone. Row numbers are no labels, whether or not a filter or a sort has shuffled them."""
    index = data.index
    return index.name is not None or (len(index) > 0 and not pd.api.types.is_integer_dtype(index.dtype))


def to_json(value: Any, labelled: Labelled = is_labelled, depth: int = 0) -> Any:
    """`value` in JSON's own types. Missing and infinite numbers become null.

    Raises `InputError` where it is nested too deeply, or has an integer past the range of floats.
    """
    if type(value) is str:
        return clean(value)
    if type(value) is int and abs(value) > sys.float_info.max:
        raise InputError("script-number-too-large")
    if value is None or type(value) in (bool, int):
        return value
    if value is pd.NA or value is pd.NaT:
        return None
    if isinstance(value, decimal.Decimal) and value.is_finite() and value.as_tuple().exponent == 0:
        return to_json(int(value))
    if isinstance(value, float | np.floating | decimal.Decimal):
        return float(value) if math.isfinite(value) else None
    if isinstance(value, np.datetime64 | np.timedelta64):
        return to_json(pd.Series([value]).iloc[0])
    if isinstance(value, np.generic):
        return to_json(value.item())
    if isinstance(value, datetime.datetime):
        return value.isoformat().removesuffix("T00:00:00")
    if depth >= MOST_LEVELS:
        raise InputError("script-result-too-deep", levels=MOST_LEVELS)
    return _container(value, labelled, lambda item: to_json(item, labelled, depth + 1))


def _container(value: Any, labelled: Labelled, inner: Callable[[Any], Any]) -> Any:
    if isinstance(value, pd.DataFrame):
        return _records(value.reset_index(allow_duplicates=True) if labelled(value) else value, inner)
    if isinstance(value, pd.Series):
        if not labelled(value):
            return _items(value, inner)
        if value.index.nlevels > 1 or not value.index.is_unique:
            table = value.to_frame("value" if value.name is None else value.name)
            return _records(table.reset_index(allow_duplicates=True), inner)
        return dict(zip(map(_key, value.index), _items(value, inner), strict=True))
    if isinstance(value, tuple) and hasattr(value, "_fields"):
        value = dict(zip(value._fields, value, strict=False))
    if isinstance(value, Mapping):
        return {_key(key): inner(item) for key, item in value.items()}
    if isinstance(value, set | frozenset):
        return sorted(map(inner, value), key=str)
    if isinstance(value, np.ndarray) and value.ndim == 0:
        return inner(value[()])
    sequences = list | tuple | range | Set | ValuesView | Iterator | np.ndarray | pd.Index
    if isinstance(value, sequences | pd.api.extensions.ExtensionArray):
        return [inner(item) for item in value]
    return clean(str(value))


def headings(value: Any) -> dict[str, list[str]]:
    """The names of each labelled series' labels and figures, which JSON's objects have no place for."""
    parts = value.items() if isinstance(value, dict) and len(value) <= 50 else [("", value)]
    return {
        _key(name): ["" if title is None else _key(title) for title in (part.index.name, part.name)]
        for name, part in parts
        if isinstance(part, pd.Series)
    }


def column_types(value: Any, labelled: Labelled = is_labelled, name: str = "") -> dict[str, list[dict[str, Any]]]:
    """The name and pandas type of each column of each table in a result, which JSON has no place for."""
    if isinstance(value, dict) and any(map(pd.api.types.is_list_like, value.values())):
        parts = value.items() if len(value) <= MOST_TYPED_PARTS else ()
        found = (column_types(part, labelled, f"{name} {_key(key)}".strip()) for key, part in parts)
        return {key: columns for each in found for key, columns in each.items()}
    if isinstance(value, dict) and value:
        labels = pd.Index(list(value), tupleize_cols=False)
        return {name: [_keyed("name", labels), _typed("value", pd.Series(list(value.values())))]}
    if isinstance(value, list) and value and all(isinstance(record, dict) for record in value):
        if len(value) * len({key for record in value for key in record}) > 2 * sum(map(len, value)):
            return {}  # they share few names, so they are no table
        value, labelled = pd.DataFrame(value), is_labelled
    if isinstance(value, pd.Series):
        figures = _typed("value" if value.name is None else _key(value.name), value)
        if not labelled(value):
            return {name: [figures]}
        if value.index.nlevels == 1 and value.index.is_unique:
            label = "name" if value.index.name is None else _key(value.index.name)
            return {name: [_keyed(label, value.index), figures]}
        value, labelled = value.to_frame("value" if value.name is None else value.name), lambda _: True
    if not isinstance(value, pd.DataFrame):
        return {}
    frame = value.reset_index(allow_duplicates=True) if labelled(value) else value
    return {name: [_typed(title, column) for title, (_, column) in zip(_names(frame), frame.items(), strict=True)]}


def _keyed(name: str, labels: pd.Index) -> dict[str, Any]:
    """JSON has each key as text, so a missing one reads as the word None."""
    return _typed(name, labels) | {"keys": True} | ({"missing": True} if labels.hasnans else {})


def _typed(name: str, cells: pd.Series | pd.Index) -> dict[str, Any]:
    if isinstance(cells.dtype, pd.CategoricalDtype):
        used = cells.array.remove_unused_categories().categories  # the others are not part of the result
        if len(used) > MOST_CATEGORIES:
            return _typed(name, used)
        return _typed(name, used) | {"categories": to_json(used), "ordered": bool(cells.dtype.ordered)}
    if isinstance(cells.dtype, pd.IntervalDtype):
        return {"name": name, "type": "str"}
    if pd.api.types.is_object_dtype(cells.dtype):
        held = {"date": "date", "decimal": "float64", "string": "str"}
        return {"name": name, "type": held.get(pd.api.types.infer_dtype(cells), "object")}
    return {"name": name, "type": str(cells.dtype)}


def _items(series: pd.Series, inner: Callable[[Any], Any]) -> list[Any]:
    plain = isinstance(series.dtype, np.dtype) and series.dtype.kind in "iub"
    return series.tolist() if plain else [inner(item) for item in series.tolist()]


def _records(frame: pd.DataFrame, inner: Callable[[Any], Any]) -> list[dict[str, Any]]:
    names, columns = _names(frame), [_items(column, inner) for _, column in frame.items()]
    return [dict(zip(names, row, strict=True)) for row in zip(*columns, strict=True)]


def _names(frame: pd.DataFrame) -> list[str]:
    names: list[str] = []
    for name in map(_key, frame.columns):
        while name in names:
            name += "_"
        names.append(name)
    return names


def _key(key: Any) -> str:
    if isinstance(key, tuple):
        return " / ".join(_key(part) for part in key if part != "")
    return str(to_json(key))
