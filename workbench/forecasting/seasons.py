"""The pattern that repeats in a series: as much of it as stands out from the noise."""

import math

import numpy as np

from workbench.forecasting.estimates import TINY, Floats

LEAST_CYCLES = 1.3  # a pattern shows in how the start of the second cycle follows the first
SURE_CYCLES = 1.9
LONG = 100  # points in a cycle, such as a year of days
LONGEST_YOUNG = 366  # the time to weigh a young season grows with the cube of its points
FADING = 0.8  # what a cycle counts beside the one after it
SIGNIFICANT = 1.6  # standard errors


def repeats(length: int, period: float) -> bool:
    """Whether a series has about two cycles of this period."""
    return period > 1 and length >= SURE_CYCLES * period


def is_young(length: int, period: float) -> bool:
    """Whether it has a whole cycle, but too little of a second to rely on `pattern`. A long one soon has enough."""
    return (
        1 < round(period) <= min(length, LONGEST_YOUNG)
        and length < (LEAST_CYCLES if period > LONG else SURE_CYCLES) * period
    )


def pattern(values: Floats, period: float, horizon: int) -> Floats:
    """What the season adds at each time, past and ahead. Later cycles count for more."""
    count, length = values.shape
    if period == 1 or length < max(LEAST_CYCLES * period, period + 4):
        return np.zeros((count, length + horizon))
    width, cycles = round(period), math.ceil(length / period)
    starts = length - np.round(period * np.arange(1, cycles + 1)).astype(int)
    times = starts[:, None] + np.arange(width)
    weights = (times >= 0) * FADING ** np.arange(cycles)[:, None]
    weights /= weights.sum(axis=0)
    is_sure = repeats(length, period)
    folded = (values - (_trend if is_sure else _line)(values, width))[:, np.maximum(times, 0)]
    profile = (folded * weights).sum(axis=1)

    # Each frequency of the profile is shrunk by how much the cycles disagree about it.
    share = (weights**2).sum(axis=0).mean()
    disagreement = np.fft.rfft((folded - profile[:, None]) * np.sqrt(weights))
    noise = (np.abs(disagreement) ** 2).sum(axis=1)[:, 1:] * share / (1 - share)
    spectrum = np.fft.rfft(profile)
    power = np.abs(spectrum[:, 1:]) ** 2 + TINY
    kept = np.clip(1 - _smoothed(noise) / _smoothed(power), 0, 1)
    chance = 1 + SIGNIFICANT * math.sqrt(2 / (width - 1) + 2 / max(length - width, 1))
    stands_out = (power / (_smoothed(noise) + TINY)).mean(axis=1) > chance * (1 if is_sure else 2)
    spectrum[:, 0] = 0
    spectrum[:, 1:] *= kept * stands_out[:, None]
    places = np.round((np.arange(length + horizon) - length) % period).astype(int) % width
    return np.fft.irfft(spectrum, width)[:, places]


def _trend(values: Floats, width: int) -> Floats:
    """The centred mean of one cycle, continued in a straight line to both ends."""
    sums = np.cumsum(np.pad(values, ((0, 0), (1, 0))), axis=1)
    means = (sums[:, width:] - sums[:, :-width]) / width
    if width % 2 == 0:
        means = (means[:, 1:] + means[:, :-1]) / 2
    reach, steps = min(width, means.shape[1] - 1), np.arange(1, width // 2 + 1)
    before = means[:, :1] - (means[:, [reach]] - means[:, :1]) / reach * steps[::-1]
    after = means[:, -1:] + (means[:, -1:] - means[:, [-1 - reach]]) / reach * steps
    return np.hstack([before, means, after])


def _line(values: Floats, width: int) -> Floats:
    """As steep as the change from one cycle to the next."""
    slope = (values[:, width:] - values[:, :-width]).mean(axis=1, keepdims=True) / width
    return np.asarray(slope * np.arange(values.shape[1]))


def _smoothed(power: Floats) -> Floats:
    """Over neighbouring frequencies, of which the higher ones have more."""
    places = np.arange(power.shape[1])
    near = np.exp(-np.abs(places[:, None] - places) / (0.7 + places / 8))
    return np.asarray(power @ (near / near.sum(axis=0)))
