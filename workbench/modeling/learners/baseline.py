"""What needs no inputs: the mean or the median, or the share of each class."""

from typing import Any

import numpy as np

from workbench.modeling.learners import Lesson
from workbench.modeling.learners.layers import Layers, load

__all__ = ["fit", "load"]


def fit(settings: dict[str, Any], lesson: Lesson) -> Layers:
    if lesson.classes:
        constant = np.log(np.bincount(lesson.y.astype(int), minlength=lesson.classes) + 1e-3)
    else:
        constant = np.array([np.median(lesson.y) if settings.get("median") else lesson.y.mean()])
    return Layers([np.zeros((lesson.x.shape[1], len(constant)))], [constant], lesson.classes)
