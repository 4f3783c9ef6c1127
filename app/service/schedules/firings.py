"""One firing: the replay, what is wrong with it, and whether that is news."""

import asyncio
import logging
import time
from dataclasses import dataclass
from datetime import datetime

import msgspec

from app.data.workspaces import Workspaces
from app.replay.expectations import CHECK, expect_confined
from app.replay.parameters import declared, settled
from app.service.data import Data
from app.service.replays import Replays, saved_in
from app.service.runs import Runs
from app.service.schedules.alerts import Alerts
from app.service.schedules.records import Firing, Notice, Plan, Standing, StoredFiring, StoredPlan, at
from app.store import analyses, schedules
from app.store.analyses import Kept
from app.store.database import Connection, Database
from app.store.documents import json_of
from app.store.errors import NotFound, Unavailable
from executors.record import Run
from workbench.errors import DSStarError
from workbench.messages.message import message
from workbench.messages.voice import Voice

MOST_VALUE_BYTES = 64_000
MOST_LINES, MOST_CHARS = 8, 400  # of an alert; Teams takes 28 kB in all
RETRY_SECONDS = 1

log = logging.getLogger(__name__)


@dataclass
class _Seen:
    run: Run
    version: str | None = None  # of the data
    content: str | None = None  # changes whenever the data does, or else the result
    lost_access: bool = False


@dataclass
class Firings:
    database: Database
    data: Data
    replays: Replays
    alerts: Alerts
    runs: Runs
    workspaces: Workspaces

    async def perform(self, firing: str) -> None:
        """The queue may hand it out again after a crash; only the first to finish leaves anything."""
        while True:
            try:
                schedule, _ = await self.database.read(schedules.firing, firing)
                row = await self.database.read(schedules.find, schedule)
                kept = await self.database.read(analyses.find, row.owner, row.analysis)
                seen = await self._replay(kept, StoredPlan.model_validate_json(row.body).plan)
                if self.runs.closing and seen.run.status == "failed":
                    await asyncio.Future()  # the shutdown may be the cause, so it stays in the queue
                await self.database.insist(self._finish, firing, kept, seen)
                return
            except NotFound:  # deleted meanwhile
                return
            except Unavailable:
                await asyncio.sleep(RETRY_SECONDS)

    async def _replay(self, kept: Kept, plan: Plan) -> _Seen:
        saved = saved_in(kept)
        voice, seen = Voice.of(saved.question, "http"), _Seen(Run(query=saved.question, status="failed"))
        try:
            source = await self.data.of_dataset(kept.owner, kept.dataset or "")
        except NotFound:
            seen.run.reasons, seen.lost_access = [voice("schedule-lost-data")], True
            return seen
        seen.run.dataset, seen.run.version = kept.dataset, source.number
        try:
            seen.version = await self.replays.version(kept.owner, source)
            seen.content = source.digest or seen.version  # the same files, uploaded again, are no fresher
            values = settled(declared(saved), plan.parameters, datetime.now(plan.zone()).date())
            replayed = await self.replays.get(kept, values, version=source.number, timezone=plan.timezone)
            seen.run, seen.content = await replayed.run(), seen.content or replayed.etag
            await expect_confined(seen.run, plan.expect, self.workspaces.readers, self.workspaces.scratch)
        except DSStarError as error:
            if error.message.code == "service-no-database":  # our own, which is no news of the data
                raise
            seen.run.status, seen.run.reasons = "failed", [self.data.without_paths(voice.say(error.message))]
        except Exception as error:  # whatever it is, the targets must hear of it
            log.error("A firing failed", extra={"analysis": kept.id, "error": type(error).__name__})
            seen.run.status, seen.run.reasons = "failed", [voice("schedule-broke", error=type(error).__name__)]
        return seen

    def _finish(self, connection: Connection, identity: str, kept: Kept, seen: _Seen) -> None:
        row = schedules.find(connection, schedules.firing(connection, identity)[0], locked=True)
        firing = StoredFiring.model_validate_json(schedules.firing(connection, identity)[1]).firing
        if firing.status != "queued":
            return
        plan, before = StoredPlan.model_validate_json(row.body).plan, Standing.model_validate_json(row.alerted)
        run, now, standing = seen.run, time.time(), before.model_copy()
        if seen.content and seen.content != before.data:
            standing.data, standing.since = seen.content, run.as_of.timestamp() if run.version and run.as_of else now
        standing.problems = _problems(run) + (["stale"] if standing.is_stale(plan, now) else [])
        firing = _ended(firing, run, standing)
        if not schedules.end_firing(
            connection, identity, json_of(StoredFiring(firing=firing)), run.dataset, run.version
        ):
            return
        if standing.problems != before.problems:
            notice, known = json_of(_notice(kept, row.id, plan, firing, run.voice)), self.alerts.targets(row.owner)
            for target in plan.targets:
                schedules.add_alert(connection, identity, known.get(target, f"{row.owner}/{target}"), notice, now)
        row = row._replace(alerted=standing.model_dump_json(), seen=row.seen and (seen.version or row.seen))
        if seen.lost_access:
            paused = StoredPlan(plan=plan.model_copy(update={"paused": True}))
            row = row._replace(body=paused.model_dump_json(), due=None, seen=None)
        schedules.advance(connection, row)


def _problems(run: Run) -> list[str]:
    """That an analysis was unverified when it was saved is no news."""
    failed = [check.name for check in run.checks if not check.passed]
    broken = [name for name in failed if name.startswith(CHECK)]
    if run.status == "failed" and not broken:
        return ["failed"]
    return broken + (["unverified"] if set(failed) - {"saved", *broken} else [])


def _ended(firing: Firing, run: Run, standing: Standing) -> Firing:
    fields = {name: getattr(run, name) for name in ("status", "as_of", "dataset", "version", "parameters", "reasons")}
    if "stale" in standing.problems:
        since = at(standing.since or 0).strftime("%Y-%m-%d %H:%M UTC")
        fields["reasons"] = [run.voice("schedule-stale", since=since), *run.reasons]
    is_small = len(msgspec.json.encode(run.value)) <= MOST_VALUE_BYTES
    result = {"answer": run.answer[:MOST_VALUE_BYTES], "value": run.value if is_small else None}
    return firing.model_copy(update=fields | result | {"problems": standing.problems})


def _notice(kept: Kept, schedule: str, plan: Plan, firing: Firing, voice: Voice) -> Notice:
    lines = firing.reasons[:MOST_LINES] if firing.problems else []
    if firing.answer and "failed" not in firing.problems:
        lines.append(voice("replay-summary-answer", text=firing.answer))
    if firing.as_of:
        lines.append(voice("schedule-as-of", time=firing.as_of.astimezone(plan.zone()).strftime("%Y-%m-%d %H:%M %Z")))
    return Notice(
        event="alert" if firing.problems else "recovery",
        title=voice.say(message("schedule-alert" if firing.problems else "schedule-recovery", name=kept.name)),
        lines=[line if len(line) <= MOST_CHARS else f"{line[:MOST_CHARS]}…" for line in lines],
        analysis=kept.id,
        schedule=schedule,
        firing=firing.id,
        status=firing.status,
        problems=[problem[:MOST_CHARS] for problem in firing.problems[:MOST_LINES]],
        as_of=firing.as_of,
    )
