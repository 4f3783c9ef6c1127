"""Figures: Japanese text in them, those left open saved, and the data behind each."""

import functools
import sys
from typing import TYPE_CHECKING, Any

import numpy as np

from workbench.sandbox.values import to_json

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

FONT = "Noto Sans CJK JP"
MOST_POINTS = 100_000  # of one series

_saved: dict["Figure", str] = {}


@functools.cache
def prepare() -> None:
    """Import pyplot, with a font that has Japanese, whatever style or font a script then asks for."""
    from matplotlib import font_manager, pyplot
    from matplotlib.figure import Figure
    from noto_cjk_sans_jp_regular import FONT_PATH

    font_manager.fontManager.addfont(str(FONT_PATH))
    pyplot.rcParams.update({"font.family": ["DejaVu Sans", FONT], "figure.dpi": 110, "savefig.bbox": "tight"})
    pyplot.switch_backend("Agg")
    save = Figure.savefig

    @functools.wraps(save)
    def savefig(figure: "Figure", name: Any, **options: Any) -> None:
        from matplotlib.text import Text

        pyplot.rcParams["font.family"] = [*dict.fromkeys([*pyplot.rcParams["font.family"], FONT])]
        for text in figure.findobj(Text):
            text.set_fontfamily([*dict.fromkeys([*text.get_fontfamily(), FONT])])
        save(figure, name, **options)
        _saved[figure] = str(name)

    Figure.savefig = savefig  # type: ignore[method-assign, assignment]


def collect() -> list[dict[str, Any]]:
    """Save the figures that are still open, and return the file and the series of every figure."""
    pyplot = sys.modules.get("matplotlib.pyplot")
    for number in pyplot.get_fignums() if pyplot else []:
        figure = pyplot.figure(number)  # type: ignore[union-attr]
        if figure not in _saved and any(axes.has_data() for axes in figure.axes):
            figure.savefig(f"figure_{len(_saved) + 1}.png")
    return [
        {"file": name, "series": [series for axes in figure.axes for series in _series(axes)]}
        for figure, name in _saved.items()
    ]


def is_drawing(value: Any) -> bool:
    """Whether `value` is a figure or a part of one, which says nothing as text."""
    first = value[0] if isinstance(value, list | tuple) and value else value
    return type(first).__module__.startswith("matplotlib.") or getattr(first, "__name__", "") == "matplotlib.pyplot"


def _series(axes: "Axes") -> list[dict[str, Any]]:
    from matplotlib.collections import PathCollection, QuadMesh
    from matplotlib.container import BarContainer
    from matplotlib.patches import Wedge

    found: list[tuple[str, Any, Any, Any]] = []
    for bars in axes.containers:
        if isinstance(bars, BarContainer):
            side = int(bars.orientation == "horizontal")
            axis = axes.yaxis if side else axes.xaxis
            names = dict(zip(axis.get_ticklocs(), (text.get_text() for text in axis.get_ticklabels()), strict=False))
            places = [bar.get_center()[side] for bar in bars]
            labels = [names.get(round(place), place) for place in places] if len(names) == len(places) else places
            found.append(("bar", bars.get_label(), labels, bars.datavalues))
    found += [("line", line.get_label(), line.get_xdata(), line.get_ydata()) for line in axes.get_lines()]
    for drawn in (*axes.collections, *axes.images):
        if isinstance(drawn, PathCollection):
            points = np.asarray(drawn.get_offsets())
            found.append(("scatter", drawn.get_label(), points[:, 0], points[:, 1]))
        elif isinstance(drawn, QuadMesh) or drawn in axes.images:
            found.append(("grid", "", [], np.ravel(np.asarray(drawn.get_array()))))
    if wedges := [patch for patch in axes.patches if isinstance(patch, Wedge)]:
        found.append(("pie", "", [w.get_label() for w in wedges], [(w.theta2 - w.theta1) / 360 for w in wedges]))
    if not found and axes.has_data():
        found.append(("other", "", [], []))
    return [
        {
            "kind": kind,
            "label": "" if not label or str(label).startswith("_") else str(label),
            "x": to_json(list(x)[:MOST_POINTS]),
            "y": to_json(list(y)[:MOST_POINTS]),
        }
        for kind, label, x, y in found
    ]
