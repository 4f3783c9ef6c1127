"""Lists a column's values as a parameter takes them. It runs in the sandbox."""

from typing import Any

import msgspec
import pandas as pd

from workbench.runtime.tables import Tables
from workbench.sandbox.parameters import plain
from workbench.sandbox.script import Loadable


def choices(payload: tuple[Any, str, str, int]) -> list[Any] | None:
    """In order. None if there are more than `most`."""
    sources, column, kind, most = payload
    tables = Tables(msgspec.convert(sources, dict[str, Loadable]), None, 0)
    cells = pd.concat(tables.load(name)[column].drop_duplicates() for name in tables.sources).dropna()
    if kind == "month" and cells.dtype.kind == "M":
        cells = cells.dt.tz_localize(None).dt.to_period("M")
    if kind == "integer" and cells.dtype.kind not in "iuf":  # it is compared with a part of each cell, such as the year
        return None
    values = cells.unique()
    if len(values) > most:
        return None
    return sorted(map(str if kind in ("text", "month") else plain, values))
