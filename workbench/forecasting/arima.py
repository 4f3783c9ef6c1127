"""ARIMA, averaged over its orders. Moving averages come from a grid, and autoregressions are solved for."""

import numpy as np

from workbench.forecasting.estimates import TINY, Estimate, Floats, akaike_weights

MOVING = (-0.95, -0.8, -0.6, -0.35, 0.0, 0.4)
SEASONAL_MOVING = (-0.92, -0.7, -0.45, -0.1)
ORDERS = (0, 1, 2, 3, 5, 9)
POINTS_AN_ORDER = 10


def arima(values: Floats, season: int, horizon: int) -> Estimate:
    """With a `season` above 1, on the changes from one season to the next."""
    seasonal = [season] if season > 1 else []
    # The differences to take, whether what is left has a mean, and what that choice costs in Akaike's criterion.
    forms = [(seasonal, True, 4.0), ([*seasonal, 1], False, 0.0)]
    if not seasonal:
        forms.append(([1], True, 1.0))
    fits = [_fit_form(values, lags, has_mean, season, horizon) for lags, has_mean, _ in forms]
    scores, means, variances = map(np.stack, zip(*fits, strict=True))
    weights = akaike_weights(scores + np.array([cost for *_, cost in forms])[:, None])[..., None]
    mean = (weights * means).sum(axis=0)
    return Estimate(mean, np.sqrt((weights * (variances + (means - mean) ** 2)).sum(axis=0)))


def _fit_form(
    values: Floats, lags: list[int], has_mean: bool, season: int, horizon: int
) -> tuple[Floats, Floats, Floats]:
    """The score, the forecast and its variance."""
    stages = [values]
    for lag in lags:
        stages.append(stages[-1][:, lag:] - stages[-1][:, :-lag])
    changes = stages.pop()
    centre = changes.mean(axis=1, keepdims=True) * has_mean
    points = values.shape[1] - season  # the same for every form, so that their scores compare
    score, mean, response, variance = _arma(changes - centre, season, horizon, points)
    mean += centre
    for lag, stage in zip(reversed(lags), reversed(stages), strict=True):
        mean, response = _summed(mean, stage[:, -lag:]), _summed(response, np.zeros((len(values), lag)))
    return score, mean, variance[:, None] * np.cumsum(response**2, axis=1)


def _arma(changes: Floats, season: int, horizon: int, points: int) -> tuple[Floats, Floats, Floats, Floats]:
    """The score, the forecast, the response to one shock, and the shocks' variance."""
    count, length = changes.shape
    grid = [(one, other) for one in MOVING for other in (SEASONAL_MOVING if season > 1 else [0.0])]
    moving, seasonal = np.array(grid).T[..., None]
    halfway, seasonal_variance = _whitened(np.repeat(changes.T[:, None], len(grid), axis=1), seasonal, season)
    white, variance = _whitened(halfway, moving, 1)
    variance = variance * seasonal_variance
    orders = [order for order in ORDERS[: 4 if season > 1 else None] if order * POINTS_AN_ORDER <= length]
    most = orders[-1]
    moments = _moments(white / np.sqrt(variance), most)

    coefficients = np.zeros((len(orders), len(grid), count, most))
    squares = np.repeat(moments[None, ..., 0, 0], len(orders), axis=0)
    for place, order in enumerate(orders[1:], 1):
        between, along = moments[..., 1 : order + 1, 1 : order + 1], moments[..., 1 : order + 1, :1]
        found = np.linalg.solve(between + TINY * np.eye(order), along)
        coefficients[place, ..., :order] = found[..., 0]
        squares[place] -= (found * along).sum(axis=(-2, -1))
    squares = np.maximum(squares, TINY)
    fitted = np.array(orders)[:, None, None] + (moving != 0)
    scores = points * (np.log(squares / length) + np.log(variance).mean(axis=0)) + 3 * fitted
    weights = akaike_weights(scores.reshape(-1, count)).reshape(scores.shape)

    def ahead(recent: Floats, first_shock: float) -> Floats:
        path = list(np.broadcast_to(recent[:, None], (most, *weights.shape)))
        for step in range(horizon):
            shock = np.full(weights.shape, first_shock if step == 0 else 0.0)
            path.append(sum((coefficients[..., lag] * path[-1 - lag] for lag in range(most)), shock))
        return np.asarray((np.stack(path[most:]) * weights).sum(axis=1))

    share, recent = weights.sum(axis=0), white[length - most :]
    mean = _coloured(ahead(recent, 0), white[-1:] * share, moving)
    last_season = np.pad(halfway[-season:], ((max(season - length, 0), 0), (0, 0), (0, 0)))
    mean = _coloured(mean, last_season * share, seasonal / seasonal_variance[-1])
    response = _coloured(ahead(0 * recent, 1), 0 * white[-1:], moving)
    response = _coloured(response, 0 * last_season, seasonal)
    shocks = (weights * squares / np.maximum(length - fitted - 1, 1)).sum(axis=(0, 1))
    return scores.min(axis=(0, 1)), mean.sum(axis=1).T, response.sum(axis=1).T, shocks


def _moments(values: Floats, most: int) -> Floats:
    """The matrix of Yule and Walker's equations, by parameters and series. Their solution never explodes."""
    lags = np.arange(most + 1)
    sums = np.stack([np.einsum("tgn,tgn->gn", values[lag:], values[: len(values) - lag]) for lag in lags], axis=-1)
    return np.asarray(sums[..., np.abs(lags[:, None] - lags)])


def _whitened(values: Floats, moving: Floats, lag: int) -> tuple[Floats, Floats]:
    """The exact innovations under a moving average at one lag, and their variances. Time is the first axis."""
    white, variance = values.copy(), np.repeat((1 + moving**2)[None], len(values), axis=0)
    for start in range(lag, len(values) if moving.any() else 0, lag):
        end = min(start + lag, len(values))
        gain = moving / variance[start - lag]
        white[start:end] -= gain * white[start - lag : end - lag]
        variance[start:end] -= gain * moving
    return white, variance


def _coloured(future: Floats, recent: Floats, moving: Floats) -> Floats:
    """Undoes `_whitened`, at the lag that is the length of `recent`."""
    return future + moving * np.concatenate([recent, future])[: len(future)]


def _summed(changes: Floats, recent: Floats) -> Floats:
    """Undoes a difference, at the lag that is the length of `recent`."""
    path, lag = np.hstack([recent, changes]), recent.shape[1]
    for time in range(lag, path.shape[1]):
        path[:, time] += path[:, time - lag]
    return path[:, lag:]
