"""The rows that a forecast can use, and what was said of those that it cannot."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from workbench.errors import InputError
from workbench.forecasting.calendars import Numbers
from workbench.forecasting.estimates import Floats
from workbench.forecasting.options import ForecastOptions
from workbench.forecasting.times import Moments, Times, read_times
from workbench.messages.message import Message, listed, message

STRAY_SHARE = 0.02


@dataclass
class Account:
    """What was decided on the way. A doubt quotes no cell, since a model may be told it."""

    remarks: list[Message] = field(default_factory=list)
    doubts: list[Message] = field(default_factory=list)


@dataclass
class Rows:
    times: Times
    moments: Moments
    values: Floats  # NaN where the cell is empty
    series: Numbers  # each row's place in `keys`
    keys: pd.DataFrame  # the `by` columns of each series


def read_rows(table: pd.DataFrame, options: ForecastOptions, account: Account) -> Rows:
    for name in (options.time, options.target, *options.by):
        if list(table.columns).count(name) != 1:
            raise InputError("forecast-no-column", name=name, names=listed(map(repr, table.columns), 30))
    if table.empty:
        raise InputError("forecast-no-rows")
    times, values = read_times(table[options.time]), _values(table[options.target], options, account)
    kept = ~np.isnat(times.moments)
    if untimed := int((~kept & ~np.isnan(values)).sum()):
        account.remarks.append(message("forecast-untimed", count=untimed, name=options.time))
    if options.until:
        kept &= times.moments < _end_of(options.until)
    filled = kept & ~np.isnan(values)
    if not filled.any():
        raise InputError("forecast-no-rows")
    kept &= times.moments <= times.moments[filled].max()  # a sheet may list the months to come
    if strays := int((filled & (stray := _strays(times.moments, filled))).sum()):
        account.doubts.append(message("forecast-strays", count=strays, name=options.time))
        kept &= ~stray
    if options.by:
        groups = table.loc[kept, options.by].groupby(options.by, dropna=False, observed=True)
        series, keys = groups.ngroup().to_numpy(), groups.size().index.to_frame(index=False)
    else:
        series, keys = np.zeros(kept.sum(), np.int64), pd.DataFrame(index=[0])
    return Rows(times, times.moments[kept], values[kept], series, keys)


def _values(column: pd.Series, options: ForecastOptions, account: Account) -> Floats:
    if options.how == "count":
        return np.asarray(column.notna(), float)
    if pd.api.types.is_datetime64_any_dtype(column):
        raise InputError("forecast-not-numbers", name=options.target)
    values = pd.to_numeric(column, errors="coerce").to_numpy(float, na_value=np.nan)
    values = np.where(np.isfinite(values), values, np.nan)
    unread = int((np.isnan(values) & column.notna().to_numpy()).sum())
    if unread > column.count() / 4:
        raise InputError("forecast-not-numbers", name=options.target)
    if unread:
        account.doubts.append(message("forecast-unread", count=unread, name=options.target))
    return values


def _end_of(until: str) -> np.datetime64:
    """The first moment after a day, a month or a year."""
    try:
        return np.datetime64(str(until).replace("/", "-")) + 1
    except ValueError:
        raise InputError("forecast-until") from None


def _strays(moments: Moments, filled: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """A few dates far from all the others, such as 1900-01-01 or a mistyped year."""
    distinct = np.unique(moments[filled])
    few = max(int(len(distinct) * STRAY_SHARE), 1)
    if len(distinct) < 12:
        return np.zeros(len(moments), bool)
    reach = max(distinct[-1 - few] - distinct[few], np.timedelta64(366, "D"))
    jumps = np.flatnonzero(np.diff(distinct) > reach)
    first = max((distinct[place + 1] for place in jumps if place < few), default=distinct[0])
    last = min((distinct[place] for place in jumps if place >= len(distinct) - 1 - few), default=distinct[-1])
    return np.asarray((moments < first) | (moments > last))
