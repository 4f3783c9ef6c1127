"""A small neural network. It errs in other places than trees do, which is what an ensemble gains from."""

from typing import Any

import numpy as np
from sklearn.neural_network import MLPClassifier, MLPRegressor

from workbench.modeling.learners import Lesson
from workbench.modeling.learners.layers import Layers, load

__all__ = ["fit", "load"]

ROUND_ROWS = 2_048  # a round is about so many rows, however large the table
BATCH_ROWS = 128
PATIENCE = 15
MOST_ROUNDS = 300


def fit(settings: dict[str, Any], lesson: Lesson) -> Layers:
    """The weights that it returns are a running average, which is steadier than the last."""
    model = (MLPClassifier if lesson.classes else MLPRegressor)(
        hidden_layer_sizes=settings["layers"],
        alpha=settings["alpha"],
        learning_rate_init=settings["rate"],
        batch_size=BATCH_ROWS,
        shuffle=False,
        random_state=lesson.seed,
    )
    x, random = np.ascontiguousarray(lesson.x), np.random.default_rng(lesson.seed)
    y = lesson.y.astype(int if lesson.classes else np.float32)
    known = {"classes": np.arange(lesson.classes)} if lesson.classes else {}
    average: list[np.ndarray] = []
    best, least = None, np.inf
    for number in range(1, min(lesson.rounds, MOST_ROUNDS) + 1 if lesson.stopping else lesson.rounds + 1):
        rows = random.integers(len(y), size=int(np.clip(len(y), 4 * BATCH_ROWS, ROUND_ROWS)) // BATCH_ROWS * BATCH_ROWS)
        model.partial_fit(x[rows], y[rows], **known)
        now, pull = [*model.coefs_, *model.intercepts_], max(0.15, 2 / (number + 1))
        average = [old + pull * (new - old) for old, new in zip(average or now, now, strict=True)]
        layers = Layers(average[: len(model.coefs_)], average[len(model.coefs_) :], lesson.classes, number)
        loss = _loss(layers, *lesson.stopping) if lesson.stopping else -number
        if best is None or loss < least:
            best, least = layers, loss
        if number - best.rounds >= PATIENCE or lesson.late:
            break
    assert best
    return best


def _loss(layers: Layers, x: np.ndarray, y: np.ndarray) -> float:
    output = layers.predict(x[:ROUND_ROWS])
    if layers.classes:
        return float(-np.log(output[np.arange(len(output)), y[:ROUND_ROWS].astype(int)] + 1e-9).mean())
    return float(np.square(output[:, 0] - y[:ROUND_ROWS]).mean())
