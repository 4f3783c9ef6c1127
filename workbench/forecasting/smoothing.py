"""Exponential smoothing, for every series and every choice of parameters in one pass through time."""

import itertools

import numpy as np

from workbench.forecasting.estimates import TINY, Estimate, Floats, akaike_weights

LEVEL_RATES = (0.0, 0.03, 0.1, 0.2, 0.35, 0.55, 0.78, 1.0)
# The trend's rate, as a share of the level's, and how much of the trend lasts to the next step.
TRENDS = ((0.0, 0.0), (0.0, 1.0), (0.03, 0.98), (0.12, 0.98), (0.4, 0.97), (0.2, 0.85), (0.7, 0.85))
SEASON_RATES = (0.0, 0.2, 0.5)  # as shares of what the level leaves of an error


def smooth(values: Floats, season: int, horizon: int) -> Estimate:
    """Level, damped trend and, with a `season` above 1, an additive season."""
    choices = itertools.product(LEVEL_RATES, TRENDS, SEASON_RATES if season > 1 else [0.0])
    grid = {(level, level * trend, lasting, (1 - level) * rate) for level, (trend, lasting), rate in choices}
    return _fit(values, np.array(sorted(grid)), season, horizon)


def theta(values: Floats, horizon: int) -> Estimate:
    """Assimakopoulos and Nikolopoulos' method: a smoothed level, and half the slope of a straight line."""
    times = np.arange(values.shape[1] + horizon) - (values.shape[1] - 1) / 2
    past = times[:-horizon]
    half_line = (values @ past / (past @ past) / 2)[:, None] * times
    grid = np.array([(level, 0, 0, 0) for level in LEVEL_RATES[1:]])
    mean, deviation = _fit(values - half_line[:, :-horizon], grid, 1, horizon)
    return Estimate(mean + half_line[:, -horizon:], deviation)


def _fit(values: Floats, grid: Floats, season: int, horizon: int) -> Estimate:
    """Errors are linear in the first states, so least squares finds those from how each one alone would pass."""
    count, length = values.shape
    states = 2 if season == 1 else 2 + season
    first = np.hstack([np.zeros((states, count)), np.eye(states)])
    errors, ahead = _filter(np.vstack([values, np.zeros((states, length))]), first, grid, horizon)
    errors, responses = errors[..., :count], errors[..., count:]
    moments = responses.mT @ errors
    best = -np.linalg.solve(responses.mT @ responses + 1e-6 * np.eye(states), moments)
    squares = np.maximum(((errors + responses @ best) ** 2).sum(axis=1), TINY)
    means = ahead[..., :count] + ahead[..., count:] @ best

    level, trend, lasting, seasonal = grid.T[..., None]
    fitted = season + (level > 0) + (lasting > 0) + (trend > 0) + (seasonal > 0)
    free = np.maximum(length - fitted - 1, 0.5)
    weights = akaike_weights((length - season + 1) * np.log(squares) + 2 * (fitted - season + 1) * (1 + 3 / free))
    steps = np.arange(1, horizon)
    echoes = level + trend * np.cumsum(lasting**steps, axis=1) + seasonal * (steps % season == 0)
    growth = 1 + np.cumsum(np.pad(echoes**2, ((0, 0), (1, 0))), axis=1)
    mean = np.einsum("gn,ghn->hn", weights, means)
    variance = growth.T @ (weights * squares / (free + 1)) + np.einsum("gn,ghn->hn", weights, (means - mean) ** 2)
    return Estimate(mean.T, np.sqrt(variance).T)


def _filter(values: Floats, first: Floats, grid: Floats, horizon: int) -> tuple[Floats, Floats]:
    """The errors one step ahead, and the forecasts from the end: each by parameters, time and series."""
    count, length = values.shape
    level_rate, trend_rate, lasting, season_rate = grid.T[..., None]
    level, trend, *seasons = np.repeat(first[:, None], len(grid), axis=1)
    errors = np.empty((len(grid), length, count))
    for time, value in enumerate(np.ascontiguousarray(values.T)):
        trend *= lasting
        level += trend
        error = value - level
        if seasons:
            season = seasons[time % len(seasons)]
            error -= season
            season += season_rate * error
        level += level_rate * error
        trend += trend_rate * error
        errors[:, time] = error
    ahead = level[:, None] + trend[:, None] * np.cumsum(lasting ** np.arange(1, horizon + 1), axis=1)[..., None]
    if seasons:
        ahead += np.stack([seasons[(length + step) % len(seasons)] for step in range(horizon)], axis=1)
    return errors, ahead
