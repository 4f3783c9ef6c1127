"""Blends the candidates by how each did when it forecast the series' own past, and sizes the intervals likewise."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from workbench.forecasting import seasons
from workbench.forecasting.cleaning import cleaned
from workbench.forecasting.estimates import TINY, Estimate, Floats
from workbench.forecasting.models import MODELLED_POINTS, candidates

Places = NDArray[np.int64]

MOST_TESTS = 6
MOST_WORK = 2_500_000  # points that are fitted in all, about half a minute's worth; past it there are fewer back-tests
LEAST_FITTED = 4  # periods before the first origin
PRIOR = np.array([1.5, 1, 1, 1, 0.7, 1, 0.7, 0.4])  # the weights of `MODELS` before any back-test
NORMAL_80 = 1.2816
SPARSE = 0.25  # a series with this share of zeros is intermittent
TRIMMED = 0.1  # of the weight, at each end
HALF_TRUSTED = 3  # so many independent tests count as much as what was believed before them


@dataclass
class Band:
    mean: Floats
    lower: Floats
    upper: Floats

    def times(self, factors: Floats) -> "Band":
        return Band(self.mean * factors, self.lower * factors, self.upper * factors)


@dataclass
class Blend:
    """The back-tests are by series, origin and step. They hold NaN where there is no outcome."""

    ahead: Band  # by series and step
    weights: Floats  # by series and model
    origins: Places  # how many periods each back-test had; 0 where a short series has fewer back-tests
    tested: Band  # each from what was known at its origin, the weights and the interval's size included
    outcomes: Floats


def blend_totals(series: Sequence[Floats], sizes: Sequence[Floats], season: int, cycle: float, horizon: int) -> Blend:
    """For periods of unlike `sizes`, past and ahead, such as the business days of each month. The rate is forecast."""
    made = blend([values / own[:-horizon] for values, own in zip(series, sizes, strict=True)], season, cycle, horizon)
    times = made.origins[..., None] + np.arange(horizon)
    tested = np.array([own[places] for own, places in zip(sizes, times, strict=True)])
    ahead = np.array([own[-horizon:] for own in sizes])
    return Blend(made.ahead.times(ahead), made.weights, made.origins, made.tested.times(tested), made.outcomes * tested)


def blend(series: Sequence[Floats], season: int, cycle: float, horizon: int) -> Blend:
    """A series may have gaps, as NaN, but begins with a value."""
    points = sum(min(len(values), MODELLED_POINTS) for values in series)
    tests = min(max(MOST_WORK // points - 1, 1), MOST_TESTS)
    origins = np.array([_origins(len(values), horizon, tests, season if season > 1 else cycle) for values in series])
    cuts = np.column_stack([origins, [len(values) for values in series]])
    places = list(zip(*np.nonzero(cuts), strict=True))
    pasts = [cleaned(series[place][: cuts[place, cut]], season, cycle) for place, cut in places]
    made = candidates(pasts, [len(series[place]) for place, _ in places], season, cycle, horizon)
    means, deviations = np.zeros((2, *cuts.shape, *made.mean.shape[1:]))
    means[cuts > 0], deviations[cuts > 0] = made
    times = origins[..., None] + np.arange(horizon)
    padded = (np.append(values, np.full(horizon, np.nan)) for values in series)
    outcomes = np.array([values[own] for values, own in zip(padded, times, strict=True)])
    outcomes[origins == 0] = np.nan

    errors = np.nan_to_num(outcomes[:, :, None] - means[:, :-1])
    estimate, surprises = Estimate(*np.zeros((2, *cuts.shape, horizon))), np.zeros(outcomes.shape)
    for cut in range(cuts.shape[1]):
        known = (times < cuts[:, cut, None, None]) & ~np.isnan(outcomes)
        evidence = _evidence(times, known, horizon)
        weights = _weights(errors, known, evidence)
        mean, deviation = _combined(means[:, cut], deviations[:, cut], weights)
        estimate.mean[:, cut] = mean
        estimate.deviation[:, cut] = deviation * _widening(surprises, known, evidence)[:, None]
        if cut < tests:
            surprises[:, cut] = np.abs(np.nan_to_num(outcomes[:, cut] - mean)) / (deviation + TINY)

    reach = NORMAL_80 * estimate.deviation
    bands = np.stack([estimate.mean, estimate.mean - reach, estimate.mean + reach])
    for (place, cut), past in zip(places, pasts, strict=True):
        if past.min() >= 0:
            bands[:, place, cut] = _not_negative(bands[:, place, cut], past, season)
    return Blend(Band(*bands[:, :, -1]), weights, origins, Band(*bands[:, :, :-1]), outcomes)


def _origins(length: int, horizon: int, tests: int, period: float) -> list[int]:
    """The latest that leave a whole horizon to test on; a short series is tested on what there is."""
    step = max(-(-horizon // 3), min(length // 48, 5))
    first = max(length - horizon - (tests - 1) * step, (length + 1) // 2, LEAST_FITTED)
    if length > round(period):  # so that the season is put to the test
        first = max(first, round(period), min(math.ceil(seasons.LEAST_CYCLES * period), length - 2))
    last = max(length - horizon, min(first + tests // 2, length - 1))
    found = sorted({round(first + (last - first) * place / max(tests - 1, 1)) for place in range(tests)})
    return [0] * (tests - len(found)) + found


def _evidence(times: Places, known: NDArray[np.bool_], horizon: int) -> Floats:
    """About how many independent tests the known errors are worth, since errors from one origin go together."""
    latest = np.where(known, times, -1).max(axis=(1, 2))
    earliest = np.where(known, times, latest[:, None, None] + 1).min(axis=(1, 2))
    return np.asarray(np.minimum(latest - earliest + 1, known.sum(axis=(1, 2))) / np.sqrt(horizon))


def _weights(errors: Floats, known: NDArray[np.bool_], evidence: Floats) -> Floats:
    """By squared errors, since absolute ones would have an intermittent series forecast as zero."""
    squares = (errors**2 * known[:, :, None]).sum(axis=(1, 3))
    squares += 1e-9 * squares.max(axis=1, keepdims=True) + TINY
    power = evidence / (evidence + HALF_TRUSTED)
    weights = PRIOR * (squares.min(axis=1, keepdims=True) / squares) ** power[:, None]
    return np.asarray(weights / weights.sum(axis=1, keepdims=True))


def _combined(means: Floats, deviations: Floats, weights: Floats) -> Estimate:
    """A weighted mean without the outer shares of the weight, so that one wild model moves nothing."""
    order = np.argsort(means, axis=1)
    means, deviations = (np.take_along_axis(each, order, axis=1) for each in (means, deviations))
    reached = np.cumsum(np.take_along_axis(weights[..., None], order, axis=1), axis=1).clip(TRIMMED, 1 - TRIMMED)
    inner = np.diff(reached, axis=1, prepend=TRIMMED) / (1 - 2 * TRIMMED)
    mean = (inner * means).sum(axis=1)
    return Estimate(mean, np.sqrt((inner * (deviations**2 + (means - mean[:, None]) ** 2)).sum(axis=1)))


def _widening(surprises: Floats, known: NDArray[np.bool_], evidence: Floats) -> Floats:
    """How much larger the errors were than the models expected, as far as the evidence goes."""
    seen = (np.minimum(surprises, 5) * known).sum(axis=(1, 2)) / np.maximum(known.sum(axis=(1, 2)), 1)
    ratio = seen * np.sqrt(np.pi / 2)
    # A few small errors are often luck, whereas large ones show what the models miss.
    trust = evidence / (evidence + HALF_TRUSTED * np.where(ratio < 1, 4, 1))
    return np.asarray(trust * ratio + 1 - trust)


def _not_negative(band: Floats, past: Floats, season: int) -> Floats:
    """What was never below zero stays so, and so does a day of the week on which nothing was ever sold."""
    mean, lower, upper = np.maximum(band, 0)
    recent = past[-max(60, 8 * season) :]
    if recent.all():
        return np.stack([mean, lower, upper])
    places = np.arange(-len(recent), len(mean)) % season
    is_open = (np.bincount(places[: len(recent)], recent, season) > 0)[places]
    opened = recent[is_open[: len(recent)]]
    if len(opened) and np.mean(opened == 0) >= SPARSE:  # far from normal, so the values' own range is taken
        lower = np.where(mean < 2 * (upper - mean), 0, lower)
        upper = np.clip(np.quantile(opened, 0.8) * mean / opened.mean(), mean, upper)
    elif len(recent) >= 2 * season:
        return np.asarray(np.stack([mean, lower, upper]) * is_open[len(recent) :])
    return np.stack([mean, lower, upper])
