"""Dates that stand for "never" or "not known", such as 9999-12-31. No mean or latest date should count them."""

from datetime import date

import pyarrow as pa
import pyarrow.compute as pc

_PER_SECOND = {"s": 1, "ms": 10**3, "us": 10**6, "ns": 10**9}


def day_number(year: int, month: int, day: int) -> int:
    return (date(year, month, day) - date(1970, 1, 1)).days


_ORDINARY = day_number(1970, 1, 2), day_number(2099, 1, 1)
_BEFORE_TIME, _AFTER_TIME = day_number(1, 1, 2), day_number(9000, 1, 1)
_NEVER = day_number(2999, 12, 31), day_number(3000, 1, 1), day_number(4712, 12, 31)
# Programs write these for no date, but they are real days too.
_SUSPECTS = [day_number(*day) for day in ((1753, 1, 1), (1899, 12, 30), (1900, 1, 1), (1970, 1, 1))]
_ANCIENT = day_number(1000, 1, 1)
_FAR_DAYS = 25 * 365


def without_placeholders(moments: pa.Array, more: list[date]) -> tuple[pa.Array, tuple[int, int] | None, str | None]:
    """The timestamps without placeholders or `more` days, their first and last day, and a suspect far from all."""
    ticks, per_day = moments.view(pa.int64()), 86_400 * _PER_SECOND[moments.type.unit]
    span = _span(ticks, per_day)
    if span is None or (_ORDINARY[0] <= span[0] <= span[1] <= _ORDINARY[1] and not more):
        return moments, span, None
    days = pc.floor(pc.divide(ticks.cast(pa.float64(), safe=False), per_day)).cast(pa.int64())
    beyond = pc.or_(pc.less_equal(days, _BEFORE_TIME), pc.greater_equal(days, _AFTER_TIME))
    listed = [*_NEVER, *(day_number(day.year, day.month, day.day) for day in more)]
    never = pc.or_(beyond, pc.is_in(days, pa.array(listed)))
    days = pc.if_else(never, None, days)
    span = _span(days, 1)
    remote = pc.or_(pc.less(days, _ANCIENT), pc.greater(days, _ORDINARY[1]))
    others = _span(days.filter(pc.invert(pc.or_(remote, pc.is_in(days, pa.array(_SUSPECTS))))), 1)
    far = [end for end, other in zip(span or (), others or (), strict=False) if abs(end - other) > _FAR_DAYS]
    suspect = date.fromordinal(far[0] + date(1970, 1, 1).toordinal()).isoformat() if far else None
    return pc.if_else(never, pa.scalar(None, moments.type), moments), span, suspect


def _span(ticks: pa.Array, per_day: int) -> tuple[int, int] | None:
    least, greatest = (end.as_py() for end in pc.min_max(ticks).values())
    return None if least is None else (least // per_day, greatest // per_day)
