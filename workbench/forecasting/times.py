"""A column of times as moments, and moments as that column writes them."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from workbench.errors import InputError

Moments = NDArray[np.datetime64]
SECONDS = "datetime64[s]"

# Labels of periods, by the months in one; a week has none. A fiscal year is taken as if it began in January.
_YEAR = r"(?P<year>[12]\d{3})"
_FISCAL = r"(?:FY ?)?(?P<year>[12]\d{3}|(?<=FY)\d\d)(?:年度?)?"
_LABELS = (
    (3, rf"{_FISCAL}[-_/ ]?(?:Q|第)(?P<part>[1-4])(?:四半期)?"),
    (3, rf"{_FISCAL}[-_/ ]?(?P<part>[1-4])Q"),
    (3, rf"Q(?P<part>[1-4])[-_/ ]?{_FISCAL}"),
    (6, rf"{_FISCAL}[-_/ ]?H(?P<part>[12])"),
    (0, rf"{_YEAR}[-_/ ]?W(?P<part>[0-5]?\d)"),
    (1, rf"{_YEAR}[-/.年M]?(?P<part>0?[1-9]|1[0-2])月?"),
    (1, rf"(?P<part>0?[1-9]|1[0-2])[-/.]{_YEAR}"),
    (12, _FISCAL),
)


@dataclass
class Times:
    moments: Moments  # on the clock of the place; NaT where a row has none
    written: Callable[[Moments], Any] = pd.DatetimeIndex
    labelled: bool = False  # its periods have names, and their moments are only for counting


def read_times(column: pd.Series) -> Times:
    if isinstance(column.dtype, pd.PeriodDtype):
        frequency = column.dt.freq
        return Times(column.dt.start_time.to_numpy(SECONDS), lambda moments: pd.PeriodIndex(moments, freq=frequency))
    if pd.api.types.is_datetime64_any_dtype(column):
        return Times(pd.DatetimeIndex(column).tz_localize(None).to_numpy(SECONDS))
    codes, found = pd.factorize(column)
    whole = pd.api.types.is_numeric_dtype(column)
    texts = [unicodedata.normalize("NFKC", str(each)).strip().removesuffix(".0" * whole) for each in found]
    times = _labels(texts, whole) or _dates(texts) if texts else None
    if times is None:
        raise InputError("forecast-not-times", name=str(column.name))
    times.moments = np.append(times.moments, np.datetime64("NaT", "s"))[codes]
    return times


def are_periods(texts: list[str]) -> bool:
    try:
        read_times(pd.Series(texts))
    except InputError:
        return False
    return True


def _dates(texts: list[str]) -> Times | None:
    """Only forms that cannot be misread."""
    if all(re.match(r"\d{4}(?:[-/]\d\d?[-/]\d|\d{4}$)", text) for text in texts):
        forms = ["ISO8601"]
        texts = [re.sub(r"(:\d\d(?:\.\d+)?) ?(?:Z|[-+]\d\d:?\d\d)$", r"\1", text) for text in texts]
    else:
        forms = ["%b %Y", "%B %Y", "%b-%Y"]
        if len({text[-2:] for text in texts}) < 28:  # else Mar-24 may be a day
            forms.append("%b-%y")
    for form in forms:
        if not (dates := pd.to_datetime(texts, format=form, errors="coerce")).hasnans:
            return Times(dates.to_numpy(SECONDS))
    return None


def _labels(texts: list[str], whole: bool) -> Times | None:
    for months, pattern in _LABELS:
        matches = [match for text in texts if (match := re.fullmatch(pattern, text, re.IGNORECASE))]
        # Two digits alone are no year, and neither is 20241 a month.
        if len(matches) == len(texts) and not any(text.isdigit() and len(text) == 5 for text in texts):
            moments = np.array([_moment(match, months) for match in matches], SECONDS)
            form = min(matches, key=lambda match: int(match.groupdict().get("part", 0)))
            return Times(moments, _writer(form, months, whole), labelled=True)
    return None


def _moment(match: re.Match[str], months: int) -> np.datetime64:
    year, part = int(match["year"]), int(match.groupdict().get("part", 1))
    year += 2000 if year < 100 else 0
    if months:
        return np.datetime64(f"{year}-{(part - 1) * months + 1:02}")
    return np.datetime64(pd.Timestamp.fromisocalendar(year, 1, 1) + pd.Timedelta(weeks=part - 1))


def _writer(form: re.Match[str], months: int, whole: bool) -> Callable[[Moments], Any]:
    def label(moment: pd.Timestamp) -> str | int:
        year, part = (moment.year, (moment.month - 1) // months + 1) if months else moment.isocalendar()[:2]
        text = form.string
        for name in sorted(form.groupdict(), key=form.start, reverse=True):
            digits = str(year)[-len(form[name]) :] if name == "year" else str(part).zfill(len(form[name]))
            text = text[: form.start(name)] + digits + text[form.end(name) :]
        return int(text) if whole else text

    return lambda moments: pd.Index([label(moment) for moment in pd.DatetimeIndex(moments)])
