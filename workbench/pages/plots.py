"""Places the marks of a small chart, which a template then draws as SVG."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

Points = Sequence[tuple[float, float]]

LEFT, RIGHT, TOP, BOTTOM = 62, 344, 12, 232  # of the drawing area, in a picture of 360 by 276


@dataclass
class Plot:
    x_ticks: list[tuple[float, str]]
    y_ticks: list[tuple[float, str]]
    series: list[list[tuple[float, float]]]


def plot(*series: Points) -> Plot:
    """The axes run between round numbers that take in every point."""
    xs, ys = (_ticks([point[side] for points in series for point in points]) for side in (0, 1))

    def place(x: float, y: float) -> tuple[float, float]:
        across, up = (x - xs[0]) / (xs[-1] - xs[0]), (y - ys[0]) / (ys[-1] - ys[0])
        return round(LEFT + across * (RIGHT - LEFT), 1), round(BOTTOM - up * (BOTTOM - TOP), 1)

    return Plot(
        [(place(x, ys[0])[0], _label(x, xs)) for x in xs],
        [(place(xs[0], y)[1], _label(y, ys)) for y in ys],
        [[place(*point) for point in points] for points in series],
    )


def _ticks(values: list[float]) -> list[float]:
    low, high = min(values), max(values)
    rough = (high - low) / 5 or abs(high) / 5 or 1
    power = 10 ** math.floor(math.log10(rough))
    step = next(size * power for size in (1, 2, 5, 10) if size * power >= rough * 0.999)
    first = math.floor(low / step + 1e-9)
    return [number * step for number in range(first, max(first + 1, math.ceil(high / step - 1e-9)) + 1)]


def _label(tick: float, ticks: list[float]) -> str:
    for size, suffix in ((1e9, "B"), (1e6, "M"), (1e3, "k")):
        if tick and ticks[1] - ticks[0] >= 2 * size:
            return f"{tick / size:g}{suffix}"
    return f"{tick:g}"
