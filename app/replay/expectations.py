"""The conditions of `replay --expect`. They are the caller's own Python, and never come from a file or a request."""

import copy
import math
from types import CodeType

from executors.record import Check, Run
from workbench.errors import InputError
from workbench.messages.voice import Voice

SHOWN_CHARS = 200


def compiled(expressions: list[str]) -> dict[str, CodeType]:
    conditions = {}
    for expression in expressions:
        try:
            conditions[expression] = compile(expression.strip(), "--expect", "eval")
        except (SyntaxError, ValueError):
            raise InputError("replay-not-a-condition", expression=expression) from None
    return conditions


def expect(run: Run, conditions: dict[str, CodeType]) -> None:
    """Add a check for each condition. One that is false, or that raises an error, fails the run."""
    if run.status == "failed":
        return
    shown = repr(run.value)
    shown = shown if len(shown) <= SHOWN_CHARS else f"{shown[:SHOWN_CHARS]}…"
    voice = Voice.of(run.query, "cli")
    for expression, condition in conditions.items():
        try:
            holds = eval(condition, {"value": copy.deepcopy(run.value), "math": math})
            detail = "" if holds else voice("replay-expectation-false", expression=expression, value=shown)
        except Exception as error:
            raised = f"{type(error).__name__}: {error}"
            detail = voice("replay-expectation-raised", expression=expression, error=raised, value=shown)
        run.checks.append(Check(name=f"expect {expression}", passed=not detail, detail=detail))
        if detail:
            run.status = "failed"
            run.reasons.append(detail)
