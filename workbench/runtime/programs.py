"""Runs a benchmark's own Python files in the sandbox: a program under test, and the script that scores its output."""

import base64
import importlib
import os
import runpy
import sys
import traceback
import types
from pathlib import Path
from typing import Any

from workbench.runtime.failures import environment_problem
from workbench.text.cleaning import clean

LOG_CHARS = 2_000


class _Unjudged(BaseException):
    """Not an `Exception`, so that a scoring script's own `except` lets it through."""


def run_program(path: str) -> dict[str, Any]:
    """As `python path` would, from the current folder."""
    sys.argv, sys.path[:0] = [path], [os.getcwd()]
    try:
        runpy.run_path(path, run_name="__main__")
    except BaseException as error:
        if not isinstance(error, SystemExit) or error.code:
            return _failure(error)
    return {}


def run_eval(payload: dict[str, Any]) -> dict[str, Any]:
    """The script's `eval()`. It has no network, so a figure's verdict must be among `verdicts`.

    Where one is not, this returns the two pictures. The caller has them judged, and calls again.
    """
    verdicts = iter(payload["verdicts"])

    def score_figure(made: str, gold: str) -> Any:
        if (verdict := next(verdicts, None)) is None:
            raise _Unjudged(made, gold)
        return tuple(verdict)

    judge = sys.modules["gpt4_visual_judge"] = types.ModuleType("gpt4_visual_judge")
    vars(judge).update(
        score_figure=score_figure, encode_image=lambda path: base64.b64encode(Path(path).read_bytes()).decode()
    )
    sys.path[:0] = [os.getcwd(), os.path.abspath("benchmark/eval_programs")]
    try:
        success, log = importlib.import_module(f"benchmark.eval_programs.{Path(payload['script']).stem}").eval()
    except _Unjudged as unjudged:
        return {"pictures": unjudged.args}
    except BaseException as error:
        return _failure(error)
    return {"success": bool(success == 1), "log": str(log)[:LOG_CHARS]}


def _failure(error: BaseException) -> dict[str, Any]:
    """`environment` is a `Message` where the fault is not the program's."""
    text = "".join(traceback.format_exception_only(error)).strip()[:LOG_CHARS]
    return {"error": clean(text), "environment": environment_problem(error)}
