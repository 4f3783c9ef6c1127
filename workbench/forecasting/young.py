"""A season that has not yet come round twice. Too little repeats to measure it, so every size of it is weighed."""

import functools
import itertools
from typing import NamedTuple

import numpy as np

from workbench.forecasting.estimates import TINY, Estimate, Floats

# Variances, as multiples of the noise's.
WALKS = (0.0, 1.0, 10.0)  # of the level's drift over a twelfth of a cycle
TRENDS = ((0.003, 0.0), (1.0, 0.0), (1.0, 1e4))  # of a slope, and of a curve that takes two cycles to turn
SEASONS = (0.0, 3.0, 20.0, 150.0)
SMOOTH_SHARES = (0.0, 0.8, 1.0)  # of a season; the rest belongs to single periods, as a feast does
CURVE_PRIOR = 0.2  # beside a slope's


class Process(NamedTuple):
    """Of the differences from the last value."""

    whitening: Floats  # of the past ones
    gain: Floats  # what those then tell of the ones ahead
    unexplained: Floats
    has_season: bool
    prior: float


def with_young_season(others: Estimate, values: Floats, known: Floats, period: int) -> Estimate:
    """Each candidate, moved toward a seasonal forecast as far as a season is likely.

    `known` is what a shorter season adds, past and ahead.
    """
    horizon = others.mean.shape[-1]
    seasonal, share = _seasonal(values - known[:, :-horizon], period, horizon)
    mean, deviation = (seasonal.mean + known[:, -horizon:])[:, None], seasonal.deviation[:, None]
    share = share[:, None, None]
    spread = share * deviation**2 + (1 - share) * (others.deviation**2 + share * (mean - others.mean) ** 2)
    return Estimate(share * mean + (1 - share) * others.mean, np.sqrt(spread))


def _seasonal(values: Floats, period: int, horizon: int) -> tuple[Estimate, Floats]:
    """The forecast if there is a season, and how likely that is: Gaussian processes, averaged by their evidence."""
    processes, is_positive = _processes(values.shape[1], period, horizon), values.min(axis=1) > 0
    logs = np.log(np.where(is_positive[:, None], values, 1))
    plain, logged = _fit(values, processes), _fit(logs, processes)
    grown = np.exp(np.minimum(logged[1], logs.max(axis=1, keepdims=True) + 3))
    stretch = (values.shape[1] - 1) * logs.mean(axis=1)  # so that evidence on logarithms compares with the other
    scores = np.vstack([plain[0], np.where(is_positive, logged[0] - stretch, -np.inf)])
    means, variances = np.vstack([plain[1], grown]), np.vstack([plain[2], logged[2] * grown**2])

    chosen = np.array([each.has_season for each in processes] * 2)
    prior = np.array([each.prior for each in processes] * 2)
    prior /= np.where(chosen, prior[chosen].sum(), prior[~chosen].sum())  # a season is as likely as none
    weights = np.exp(np.maximum(scores - scores.max(axis=0), -200)) * prior[:, None]
    share = weights[chosen].sum(axis=0) / weights.sum(axis=0)
    weights = (weights * chosen[:, None] / weights[chosen].sum(axis=0))[..., None]
    mean = (weights * means).sum(axis=0)
    return Estimate(mean, np.sqrt((weights * (variances + (means - mean) ** 2)).sum(axis=0))), share


def _fit(values: Floats, processes: list[Process]) -> tuple[Floats, Floats, Floats]:
    """By process and series: the logarithm of the evidence, the forecast, and its variance."""
    changes = values[:, :-1] - values[:, -1:]
    points, scores, means, variances = changes.shape[1], [], [], []
    for process in processes:
        white = changes @ process.whitening.T
        scale = (white**2).sum(axis=1) / max(points - 2, 1) + TINY**2
        scores.append(np.log(np.diag(process.whitening)).sum() - points / 2 * np.log(scale))
        means.append(white @ process.gain + values[:, -1:])
        variances.append(scale[:, None] * process.unexplained)
    return np.array(scores), np.array(means), np.array(variances)


@functools.lru_cache(1)
def _processes(length: int, period: int, horizon: int) -> list[Process]:
    times = np.arange(length + horizon) - (length - 1)
    apart, twelfths = times[:, None] - times, times * 12 / period
    walk, slope = -np.abs(apart) * 6 / period, np.outer(twelfths, twelfths)
    smooth, single = np.exp(-2 * np.sin(np.pi * apart / period) ** 2), apart % period == 0
    curve = np.exp(-((apart / period) ** 2) / 8)
    past, ahead, found = slice(length - 1), slice(length, None), []
    for walking, (sloping, curving), season, share in itertools.product(WALKS, TRENDS, SEASONS, SMOOTH_SHARES):
        if share and not season:
            continue
        each = (apart == 0) + walking * walk + sloping * slope + curving * curve
        each += season * (share * smooth + (1 - share) * single)
        each = each - each[length - 1] - each[:, [length - 1]] + each[length - 1, length - 1]
        whitening = np.linalg.inv(np.linalg.cholesky(each[past, past]))
        gain = whitening @ each[past, ahead]
        unexplained = np.diag(each)[ahead] - (gain**2).sum(axis=0)
        found.append(Process(whitening, gain, unexplained, season > 0, CURVE_PRIOR if curving else 1))
    return found
