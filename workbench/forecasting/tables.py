"""From a table of rows to the table of its forecasts."""

import operator
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from workbench.errors import InputError
from workbench.forecasting import seasons
from workbench.forecasting.accuracy import accuracy_of
from workbench.forecasting.blending import Band, Blend, blend_totals
from workbench.forecasting.calendars import Calendar, Numbers
from workbench.forecasting.chart import MOST_PANELS, Panel, draw
from workbench.forecasting.cleaning import filled, spikes
from workbench.forecasting.estimates import Floats
from workbench.forecasting.history import History, history_of, label, unit_of
from workbench.forecasting.options import ForecastOptions
from workbench.forecasting.rows import Account, Rows, read_rows
from workbench.messages.message import Message, listed, message

LEAST_PERIODS = 8
SPARE_PERIODS = 2  # beyond the horizon
MOST_SERIES = 20_000  # they take minutes
MOST_RESULT_ROWS = 500_000  # about what a script's result holds


@dataclass
class Forecast:
    table: pd.DataFrame
    figures: dict[str, Any]
    account: Account
    panels: list[Panel]  # of the largest series


@dataclass
class Usable:
    """The series with enough history."""

    keys: pd.DataFrame
    values: list[Floats]
    ends: Numbers  # the number of the period after each one's last


