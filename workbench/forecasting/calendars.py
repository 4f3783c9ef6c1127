"""Calendars number the periods of a series. One is found from the moments at which the rows come."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from workbench.forecasting.options import Every
from workbench.forecasting.times import SECONDS, Moments

Numbers = NDArray[np.int64]

HOUR, DAY, WEEK, YEAR = 3_600, 86_400, 604_800, 31_557_600  # in seconds
MONDAY = 4 * DAY  # the first after the start of 1970
SHORTEST_STEP = 900  # readings that come more often are taken by the hour
MOSTLY = 0.8


@dataclass(frozen=True)
class Steps:
    """Periods of one length. Where only some of a week's periods are `open`, the others get no number."""

    seconds: int
    origin: int = MONDAY  # the start of a period
    open: tuple[int, ...] = ()
    lead: int = 0  # from a period's start to the moment that names it

    @property
    def unit(self) -> str:
        if self.open and self.seconds == DAY:
            return "business_day"
        return {HOUR: "hour", DAY: "day", WEEK: "week"}.get(self.seconds, "period")

    @property
    def cycles(self) -> tuple[int, float]:
        """The short period that may repeat, and the long one, or 1."""
        if self.seconds > DAY:
            return (1, YEAR / self.seconds) if self.seconds < 4 * WEEK else (round(YEAR / self.seconds), 1)
        if self.seconds == DAY:
            return len(self._open), len(self._open) * YEAR / WEEK
        return len(set(self._open % (DAY // self.seconds))), len(self._open)

    @property
    def lags(self) -> dict[str, int]:
        """How many periods ago it was the same time of the year, the week and the day."""
        if self.seconds > DAY:
            return {"year": max(round(YEAR / self.seconds), 1)}
        lags = {"year": 52 * len(self._open), "week": len(self._open)}
        return lags if self.seconds == DAY else {"week": lags["week"], "day": self.cycles[0]}

    def number(self, moments: Moments) -> Numbers:
        """A moment at which it is closed counts to the period before."""
        steps = (moments.astype(np.int64) - self.origin) // self.seconds
        weeks, places = np.divmod(steps, self._per_week)
        return np.asarray(weeks * len(self._open) + np.searchsorted(self._open, places, "right") - 1)

    def start(self, numbers: Numbers) -> Moments:
        weeks, places = np.divmod(numbers, len(self._open))
        return np.asarray((weeks * self._per_week + self._open[places]) * self.seconds + self.origin).astype(SECONDS)

    def end(self, numbers: Numbers) -> Moments:
        return self.start(numbers) + np.timedelta64(self.seconds, "s")

    def name(self, numbers: Numbers) -> Moments:
        return self.start(numbers) + np.timedelta64(self.lead, "s")

    @property
    def _per_week(self) -> int:
        return max(WEEK // self.seconds, 1)

    @cached_property
    def _open(self) -> Numbers:
        return np.array(self.open or range(self._per_week))


@dataclass(frozen=True)
class Months:
    """Periods of whole months. They may begin in any month, as fiscal quarters do."""

    months: int
    origin: int = 0  # a month in which one begins, from January 1970
    day: int = 1  # that names a period: of its first month, or with 31 the last of its last month
    slip: int = 0  # days by which a date may be past the end of the period that it closes

    @property
    def unit(self) -> str:
        return {1: "month", 3: "quarter", 12: "year"}.get(self.months, "period")

    @property
    def seconds(self) -> int:
        return self.months * YEAR // 12

    @property
    def cycles(self) -> tuple[int, float]:
        return 1 if 12 % self.months else 12 // self.months, 1

    @property
    def lags(self) -> dict[str, int]:
        return {} if 12 % self.months else {"year": 12 // self.months}

    def number(self, moments: Moments) -> Numbers:
        return (_months(moments - np.timedelta64(self.slip, "D")) - self.origin) // self.months

    def start(self, numbers: Numbers) -> Moments:
        return (numbers * self.months + self.origin).astype("datetime64[M]").astype(SECONDS)

    def end(self, numbers: Numbers) -> Moments:
        return self.start(numbers + 1)

    def name(self, numbers: Numbers) -> Moments:
        last = self.end(numbers) - np.timedelta64(1, "D")
        return last if self.day == 31 else np.minimum(self.start(numbers) + np.timedelta64(self.day - 1, "D"), last)


Calendar = Steps | Months
BUSINESS_DAYS = Steps(DAY, open=(0, 1, 2, 3, 4))
CALENDARS: dict[Every, Calendar] = {
    "hour": Steps(HOUR),
    "day": Steps(DAY),
    "business_day": BUSINESS_DAYS,
    "week": Steps(WEEK),
    "month": Months(1),
    "quarter": Months(3),
    "year": Months(12),
}


def find_calendar(moments: Moments) -> tuple[Calendar, bool]:
    """Of two or more distinct moments, in order; and whether they keep to it, as readings do and sales do not."""
    days = np.unique(moments.astype("datetime64[D]")).astype(SECONDS)
    seconds = moments.astype(np.int64)
    if len(days) < len(moments):
        gaps = np.diff(seconds)
        step = _commonest(gaps)
        if step < DAY and HOUR % min(step, HOUR) == 0 == DAY % step and step >= 60 and _mostly(gaps % step == 0):
            if step >= SHORTEST_STEP and _mostly(gaps == step, 0.5):
                return _opening(Steps(step, MONDAY + _commonest(seconds % step)), moments), True
            if _mostly(gaps == step):
                return _opening(Steps(HOUR), moments), True
    if len(days) < 3:
        return Steps(DAY if len(days) == len(moments) else HOUR), False
    gaps = np.diff(days.astype(np.int64))
    step = _commonest(gaps)
    on_time = len(np.unique(seconds % DAY)) <= 2  # summer time makes two
    if (step % WEEK == 0 or DAY < step < 4 * WEEK) and (gaps % step == 0).all():
        return Steps(step, int(days[0].astype(np.int64))), on_time
    if months := _monthly(days):
        return months, on_time
    if step == WEEK and _mostly(gaps == WEEK, 0.6):  # a holiday moves one now and then
        usual = _commonest(days.astype(np.int64) % WEEK)
        return Steps(WEEK, usual - 3 * DAY, lead=3 * DAY), on_time
    return _opening(Steps(DAY), days), on_time


def _monthly(days: Moments) -> Months | None:
    """Where each month has one date at most, and at about the same place in it."""
    for slip in (0, 7):
        slipped = days - np.timedelta64(slip, "D")
        months = _months(slipped)
        day = (slipped - Months(1).start(months)).astype(np.int64) // DAY + 1 + slip
        gaps = np.diff(months)
        if gaps.all() and _mostly(np.abs(day - np.median(day)) <= 4):
            step = int(np.gcd.reduce(gaps))
            on_a_day = Months(1, day=int(day.max())).name(months) == days
            if np.median(day) >= 26 and (day.max() >= 31 or not on_a_day.all()):
                return Months(step, int(months[0]) - step + 1, 31, slip)
            return Months(step, int(months[0]), _commonest(day), slip)
    return None


def _opening(calendar: Steps, moments: Moments) -> Steps:
    """Without the days of the week and the hours of the day that never have a row, where that is past chance."""
    numbers, per_day = np.unique(calendar.number(moments)), DAY // calendar.seconds
    days, hours = np.divmod(numbers % (7 * per_day), per_day)
    span = (numbers[-1] - numbers[0]) / per_day
    if span < 2:
        return calendar
    open_days = np.unique(days) if span >= 11 else np.arange(7)
    places = [int(day * per_day + hour) for day in open_days for hour in np.unique(hours)]
    by_chance = 7 * (len(open_days) / 7) ** len(np.unique(numbers // per_day)) > 0.3
    if len(places) == 7 * per_day or (len(open_days) < 7 and by_chance):
        return calendar
    return replace(calendar, open=tuple(places))


def _months(moments: Moments) -> Numbers:
    return moments.astype("datetime64[M]").astype(np.int64)


def _commonest(values: Numbers) -> int:
    found, counts = np.unique(values, return_counts=True)
    return int(found[counts.argmax()])


def _mostly(marks: NDArray[np.bool_], share: float = MOSTLY) -> bool:
    return bool(marks.mean() >= share)
