"""A forecast's picture. Its words are the names of columns, since the sandbox words nothing."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from workbench.forecasting.blending import Band
from workbench.forecasting.estimates import Floats
from workbench.forecasting.times import Moments

MOST_PANELS = 6
PAST_COLOUR, AHEAD_COLOUR = "#475569", "#2563eb"


@dataclass
class Panel:
    title: str
    moments: Moments  # past and ahead
    labels: list[str] | None  # where periods have names
    past: Floats
    ahead: Band

    def as_data(self) -> dict[str, Any]:
        """For a page, which draws it anew."""
        times = self.labels or [str(moment).removesuffix("T00:00:00") for moment in self.moments]
        bands = {"forecast": self.ahead.mean, "lower": self.ahead.lower, "upper": self.ahead.upper}
        numbers = {name: values.tolist() for name, values in ({"past": self.past} | bands).items()}
        return {"name": self.title, "times": times, "dated": not self.labels} | numbers


def draw(target: str, panels: list[Panel], file: str) -> None:
    from matplotlib import dates, pyplot

    columns = 1 if len(panels) == 1 else 2
    rows = -(-len(panels) // columns)
    size = (8, 4.2) if columns == 1 else (10, 2.7 * rows + 0.4)
    figure = pyplot.figure(figsize=size, layout="constrained")
    for place, panel in enumerate(panels, 1):
        axes, ahead = figure.add_subplot(rows, columns, place), panel.ahead
        before, after = np.split(panel.moments, [len(panel.past)])
        axes.plot(before, panel.past, color=PAST_COLOUR, linewidth=1.3, label=target)
        # The band opens from the last value, so that a single step has a width.
        joined = panel.moments[len(panel.past) - 1 :]
        lower, upper = (np.append(panel.past[-1], each) for each in (ahead.lower, ahead.upper))
        axes.plot(after, ahead.mean, color=AHEAD_COLOUR, marker="o" if len(after) <= 12 else "", ms=4, label="forecast")
        axes.fill_between(joined, lower, upper, color=AHEAD_COLOUR, alpha=0.16, lw=0, label="lower–upper (80%)")
        axes.set_title(panel.title, parse_math=False)
        axes.grid(axis="y", alpha=0.25)
        if panel.labels:
            step = -(-len(panel.labels) // (8 - 2 * columns))
            axes.set_xticks(panel.moments[::step], panel.labels[::step])
        else:
            ticks = dates.AutoDateLocator(minticks=3, maxticks=9 - 2 * columns)  # type: ignore[no-untyped-call]
            axes.xaxis.set_major_locator(ticks)
    figure.legend(*figure.axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=3, frameon=False)
    figure.savefig(file)
    pyplot.close(figure)
