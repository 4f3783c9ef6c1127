"""A script's result as JSON: a table is a list of records, a labelled series an object."""

import datetime
import decimal
import math
import re
from collections.abc import Iterator, Mapping, Set, ValuesView
from typing import Any

import numpy as np
import pandas as pd

_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


def to_json(value: Any) -> Any:
    """`value` in JSON's own types. Missing and infinite numbers become null."""
    if value is None or type(value) in (bool, int, str):
        return value
    if value is pd.NA or value is pd.NaT:
        return None
    if isinstance(value, float | decimal.Decimal):
        return float(value) if math.isfinite(value) else None
    if isinstance(value, np.datetime64 | np.timedelta64):
        return to_json(pd.Series([value]).iloc[0])
    if isinstance(value, np.generic):
        return to_json(value.item())
    if isinstance(value, datetime.datetime):
        return value.isoformat().removesuffix("T00:00:00")
    if isinstance(value, pd.DataFrame):
        return _records(value)
    if isinstance(value, pd.Series):
        if not is_labelled(value.index):
            return _items(value)
        if value.index.nlevels > 1 or not value.index.is_unique:
            return _records(value.to_frame("value" if value.name is None else value.name))
        return dict(zip(map(_key, value.index), _items(value), strict=True))
    if isinstance(value, tuple) and hasattr(value, "_fields"):
        return to_json(dict(zip(value._fields, value, strict=False)))
    if isinstance(value, Mapping):
        return {_key(key): to_json(item) for key, item in value.items()}
    if isinstance(value, set | frozenset):
        return sorted(map(to_json, value), key=str)
    if isinstance(value, np.ndarray) and value.ndim == 0:
        return to_json(value[()])
    sequences = list | tuple | range | Set | ValuesView | Iterator | np.ndarray | pd.Index
    if isinstance(value, sequences | pd.api.extensions.ExtensionArray):
        return [to_json(item) for item in value]
    return str(value)


def clean(text: str) -> str:
    """Without what UTF-8 or a database cannot hold: NUL and lone surrogates."""
    return text if text.isascii() and "\0" not in text else _UNSTORABLE.sub("\ufffd", text)


def headings(value: Any) -> dict[str, list[str]]:
    """The names of each labelled series' labels and figures, which JSON's objects have no place for."""
    parts = value.items() if isinstance(value, dict) and len(value) <= 50 else [("", value)]
    return {
        _key(name): ["" if title is None else _key(title) for title in (part.index.name, part.name)]
        for name, part in parts
        if isinstance(part, pd.Series)
    }


def is_labelled(index: pd.Index) -> bool:
    """Row numbers are no labels, whether or not a filter or a sort has shuffled them."""
    return index.name is not None or (len(index) > 0 and not pd.api.types.is_integer_dtype(index.dtype))


def _items(series: pd.Series) -> list[Any]:
    plain = isinstance(series.dtype, np.dtype) and series.dtype.kind in "iub"
    return series.tolist() if plain else [to_json(item) for item in series.tolist()]


def _records(frame: pd.DataFrame) -> list[dict[str, Any]]:
    if is_labelled(frame.index):
        frame = frame.reset_index(allow_duplicates=True)
    names: list[str] = []
    for name in map(_key, frame.columns):
        while name in names:
            name += "_"
        names.append(name)
    columns = [_items(column) for _, column in frame.items()]
    return [dict(zip(names, row, strict=True)) for row in zip(*columns, strict=True)]


def _key(key: Any) -> str:
    if isinstance(key, tuple):
        return " / ".join(_key(part) for part in key if part != "")
    return str(to_json(key))