def forecast(
    table: pd.DataFrame,
    time: str,
    target: str,
    horizon: int,
    by: str | Sequence[str] | None = None,
    chart: str | None = None,
    **choices: Any,
) -> Forecast:
    """Raises `InputError` for rows that cannot be forecast.

    `chart` names the picture's file, and `choices` are the other fields of `ForecastOptions`.
    """
    by = [by] if isinstance(by, str) else list(by or [])
    options = ForecastOptions(time, target, operator.index(horizon), by, **choices)
    options.check()
    if time not in table and time in table.index.names:
        table = table.reset_index()
    account = Account()
    rows = read_rows(table, options, account)
    if len(rows.keys) > (most := min(MOST_SERIES, MOST_RESULT_ROWS // options.horizon)):
        raise InputError("forecast-many-series", count=len(rows.keys), most=most)
    history = history_of(rows, options, account)
    calendar, usable = history.calendar, _usable(history, rows, options, account)
    every = history.sizes(history.first, int(usable.ends.max()) + options.horizon)
    ends = usable.ends - history.first
    sizes = [every[end - len(values) : end + options.horizon] for values, end in zip(usable.values, ends, strict=True)]
    made = blend_totals(usable.values, sizes, *calendar.cycles, options.horizon)
    figures, accuracy = accuracy_of(usable.values, made, calendar.lags)
    account.remarks[:0] = [_scope(usable, rows, calendar, options), accuracy]
    rates = [values / own[: len(values)] for values, own in zip(usable.values, sizes, strict=True)]
    _weigh_history(replace(usable, values=rates), calendar, account)

    numbers, places = np.unique(usable.ends[:, None] + np.arange(options.horizon), return_inverse=True)
    times = rows.times.written(calendar.name(numbers))[places.ravel()]
    bands = {"forecast": made.ahead.mean, "lower": made.ahead.lower, "upper": made.ahead.upper}
    digits = _digits(usable.values)
    frame = pd.DataFrame({options.time: times} | {name: _rounded(band, digits) for name, band in bands.items()})
    frame[options.by] = usable.keys.take(np.arange(len(frame)) // options.horizon).reset_index(drop=True)
    panels = _panels(usable, made, rows, calendar)
    if chart:
        draw(options.target, panels, chart)
        if len(usable.values) > MOST_PANELS:
            account.remarks.append(message("forecast-largest-drawn", count=MOST_PANELS))
    scope: dict[str, Any] = {
        "time": time,
        "target": target,
        "by": by,
        "every": calendar.unit,
        "series": len(usable.values),
    }
    scope["chart"] = chart
    frame.attrs["accuracy"] = figures
    return Forecast(frame, scope | figures, account, panels)


def _usable(history: History, rows: Rows, options: ForecastOptions, account: Account) -> Usable:
    known = ~np.isnan(history.values)
    counts, least = known.sum(axis=1), max(LEAST_PERIODS, options.horizon + SPARE_PERIODS)
    if not (enough := counts >= least).any():
        longest, unit = int(counts.max()), unit_of(history.calendar, least)
        shorter = longest - SPARE_PERIODS if longest >= LEAST_PERIODS else 0
        raise InputError("forecast-too-short", count=longest, least=least, unit=unit, shorter=shorter)
    if not enough.all():
        unit = unit_of(history.calendar, least)
        account.doubts.append(message("forecast-short-series", count=int((~enough).sum()), least=least, unit=unit))
        account.remarks.append(message("forecast-left-out", names=listed(_names(rows.keys[~enough]), 10)))
    starts, ends = known[enough].argmax(axis=1), known.shape[1] - known[enough, ::-1].argmax(axis=1)
    values = [each[start:end] for each, start, end in zip(history.values[enough], starts, ends, strict=True)]
    return Usable(rows.keys[enough], values, history.first + ends)


def _scope(usable: Usable, rows: Rows, calendar: Calendar, options: ForecastOptions) -> Message:
    return message(
        "forecast-scope",
        name=options.target,
        horizon=options.horizon,
        unit=unit_of(calendar, options.horizon),
        first=label(rows, calendar, int(usable.ends.max())),
        series=len(usable.values),
    )


def _weigh_history(usable: Usable, calendar: Calendar, account: Account) -> None:
    """Say what the history cannot show, and where its end looks cut off."""
    if ended := int((usable.ends < usable.ends.max()).sum()):
        account.remarks.append(message("forecast-ended-early", count=ended))
    season, cycle = calendar.cycles
    if odd := sum(int(spikes(filled(values, season), season, cycle).sum()) for values in usable.values):
        account.remarks.append(message("forecast-spikes", count=odd))
    year, longest = calendar.lags.get("year", 1), max(map(len, usable.values))
    if year > 1 and not seasons.repeats(longest, year):
        account.remarks.append(message("forecast-no-years"))
    # No date tells that a table of totals ends with a month to date, and a real fall must not be hidden.
    recent = [values[-max(year + 1, 13) :] for values in usable.values if len(values) > 12]
    fallen = [0 <= values[-1] < 0.6 * np.nanmin(values[:-1]) for values in recent]
    if fallen and np.mean(fallen) > 0.5:
        account.doubts.append(message("forecast-last-is-low", unit=unit_of(calendar)))


def _digits(series: list[Floats]) -> Numbers:
    """The decimals that are worth writing: six digits of each series' variation, or of its level if it has none."""
    sizes = [np.nanmax(values) - np.nanmin(values) or abs(values[0]) or 1 for values in series]
    return np.asarray(np.maximum(5 - np.floor(np.log10(sizes)), 2), np.int64)


def _rounded(band: Floats, digits: Numbers) -> Floats:
    scale = 10.0 ** digits[:, None]
    return np.asarray(np.round(band * scale) / scale + 0.0).ravel()


def _names(keys: pd.DataFrame) -> list[str]:
    return [" / ".join(map(str, key)) for key in keys.to_numpy(object)]


def _panels(usable: Usable, made: Blend, rows: Rows, calendar: Calendar) -> list[Panel]:
    """Of the largest series, with as much of the past as shows the season and leaves the forecast room."""
    ahead, horizon, panels = made.ahead, made.ahead.mean.shape[1], []
    shown = max(4 * horizon, 4 * calendar.cycles[0], 108 if calendar.unit == "week" else 36)
    for place in np.argsort(-np.abs(ahead.mean).sum(axis=1), kind="stable")[:MOST_PANELS]:
        past = usable.values[place][-shown:]
        moments = calendar.name(usable.ends[place] + np.arange(-len(past), horizon))
        labels = list(map(str, rows.times.written(moments))) if rows.times.labelled else None
        band = Band(ahead.mean[place], ahead.lower[place], ahead.upper[place])
        panels.append(Panel(_names(usable.keys.iloc[[place]])[0], moments, labels, past, band))
    return panels
