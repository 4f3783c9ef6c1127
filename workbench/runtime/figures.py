"""Figures: Japanese text in them, those left open saved, and the data behind each in a file beside it."""

import contextlib
import functools
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

from workbench.sandbox.script import Chart
from workbench.text.spreadsheets import csv_text

if TYPE_CHECKING:
    from matplotlib.figure import Figure

FONT = "Noto Sans CJK JP"
FONT_VARIABLE = "DSSTAR_FONT"  # its file, for an environment that does not have it
DATA_ENDING = ".data.csv"

_saved: dict[str, Chart] = {}
_done: set["Figure"] = set()


@functools.cache
def prepare() -> None:
    """Import pyplot, with a font that has Japanese, whatever style or font a script then asks for."""
    from matplotlib import font_manager, pyplot
    from matplotlib.figure import Figure
    from matplotlib.text import Text

    from workbench.runtime import legibility

    font_manager.fontManager.addfont(os.environ[FONT_VARIABLE])
    pyplot.rcParams.update({"font.family": ["DejaVu Sans", FONT], **legibility.STYLE})  # type: ignore[dict-item]
    pyplot.switch_backend("Agg")
    save = Figure.savefig

    @functools.wraps(save)
    def savefig(figure: "Figure", fname: Any, **options: Any) -> None:
        chart = _chart(figure, os.path.relpath(fname) if isinstance(fname, str | os.PathLike) else "")
        legibility.tidy(figure)
        pyplot.rcParams["font.family"] = [*dict.fromkeys([*pyplot.rcParams["font.family"], FONT])]
        for text in figure.findobj(Text):
            text.set_fontfamily([*dict.fromkeys([*text.get_fontfamily(), FONT])])
        save(figure, fname, **options)
        _saved[chart.file] = chart
        _done.add(figure)

    Figure.savefig = savefig  # type: ignore[method-assign, assignment]


def unsaved() -> list["Figure"]:
    """The open figures that show something, and have no file yet."""
    pyplot = sys.modules.get("matplotlib.pyplot")
    figures = [pyplot.figure(number) for number in pyplot.get_fignums()] if pyplot else []
    return [figure for figure in figures if figure not in _done and any(axes.has_data() for axes in figure.axes)]


def collect() -> list[Chart]:
    """Save the figures that are still open, and the data of all. Of two drafts of one chart, the last counts."""
    drafts = {repr([(s.kind, s.y) for s in _chart(figure, "").series]): figure for figure in unsaved()}
    for figure in drafts.values():
        figure.savefig(f"figure_{len(_saved) + 1}.png")
    for chart in _saved.values():
        rows = [
            [s.label or s.kind, x, y] for s in chart.series for x, y in zip(s.x or range(len(s.y)), s.y, strict=False)
        ]
        if rows and chart.file and not (path := Path(chart.file).with_suffix(DATA_ENDING)).exists():
            header = ["series", chart.x_label or "x", chart.y_label or "y"]
            path.write_text(csv_text([header, *rows]), "utf-8-sig", newline="")
    return list(_saved.values())


def is_drawing(value: Any) -> bool:
    """Whether `value` is a figure or a part of one, which says nothing as text."""
    first = value[0] if isinstance(value, list | tuple) and value else value
    return type(first).__module__.startswith("matplotlib.") or getattr(first, "__name__", "") == "matplotlib.pyplot"


def _chart(figure: "Figure", file: str) -> Chart:
    from workbench.runtime.forms import form_of
    from workbench.runtime.series import series_of

    chart = Chart(file, [series for axes in figure.axes for series in series_of(axes)], figure.get_suptitle())
    for axes in figure.axes[:1]:
        sideways = any(getattr(bars, "orientation", "") == "horizontal" for bars in axes.containers)
        chart.title = chart.title or axes.get_title()
        chart.x_label, chart.y_label = (axes.get_xlabel(), axes.get_ylabel())[:: -1 if sideways else 1]
    with contextlib.suppress(Exception):  # a figure that cannot be followed stays a picture, and must not fail
        chart.form = form_of(figure, chart.series)
    return chart
