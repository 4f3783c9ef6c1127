"""Conditions on a result. One that is false, or that raises an error, fails the run."""

from collections.abc import Sequence
from pathlib import Path

import msgspec

from executors.record import Check, Run
from workbench.errors import InputError
from workbench.messages.voice import Voice
from workbench.runner import folders
from workbench.runtime.expectations import evaluate
from workbench.sandbox.client import Budget
from workbench.sandbox.seam import AnySandbox

SHOWN_CHARS = 200
BUDGET = Budget(seconds=10, memory_mb=2_048, disk_mb=1, files=1, output_mb=1, value_mb=1)
CHECK = "expect "  # begins the name of each one's check


def check_syntax(expressions: Sequence[str]) -> None:
    for expression in expressions:
        try:
            compile(expression.strip(), "expectation", "eval")
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            raise InputError("replay-not-a-condition", expression=expression[:SHOWN_CHARS]) from None


def expect(run: Run, expressions: Sequence[str]) -> None:
    """In this process: only for those of `--expect`, which are the caller's own code."""
    if expressions and _has_result(run):
        _add_checks(run, expressions, evaluate((run.value, list(expressions))))


async def expect_confined(run: Run, expressions: Sequence[str], sandbox: AnySandbox, scratch: Path | None) -> None:
    """For those of a file or a request. They can read nothing but the result."""
    if not (expressions and _has_result(run)):
        return
    with folders.empty(scratch) as folder:
        target, payload = "workbench.runtime.expectations:evaluate", [run.value, expressions]
        outcome = await sandbox.call(target, payload, reads=[], folder=folder, budget=BUDGET)
    try:
        outcomes = msgspec.convert(outcome.value, list[bool | str])
    except msgspec.ValidationError:
        outcomes = []
    if len(outcomes) != len(expressions):
        outcomes = [Voice.of(run.query, "cli").say(outcome.message) if outcome.message else ""] * len(expressions)
    _add_checks(run, expressions, outcomes)


def _has_result(run: Run) -> bool:
    return any(check.name == "script_ran" and check.passed for check in run.checks)


def _add_checks(run: Run, expressions: Sequence[str], outcomes: Sequence[bool | str]) -> None:
    shown = repr(run.value)
    shown = shown if len(shown) <= SHOWN_CHARS else f"{shown[:SHOWN_CHARS]}…"
    voice = Voice.of(run.query, "cli")
    for expression, outcome in zip(expressions, outcomes, strict=True):
        if isinstance(outcome, str):
            detail = voice("replay-expectation-raised", expression=expression, error=outcome, value=shown)
        else:
            detail = "" if outcome else voice("replay-expectation-false", expression=expression, value=shown)
        run.checks.append(Check(name=CHECK + expression, passed=not detail, detail=detail))
        if detail:
            run.status = "failed"
            run.reasons.append(detail)
