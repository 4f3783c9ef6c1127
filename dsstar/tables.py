"""The tables of a result: their rows from the run's `value`, and their types from its `types`."""

import contextlib
import json
import re
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from dsstar.records import Json

if TYPE_CHECKING:
    import pandas as pd


@dataclass
class Table:
    columns: list[str]
    rows: list[list[Any]]
    types: list[Json]  # of each column; empty where the run has none


def tables_of(value: Any, run: Json, name: str = "") -> dict[str, Table]:
    """By name: the empty one for the result itself, and its key for each part of a dictionary."""
    typed = run.get("types", {}).get(name, [])
    names = [column["name"] for column in typed]
    if isinstance(value, list) and (value or typed):
        if not all(isinstance(record, dict) for record in value):
            return {name: Table(names[:1] or ["value"], [[item] for item in value], typed[:1])}
        names = names or list(dict.fromkeys(key for record in value for key in record))
        return {name: Table(names, [[record.get(key) for key in names] for record in value], typed)}
    if not isinstance(value, dict) or not value:
        return {}
    if typed or not any(isinstance(part, list | dict) for part in value.values()):
        label, figure = run["headings"].get(name) or ("", "")
        label, figure = label or "name", figure or "value"
        columns = [label, f"{figure}_" if figure == label else figure]
        return {name: Table(columns, [list(pair) for pair in value.items()], typed)}
    parts = (tables_of(part, run, f"{name} {key}".strip()) for key, part in value.items())
    return {key: table for part in parts for key, table in part.items()}


def as_frame(table: Table) -> "pd.DataFrame":
    import pandas as pd

    kinds = table.types or [{}] * len(table.columns)
    columns = [_column([row[place] for row in table.rows], kind) for place, kind in enumerate(kinds)]
    return pd.DataFrame(dict(enumerate(columns))).set_axis(table.columns, axis="columns")


def predictions_as_frame(rows: list[Json], data: object, has_reasons: bool) -> "pd.DataFrame":
    """Where the rows are those of a pandas frame, they have its index and its own columns, with their types."""
    import pandas as pd

    frame = pd.DataFrame(rows)
    classes = [name.removeprefix("probability_") for name in frame if name.startswith("probability_")]
    if classes and all(re.fullmatch(r"(?i)true|false|0|-?[1-9]\d*", name) for name in classes):
        frame["prediction"] = frame["prediction"].map({name: json.loads(name.lower()) for name in classes})
    ours = frame.filter(
        regex=r"^(prediction|probability_.*|reason_\d)$" if has_reasons else "^prediction$|^probability_"
    )
    if not isinstance(data, pd.DataFrame) or len(data) != len(frame) or data.shape[1] + ours.shape[1] > frame.shape[1]:
        return frame
    own = data.rename(columns={name: f"input_{name}" for name in ours if name in data})
    return pd.concat([ours.set_axis(data.index), own], axis="columns")


def _column(cells: list[Any], kind: Json) -> "pd.Series[Any]":
    import pandas as pd

    if kind.get("keys"):  # JSON has every key as text
        cells = [_unquoted(cell, kind) for cell in cells]
    with contextlib.suppress(TypeError, ValueError, OverflowError):  # a type that JSON cannot carry, such as complex
        if "categories" in kind:
            values, categories = _typed(cells, kind["type"]), _typed(kind["categories"], kind["type"])
            return values.astype(pd.CategoricalDtype(categories, kind["ordered"]))
        if kind.get("type"):
            return _typed(cells, kind["type"])
    return pd.Series(cells)


def _unquoted(key: str, kind: Json) -> Any:
    dtype = kind.get("type", "")
    if key == "None" and (kind.get("missing") or dtype != "str"):
        return None
    return json.loads(key.lower()) if dtype.lower().startswith(("int", "uint", "float", "double", "bool")) else key


def _typed(cells: list[Any], dtype: str) -> "pd.Series[Any]":
    import pandas as pd

    values = pd.Series(cells, dtype=object)
    if dtype == "date":
        return pd.to_datetime(values, format="ISO8601").dt.date
    if dtype.startswith("datetime64"):
        return pd.to_datetime(values, format="ISO8601", utc="," in dtype).astype(dtype)
    if dtype.startswith("timedelta64"):
        return pd.to_timedelta(values).astype(dtype)
    return values.astype(dtype)
