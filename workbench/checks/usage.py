"""Which columns of a table a script's result may rest on. It errs towards more."""

import re
from collections.abc import Iterable
from typing import Any

# What makes a result depend on columns that the script never names.
_WHOLE_TABLE = re.compile(
    r"\.(columns|iloc|iat|dtypes|select_dtypes|describe|melt|stack|itertuples|shape\[1\])(?!\w)"
    r"|\.(dropna|drop_duplicates|duplicated|corr)\(\)|\.(drop|filter)\(|numeric_only|axis\s*+=\s*+1"
    r"|\bdf\.(isna|isnull|notna|nunique|count|sum|mean|min|max|to_\w+)\(|(?i:select\s++(distinct\s++)?\*|columns\()"
)


def uses_whole_table(code: str) -> bool:
    return _WHOLE_TABLE.search(code) is not None


def named_columns(columns: Iterable[str], code: str, value: Any) -> set[str]:
    """Those that the script mentions, or that came through to its result."""
    record = value[0] if isinstance(value, list) and value else value
    labels = record if isinstance(record, dict) else {}
    return {name for name in columns if name in labels or _mentions(code, name)}


def _mentions(code: str, name: str) -> bool:
    for spelling in {name, repr(name)[1:-1]}:  # a quote or a line end is escaped in a script
        if spelling in code and re.search(rf"(?<!\w){re.escape(spelling)}(?!\w)", code):
            return True
    return False
