"""A season that has not yet come round twice. Too little repeats to measure it, so every size of it is weighed."""

import functools
import itertools

import numpy as np

from workbench.forecasting.estimates import TINY, Estimate, Floats

# Variances, as multiples of the noise's.
WALKS = (0.0, 1.0, 10.0)  # of the level's drift over a twelfth of a cycle
SLOPES = (0.003, 1.0)
SEASONS = (0.0, 3.0, 20.0, 150.0)
SMOOTH_SHARES = (0.0, 0.8, 1.0)  # of a season; the rest belongs to single periods, as a feast does
PRIOR = 0.5  # that there is a season


def with_young_season(others: Estimate, mean: Floats, deviation: Floats, share: Floats) -> Estimate:
    """Each candidate, moved toward the seasonal forecast by the `share` of belief that there is a season."""
    share, mean, deviation = share[:, None, None], mean[:, None], deviation[:, None]
    spread = share * deviation**2 + (1 - share) * (others.deviation**2 + share * (mean - others.mean) ** 2)
    return Estimate(share * mean + (1 - share) * others.mean, np.sqrt(spread))


def young_season(values: Floats, period: int, horizon: int) -> tuple[Estimate, Floats]:
    """The forecast if there is a season, and how likely that is: Gaussian processes, averaged by their evidence."""
    changes = values[:, :-1] - values[:, -1:]
    points = changes.shape[1]
    scores, means, variances, seasonal = [], [], [], []
    for whitening, gain, unexplained, has_season in _processes(values.shape[1], period, horizon):
        white = changes @ whitening.T
        scale = (white**2).sum(axis=1) / max(points - 2, 1) + TINY
        scores.append(np.log(np.diag(whitening)).sum() - points / 2 * np.log(scale))
        means.append(white @ gain)
        variances.append(scale[:, None] * unexplained)
        seasonal.append(has_season)
    chosen = np.array(seasonal)
    prior = np.where(chosen, PRIOR / chosen.sum(), (1 - PRIOR) / (~chosen).sum())
    weights = np.exp(scores - np.max(scores, axis=0)) * prior[:, None] + TINY
    share = weights[chosen].sum(axis=0) / weights.sum(axis=0)
    weights = (weights * chosen[:, None] / weights[chosen].sum(axis=0))[..., None]
    mean = (weights * means).sum(axis=0)
    variance = (weights * (variances + (means - mean) ** 2)).sum(axis=0)
    return Estimate(mean + values[:, -1:], np.sqrt(variance)), share


@functools.lru_cache(1)
def _processes(length: int, period: int, horizon: int) -> list[tuple[Floats, Floats, Floats, bool]]:
    """Of the differences from the last value: what whitens the past ones, what they tell of the next, and the rest."""
    times = np.arange(length + horizon) - (length - 1)
    apart, twelfths = times[:, None] - times, times * 12 / period
    walk, slope = -np.abs(apart) * 6 / period, np.outer(twelfths, twelfths)
    smooth, single = np.exp(-2 * np.sin(np.pi * apart / period) ** 2), apart % period == 0
    past, ahead, found = slice(length - 1), slice(length, None), []
    for walking, sloping, season, share in itertools.product(WALKS, SLOPES, SEASONS, SMOOTH_SHARES):
        if share and not season:
            continue
        each = (apart == 0) + walking * walk + sloping * slope + season * (share * smooth + (1 - share) * single)
        each = each - each[length - 1] - each[:, [length - 1]] + each[length - 1, length - 1]
        whitening = np.linalg.inv(np.linalg.cholesky(each[past, past]))
        gain = whitening @ each[past, ahead]
        found.append((whitening, gain, np.diag(each)[ahead] - (gain**2).sum(axis=0), season > 0))
    return found
