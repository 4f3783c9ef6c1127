"""From rows to series: their period, what a period with no row means, and which periods are whole."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from workbench.errors import InputError
from workbench.forecasting.calendars import BUSINESS_DAYS, CALENDARS, DAY, Calendar, Numbers, Steps, find_calendar
from workbench.forecasting.estimates import Floats
from workbench.forecasting.options import ForecastOptions
from workbench.forecasting.rows import Account, Rows
from workbench.forecasting.times import Moments
from workbench.messages.message import Message, message

Marks = NDArray[np.bool_]

MOST_CELLS = 30_000_000  # series times periods; several arrays of this size must fit a script's memory
SPARSE_DAYS = 0.12  # sales on fewer of the days than this are forecast by the month
BUSY = 8  # rows in a usual period, at which one with none is no chance


@dataclass
class History:
    calendar: Calendar
    first: int  # the number of the first period
    values: Floats  # by series and period; NaN before a series begins, after it ends, and in its gaps
    parts: Calendar | None = None  # the shorter periods that were added up, where totals grow with their count

    def sizes(self, start: int, end: int) -> Floats:
        """How many parts each of these periods has."""
        if self.parts is None:
            return np.ones(end - start)
        parts, edges = self.parts, self.calendar.start(np.array([start, end]))
        first, last = parts.number(edges)
        numbers = self.calendar.number(parts.name(np.arange(first - 1, last + 2))) - start
        return np.maximum(np.bincount(numbers[numbers >= 0], minlength=end - start)[: end - start], 1.0)


def history_of(rows: Rows, options: ForecastOptions, account: Account) -> History:
    distinct = np.unique(rows.moments)
    if len(distinct) < 2:
        return History(CALENDARS[options.every or "day"], 0, np.zeros((len(rows.keys), 1)))
    own, on_time = find_calendar(distinct)
    if options.every == "hour" and (distinct != distinct.astype("datetime64[D]")).any() and own.seconds == DAY:
        own = CALENDARS["hour"]
    sums, counts, first = _binned(rows, own, "sum")
    steady = on_time and _is_steady(counts)
    calendar = _calendar(own, counts, steady, options)
    if not steady and options.every is None and own.unit == "business_day" and own != BUSINESS_DAYS:
        calendar = Steps(DAY) if calendar == own else calendar  # a shop's closed day is forecast, as zero
    if calendar.seconds == own.seconds and calendar != own:
        own = calendar
        sums, counts, first = _binned(rows, own, "sum")
    if (counts > 1).any() or calendar != own:
        how = message("forecast-how", how=options.how, name=options.target, unit=unit_of(calendar))
        account.remarks.append(how)

    parts = None
    if options.how in ("mean", "last"):
        values, _, first = _binned(rows, calendar, options.how)
        _tell_gaps(_within(~np.isnan(values)) & np.isnan(values), calendar, account)
    else:
        values = _with_zeros(sums, counts, steady, options, own, account)
        if calendar != own:
            values, first = _rolled_up(values, calendar.number(own.name(first + np.arange(values.shape[1]))))
            parts = own if np.mean(counts.any(axis=0)) >= 0.5 else None  # a monthly bill is no larger in a long month
    history = History(calendar, first, values, parts)
    _keep_whole_periods(history, rows, own, account)
    return history


def unit_of(calendar: Calendar, count: int = 1) -> Message:
    return message("forecast-unit", unit=calendar.unit, count=count)


def label(rows: Rows, calendar: Calendar, number: int) -> str:
    """A period, in a sentence."""
    named = rows.times.written(calendar.name(np.array([number])))[0]
    if isinstance(named, pd.Timestamp):
        return str(named)[: {"month": 7}.get(calendar.unit, 10 if calendar.seconds >= DAY else 16)]
    return str(named)


def _binned(rows: Rows, calendar: Calendar, how: str) -> tuple[Floats, Numbers, int]:
    """The value and the count of rows, by series and period; and the first period's number."""
    numbers = calendar.number(rows.moments)
    first = int(numbers.min())
    shape = len(rows.keys), int(numbers.max()) - first + 1
    if shape[0] * shape[1] > MOST_CELLS:
        raise InputError("forecast-too-large", series=shape[0], periods=shape[1], most=MOST_CELLS)
    cells = rows.series * shape[1] + numbers - first
    order = np.argsort(rows.moments, kind="stable") if how == "last" else slice(None)
    grouped = pd.Series(rows.values[order]).groupby(cells[order], sort=False)
    found = grouped.sum(min_count=1) if how == "sum" else grouped.agg(how)
    values = np.full(shape, np.nan)
    values.flat[found.index.to_numpy()] = found.to_numpy()
    return values, np.bincount(cells, minlength=values.size).reshape(shape), first


def _is_steady(counts: Numbers) -> bool:
    """Whether each series has the same number of rows in period after period, as a table of totals does."""
    before, after = counts[:, :-1], counts[:, 1:]
    neighbours = (before > 0) & (after > 0)
    return bool((before != after)[neighbours].sum() <= 0.1 * neighbours.sum())


def _calendar(own: Calendar, counts: Numbers, steady: bool, options: ForecastOptions) -> Calendar:
    if options.every is None:
        return CALENDARS["month"] if own.seconds == DAY and counts.any(axis=0).mean() < SPARSE_DAYS else own
    wanted = CALENDARS[options.every]
    if wanted.seconds < own.seconds:
        raise InputError("forecast-too-fine", wanted=unit_of(wanted), own=unit_of(own))
    return own if wanted.unit == own.unit or (steady and wanted.unit == "day" and own.seconds == DAY) else wanted


