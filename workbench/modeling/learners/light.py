"""LightGBM."""

from dataclasses import dataclass
from typing import Any

import lightgbm
import numpy as np

from workbench.modeling.frames import Floats
from workbench.modeling.learners import LEAST_GAIN, Lesson, as_matrix, patience


@dataclass
class Light:
    booster: lightgbm.Booster
    classes: int
    rounds: int

    def predict(self, x: Floats, threads: int) -> Floats:
        return as_matrix(self.booster.predict(x, num_iteration=self.rounds, num_threads=threads), self.classes)

    def dump(self) -> bytes:
        return self.booster.model_to_string(num_iteration=self.rounds).encode()


def fit(settings: dict[str, Any], lesson: Lesson) -> Light:
    objective = {0: "l2", 2: "binary"}.get(lesson.classes, "multiclass")
    options = {"objective": objective, "num_class": lesson.classes if lesson.classes > 2 else 1, "bagging_freq": 1}
    options |= {"verbosity": -1, "num_threads": lesson.threads, "seed": lesson.seed, "force_col_wise": True}
    options |= settings | {"min_data_in_leaf": min(settings["min_data_in_leaf"], max(2, len(lesson.y) // 25))}
    rows = lightgbm.Dataset(lesson.x, lesson.y, categorical_feature=lesson.categorical, params=options)
    booster = lightgbm.Booster(options, rows)
    if lesson.stopping:
        booster.add_valid(rows.create_valid(*lesson.stopping), "stopping")
    best, least = 1, np.inf
    for number in range(1, lesson.rounds + 1):
        booster.update()
        if (loss := booster.eval_valid()[0][2] if lesson.stopping else -number) < least - LEAST_GAIN:
            best, least = number, loss
        if number - best >= patience(settings["learning_rate"]) or lesson.late:
            break
    return Light(booster.free_dataset(), lesson.classes, best)


def load(content: bytes, classes: int) -> Light:
    booster = lightgbm.Booster(model_str=content.decode())
    return Light(booster, classes, booster.current_iteration())
