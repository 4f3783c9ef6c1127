"""The candidates: every model's forecast of every series."""

from collections import defaultdict
from collections.abc import Callable, Sequence

import numpy as np

from workbench.forecasting import seasons
from workbench.forecasting.arima import arima
from workbench.forecasting.estimates import TINY, Estimate, Floats
from workbench.forecasting.smoothing import smooth, theta
from workbench.forecasting.young import with_young_season

MODELS = ("theta", "smoothing", "arima", "seasonal_smoothing", "log_smoothing", "seasonal_arima", "log_arima", "repeat")
WITHOUT_SEASON = [0, 1, 2, 1, 0, 2, 2, 7]  # the model that stands in for each
MOST_POINTS = 1_504  # of history: four years of days
MODELLED_POINTS = 288  # once the long cycle is taken out; older ones hardly move a forecast
MOST_SEASON = 24  # for smoothing, which fits a state to each place in it
POINTS_AT_ONCE = 12_000  # so that the arrays over all parameters stay in the processor's cache


def candidates(series: Sequence[Floats], wholes: Sequence[int], season: int, cycle: float, horizon: int) -> Estimate:
    """By series, model and step. `season` is the short period that repeats, and `cycle` a longer one, or 1.

    `wholes` has the length of the series that each was cut from, since a back-test must use that one's method.
    """
    means, deviations = np.empty((2, len(series), len(MODELS), horizon))
    by_length = defaultdict(list)
    for place, (values, whole) in enumerate(zip(series, wholes, strict=True)):
        by_length[_kept(len(values)), seasons.is_young(_kept(whole), max(season, cycle))].append(place)
    for (length, is_young), places in sorted(by_length.items()):
        size = POINTS_AT_ONCE // min(length + horizon, MODELLED_POINTS)
        for start in range(0, len(places), size):
            batch = places[start : start + size]
            values = np.array([series[place][-length:] for place in batch])
            means[batch], deviations[batch] = _of_one_length(values, season, cycle, horizon, is_young)
    return Estimate(means, deviations)


def _kept(length: int) -> int:
    """A long series gives up its oldest few points, so that it can be fitted together with others."""
    step = 1 if length < 128 else 8 if length < 256 else 32
    return min(length - length % step, MOST_POINTS)


def _of_one_length(values: Floats, season: int, cycle: float, horizon: int, is_young: bool) -> Estimate:
    logs = _Logs(values)
    short = seasons.pattern(logs.of(values), season, horizon)
    long = seasons.pattern(logs.of(values) - short[:, :-horizon], cycle, horizon)
    recent = values[:, -max(MODELLED_POINTS, 6 * season) :]
    length = recent.shape[1]
    both, long = (each[:, -length - horizon :] for each in (short + long, long))

    def adjusted(model: Callable[[Floats], Estimate], pattern: Floats) -> Estimate:
        """On the values without the pattern, which is then put back."""
        plain = logs.back(logs.of(recent) - pattern[:, :length])
        mean, deviation = _standardised(model, plain)
        factor = np.where(logs.taken, np.exp(np.where(logs.taken, pattern[:, length:], 0)), 1)
        added = np.where(logs.taken, logs.shift * (factor - 1), pattern[:, length:])
        return Estimate(mean * factor + added, deviation * factor)

    def logged(model: Callable[[Floats], Estimate], pattern: Floats) -> Estimate:
        mean, deviation = _standardised(model, logs.of(recent) - pattern[:, :length])
        mean = logs.back(mean + pattern[:, length:])
        return Estimate(mean, deviation * np.where(logs.taken, mean + logs.shift, 1))

    smoothed = season if seasons.repeats(length, season) and season <= MOST_SEASON else 1
    differenced = season if length >= season + 4 else 1
    lag = season if season > 1 else round(cycle)
    found = [
        adjusted(lambda plain: theta(plain, horizon), both),
        adjusted(lambda plain: smooth(plain, 1, horizon), both),
        adjusted(lambda plain: arima(plain, 1, horizon), both),
    ]
    found += [
        adjusted(lambda plain: smooth(plain, smoothed, horizon), long) if smoothed > 1 else found[1],
        logged(lambda plain: smooth(plain, smoothed, horizon), long if smoothed > 1 else both),
        adjusted(lambda plain: arima(plain, differenced, horizon), long) if differenced > 1 else found[2],
        logged(lambda plain: arima(plain, differenced, horizon), long if differenced > 1 else both),
        _repeat(values, lag if lag < length else 1, horizon),
    ]
    means, deviations = (np.stack(each, axis=1) for each in zip(*found, strict=True))
    if seasons.repeats(length, season):  # where none stands out, a model with a season only learns noise
        plain = ~short.any(axis=1)
        for each in (means, deviations):
            each[plain] = each[plain][:, WITHOUT_SEASON]
    made = Estimate(means, deviations * (1 + 1.5 / length))  # parameters from few points are uncertain too
    if not is_young or values.shape[1] < (period := round(max(season, cycle))):
        return made
    weeks = seasons.pattern(values, season if period > season else 1, horizon)
    return with_young_season(made, values, weeks, period)


class _Logs:
    """Logarithms of the series that are above zero, since their seasons multiply. The others stay as they are."""

    def __init__(self, values: Floats) -> None:
        self.taken = (values > 0).all(axis=1, keepdims=True)
        # A value far below the others would otherwise outweigh them all.
        self.shift = np.maximum(0.05 * np.median(values, axis=1) - values.min(axis=1), 0)[:, None]
        self._ceiling = np.log(20 * np.abs(values).max(axis=1, keepdims=True) + TINY)

    def of(self, values: Floats) -> Floats:
        return np.where(self.taken, np.log(np.where(self.taken, values + self.shift, 1)), values)

    def back(self, logs: Floats) -> Floats:
        return np.where(self.taken, np.exp(np.minimum(logs, self._ceiling)) - self.shift, logs)


def _standardised(model: Callable[[Floats], Estimate], values: Floats) -> Estimate:
    centre, scale = values.mean(axis=1, keepdims=True), values.std(axis=1, keepdims=True)
    mean, deviation = model((values - centre) / np.where(scale > 0, scale, 1))
    return Estimate(mean * scale + centre, deviation * scale)


def _repeat(values: Floats, lag: int, horizon: int) -> Estimate:
    steps = np.arange(horizon)
    typical = np.sqrt(((values[:, lag:] - values[:, :-lag]) ** 2).mean(axis=1, keepdims=True))
    return Estimate(values[:, steps % lag - lag], typical * np.sqrt(1 + steps // lag))
