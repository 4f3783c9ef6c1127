"""What acting on a model would gain: how much of the outcome its top rows hold, and what its mistakes would cost."""

import numpy as np

from workbench.errors import InputError
from workbench.modeling.frames import Floats
from workbench.modeling.records import Costs, Decisions

LEAST_ROWS = 50  # a tenth of fewer says nothing


def lift(amounts: Floats, scores: Floats) -> list[float]:
    """The share of the amounts' total that the top tenth by score holds, the top two tenths, and so on.

    Rows with equal scores count as if taken in a random order. Empty where shares would mean nothing.
    """
    if len(amounts) < LEAST_ROWS or amounts.min() < 0 or not amounts.any():
        return []
    order = np.argsort(-scores)
    ends = np.append(np.flatnonzero(np.diff(scores[order])), len(order) - 1)
    held = np.append(0, np.cumsum(amounts[order])[ends]) / amounts.sum()
    return [float(share) for share in np.interp(np.arange(1, 11) / 10, np.append(0, ends + 1) / len(order), held)]


def favour(costs: Costs, classes: int, positive: int) -> list[float]:
    """Weights under which the likelier class is the cheaper one to name. Nothing is fitted, so no test row is used."""
    if classes != 2:
        raise InputError("modeling-costs-need-two-classes")
    return [costs.false_alarm, costs.miss] if positive else [costs.miss, costs.false_alarm]


def decisions(costs: Costs, truth: np.ndarray, probabilities: Floats) -> Decisions:
    def cost(flagged: np.ndarray) -> float:
        return float(100 * (costs.miss * (truth & ~flagged) + costs.false_alarm * (flagged & ~truth)).mean())

    flagged = probabilities > costs.threshold
    return Decisions(
        threshold=costs.threshold,
        flagged=float(flagged.mean()),
        caught=float(flagged[truth].mean()) if truth.any() else 0.0,
        cost=cost(flagged),
        cost_at_half=cost(probabilities > 0.5),
        cost_of_none=cost(np.zeros_like(truth)),
        cost_of_all=cost(np.ones_like(truth)),
    )
