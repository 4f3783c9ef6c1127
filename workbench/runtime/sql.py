"""A script's `sql`. Exported programs carry this file's text, so it imports nothing of ours."""

import re
import sys
from collections.abc import Callable
from types import FrameType
from typing import Any

import pandas as pd
import pyarrow as pa


class Database:
    """DuckDB over the script's own frames and, behind those, its tables. It reads values as pandas does."""

    def __init__(self, tables: dict[str, Callable[[], Any]], **settings: Any) -> None:
        """`tables` gives each table's loader, by its name in lower case."""
        import duckdb

        self.connection = duckdb.connect(config=settings)
        self.connection.execute("SET python_enable_replacements = false")  # it would find this file's variables
        self.tables = tables
        self.seen: dict[str, pa.Table] = {}  # by the last query

    def sql(self, query: str, caller: FrameType | None = None) -> pd.DataFrame:
        self.seen = self._named(query, caller or sys._getframe(1))
        for name, table in self.seen.items():
            self.connection.register(name, table)
        zoned = [field for table in self.seen.values() for field in table.schema if getattr(field.type, "tz", None)]
        named = [field for field in zoned if _mentions(query, field.name)] or zoned[:1]
        zone, *others = list(dict.fromkeys(field.type.tz for field in named)) or [""]
        rows = self._rows(query, zone, zone)
        # A connection has one zone, while in pandas each column has its own.
        for other in others if query.lstrip().lower().startswith(("select", "with", "from")) else []:
            if _digest(self._rows(query, other, zone)) != _digest(rows):
                raise ValueError(f"Its columns are in the zones {zone} and {other}. Say which counts: AT TIME ZONE.")
        return rows

    def _named(self, query: str, caller: FrameType) -> dict[str, pa.Table]:
        """What the query names. Python's scopes come first, then the tables, then the variables of other callers."""
        enclosing, calling = [caller.f_locals], []
        frame = caller.f_back
        while frame:
            if caller.f_code.co_qualname.startswith(f"{frame.f_code.co_qualname}.<locals>"):
                enclosing.append(frame.f_locals)
            elif frame.f_globals is caller.f_globals:
                calling.append(frame.f_locals)
            frame = frame.f_back
        found: dict[str, pa.Table] = {}
        for scope in (*enclosing, caller.f_globals, self.tables, *calling):
            for name, value in scope.items():
                # A series is often named for what it measures, as in `sales = …sum()`, so it hides no table.
                is_series = isinstance(value, pd.Series) and name.casefold() not in self.tables
                is_table = scope is self.tables or isinstance(value, pd.DataFrame) or is_series
                if is_table and name.casefold() not in found and _mentions(query, name):
                    found[name.casefold()] = _arrow(value() if scope is self.tables else value)
        return found

    def _rows(self, query: str, zone: str, shown_in: str) -> pd.DataFrame:
        if zone:
            self.connection.execute("SET TimeZone = ?", [f"GMT{zone}" if zone[0] in "+-" else zone])
        relation = self.connection.sql(query)
        if relation is None:
            return pd.DataFrame()
        # DuckDB would give a sum of integers as a float, and a zone under a name that pandas does not know.
        kinds = [re.sub(r"^(UHUGEINT|DECIMAL\(\d+,0\))$", "HUGEINT", str(kind)) for kind in relation.types]
        casts = {"HUGEINT": "{}::VARCHAR", "TIMESTAMP WITH TIME ZONE": "timezone('UTC', {})"}
        if not casts.keys() & set(kinds):
            return relation.df()
        columns = [casts.get(kind, "{}").format(f"#{place}") for place, kind in enumerate(kinds, 1)]
        names = [name.replace('"', '""') for name in relation.columns]
        rows = relation.select(", ".join(map('{} AS "{}"'.format, columns, names))).df()
        for name, kind in zip(rows.columns, kinds, strict=True):
            if kind == "HUGEINT":
                rows[name] = _integers(rows[name])
            elif kind in casts:
                rows[name] = rows[name].dt.tz_localize("UTC").dt.tz_convert(shown_in or self._zone())
        return rows

    def _zone(self) -> str:
        zone = self.connection.execute("SELECT current_setting('TimeZone')").fetchall()[0][0]
        return str(re.sub(r"^GMT(?=[+-])", "", zone))


def _mentions(query: str, name: str) -> bool:
    text, name = query.casefold().replace('""', '"'), name.casefold()
    return name in text and re.search(rf"(?<!\w){re.escape(name)}(?!\w)", text) is not None


def _arrow(table: Any) -> pa.Table:
    """With a labelled index as columns, and as text what SQL has no type for."""
    if isinstance(table, pa.Table):
        return table
    frame = table.to_frame("value" if table.name is None else table.name) if table.ndim == 1 else table
    levels = [name for name in frame.index.names if name is not None and name not in frame]
    arrays, names = [], []
    for name, column in (frame.reset_index(levels) if levels else frame).items():
        kind = column.dtype.categories.dtype if isinstance(column.dtype, pd.CategoricalDtype) else column.dtype
        try:
            array = None if isinstance(kind, pd.PeriodDtype | pd.IntervalDtype) else pa.array(column)
        except (pa.ArrowException, OverflowError):
            array = None
        arrays.append(pa.array(column.map(str, na_action="ignore").astype("string")) if array is None else array)
        names.append(str(name))
    return pa.table(arrays, names) if arrays else pa.table({"empty": []})


def _integers(texts: pd.Series) -> pd.Series:
    numbers = pd.Series([None if pd.isna(text) else int(text) for text in texts], dtype=object)
    if any(abs(number) >= 2**63 for number in numbers.dropna()):
        return numbers
    return numbers.astype("Int64" if numbers.hasnans else "int64")


def _digest(rows: pd.DataFrame) -> list[str]:
    return sorted(rows.to_csv(index=False, float_format="%.9g").splitlines())
