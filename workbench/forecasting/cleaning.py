"""What the models are given in place of a gap, and of a value that happened once and says nothing of the future."""

import numpy as np
from numpy.typing import NDArray

from workbench.forecasting.estimates import Floats

FAR = 7  # standard deviations
LEAST_POINTS = 20
MOST_SHARE = 0.02  # with more, large values are the series' way


def cleaned(values: Floats, season: int, cycle: float) -> Floats:
    whole = filled(values, season)
    found = spikes(whole, season, cycle)
    return filled(np.where(found, np.nan, values), season) if found.any() else whole


def filled(values: Floats, season: int) -> Floats:
    """A gap follows its neighbours, and what its place in the season usually adds to them."""
    known = ~np.isnan(values)
    if known.all():
        return values
    times = np.arange(len(values))
    places, usual = times % season, np.zeros(len(values))
    if known.sum() >= 2 * season:
        rough = values[known] - np.polyval(np.polyfit(times[known], values[known], 1), times[known])
        counts = np.bincount(places[known], minlength=season)
        usual = (np.bincount(places[known], rough, season) / np.maximum(counts, 1))[places]
    guesses = np.interp(times, times[known], (values - usual)[known]) + usual
    return np.where(known, values, guesses.clip(values[known].min(), values[known].max()))


def spikes(values: Floats, season: int, cycle: float) -> NDArray[np.bool_]:
    """Single values far from both neighbours, unlike the same time in other seasons. The last may be a new level."""
    found, lag = np.zeros(len(values), bool), season if season > 1 else round(cycle)
    if len(values) < LEAST_POINTS or np.mean(values == 0) > 0.2:
        return found
    changes = np.diff(values)
    heights = np.pad(values[1:-1] - values[1:-1].clip(*np.sort([values[:-2], values[2:]], axis=0)), 1)
    unexpected = changes[season:] - changes[:-season] if 1 < season <= len(values) / 2 else changes * np.sqrt(2)
    deviation = np.quantile(np.abs(unexpected), 0.75) / 1.15 / 2
    for time in np.flatnonzero(np.abs(heights) > FAR * deviation).tolist() if deviation else []:
        others = [other for other in (time - lag, time + lag) if 0 < other < len(values) - 1]
        for other in (time - round(cycle), time + round(cycle)) if cycle > 1 else ():  # a feast moves a little
            others += range(max(other - season, 1), min(other + season + 1, len(values) - 1))
        found[time] = bool(others) and not (heights[others] / heights[time] > 0.3).any()
    return found & bool(found.sum() <= max(1, MOST_SHARE * len(values)))
