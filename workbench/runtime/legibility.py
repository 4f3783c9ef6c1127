"""Mends what makes a quick chart hard to read. It changes no data, and no format or locator that a script chose."""

import re
import unicodedata
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.ticker import AutoLocator, MaxNLocator, ScalarFormatter

MOST_LABELS, LABELS_AN_INCH = 36, 4.5  # along the bottom
STYLE = {
    "figure.dpi": 110,
    "figure.figsize": (8, 4.6),
    "savefig.bbox": "tight",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.formatter.useoffset": False,
}


def tidy(figure: Figure) -> None:
    for axes in figure.axes:
        if axes.name == "rectilinear" and axes.axison:
            _whole_steps(axes)
            _name_values(axes)
            for axis in (axes.xaxis, axes.yaxis):
                _plain_numbers(axis)
            _turn_labels(axes)
    for text in figure.findobj(Text):
        if re.search(r"\$\s?\d", text.get_text()) and not re.search(r"[\\^{]", text.get_text()):
            text.set_parse_math(False)  # "$5 to $10" is money


def _plain_numbers(axis: Axis) -> None:
    """12,000,000 in place of 1.2 and a small 1e7 in the corner."""
    ticks = np.asarray(axis.get_ticklocs())
    if type(axis.get_major_formatter()) is ScalarFormatter and 1e4 <= np.abs(ticks).max(initial=0) < 1e13:
        axis.set_major_formatter("{x:,.0f}" if (ticks % 1 == 0).all() else "{x:,.10g}")


def _whole_steps(axes: Axes) -> None:
    """No tick at the year 2022.5."""
    drawn = [np.asarray(line.get_xdata()) for line in axes.get_lines()]
    only_lines = drawn and not axes.collections and not axes.patches
    if only_lines and type(axes.xaxis.get_major_locator()) is AutoLocator and all(x.dtype.kind in "iu" for x in drawn):
        axes.xaxis.set_major_locator(MaxNLocator("auto", steps=[1, 2, 5, 10], integer=True))


def _turn_labels(axes: Axes) -> None:
    """Level where they fit, else aslant; of very many dates or numbers only some. Each name stays."""
    labels = [label for label in axes.get_xticklabels() if label.get_text()]
    if not labels or labels[0].get_horizontalalignment() != "center":  # the script has seen to them
        return
    widest = max(
        sum(1 + (unicodedata.east_asian_width(c) in "WF") for c in line)
        for label in labels
        for line in label.get_text().split("\n")
    )
    figure: Any = axes.get_figure(root=True)
    every = -(-len(labels) // MOST_LABELS) if all(label.get_text()[0].isdigit() for label in labels) else 1
    figure.set_figwidth(max(figure.get_figwidth(), min(len(labels) / every / LABELS_AN_INCH, 30)))
    room = axes.get_position().width * figure.get_figwidth() * 72 / len(labels)
    level = widest * float(labels[0].get_fontsize()) * 0.6 < room
    for number, label in enumerate(labels):
        label.set(rotation=0 if level else 40, ha="center" if level else "right", rotation_mode="anchor")
        label.set_visible(label.get_visible() and number % every == 0)


def _name_values(axes: Axes) -> None:
    """pandas knows the name of a single series, and does not show it."""
    _, names = axes.get_legend_handles_labels()
    alone = len(axes.containers) + len(axes.get_lines()) + len(axes.collections) == 1
    # A histogram has numbers on both axes, and its label names what is counted.
    counted = axes.containers and type(axes.xaxis.get_major_formatter()) is type(axes.yaxis.get_major_formatter())
    if alone and not counted and len(names) == 1 and names[0] != "None" and not axes.get_legend():
        sideways = any(getattr(bars, "orientation", "") == "horizontal" for bars in axes.containers)
        axis = axes.xaxis if sideways else axes.yaxis
        axis.set_label_text(axis.get_label_text() or names[0])
