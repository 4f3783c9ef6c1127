"""Keeps schedules, and puts a firing on the queue when one is due.

Every server looks. The transaction that moves a schedule on also stores and enqueues its firing, and only one such
can succeed, so a firing happens once however many servers there are and whenever they stop.
"""

import contextlib
import logging
import time
from dataclasses import dataclass
from datetime import datetime

from app.replay.expectations import check_syntax
from app.replay.parameters import declared, settled
from app.service.queue import Queue
from app.service.replays import saved_in
from app.service.schedules.firings import Firings
from app.service.schedules.records import Firing, Plan, Standing, StoredFiring, StoredPlan, Trigger, at
from app.store import analyses, datasets, ids, schedules
from app.store.analyses import Kept
from app.store.database import Connection, Database, lock
from app.store.errors import Conflict
from app.store.schedules import Row
from workbench.errors import InputError
from workbench.limits import Limits
from workbench.messages.message import listed

FIRING = "firing-"  # begins the name of one on the queue
UNKNOWN, UNREADABLE = "unknown", "unreadable"  # in place of a version: of a database, and of data that is gone

log = logging.getLogger(__name__)


@dataclass
class Schedules:
    limits: Limits
    database: Database
    queue: Queue
    firings: Firings

    async def create(self, kept: Kept, plan: Plan) -> Row:
        """Raises `InputError` for a plan that could never fire, or that names what is not there."""
        row = await self._planned(Row(ids.new_id(), kept.owner, kept.id, "", None, None, 0, "{}"), kept, plan)

        def store(connection: Connection) -> None:
            lock(connection, kept.owner)
            analyses.find(connection, kept.owner, kept.id)
            if schedules.count(connection, kept.owner) >= self.limits.max_schedules:
                raise Conflict("schedule-too-many", most=self.limits.max_schedules)
            schedules.insert(connection, row)

        await self.database.write(store)
        return row

    async def change(self, row: Row, kept: Kept, plan: Plan) -> Row:
        planned = await self._planned(row, kept, plan)

        def store(connection: Connection) -> Row:
            now = schedules.find(connection, row.id, locked=True)  # it may have fired meanwhile
            new = now._replace(body=planned.body, due=planned.due, seen=planned.seen and (now.seen or planned.seen))
            new = new if now.seen else new._replace(alerted=planned.alerted)
            schedules.advance(connection, new)
            return new

        return await self.database.write(store)

    async def fire_now(self, row: Row) -> Firing:
        """Or the firing that is under way."""

        def fire(connection: Connection) -> Firing:
            now = schedules.find(connection, row.id, locked=True)
            self._fire(connection, now, "request", time.time())
            return StoredFiring.model_validate_json(schedules.firings(connection, row.id, None, 1)[0]).firing

        firing = await self.database.write(fire)
        self.queue.wake()
        return firing

    async def tick(self) -> None:
        """Fire each cron that is due. Of the times that passed while no server ran, only the first is made up for."""
        now = time.time()
        for row in await self.database.read(schedules.due, now):
            await self._enqueue(row._replace(due=plan_of(row).due_after(now)), "cron", row.due or now)

    async def watch(self) -> None:
        """Fire each schedule whose data has changed or gone stale."""
        versions: dict[tuple[str, str | None], str | None] = {}
        for row in await self.database.read(schedules.watching):
            with contextlib.suppress(InputError):  # deleted meanwhile
                kept = await self.database.read(analyses.find, row.owner, row.analysis)
                if (kept.owner, kept.dataset) not in versions:
                    versions[kept.owner, kept.dataset] = await self._version(kept)
                version, standing = versions[kept.owner, kept.dataset], Standing.model_validate_json(row.alerted)
                if version and version != row.seen:
                    await self._enqueue(row._replace(seen=version), "change", time.time())
                elif standing.is_stale(plan_of(row), time.time()) and "stale" not in standing.problems:
                    await self._enqueue(row, "stale", time.time())

    async def _enqueue(self, row: Row, trigger: Trigger, due: float) -> None:
        await self.database.write(self._fire, row, trigger, due)
        self.queue.wake()

    def _fire(self, connection: Connection, row: Row, trigger: Trigger, due: float) -> None:
        """While one firing is under way the next waits, so that slow ones never pile up."""
        for body in schedules.firings(connection, row.id, None, 1):
            last = StoredFiring.model_validate_json(body).firing
            if last.status == "queued" and time.time() - ids.created(last.id).timestamp() < self.limits.run_timeout:
                return
        if schedules.advance(connection, row):
            firing = Firing(id=ids.new_id(), trigger=trigger, due=at(due))
            body = StoredFiring(firing=firing).model_dump_json()
            schedules.add_firing(connection, firing.id, row.id, body, self.limits.kept_firings)
            self.queue.add(connection, FIRING + firing.id, f"{row.owner} schedules")  # they wait for no question

    async def _version(self, kept: Kept) -> str | None:
        """None if it cannot be told just now."""
        try:
            source = await self.firings.data.of_dataset(kept.owner, kept.dataset or "")
            return await self.firings.replays.version(kept.owner, source) or UNKNOWN
        except InputError:
            return UNREADABLE
        except Exception as error:  # the other schedules must still be looked at
            log.warning("A schedule's data was not reached", extra={"analysis": kept.id, "error": type(error).__name__})
            return None

    async def _planned(self, row: Row, kept: Kept, plan: Plan) -> Row:
        now = time.time()
        row = row._replace(body=StoredPlan(plan=plan).model_dump_json(), due=plan.due_after(now), seen=None)
        if plan.cron is None and not plan.on_change:
            raise InputError("schedule-never")
        check_syntax(plan.expect)
        settled(declared(saved_in(kept)), plan.parameters, datetime.now(plan.zone()).date())
        if plan.paused:  # always possible, even where its data or its target is gone
            return row
        known = self.firings.alerts.targets(kept.owner)
        for target in set(plan.targets) - known.keys():
            code = "schedule-no-target" if known else "schedule-no-targets"
            raise InputError(code, name=target, known=listed(known, len(known)))
        if kept.dataset is None:
            raise InputError("replay-no-dataset")
        source = await self.firings.data.of_dataset(kept.owner, kept.dataset)
        if not plan.watches:
            return row
        version = await self.firings.replays.version(kept.owner, source)
        if version is None and plan.on_change:
            raise InputError("schedule-no-version")
        if source.number:
            stored = await self.database.read(datasets.find, str(source.owner), kept.dataset, source.number)
            now = ids.created(stored.id).timestamp()
        standing = Standing.model_validate_json(row.alerted)
        standing.data, standing.since = source.digest or version, now
        return row._replace(seen=version or UNKNOWN, alerted=standing.model_dump_json())


def plan_of(row: Row) -> Plan:
    return StoredPlan.model_validate_json(row.body).plan
