"""Scores. Each takes the truth and a matrix: one column of numbers, or a column of probabilities for each class.

They are plain NumPy because an interval computes each some hundred times; tests hold them to scikit-learn's.
"""

from dataclasses import dataclass

import numpy as np

from workbench.modeling.frames import Floats, Rows
from workbench.modeling.records import LOWER_IS_BETTER, Metric, Plan

TINY = 1e-15


@dataclass(frozen=True)
class Scorer:
    plan: Plan
    favour: Floats | None = None  # what each class's probability is multiplied by for a decision

    def __call__(self, y: Floats, output: Floats, metric: Metric | None = None) -> float:
        """NaN where these rows do not define it, as with one class for ROC-AUC."""
        metric = metric or self.plan.metric
        if not self.plan.classes:
            return _of_numbers(metric, y, output[:, 0])
        truth = y.astype(int)
        if metric == "log_loss":
            return float(-np.log(np.maximum(output[np.arange(len(y)), truth], TINY)).mean())
        if metric in ("roc_auc", "pr_auc"):
            wanted = [self.plan.positive] if output.shape[1] == 2 else range(output.shape[1])
            areas = [_area(metric, truth == each, output[:, each]) for each in wanted if 0 < (y == each).sum() < len(y)]
            return float(np.mean(areas)) if areas else np.nan
        table = confusion(truth, decide(output, self.favour), output.shape[1])
        if metric == "accuracy":
            return float(table.trace() / len(y))
        actual, both = table.sum(axis=1), table.sum(axis=1) + table.sum(axis=0)
        f1 = 2 * table.diagonal() / np.maximum(both, 1)
        return float(np.average(f1, weights=actual if metric == "f1_weighted" else both > 0))

    def merit(self, y: Floats, output: Floats) -> float:
        """The plan's metric, signed so that more is better."""
        return self(y, output) * (-1 if self.plan.metric in LOWER_IS_BETTER else 1)

    def losses(self, y: Floats, output: Floats) -> Floats:
        """Each row's loss. It is smooth, so what is chosen by it follows noise less than by ranks or decisions."""
        if self.plan.classes:
            return np.asarray(-np.log(np.maximum(output[np.arange(len(y)), y.astype(int)], 1e-6)))
        return np.abs(output[:, 0] - y) ** (1 if self.plan.metric == "mae" else 2)


def decide(probabilities: Floats, favour: Floats | None) -> Rows:
    return np.asarray((probabilities if favour is None else probabilities * favour).argmax(axis=1))


def sharpened(output: Floats, sharpness: float) -> Floats:
    if output.shape[1] == 1:
        return output
    powers = np.maximum(output, 1e-9) ** sharpness
    return np.asarray(powers / powers.sum(axis=1, keepdims=True))


def favour_of(y: Floats, classes: int, tilt: float) -> Floats:
    return np.asarray((np.bincount(y.astype(int), minlength=classes) + 1.0) ** -tilt)


def confusion(truth: Rows, decided: Rows, classes: int) -> Rows:
    return np.bincount(truth * classes + decided, minlength=classes**2).reshape(classes, classes)


def hits_and_misses(truth: np.ndarray, scores: Floats) -> tuple[Floats, Floats]:
    """True and false positives at each threshold, from the highest down."""
    order = np.argsort(-scores)
    ends = np.append(np.flatnonzero(np.diff(scores[order])), len(order) - 1)
    hits = np.cumsum(truth[order])[ends].astype(float)
    return hits, ends + 1 - hits


def _area(metric: Metric, truth: np.ndarray, scores: Floats) -> float:
    hits, misses = hits_and_misses(truth, scores)
    if metric == "pr_auc":
        return float(np.diff(hits, prepend=0) @ (hits / (hits + misses)) / hits[-1])
    return float(np.trapezoid(np.append(0, hits), np.append(0, misses)) / hits[-1] / misses[-1])


def _of_numbers(metric: Metric, y: Floats, guess: Floats) -> float:
    if metric == "mae":
        return float(np.abs(y - guess).mean())
    squared = float(np.square(y - guess).mean())
    return float(np.sqrt(squared)) if metric == "rmse" else 1 - squared / float(y.var()) if y.var() else np.nan
