"""Whether a figure's series say all that its picture does, so that the page may draw it afresh from them.

Only what is known to carry over is let through. Anything more, such as a rule, a note, a band, a second axis or a
colour that means something, keeps the figure a picture.
"""

import re
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.collections import PathCollection
from matplotlib.container import BarContainer
from matplotlib.figure import Figure
from matplotlib.patches import Wedge
from matplotlib.text import Text
from matplotlib.ticker import ScalarFormatter

from workbench.sandbox.script import Series

MOST_POINTS = 5_000
MOST_BARS = 400
MOST_COLOURS = 8  # that the page's theme tells apart


def form_of(figure: Figure, series: list[Series]) -> str:
    """`bar`, `barh`, `barh-upward`, `stacked`, `histogram`, `line`, `scatter` or `pie`; empty for a picture."""
    if len(figure.axes) != 1 or len({each.kind for each in series}) != 1 or not _are_drawable(series):
        return ""
    axes, kind = figure.axes[0], series[0].kind
    notes = [text for text in figure.texts if text.get_text() != figure.get_suptitle()]
    extras = [notes, figure.images, figure.lines, figure.patches, figure.artists, figure.legends]
    if any([*extras, axes.images, axes.tables, axes.artists, axes.child_axes]) or axes.name != "rectilinear":
        return ""
    if sum(bool(title) for title in (figure.get_suptitle(), axes.get_title())) > 1:
        return ""
    if axes.get_title("left") or axes.get_title("right"):
        return ""
    if kind == "pie":
        return "pie" if _is_plain_pie(axes, series[0]) else ""
    if not _has_plain_frame(axes, series):
        return ""
    if kind == "bar":
        return _form_of_bars(axes, series)
    return _form_of_points(axes, series) if kind in ("line", "scatter") else ""


def _are_drawable(series: list[Series]) -> bool:
    places = [place for each in series for place in each.x]
    values = [value for each in series for value in each.y if value is not None]
    named = len(series) == 1 or len({each.label for each in series} - {""}) == len(series)
    return (
        named
        and len(series) <= MOST_COLOURS
        and 0 < len(places) <= MOST_POINTS
        and all(len(each.x) == len(each.y) for each in series)
        and all(type(value) in (int, float) for value in values)
        and any({type(place) for place in places} <= kinds for kinds in ({str}, {int, float}))
    )


def _has_plain_frame(axes: Axes, series: list[Series]) -> bool:
    """Linear axes that crop nothing, a legend that only names the series, and no text but their values."""
    if (axes.get_xscale(), axes.get_yscale()) != ("linear", "linear") or axes.xaxis_inverted():
        return False
    for (low, high), shown in zip(axes.dataLim.get_points().T, (axes.get_xbound(), axes.get_ybound()), strict=True):
        slack = (high - low) * 1e-6
        if shown[0] > low + slack or shown[1] < high - slack:
            return False
    legend = axes.get_legend()
    if legend and [text.get_text() for text in legend.get_texts()] != [each.label for each in series]:
        return False
    values = np.array([value for each in series for value in each.y], dtype=float)
    return all(_states_one_of(text, values) for text in axes.texts)


def _number_in(text: str) -> tuple[float, float] | None:
    """The number that `text` is, and how far it may have been rounded."""
    if not (found := re.fullmatch(r"-?\d+(?:\.(\d+))?", text.replace(",", "").replace("−", "-").strip())):
        return None
    return float(found[0]), 0.501 * 10.0 ** -len(found[1] or "")


def _states_one_of(text: Text, values: Any) -> bool:
    if not text.get_text():
        return True
    number = _number_in(text.get_text())
    return number is not None and bool((np.abs(values - number[0]) <= number[1]).any())


def _shows_its_numbers(axis: Axis) -> bool:
    """As opposed to per cents, millions, or names."""
    formatter = axis.get_major_formatter()
    if isinstance(formatter, ScalarFormatter):
        return True
    ticks = list(axis.get_ticklocs())
    numbers = [_number_in(label) for label in formatter.format_ticks(ticks)]
    return all(number and abs(number[0] - tick) <= number[1] for number, tick in zip(numbers, ticks, strict=True))


