"""The conditions of `replay --expect`. They are the caller's own Python, and never come from a file or a request."""

import copy
import math
from types import CodeType

from executors.record import Check, Run
from workbench.errors import InputError

SHOWN_CHARS = 200


def compiled(expressions: list[str]) -> dict[str, CodeType]:
    conditions = {}
    for expression in expressions:
        try:
            conditions[expression] = compile(expression.strip(), "--expect", "eval")
        except (SyntaxError, ValueError):
            raise InputError(
                f"--expect {expression!r} is not a Python condition. Write one like 'value > 0'."
            ) from None
    return conditions


def expect(run: Run, conditions: dict[str, CodeType]) -> None:
    """Add a check for each condition. One that is false, or that raises an error, fails the run."""
    if run.status == "failed":
        return
    shown = repr(run.value)
    shown = shown if len(shown) <= SHOWN_CHARS else f"{shown[:SHOWN_CHARS]}…"
    for expression, condition in conditions.items():
        try:
            problem = "" if eval(condition, {"value": copy.deepcopy(run.value), "math": math}) else "is false"
        except Exception as error:
            problem = f"raised {type(error).__name__}: {error}"
        detail = problem and f"The expectation {expression} {problem}. The value is {shown}."
        run.checks.append(Check(name=f"expect {expression}", passed=not problem, detail=detail))
        if problem:
            run.status = "failed"
            run.reasons.append(detail)
