"""Evaluates conditions on a result. It runs in the sandbox, unless they are the caller's own from the command line."""

import copy
import math
from typing import Any

MOST_CHARS = 200  # of an error


def evaluate(payload: tuple[Any, list[str]]) -> list[bool | str]:
    """For each condition whether it holds, or the error that it raised."""
    value, expressions = payload
    outcomes: list[bool | str] = []
    for expression in expressions:
        try:
            outcomes.append(bool(eval(expression.strip(), {"value": copy.deepcopy(value), "math": math})))
        except Exception as error:
            outcomes.append(f"{type(error).__name__}: {error}"[:MOST_CHARS])
    return outcomes
