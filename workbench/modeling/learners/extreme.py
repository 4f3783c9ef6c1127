"""XGBoost."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import xgboost

from workbench.modeling.frames import Floats
from workbench.modeling.learners import LEAST_GAIN, Lesson, as_matrix, patience

STEP = 5  # rounds between looks at the loss, which costs as much as a round on a small table


@dataclass
class Extreme:
    booster: xgboost.Booster
    classes: int
    rounds: int

    def predict(self, x: Floats, threads: int) -> Floats:
        return as_matrix(self.booster.inplace_predict(np.ascontiguousarray(x)), self.classes)

    def dump(self) -> bytes:
        return bytes(self.booster.save_raw("ubj"))


def fit(settings: dict[str, Any], lesson: Lesson) -> Extreme:
    with xgboost.config_context(nthread=lesson.threads):  # else the sandbox's one thread is its limit
        return _fit(settings, lesson)


def _fit(settings: dict[str, Any], lesson: Lesson) -> Extreme:
    objective = {0: "reg:squarederror", 2: "binary:logistic"}.get(lesson.classes, "multi:softprob")
    options = {"objective": objective, "nthread": lesson.threads, "seed": lesson.seed, "verbosity": 0, **settings}
    options |= {"num_class": lesson.classes} if lesson.classes > 2 else {}
    rows = xgboost.QuantileDMatrix(lesson.x, lesson.y, nthread=lesson.threads)
    watched = [(xgboost.DMatrix(*lesson.stopping, nthread=lesson.threads), "stopping")] if lesson.stopping else []
    booster = xgboost.Booster(options, [rows, *(matrix for matrix, _ in watched)])
    best, least = 1, np.inf
    for number in range(1, lesson.rounds + 1):
        booster.update(rows, number - 1)
        if not watched:
            best = number
        elif number % STEP == 1 and (loss := float(booster.eval_set(watched).rpartition(":")[2])) < least - LEAST_GAIN:
            best, least = number, loss
        if number - best >= patience(settings["eta"]) or lesson.late:
            break
    return Extreme(booster[:best], lesson.classes, best)


def load(content: bytes, classes: int) -> Extreme:
    booster = xgboost.Booster(model_file=bytearray(content))
    return Extreme(booster, classes, booster.num_boosted_rounds())
