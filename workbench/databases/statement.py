"""A statement's pieces, and values bound into it. Exported programs carry this file, so it imports nothing of ours."""

import datetime
import decimal
import math
import re
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

_STANDARD_TEXT = r"'(?:[^']|'')*+'"
_ESCAPED_TEXT = r"'(?:[^'\\]|\\.|'')*+'"
_DOUBLE_QUOTED = r'"(?:[^"]|"")*+"'
_BACKTICKED = r"`(?:[^`]|``)*+`"
# By dialect: a comment to the end of the line, a text, and a quoted name.
_WRITING = {
    "postgres": ("--", rf"[eE]{_ESCAPED_TEXT}|[nNxXbB]?{_STANDARD_TEXT}", _DOUBLE_QUOTED),
    "mysql": (r"#|--(?=\s|\Z)", rf"""[nNxXbB]?{_ESCAPED_TEXT}|"(?:[^"\\]|\\.|"")*+\"""", _BACKTICKED),
    "tsql": ("--", rf"[nN]?{_STANDARD_TEXT}", rf"{_DOUBLE_QUOTED}|\[(?:[^\]]|\]\])*+\]"),
    "sqlite": ("--", _STANDARD_TEXT, rf"{_DOUBLE_QUOTED}|{_BACKTICKED}|\[[^\]]*+\]"),
    # Any other: only what ends in the same place whether or not it has escapes by backslash, or triple quotes.
    "": ("--", r"(?!''')'(?:[^'\\]|''|\\[^'])*+'", r'"[^"\\]++"|`[^`\\]++`'),
}
_BACKSLASH_ESCAPES = ("mysql", "bigquery", "snowflake", "clickhouse", "redshift", "databricks", "spark", "hive")


class Piece(NamedTuple):
    kind: str  # space, text, quoted, number, word, value or sign
    text: str


def pieces(statement: str, dialect: str) -> list[Piece]:
    """A comment counts as a space, unless MySQL would run it."""
    comment, text, quoted = _WRITING.get(dialect, _WRITING[""])
    pattern = (
        rf"(?P<space>(?:\s|(?:{comment})[^\r\n]*+|/\*(?!M?!).*?\*/)++)|(?P<text>{text})|(?P<quoted>{quoted})"
        r"|(?P<number>0x[0-9a-fA-F]+|(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?)|(?P<word>\w+)"
        r"|(?P<value>(?<![\w\]]):[^\W\d]\w*)|(?P<sign>::|/\*.*|['\"].*|.)"
    )
    return [Piece(found.lastgroup or "", found[0]) for found in re.finditer(pattern, statement, re.DOTALL)]


def bound(statement: str, values: Mapping[str, Any], dialect: str) -> str:
    """With each `:name` as a literal. A list stands for its items, as in `IN :names`."""
    parts = pieces(statement, dialect)
    written: list[str] = []
    before = ["", ""]
    for kind, text in parts:
        if kind == "value":
            if text[1:] not in values:
                raise ValueError(f"The statement has {text}, so give its value: query(text, {text[1:]}=…).")
            text = _bound(values[text[1:]], dialect, *before)
        if kind != "space":
            before = [before[1], text.lower()]
        written.append(text)
    return "".join(written)


def _bound(value: Any, dialect: str, word: str, last: str) -> str:
    if isinstance(value, str | bytes | Mapping) or not isinstance(value, Iterable):
        return literal(value, dialect)
    items = ", ".join(literal(item, dialect) for item in value)
    if dialect == "postgres" and last == "(" and word in ("any", "all"):
        return f"ARRAY[{items}]" if items else "'{}'"
    if not items:  # `IN (NULL)` would do for IN, but NOT IN would then lose every row
        raise ValueError("A list in a statement must have a value. Leave the condition out if it has none.")
    return items if last in ("(", "[", ",") else f"({items})"


def literal(value: Any, dialect: str) -> str:
    if type(value).__module__ == "numpy":
        value = value.astype("datetime64[us]").item() if value.dtype.kind == "M" else value.item()
    if value is None or str(type(value).__name__) in ("NAType", "NaTType"):
        return "NULL"
    if isinstance(value, bool):
        return str(int(value)) if dialect in ("tsql", "oracle") else str(value).upper()
    if isinstance(value, int | float | decimal.Decimal):
        if math.isinf(value):
            raise ValueError("An infinite number cannot be given to a database.")
        return "NULL" if math.isnan(value) else f"({value})" if value < 0 else str(value)
    if isinstance(value, datetime.date):
        return _moment(value, dialect)
    if not isinstance(value, str):
        raise TypeError(f"A statement takes text, numbers, dates and lists of them, not a {type(value).__name__}.")
    if dialect in _BACKSLASH_ESCAPES:
        value = value.replace("\\", "\\\\")
    return "{}'{}'".format("N" if dialect == "tsql" else "", value.replace("'", "''"))


def _moment(value: datetime.date, dialect: str) -> str:
    if not isinstance(value, datetime.datetime):
        kind, text = "DATE", value.isoformat()
    else:
        zoned = {"postgres": "TIMESTAMPTZ", "tsql": "DATETIMEOFFSET"} if value.tzinfo else {"tsql": "DATETIME2"}
        kind, text = zoned.get(dialect, "TIMESTAMP"), value.isoformat(" ")
    if dialect == "sqlite":
        return f"'{text}'"
    return f"CAST('{text}' AS {kind})" if dialect == "tsql" else f"{kind} '{text}'"
