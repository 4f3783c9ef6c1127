"""Which figures the page may draw afresh, and which stay pictures."""

import matplotlib
import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot

from workbench.runtime.forms import form_of
from workbench.runtime.series import series_of

FIGURES = {
    "s.plot.bar()": "bar",
    "frame.plot.bar()": "bar",
    "months.plot.bar()": "bar",
    "months.to_period().iloc[[0, 2]].plot.bar()": "bar",
    "pd.DataFrame({'a': months, 'b': months}).to_period().plot.bar()": "bar",
    "ax.bar_label(ax.bar(s.index, s))": "bar",
    "ax.bar([2022, 2023, 2024], s)": "bar",
    "s.plot.barh()": "barh-upward",
    "s.plot.barh(); ax.invert_yaxis()": "barh",
    "frame.plot.bar(stacked=True)": "stacked",
    "months.plot(marker='o')": "line",
    "ax.plot(months.index, months)": "line",
    "frame.plot()": "line",
    "frame.plot.scatter('a', 'b')": "scatter",
    "s.plot.pie(autopct='%.1f%%')": "pie",
    "s.plot.bar(); ax.axhline(2)": "",
    "months.plot(); ax.axhline(2)": "",
    "s.plot.bar(yerr=s / 10)": "",
    "s.plot.bar(logy=True)": "",
    "s.plot.bar(color=['red', 'grey', 'grey'])": "",
    "s.plot.bar(); ax.set_ylim(2, 3)": "",
    "s.plot.bar(); ax.annotate('a sale began', (0, 1))": "",
    "s.plot.bar(); ax.yaxis.set_major_formatter('{x:.0%}')": "",
    "s.plot.bar(); ax.twinx().plot([1, 2, 3])": "",
    "s.plot.bar(); ax.plot([1, 2, 3])": "",
    "frame.plot(); plt.legend(['this year', 'last year'])": "",
    "ax.bar(s.index, s, bottom=[0, 3, 4])": "",
    "ax.hist([1, 2, 2, 3, 9])": "histogram",
    "s.plot.hist(bins=np.arange(0.5, 4))": "histogram",
    "ax.hist([1, 2, 2, 3, 9], bins=[0, 2, 4, 10])": "",
    "ax.hist([1, 2, 2, 3, 9], orientation='horizontal')": "",
    "ax.hist(months.index)": "",
    "frame.plot.hist(alpha=0.5)": "",
    "ax.plot([1, 3, 2], [1, 2, 3])": "",
    "ax.plot([1, 2], [1, 2]); ax.fill_between([1, 2], [0, 1], [2, 3])": "",
    "ax.scatter([1, 2], [1, 2], c=[5, 9])": "",
    "ax.scatter([1, 2], [1, 2], s=[5, 90])": "",
    "ax.step([1, 2, 3], [1, 2, 1])": "",
    "ax.boxplot([[1, 2, 3]])": "",
    "ax.imshow([[1, 2], [3, 4]])": "",
    "frame.plot(subplots=True)": "",
    "ax.plot(range(6000))": "",
}


@pytest.mark.parametrize(("code", "form"), FIGURES.items())
def test_only_what_carries_over_has_a_form(code, form):
    matplotlib.use("Agg")
    s = pd.Series([3, 1, 2], ["東", "西", "北"], name="units")
    months = pd.Series([3.0, 1, 2], pd.date_range("2024-01-01", periods=3, freq="MS"))
    names = {"s": s, "months": months, "frame": pd.DataFrame({"a": s, "b": s * 2}), "plt": pyplot, "np": np}
    exec(code, names | {"ax": pyplot.gca(), "pd": pd})
    figure = pyplot.gcf()
    found = form_of(figure, [series for axes in figure.axes for series in series_of(axes)])
    pyplot.close("all")
    assert found == form
