"""Ridge and logistic regression."""

from typing import Any

import numpy as np
from sklearn.linear_model import LogisticRegression, Ridge, RidgeCV

from workbench.modeling.learners import Lesson, baseline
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
    if not np.ptp(y):
        return baseline.fit({}, lesson)
    model = LogisticRegression(C=settings["C"], max_iter=150).fit(x, y.astype(int))
    weights, biases = np.zeros((x.shape[1], lesson.classes)), np.full(lesson.classes, ABSENT)
    biases[model.classes_[0]] = 0
    scored = model.classes_[-len(model.intercept_) :]  # of two classes, only the second has weights
    weights[:, scored], biases[scored] = model.coef_.T, model.intercept_
    return Layers([weights], [biases], lesson.classes)
