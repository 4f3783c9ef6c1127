"""What a caller may say of a forecast. The main process imports this too, so it needs no library."""

from dataclasses import dataclass, field
from typing import Literal, get_args

from workbench.errors import InputError

Every = Literal["hour", "day", "business_day", "week", "month", "quarter", "year"]
How = Literal["sum", "mean", "last", "count"]
Gaps = Literal["zero", "missing"]

COLUMNS = ("forecast", "lower", "upper")
FORECAST_FILE = "forecast.csv"
MOST_HORIZON = 1_000


@dataclass
class ForecastOptions:
    time: str
    target: str
    horizon: int
    by: list[str] = field(default_factory=list)
    every: Every | None = None  # by default, as often as the rows come
    how: How = "sum"  # of the rows in one period
    gaps: Gaps | None = None  # what a period with no row is
    until: str | None = None  # the last day of the history

    def check(self) -> None:
        """What can be refused without the rows."""
        if not 1 <= self.horizon <= MOST_HORIZON:
            raise InputError("forecast-horizon", most=MOST_HORIZON)
        for name, choices in (("every", get_args(Every)), ("how", get_args(How)), ("gaps", get_args(Gaps))):
            if getattr(self, name) not in (None, *choices):
                raise InputError("forecast-choice", name=name, choices=choices)
        names = [self.time, *self.by, *COLUMNS]
        if twice := next((name for name in names if names.count(name) > 1), None):
            raise InputError("forecast-column-twice", name=twice)
        if self.how != "count" and self.target in (self.time, *self.by):
            raise InputError("forecast-column-twice", name=self.target)
