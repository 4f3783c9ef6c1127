"""Random forests and extra trees."""

from typing import Any

from sklearn.ensemble import ExtraTreesClassifier, ExtraTreesRegressor, RandomForestClassifier, RandomForestRegressor

from workbench.modeling.learners import Lesson
from workbench.modeling.learners.estimators import Estimator, load

__all__ = ["fit", "load"]

STEP = 20  # trees between looks at the clock
MOST_LEAVES = 2_500  # about; a tree of more makes the model's folder large, and predicts little better


def fit(settings: dict[str, Any], lesson: Lesson) -> Estimator:
    if settings["extra"]:
        kind = ExtraTreesClassifier if lesson.classes else ExtraTreesRegressor
    else:
        kind = RandomForestClassifier if lesson.classes else RandomForestRegressor
    model = kind(
        criterion="log_loss" if lesson.classes else "squared_error",
        max_features=settings["features"],
        min_samples_leaf=max(settings["leaf"], len(lesson.y) // (MOST_LEAVES * (4 if lesson.classes else 1))),
        warm_start=True,
        n_jobs=lesson.threads,
        random_state=lesson.seed,
    )
    for count in range(STEP, settings["trees"] + 1, STEP):
        model.set_params(n_estimators=count).fit(lesson.x, lesson.y.astype(int) if lesson.classes else lesson.y)
        if lesson.late:
            break
    return Estimator(model.set_params(n_jobs=1), lesson.classes, len(model.estimators_))
