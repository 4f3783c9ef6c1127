"""Tries the features that a language model proposed. One is kept only if cross-validation gains from it."""

import time

import numpy as np

from workbench.errors import InputError
from workbench.messages.message import message
from workbench.modeling.expressions import derive, evaluate
from workbench.modeling.frames import Floats
from workbench.modeling.portfolio import LIGHTGBM, LINEAR, portfolio
from workbench.modeling.problem import Problem
from workbench.modeling.records import Feature, Kind
from workbench.modeling.search import affordable
from workbench.modeling.validation import Folds

SHARE = 0.25  # of the time that is left
ERRORS = 2  # standard errors that a gain must exceed: of several proposals, some gain by chance


def try_features(problem: Problem, inputs: dict[str, Kind], proposed: list[Feature], ends: float) -> None:
    """Sets each one's `kept` and `detail`. The folds are not those of the leaderboard."""
    plan, seconds = problem.plan, max(ends - time.monotonic(), 1) * SHARE
    deadline, rows = time.monotonic() + seconds, affordable(problem, len(inputs), 2 * seconds)
    frame = problem.frame(rows, inputs)
    judges = [each for each in portfolio(plan, problem.y[rows]) if each.name in (LIGHTGBM, LINEAR)]

    def judged(expressions: list[str]) -> tuple[Folds, Floats] | None:
        folds = Folds(problem, rows, derive(frame, inputs, expressions), min(plan.folds, 3), plan.seed + 2)
        tried = folds.run(judges, deadline, seconds)
        if len(tried) < len(judges) or time.monotonic() > deadline:
            return None
        return folds, min((one.output for one in tried), key=folds.loss)

    kept: list[str] = []
    before = judged(kept)
    for feature in proposed:
        try:
            if np.isnan(evaluate(feature.expression, frame)).all():
                raise InputError("training-feature-empty")
        except InputError as error:
            feature.detail = message("training-unusable", detail=error.message)
            continue
        after = before and judged([*kept, feature.expression])
        if not (before and after):
            continue  # no time is left
        if after[0].gains(before[1], after[1], ERRORS):
            feature.kept, feature.detail = True, message("training-gained")
            kept, before = [*kept, feature.expression], after
        else:
            feature.detail = message("training-no-gain")
