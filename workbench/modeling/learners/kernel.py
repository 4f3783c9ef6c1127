"""Kernel ridge regression on random features, which unlike an exact kernel stores no training row.

After each fit, the inputs are stretched along the directions in which the fit changes most, and it is fitted again,
as in Radhakrishnan et al.'s recursive feature machines. It finds smooth effects of a few mixed columns, which trees
can only approach in steps.
"""

import io
from dataclasses import dataclass
from typing import Any

import numpy as np

from workbench.modeling.frames import Floats
from workbench.modeling.learners import Lesson, linear
from workbench.modeling.learners.layers import Layers

MOST_ROWS, MOST_COLUMNS, GRADIENT_ROWS = 20_000, 300, 1_500
MOST_FEATURES, FITS = 600, 3
PENALTIES = np.logspace(-4, 1.5, 12, dtype=np.float32)  # for each feature
TAILS = 3  # degrees of freedom of the waves' frequencies, which makes the kernel Matérn's 3/2


@dataclass
class Kernel:
    directions: Floats
    offsets: Floats
    waves: bool  # the features are cosines; else ramps
    head: Layers  # on the features, then the inputs themselves
    rounds: int = 1

    def predict(self, x: Floats, threads: int) -> Floats:
        return self.head.predict(_features(x, x.astype(float) @ self.directions + self.offsets, self.waves))

    def dump(self) -> bytes:
        np.savez(
            content := io.BytesIO(), self.directions, self.offsets, self.waves, *self.head.weights, *self.head.biases
        )
        return content.getvalue()


def load(content: bytes, classes: int) -> Kernel:
    directions, offsets, waves, weights, biases = np.load(io.BytesIO(content), allow_pickle=False).values()
    return Kernel(directions, offsets, bool(waves), Layers([weights], [biases], classes))


def fit(settings: dict[str, Any], lesson: Lesson) -> Kernel:
    random, waves = np.random.default_rng(lesson.seed), settings["waves"]
    rows = random.permutation(len(lesson.y))[:MOST_ROWS]
    x, y = lesson.x[rows], lesson.y[rows]
    targets = np.eye(lesson.classes)[y.astype(int), int(lesson.classes == 2) :] if lesson.classes else y[:, None]
    targets, center = targets.astype(np.float32), x.mean(axis=0)
    x = x - center
    kept = np.argsort(-np.square(x.T @ targets).sum(axis=1) / (x.var(axis=0) + 1e-6))[:MOST_COLUMNS]
    x, count = x[:, kept], int(np.clip(2 * len(y), 200, MOST_FEATURES))

    drawn = random.standard_normal((len(kept), count))
    if waves:
        drawn /= np.sqrt(random.chisquare(TAILS, count) / TAILS)
    offsets = (random.uniform(0, 2 * np.pi, count) if waves else random.normal(0, 0.8, count)).astype(np.float32)
    stretch, fits = np.eye(len(kept), dtype=np.float32), []
    while True:
        directions = stretch @ drawn.astype(np.float32) / np.sqrt(np.square(x @ stretch).sum(axis=1).mean() + 1e-12)
        angles = x @ directions + offsets
        fits.append((ridge := _ridge(_features(x, angles, waves), targets, count), directions))
        if len(fits) == FITS or lesson.late:
            break
        slopes = -np.sin(angles[:GRADIENT_ROWS]) if waves else np.heaviside(angles[:GRADIENT_ROWS], 0)
        gradients = (slopes @ (directions * each[:count]).T + each[count:] for each in ridge.weights.T[:8])
        stretch = _stretch(np.sum([each.T @ each for each in gradients], axis=0), settings["mixing"])

    ridge, directions = min(fits, key=lambda fit: np.square(fit[0].unseen - targets).mean())
    # Back to all the inputs, as they are given
    whole, weights = np.zeros((len(center), count)), np.zeros((count + len(center), targets.shape[1]))
    whole[kept], weights[:count], weights[count + kept] = directions, ridge.weights[:count], ridge.weights[count:]
    biases = ridge.biases - center @ weights[count:]
    if lesson.classes:
        odds = linear.logistic(ridge.unseen, y, lesson.classes, 30)
        weights, biases = weights @ odds.weights[0], biases @ odds.weights[0] + odds.biases[0]
    return Kernel(whole, offsets - center @ whole, waves, Layers([weights], [biases], lesson.classes))


@dataclass
class _Ridge:
    weights: Floats
    biases: Floats
    unseen: Floats  # for each row, what a fit to all the others gives


def _ridge(features: Floats, targets: Floats, count: int) -> _Ridge:
    """With the penalty whose leave-one-out error is least. One decomposition serves them all."""
    center, mean = features.mean(axis=0), targets.mean(axis=0)
    features, targets = features - center, targets - mean
    spreads, axes = np.linalg.eigh(features.T @ features)
    turned = features @ axes
    shrinking, pulls = 1 / (np.maximum(spreads, 0) + count * PENALTIES[:, None]), turned.T @ targets
    leverages = np.minimum(shrinking @ np.square(turned).T + 1 / len(targets), 0.999)
    errors = [
        (targets - turned @ (pulls * shrink[:, None])) / (1 - leverage[:, None])
        for shrink, leverage in zip(shrinking, leverages, strict=True)
    ]
    best = int(np.argmin([np.square(error).mean() for error in errors]))
    weights = axes @ (pulls * shrinking[best][:, None])
    return _Ridge(weights, mean - center @ weights, targets + mean - errors[best])


def _stretch(products: Floats, mixing: float) -> Floats:
    """The root of the gradients' outer products. With no `mixing`, each column would only be rescaled."""
    sizes, axes = np.linalg.eigh(mixing * products + (1 - mixing) * np.diag(np.diag(products)))
    return np.asarray((axes * np.sqrt(np.maximum(sizes, 0) / (sizes.max() or 1))) @ axes.T, np.float32)


def _features(x: Floats, angles: Floats, waves: bool) -> Floats:
    return np.hstack([np.cos(angles) if waves else np.maximum(angles, 0), x])
