"""scikit-learn's histogram boosting."""

from typing import Any

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor

from workbench.modeling.learners import Lesson
from workbench.modeling.learners.estimators import Estimator, load

__all__ = ["fit", "load"]

MOST_ROUNDS = 200  # it cannot be stopped at a deadline


def fit(settings: dict[str, Any], lesson: Lesson) -> Estimator:
    kind = HistGradientBoostingClassifier if lesson.classes else HistGradientBoostingRegressor
    rounds, watched = min(lesson.rounds, MOST_ROUNDS), {}
    if lesson.stopping:
        x, y = lesson.stopping
        known = np.isin(y, lesson.y) if lesson.classes else np.ones(len(y), bool)
        watched = {"X_val": x[known], "y_val": y[known].astype(int) if lesson.classes else y} if known.any() else {}
    model = kind(max_iter=rounds, early_stopping=bool(watched), random_state=lesson.seed, **settings)
    # It refuses a column that has no value in these rows.
    model.fit(
        np.where(np.isnan(lesson.x).all(axis=0), 0, lesson.x),
        lesson.y.astype(int) if lesson.classes else lesson.y,
        **watched,
    )
    return Estimator(model, lesson.classes, max(1, int(np.argmax(model.validation_score_))) if watched else rounds)
