"""Chooses the model from the candidates' cross-validated predictions: one of them, or a weighted mean of several."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from workbench.modeling.frames import Floats, Rows
from workbench.modeling.metrics import Scorer, favour_of, sharpened
from workbench.modeling.validation import Folds

BAGS, STEPS = 15, 10
LEAST_WEIGHT = 0.035
MOST_ROWS = 8_000  # in a bag
TILTS = (0, 0.25, 0.5, 0.75, 1)


@dataclass
class Blend:
    weights: Floats
    sharpness: float
    tilt: float
    output: Floats  # in each fold, with the weights that the other folds gave


def blend(folds: Folds, outputs: Floats, costs: Floats, room: float) -> Blend:
    """`outputs` has each candidate's. The `costs` of those that are chosen fit in `room`.

    Weights flatter the rows that chose them. So each fold is scored with weights from the others, and the ensemble is
    dropped if the candidate that those others would have picked is then clearly better.
    """
    scorer, y = folds.scorer, folds.y
    # Only the probability of a row's true class counts, and that blends as the probabilities do.
    told = outputs[:, np.arange(len(y)), y.astype(int)] if scorer.plan.classes else outputs[:, :, 0]

    def single(rows: Rows) -> Floats:
        return _greedy(scorer, told[:, rows], y[rows], costs, room, 1)

    def mixed(rows: Rows, bags: int = BAGS // 3) -> Floats:
        """The mean of the weights that resampled rows give, which follows noise less than one choice on all."""
        random = np.random.default_rng(len(rows))
        drawn = (random.choice(rows, min(len(rows), MOST_ROWS)) for _ in range(bags))
        weights = np.mean([_greedy(scorer, told[:, bag], y[bag], costs, room, STEPS) for bag in drawn], axis=0)
        for place in np.argsort(weights)[:-1]:
            if weights[place] < LEAST_WEIGHT or costs[weights > 0].sum() > room:
                weights[place] = 0
        return np.asarray(weights / weights.sum())

    def crossed(choose: Callable[[Rows], Floats]) -> Floats:
        output = np.empty_like(outputs[0])
        for number in range(folds.count):
            inside = folds.fold == number
            weights = choose(np.flatnonzero(~inside if folds.count > 1 else inside))
            output[inside] = np.tensordot(weights, outputs[:, inside], 1)
        return np.asarray(output)

    alone, output, rows = crossed(single), crossed(mixed), np.arange(len(y))
    weights, output = (single(rows), alone) if folds.gains(output, alone, errors=2) else (mixed(rows, BAGS), output)
    if not scorer.plan.classes:
        return Blend(weights, 1, 0, output)
    # The small penalty keeps a few rows that are all right from making it certain of everything.
    powers = np.geomspace(0.6, 2, 13).tolist()
    sharpness = min(powers, key=lambda power: folds.loss(sharpened(output, power)) + np.log(power) ** 2 * 2 / len(y))
    output, tilt = sharpened(output, sharpness), 0.0
    if scorer.plan.metric in ("f1_macro", "f1_weighted"):
        tilt = max(TILTS, key=lambda tilt: Scorer(scorer.plan, favour_of(y, output.shape[1], tilt))(y, output))
    return Blend(weights, sharpness, tilt, output)


def _greedy(scorer: Scorer, told: Floats, y: Floats, costs: Floats, room: float, steps: int) -> Floats:
    """Caruana's ensemble selection: at each step, add the candidate that lowers the loss most."""
    counts, total = np.zeros(len(told)), np.zeros(len(y))
    for step in range(1, steps + 1):
        mixed = (total + told) / step
        if scorer.plan.classes:
            losses = -np.log(np.maximum(mixed, 1e-6)).mean(axis=1)
        else:
            losses = (np.abs(mixed - y) ** (1 if scorer.plan.metric == "mae" else 2)).mean(axis=1)
        losses[(counts == 0) & (costs + costs[counts > 0].sum() > room)] = np.inf
        best = int(losses.argmin())
        counts[best] += 1
        total += told[best]
    return counts / steps
