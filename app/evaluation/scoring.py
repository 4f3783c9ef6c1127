"""When an answer is right, and at which stage a wrong one went wrong."""

import ast
import contextlib
import json
import math
import re
import runpy
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, Literal

from app.evaluation.rows import has_rows
from app.evaluation.suite import ROWS
from executors.record import Run
from workbench.checks.fields import parse_fields
from workbench.errors import InputError

Scorer = Callable[[dict[str, Any], Any], bool]
Stage = Literal["environment", "loading", "processing", "modelling", "formatting"]

# How far a number may be from the answer, by the task's type. `numeric_approximate` allows 1%.
TOLERANCES = {"number": 0.01, "list[number]": 0.01, "fields": 1e-6}
LOADING_ERRORS = r"FileNotFoundError|UnicodeDecodeError|ParserError|EmptyDataError|There is no table|df is ready only"


def is_right(task: dict[str, Any], given: Any) -> bool:
    kind, wanted = task["type"], task["answer"]
    if kind == ROWS:
        return has_rows(wanted, given)
    tolerance = TOLERANCES.get(kind, 1e-4)
    if kind == "numeric_approximate":
        tolerance = abs(float(wanted)) / 100
    if kind == "fields":
        fields = given if isinstance(given, dict) else parse_fields(str(given))
        return all(name in fields and _near(_key(fields[name]), _key(wanted[name]), tolerance) for name in wanted)
    if kind == "boolean":
        truth = {"true": True, "yes": True, "false": False, "no": False}
        return truth.get(_key(given)[2]) is truth.get(_key(wanted)[2], False)
    ours, theirs = (sorted(map(_key, _items(side) if kind.startswith("list") else [side])) for side in (given, wanted))
    return len(ours) == len(theirs) and all(_near(a, b, tolerance) for a, b in zip(ours, theirs, strict=True))


def load_scorer(path: Path | None) -> Scorer:
    """The function `is_right(task, value)` of the user's own Python file, or ours."""
    if path is None:
        return is_right
    scorer: Scorer | None = runpy.run_path(str(path)).get("is_right")
    if scorer is None:
        raise InputError("eval-no-scorer", path=str(path))
    return scorer


def failed_stage(task: dict[str, Any], run: Run, scorer: Scorer) -> Stage:
    """By fixed rules, from what the run shows."""
    failed = {check.name for check in run.checks if not check.passed}
    if run.fault in ("environment", "settings", "model"):
        return "environment"
    if run.fault == "input" or failed & {"inputs_used", "inputs_whole"} or re.search(LOADING_ERRORS, str(run.reasons)):
        return "loading"
    needs = [Path(name).name.casefold() for name in task.get("needs", []) if "*" not in name]
    if run.files and not set(needs) <= {Path(name).name.casefold() for name in run.files}:
        return "loading"
    if "format" in failed or any(scorer(task, part) for part in _parts(run.value) if part is not None):
        return "formatting"
    return "modelling" if re.search(r"\b(?:sklearn|statsmodels|scipy)\b", run.code) else "processing"


def _parts(value: Any) -> Iterator[Any]:
    """The value, and what a reader would pick out of it."""
    yield value
    if isinstance(value, dict) and len(value) <= 20:
        yield from (list(value), list(value.values()), *value.values())
    elif isinstance(value, list) and value and all(isinstance(row, dict) for row in value):
        for name in value[0]:
            yield value[0][name] if len(value) == 1 else [row.get(name) for row in value]
    elif isinstance(value, list) and len(value) == 1:
        yield value[0]


def _key(value: Any) -> tuple[bool, float, str]:
    """Whether it is text, its number, and its text without case, quotes or a time of midnight."""
    with contextlib.suppress(ValueError):
        if math.isfinite(number := float(str(value).strip("'\" "))):
            return False, number, ""
    return True, 0, str(value).strip("[]'\" \n").lower().removesuffix("t00:00:00").removesuffix(" 00:00:00")


def _near(a: tuple[bool, float, str], b: tuple[bool, float, str], tolerance: float) -> bool:
    return a[::2] == b[::2] and math.isclose(a[1], b[1], rel_tol=1e-9, abs_tol=tolerance)


def _items(value: Any) -> list[Any]:
    if isinstance(value, str):
        try:
            value = json.loads(value)
        except ValueError:
            try:
                value = ast.literal_eval(value)
            except (ValueError, SyntaxError):
                value = value.strip("[] \n").split(",")
    return list(value) if isinstance(value, list | tuple) else [value]
