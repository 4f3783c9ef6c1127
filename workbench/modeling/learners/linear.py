"""Ridge and logistic regression."""

from typing import Any

import numpy as np
from sklearn.linear_model import LogisticRegression, Ridge, RidgeCV

from workbench.modeling.frames import Floats
from workbench.modeling.learners import Lesson
from workbench.modeling.learners.layers import Layers, load

__all__ = ["fit", "load"]

MANY_ROWS = 20_000  # with more, the penalty hardly matters
ABSENT = -30.0  # the score of a class that the training rows lack


def fit(settings: dict[str, Any], lesson: Lesson) -> Layers:
    x, y = lesson.x, lesson.y
    if not lesson.classes:
        few = len(y) < MANY_ROWS
        ridge = (RidgeCV(np.logspace(-2, 5, 15)) if few else Ridge(10)).fit(x.astype(float) if few else x, y)
        return Layers([ridge.coef_[:, None].astype(float)], [np.array([ridge.intercept_], float)], 0)
    return logistic(x, y, lesson.classes, settings["C"])


def logistic(x: Floats, y: Floats, classes: int, freedom: float) -> Layers:
    weights, biases = np.zeros((x.shape[1], classes)), np.full(classes, ABSENT)
    biases[int(y.min())] = 0
    if np.ptp(y):
        model = LogisticRegression(C=freedom, max_iter=150).fit(x, y.astype(int))
        scored = model.classes_[-len(model.intercept_) :]  # of two classes, only the second has weights
        weights[:, scored], biases[scored] = model.coef_.T, model.intercept_
    return Layers([weights], [biases], classes)