def _form_of_bars(axes: Axes, series: list[Series]) -> str:
    groups = [group for group in axes.containers if isinstance(group, BarContainer)]
    bars = [bar for group in groups for bar in group]
    if axes.lines or axes.collections or len(bars) != len(axes.patches) or len(bars) > MOST_BARS:
        return ""
    sideways = groups[0].orientation == "horizontal"
    places, values = (axes.yaxis, axes.xaxis) if sideways else (axes.xaxis, axes.yaxis)
    if not _shows_its_numbers(values) or values.get_inverted():
        return ""
    if not _are_categories(places, groups, series):
        return "histogram" if not sideways and _are_bins(places, groups, series) else ""
    for group in groups:
        looks = {(bar.get_facecolor(), bar.get_hatch()) for bar in group}
        if len(looks) > 1 and (len(groups) > 1 or len(looks) < len(group)):  # some bars are picked out
            return ""
    bases = np.array([[bar.get_xy()[not sideways] for bar in group] for group in groups])
    if not bases.any():
        return ("barh" if places.get_inverted() else "barh-upward") if sideways else "bar"
    heights = np.nan_to_num(np.array([group.datavalues for group in groups], dtype=float))
    stacked = (heights >= 0).all() and np.allclose(bases, heights.cumsum(axis=0) - heights)
    return "stacked" if stacked and not sideways else ""


def _are_categories(axis: Axis, groups: list[BarContainer], series: list[Series]) -> bool:
    """Each series has one bar at each of the same labels. A histogram's bars are ranges, and touch."""
    labels = series[0].x
    if len(set(labels)) != len(labels) or any(each.x != labels for each in series):
        return False
    side = int(axis is axis.axes.yaxis)
    steps = np.diff([bar.get_center()[side] for bar in groups[0]])
    width = groups[0][0].get_height() if side else groups[0][0].get_width()
    if (steps <= 0).any() or np.isclose(steps, width).any():
        return False
    if isinstance(labels[0], str):
        return True
    whole = all(float(label).is_integer() for label in labels)
    return whole and width < 1 and np.allclose(steps, 1) and _shows_its_numbers(axis)


def _are_bins(axis: Axis, groups: list[BarContainer], series: list[Series]) -> bool:
    """One series of bars that touch and are equally wide, so that their centres give their edges."""
    bars, centres = groups[0], series[0].x
    if len(groups) > 1 or len(bars) < 2 or isinstance(centres[0], str) or not _shows_its_numbers(axis):
        return False
    plain = len({(bar.get_facecolor(), bar.get_hatch()) for bar in bars}) == 1 and not any(bar.get_y() for bar in bars)
    steps = [*np.diff(centres), *(bar.get_width() for bar in bars)]
    return plain and steps[0] > 0 and np.allclose(steps, steps[0], atol=0)


def _form_of_points(axes: Axes, series: list[Series]) -> str:
    if axes.patches or len(axes.lines) + len(axes.collections) != len(series) or axes.yaxis_inverted():
        return ""
    if not _shows_its_numbers(axes.yaxis) or not (isinstance(series[0].x[0], str) or _shows_its_numbers(axes.xaxis)):
        return ""
    if axes.collections:
        return "scatter" if all(map(_is_uniform, axes.collections)) else ""
    styles = {line.get_linestyle() for line in axes.lines}
    if styles == {"None"}:
        return "scatter"
    if "None" in styles or any(line.get_drawstyle() != "default" for line in axes.lines):
        return ""
    rising = all((np.diff(np.asarray(line.get_xydata())[:, 0]) > 0).all() for line in axes.lines)
    return "line" if rising and all(len(set(each.x)) == len(each.x) for each in series) else ""


def _is_uniform(dots: Any) -> bool:
    """Colours and sizes that vary are further data."""
    if not isinstance(dots, PathCollection) or dots.get_array() is not None:
        return False
    return len(np.unique(dots.get_facecolor(), axis=0)) <= 1 and len(np.unique(dots.get_sizes())) <= 1


def _is_plain_pie(axes: Axes, shares: Series) -> bool:
    if axes.lines or axes.collections or not all(isinstance(patch, Wedge) for patch in axes.patches):
        return False
    named = len(set(shares.x) - {""}) == len(shares.x) <= MOST_COLOURS
    texts = {text.get_text() for text in axes.texts} - {"", *shares.x}
    return named and bool(np.isclose(sum(shares.y), 1)) and all(re.fullmatch(r"[\d.]+ ?%", text) for text in texts)
