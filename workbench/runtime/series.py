"""The data behind a figure, read back from what was drawn."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.category import StrCategoryConverter
from matplotlib.collections import PathCollection, QuadMesh
from matplotlib.container import BarContainer
from matplotlib.dates import num2date
from matplotlib.patches import Wedge
from matplotlib.ticker import ScalarFormatter

from workbench.runtime.values import to_json
from workbench.sandbox.script import Series

MOST_POINTS = 100_000  # of one series


def series_of(axes: Axes) -> list[Series]:
    if axes.get_label() == "<colorbar>":
        return []
    found = list(_drawn(axes))
    if not found and axes.has_data():
        found = [("other", "", [], [])]
    return [
        Series(
            kind,
            "" if not label or str(label).startswith("_") else str(label),
            to_json(list(x[:MOST_POINTS])),
            to_json(list(y[:MOST_POINTS])),
        )
        for kind, label, x, y in found
    ]


def _drawn(axes: Axes) -> Iterator[tuple[str, Any, Any, Any]]:
    for bars in axes.containers:
        if isinstance(bars, BarContainer):
            side = int(bars.orientation == "horizontal")
            places = [bar.get_center()[side] for bar in bars]
            yield "bar", bars.get_label(), _named(axes.yaxis if side else axes.xaxis, places), bars.datavalues
    for line in axes.get_lines():
        if line.get_transform() == axes.transData:  # else it is a rule across the picture, with no points
            yield "line", line.get_label(), _named(axes.xaxis, line.get_xdata()), line.get_ydata()
    for drawn in (*axes.collections, *axes.images):
        if isinstance(drawn, PathCollection):
            points = np.asarray(drawn.get_offsets())
            yield "scatter", drawn.get_label(), _named(axes.xaxis, points[:, 0]), points[:, 1]
        elif isinstance(drawn, QuadMesh) or drawn in axes.images:
            yield "grid", "", [], np.ravel(np.asarray(drawn.get_array()))
    if wedges := [patch for patch in axes.patches if isinstance(patch, Wedge)]:
        yield "pie", "", [w.get_label() for w in wedges], [(w.theta2 - w.theta1) / 360 for w in wedges]


def _named(axis: Axis, places: Any) -> Any:
    """What places along an axis stand for, where that is a label or a date and not the number itself."""
    if np.asarray(places).dtype.kind not in "iuf" or not np.isfinite(places).all():
        return places
    converter = axis.get_converter()
    frequency = getattr(axis.axes, "freq", None) or getattr(axis.get_major_formatter(), "freq", None)
    if frequency and axis is axis.axes.xaxis:  # pandas counts periods
        return [pd.Period(ordinal=round(place), freq=frequency) for place in places]
    if isinstance(converter, StrCategoryConverter):
        return [axis.get_major_formatter()(round(place), 0) for place in places[:MOST_POINTS]]
    if "Date" in type(converter).__name__:
        return [num2date(place).replace(tzinfo=None) for place in places]  # type: ignore[no-untyped-call]
    if isinstance(formatter := axis.get_major_formatter(), ScalarFormatter) or axis.get_scale() != "linear":
        return places
    names = [formatter(round(place), number) for number, place in enumerate(places[:1_000])]
    distinct = len(set(names)) == len(places) and all(names)
    ticked_bars = axis.axes.containers and np.array_equal(np.round(places), axis.get_ticklocs())  # periods with gaps
    return names if distinct and (ticked_bars or np.allclose(np.diff(places), 1)) else places
