"""A result as text for a person. Fixed code: it adds no number of its own."""

import re
import unicodedata
from dataclasses import dataclass, replace
from decimal import ROUND_HALF_UP, Decimal
from typing import Any

import msgspec

from workbench.messages.voice import Voice

MOST_ROWS = 50
MOST_PADDING = 80
MOST_CHARS = 20_000
# Only a way of showing a number rests on these words. `value` keeps every digit.
_MONEY = re.compile(
    r"(?i)revenue|sales|price|cost|amount|profit|income|spen[dt]|salar|budget|fare|\bfees?\b|balance|[$€£¥]"
    r"|売上|金額|価格|単価|利益|費|円|給|予算"
)
_NO_MONEY = re.compile(r"(?i)ratio|rate|share|pct|percent|%|corr|score|statistic|率|比|係数")
_DIGITS_ASKED = re.compile(r"(?i)decimal|digits|小数|桁")


@dataclass(frozen=True)
class _Style:
    voice: Voice
    rows: int
    exact: bool  # the question says how many decimals it wants
    money: bool


def write_answer(value: Any, voice: Voice, about: str = "", rows: int = MOST_ROWS) -> str:
    """`about` is the question and the script, which tell whether its figures are money."""
    if value in ([], {}):
        return voice("run-none")
    style = _Style(voice, rows, exact=bool(_DIGITS_ASKED.search(about)), money=bool(_MONEY.search(about)))
    text = "\n".join(_lines(value, style))
    return text if len(text) <= MOST_CHARS else text[:MOST_CHARS] + "…"


def preview(result: str) -> Any:
    """The value of a result's JSON, in which the rows past those that are ever shown are None."""
    if not result.startswith("["):
        return msgspec.json.decode(result)
    rows = msgspec.json.decode(result, type=list[msgspec.Raw])
    return [msgspec.json.decode(row) if place < MOST_ROWS else None for place, row in enumerate(rows)]


def _lines(value: Any, style: _Style) -> list[str]:
    if not isinstance(value, list | dict) or not value:
        return [_scalar(value, style)]
    more = [style.voice("run-more", count=len(value) - style.rows)] if len(value) > style.rows else []
    if isinstance(value, list):
        shown = value[: style.rows]
        if all(isinstance(row, dict) and row and row.keys() == shown[0].keys() for row in shown):
            return _table(shown, style) + more
        return [_scalar(shown, style), *more]
    lines = []
    for label, item in list(value.items())[: style.rows]:
        inner = _lines(item, _of(label, style))
        nested = len(inner) > 1 or isinstance(item, dict)
        lines += [f"{label}:", *(f"  {line}" for line in inner)] if nested else [f"{label}: {inner[0]}"]
    return lines + more


def _table(rows: list[dict[str, Any]], style: _Style) -> list[str]:
    """Markdown, padded so that it also lines up in a terminal."""
    columns = []
    for name in rows[0]:
        own = _of(name, style)
        cells = [" ".join(_scalar(cell, own).split()).replace("|", "\\|") for cell in (name, *(r[name] for r in rows))]
        width = min(max(3, *map(_width, cells)), MOST_PADDING)
        numeric = all(row[name] is None or type(row[name]) in (int, float) for row in rows)
        padded = [" " * (width - _width(c)) + c if numeric else c + " " * (width - _width(c)) for c in cells]
        columns.append([padded[0], "-" * (width - 1) + (":" if numeric else "-"), *padded[1:]])
    return [f"| {' | '.join(line)} |" for line in zip(*columns, strict=True)]


def _width(text: str) -> int:
    return sum(2 if unicodedata.east_asian_width(character) in "WF" else 1 for character in text[:MOST_PADDING])


def _scalar(value: Any, style: _Style) -> str:
    if isinstance(value, bool):
        return style.voice("run-yes" if value else "run-no")
    if isinstance(value, float):
        return _decimal(value, style)
    if isinstance(value, list):
        items = (f"({_scalar(v, style)})" if isinstance(v, list | dict) else _scalar(v, style) for v in value)
        return ", ".join(items) or "—"
    if isinstance(value, dict):
        return ", ".join(f"{label}: {_scalar(item, style)}" for label, item in value.items()) or "—"
    return "—" if value is None else str(value)


def _decimal(value: float, style: _Style) -> str:
    """Integers are not given to this: they are left ungrouped, since they may be years or IDs."""
    if abs(value) < 1 or abs(value) >= 1e15:
        return f"{value:.6g}"
    grouping = "," if abs(value) >= 10_000 else ""
    has_cents = round(value, 2) != value or (abs(value) >= 1_000 and not value.is_integer())
    if style.money and has_cents and not style.exact:
        return f"{Decimal(repr(value)).quantize(Decimal('0.01'), ROUND_HALF_UP):,}"
    return f"{value:{grouping}.4f}".rstrip("0").rstrip(".")


def _of(label: str, style: _Style) -> _Style:
    return replace(style, money=not _NO_MONEY.search(label) and (style.money or bool(_MONEY.search(label))))
