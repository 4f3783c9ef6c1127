"""The values of `sql("… :name", name=value)`. Exported programs carry this text, so it imports nothing of ours."""

import datetime
import re
from typing import Any

import pandas as pd

_PLACES = re.compile(r"""(?s)'[^']*'|"[^"]*"|--[^\n]*|/\*.*?\*/|::|\(\s*[:$](\w+)\s*\)|[:$](\w+)""")


def bind(query: str, values: dict[str, Any]) -> str:
    """With each value as a literal of DuckDB's, so that the fixed checks can read the query. A list suits `IN`."""

    def literal(place: re.Match[str]) -> str:
        name = place[1] or place[2]
        if name not in values:
            return place[0]
        items = values[name] if pd.api.types.is_list_like(values[name]) else [values[name]]
        return f"({', '.join(map(_literal, items)) or 'SELECT NULL WHERE false'})"

    return _PLACES.sub(literal, query) if values else query


def _literal(value: Any) -> str:
    if pd.isna(value):
        return "NULL"
    if pd.api.types.is_number(value) or pd.api.types.is_bool(value):
        return str(value) if abs(value) != float("inf") else f"'{value}'::DOUBLE"
    text = "'{}'".format(str(value).replace("'", "''"))
    if isinstance(value, datetime.datetime):
        return f"{'TIMESTAMPTZ' if value.tzinfo else 'TIMESTAMP'} {text}"
    return f"DATE {text}" if isinstance(value, datetime.date) else text
