"""What is set on a schedule, what each firing leaves, and when a cron is next due."""

from datetime import UTC, datetime
from typing import Annotated, Any, Literal
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from cronsim import CronSim, CronSimError
from pydantic import BaseModel, ConfigDict, Field

from executors.record import Status
from workbench.errors import InputError

Trigger = Literal["cron", "change", "stale", "request"]
Text = Annotated[str, Field(min_length=1, max_length=1_000)]


class Plan(BaseModel):
    """When an analysis is replayed, and who is told."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    cron: Text | None = Field(default=None, description="Five fields, as in `0 9 * * MON-FRI`")
    timezone: Text = Field(default="UTC", description="Of `cron`, such as Asia/Tokyo")
    on_change: bool = Field(default=False, description="Whenever the data changes")
    parameters: dict[str, Any] = {}
    expect: list[Text] = Field(default=[], max_length=50, description="Python conditions on `value`; they run confined")
    stale_after_hours: Annotated[float, Field(gt=0, le=1e6)] | None = Field(
        default=None, description="The data is stale once it has not changed for so long"
    )
    targets: list[Text] = Field(default=[], max_length=20, description="Names from `GET /v1/alert-targets`")
    paused: bool = False

    @property
    def watches(self) -> bool:
        return not self.paused and (self.on_change or self.stale_after_hours is not None)

    def zone(self) -> ZoneInfo:
        try:
            return ZoneInfo(self.timezone)
        except (ZoneInfoNotFoundError, ValueError, OSError):
            raise InputError("schedule-no-zone", zone=self.timezone) from None

    def due_after(self, now: float) -> float | None:
        """A time of day that summer time skips is due when the clock has jumped, and one that comes twice only once."""
        start = datetime.fromtimestamp(now, self.zone())
        if self.cron is None:
            return None
        try:
            times = CronSim(self.cron, start) if len(self.cron.split()) == 5 else iter(())
            due = next(time.timestamp() for time in times if time.timestamp() > now)
        except (CronSimError, StopIteration):
            raise InputError("schedule-no-cron", cron=self.cron) from None
        return None if self.paused else due


class StoredPlan(BaseModel):
    version: Literal[1] = 1
    plan: Plan


class Standing(BaseModel):
    """How things stood at the last firing."""

    version: Literal[1] = 1
    problems: list[str] = []
    data: str | None = None  # its version, or that of the result where it has none
    since: float | None = None  # when that last changed

    def is_stale(self, plan: Plan, now: float) -> bool:
        hours = plan.stale_after_hours
        return hours is not None and self.since is not None and now - self.since > hours * 3600


class Delivery(BaseModel):
    target: str
    status: Literal["pending", "delivered", "failed"]
    tries: int
    outcome: str = Field(description="Of the last try: an HTTP status, or the kind of error")


class Firing(BaseModel):
    id: str
    trigger: Trigger
    due: datetime = Field(description="The time of the cron, or when the change was seen")
    status: Status = "queued"
    as_of: datetime | None = None
    dataset: str | None = None
    version: int | None = Field(default=None, description="Of that data set")
    parameters: dict[str, Any] = {}
    answer: str = ""
    value: Any = Field(default=None, description="Null where it is larger than 64 kB; `answer` has its first rows")
    reasons: list[str] = []
    problems: list[str] = Field(
        default=[], description="`failed`, `unverified`, `stale`, and each `expect …` that broke"
    )
    alerts: list[Delivery] = []


class StoredFiring(BaseModel):
    version: Literal[1] = 1
    firing: Firing


class Notice(BaseModel):
    """What an alert says."""

    version: Literal[1] = 1
    event: Literal["alert", "recovery"]
    title: str
    lines: list[str]
    analysis: str
    schedule: str
    firing: str
    status: Status
    problems: list[str]
    as_of: datetime | None


def at(seconds: float) -> datetime:
    return datetime.fromtimestamp(seconds, UTC)
