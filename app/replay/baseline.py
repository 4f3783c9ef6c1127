"""The results of earlier replays, kept in a file, and what has changed since."""

import json
import math
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ValidationError

from executors.record import Run
from workbench.errors import InputError
from workbench.messages.message import Message, message
from workbench.text.spreadsheets import one_table, written

MOST_CHANGES = 20  # that are listed for one analysis
TOLERANCE = 1e-9  # relative; a sum in another order differs in its last digits


class Result(BaseModel):
    status: str
    value: Any
    headings: dict[str, list[str]] = {}
    parameters: dict[str, Any] = {}

    @classmethod
    def of(cls, run: Run) -> "Result":
        return cls(status=run.status, value=run.value, headings=run.headings, parameters=run.parameters)


class Baseline(BaseModel):
    version: Literal[1]
    results: dict[str, Result]  # by the analysis's path within its folder

    def text(self) -> str:
        return json.dumps(self.model_dump(exclude_defaults=True), ensure_ascii=False, indent=1) + "\n"


def read_baseline(path: Path) -> Baseline:
    try:
        return Baseline.model_validate_json(path.read_bytes().removeprefix(b"\xef\xbb\xbf"))
    except FileNotFoundError:
        raise InputError("cli-baseline-missing", path=str(path)) from None
    except ValidationError:
        raise InputError("cli-baseline-unreadable", path=str(path)) from None


def differences(before: Result | None, now: Result) -> list[Message]:
    if before is None:
        return [message("baseline-new")]
    found = []
    if before.status != now.status:
        found.append(message("baseline-status", before=before.status, now=now.status))
    if now.status == "failed" and now.value is None:
        return found
    for name, value in now.parameters.items():
        found += _cell(name, before.parameters.get(name), value)
    found += _tables(one_table(before.value, before.headings), one_table(now.value, now.headings))
    more = len(found) - MOST_CHANGES
    return [*found[:MOST_CHANGES], message("baseline-more", count=more)] if more > 0 else found


def _tables(before: list[list[Any]], now: list[list[Any]]) -> list[Message]:
    was, rows = ([dict(zip(header, row, strict=True)) for row in body] for header, *body in (before, now))
    if not (was and rows):  # an empty result has no columns to compare
        return [message("baseline-rows", before=len(was), now=len(rows))] if was or rows else []
    found = [message("baseline-column-gone", name=name) for name in before[0] if name not in now[0]]
    found += [message("baseline-column-new", name=name) for name in now[0] if name not in before[0]]
    shared = [name for name in now[0] if name in before[0]]
    keys = _keys(shared, was, rows)
    old, new = _by_label(was, keys), _by_label(rows, keys)
    found += [message("baseline-row-gone", name=label) for label in old if label not in new]
    for label, row in new.items():
        if label not in old:
            found.append(message("baseline-row-new", name=label))
            continue
        for name in shared:
            found += _cell(f"{label}, {name}" if keys or len(new) > 1 else name, old[label][name], row[name])
    return found or ([message("baseline-order")] if list(old) != list(new) else [])


def _keys(names: list[str], *tables: list[dict[str, Any]]) -> list[str]:
    """The fewest first columns that tell the rows apart in both tables. The last column is what was measured."""
    if all(len(rows) == 1 for rows in tables):
        return []
    labels = [name for name in names[:-1] if not any(isinstance(row[name], float) for rows in tables for row in rows)]
    texts = [name for name in labels if any(isinstance(row[name], str) for row in tables[0])]
    for candidates in (texts, labels):
        for count in range(1, len(candidates) + 1):
            if all(len(_by_label(rows, candidates[:count])) == len(rows) for rows in tables):
                return candidates[:count]
    return []


def _by_label(rows: list[dict[str, Any]], keys: list[str]) -> dict[str, dict[str, Any]]:
    if not keys:
        return {f"#{number}": row for number, row in enumerate(rows, 1)}
    return {" / ".join(filter(None, (written(row[key]) for key in keys))) or "–": row for row in rows}


def _cell(name: str, before: Any, now: Any) -> list[Message]:
    are_numbers = type(before) in (int, float) and type(now) in (int, float)
    if before == now or (
        are_numbers and float in (type(before), type(now)) and math.isclose(before, now, rel_tol=TOLERANCE)
    ):
        return []
    by = f" ({(now - before) / abs(before):+.1%})" if are_numbers and before else ""
    return [message("baseline-cell", name=name, before=_shown(before), now=_shown(now) + by)]


def _shown(cell: Any) -> str:
    return f"{cell:.12g}" if isinstance(cell, float) else written(cell)[:100] or "–"
