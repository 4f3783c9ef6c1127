"""A result as text for a person. Fixed code: it adds no number of its own."""

import unicodedata
from typing import Any

from prompts.phrases import say

MOST_ROWS = 50
MOST_PADDING = 80
MOST_CHARS = 20_000


def write_answer(value: Any, japanese: bool) -> str:
    if value in ([], {}):
        return "該当なし" if japanese else "None"
    text = "\n".join(_lines(value, japanese))
    return text if len(text) <= MOST_CHARS else text[:MOST_CHARS] + "…"


def _lines(value: Any, japanese: bool) -> list[str]:
    if not isinstance(value, list | dict) or not value:
        return [_scalar(value, japanese)]
    more = [say("more", japanese, count=len(value) - MOST_ROWS)] if len(value) > MOST_ROWS else []
    if isinstance(value, list):
        shown = value[:MOST_ROWS]
        if all(isinstance(row, dict) and row and row.keys() == shown[0].keys() for row in shown):
            return _table(shown, japanese) + more
        return [_scalar(shown, japanese), *more]
    lines = []
    for label, item in list(value.items())[:MOST_ROWS]:
        inner = _lines(item, japanese)
        nested = len(inner) > 1 or isinstance(item, dict)
        lines += [f"{label}:", *(f"  {line}" for line in inner)] if nested else [f"{label}: {inner[0]}"]
    return lines + more


def _table(rows: list[dict[str, Any]], japanese: bool) -> list[str]:
    """Markdown, padded so that it also lines up in a terminal."""
    columns = []
    for name in rows[0]:
        cells = [
            " ".join(_scalar(cell, japanese).split()).replace("|", "\\|") for cell in (name, *(r[name] for r in rows))
        ]
        width = min(max(3, *map(_width, cells)), MOST_PADDING)
        numeric = all(row[name] is None or type(row[name]) in (int, float) for row in rows)
        padded = [" " * (width - _width(c)) + c if numeric else c + " " * (width - _width(c)) for c in cells]
        columns.append([padded[0], "-" * (width - 1) + (":" if numeric else "-"), *padded[1:]])
    return [f"| {' | '.join(line)} |" for line in zip(*columns, strict=True)]


def _width(text: str) -> int:
    return sum(2 if unicodedata.east_asian_width(character) in "WF" else 1 for character in text[:MOST_PADDING])


def _scalar(value: Any, japanese: bool) -> str:
    if isinstance(value, bool):
        return say("yes" if value else "no", japanese)
    if isinstance(value, float):
        if abs(value) < 1 or abs(value) >= 1e15:
            return f"{value:.6g}"
        # Whole numbers are left ungrouped, since they may be years or IDs.
        return f"{value:{',' if abs(value) >= 10_000 else ''}.4f}".rstrip("0").rstrip(".")
    if isinstance(value, list):
        items = (f"({_scalar(v, japanese)})" if isinstance(v, list | dict) else _scalar(v, japanese) for v in value)
        return ", ".join(items) or "—"
    if isinstance(value, dict):
        return ", ".join(f"{label}: {_scalar(item, japanese)}" for label, item in value.items()) or "—"
    return "—" if value is None else str(value)