def _with_zeros(
    sums: Floats, counts: Numbers, steady: bool, options: ForecastOptions, calendar: Calendar, account: Account
) -> Floats:
    """A period with no row is a zero among sales, and a gap among totals or readings. An empty cell is a gap."""
    present = counts > 0
    zeros = np.maximum.accumulate(present, axis=1) & ~present
    if options.gaps is None:
        zeros &= ~_lost(counts.sum(axis=0))
        if steady and options.how == "sum" and not _omits_zeros(sums, zeros & _within(present)):
            zeros[:] = False
    elif options.gaps == "missing":
        zeros[:] = False
    values = np.where(zeros, 0, sums)
    if zeros.any():
        count = int(zeros.sum())
        account.remarks.append(message("forecast-zeros", count=count, unit=unit_of(calendar, count)))
    _tell_gaps(_within(~np.isnan(values)) & np.isnan(values), calendar, account)
    return values


def _lost(counts: Numbers) -> Marks:
    """The periods in which the whole table has no row, where that is too rare or too long to be chance."""
    empty = counts == 0
    if np.median(counts) >= BUSY and empty.mean() < 0.1:
        return np.asarray(empty)
    runs = np.cumsum(~empty)
    lengths = np.bincount(runs, empty)[runs] * empty
    # Each run is held against the longest of all but a tenth of the others, as well as against chance.
    others = np.unique(runs[empty], return_index=True)[1]
    usual = np.quantile(lengths[empty][others], 0.9, method="lower") if len(others) > 3 else 0
    chance = (empty.sum() - lengths + 1) / (len(counts) - lengths + 1)
    return np.asarray(empty & (len(counts) * chance**lengths < 0.001) & (lengths > 2 * usual))


def _omits_zeros(sums: Floats, absent: Marks) -> bool:
    """Whether a table of totals looks like one that lists a period only when something was sold."""
    values = sums[~np.isnan(sums)]
    share = absent.sum() / (absent.sum() + len(values))
    if (values == 0).any() or np.mean(values < 0) > 0.1:
        return False
    with_gaps = sums[absent.any(axis=1) & ~np.isnan(sums).all(axis=1)]
    if not len(with_gaps):
        return False
    near_zero = np.nanmin(with_gaps, axis=1) <= np.maximum(0.35 * np.nanmedian(with_gaps, axis=1), 1)
    return bool(share >= 0.45 or (share >= 0.1 and near_zero.mean() >= 0.5))


def _within(present: Marks) -> Marks:
    """From each series' first period to its last."""
    return np.maximum.accumulate(present, axis=1) & np.maximum.accumulate(present[:, ::-1], axis=1)[:, ::-1]


def _tell_gaps(gaps: Marks, calendar: Calendar, account: Account) -> None:
    if count := int(gaps.sum()):
        account.remarks.append(message("forecast-gaps", count=count, unit=unit_of(calendar, count)))


def _rolled_up(values: Floats, numbers: Numbers) -> tuple[Floats, int]:
    """Totals of longer periods. A gap counts as the period's mean, unless gaps are most of it."""
    found, starts, sizes = np.unique(numbers, return_index=True, return_counts=True)
    known = np.add.reduceat(~np.isnan(values), starts, axis=1, dtype=int)
    sums = np.add.reduceat(np.nan_to_num(values), starts, axis=1)
    totals = np.full((len(values), found[-1] - found[0] + 1), np.nan)
    totals[:, found - found[0]] = np.where(2 * known > sizes, sums * (sizes / np.maximum(known, 1)), np.nan)
    return totals, int(found[0])


def _keep_whole_periods(history: History, rows: Rows, own: Calendar, account: Account) -> None:
    """The first and the last period go where their rows stop well short of the edge, or are far too few."""
    calendar = history.calendar
    by_period = pd.Series(rows.moments).groupby(calendar.number(rows.moments)).agg(["min", "max", "size"])
    if len(by_period) < 3:
        return
    numbers, sizes = by_period.index.to_numpy(), by_period["size"].to_numpy()
    earliest, latest = (by_period[name].to_numpy(rows.moments.dtype) for name in ("min", "max"))
    # Counted in the rows' own periods where they have shorter ones, so that a weekend is no shortfall.
    finer = own if own.seconds < calendar.seconds else None
    early = _distance(calendar.start(numbers), earliest, finer)
    late = _distance(latest + 1, calendar.end(numbers), finer)
    recent = sizes[:-1][-14:]
    too_few = recent.min() >= BUSY and sizes[-1] < 0.5 * recent.min() and sizes[-1] < 0.4 * np.median(recent)
    if _stands_out(late[-1], late[:-1], calendar, finer) or (too_few and len(rows.keys) < np.median(recent) / 2):
        history.values = history.values[:, : numbers[-1] - history.first]
        account.remarks.append(message("forecast-unfinished", period=label(rows, calendar, numbers[-1])))
    if _stands_out(early[0], early[1:], calendar, finer):
        history.values[:, : numbers[0] - history.first + 1] = np.nan
        account.remarks.append(message("forecast-begun-late", period=label(rows, calendar, numbers[0])))


def _distance(before: Moments, after: Moments, finer: Calendar | None) -> Numbers:
    """In seconds; or in whole periods of `finer` that begin from `before` on, and before `after`."""
    if finer is None:
        return (after - before).astype(np.int64)
    return np.asarray(np.maximum(finer.number(after - 1) - finer.number(before - 1), 0))


def _stands_out(shortfall: int, others: Numbers, calendar: Calendar, finer: Calendar | None) -> bool:
    usual, high = np.quantile(others, [0.5, 0.9])
    # Months differ by three days, and summer time moves the clock by an hour.
    leeway = 0 if finer else min(calendar.seconds / 8, 5 * DAY)
    return bool(shortfall > usual + 3 * (high - usual) + leeway)
