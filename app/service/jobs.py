"""A request as it waits in the queue, and how a worker hands it to the analyst."""

import contextlib
import functools
import hashlib
import json
from dataclasses import dataclass
from typing import Any, Literal

from pydantic import BaseModel

from app.definitions.using import Agreed
from app.replay.needs import save
from app.runs.analyst import Analyst, Stored
from app.runs.request import check_request, needs_model
from app.service.budgets import Budget, Budgets, Meter
from app.service.data import Data, DataVersion
from app.service.journal import StoredJournal
from app.service.permissions import Caller
from app.service.telemetry import Telemetry
from app.service.worker import Done
from app.store.database import Connection
from app.store.errors import Unavailable
from app.store.runs import Lease
from executors.record import Event, Request
from workbench.source.learnt import Learnt


class Job(BaseModel):
    version: Literal[2] = 2
    request: Request
    source: DataVersion
    traceparent: str | None = None

    @classmethod
    def of(cls, lease: Lease) -> "Job":
        stored = json.loads(lease.job)
        return cls.model_validate(_from_version_1(stored, lease) if stored["version"] == 1 else stored)


def _from_version_1(job: dict[str, Any], lease: Lease) -> dict[str, Any]:
    """Its question has what was recalled mixed in. That is taken out, to be recalled when the run begins."""
    request = job.get("question", {}) | {f"max_{name}": most for name, most in job["budget"].items()}
    request |= {
        "kind": lease.kind,
        "query": lease.query,
        "way": "http",
        "dataset": lease.dataset,
        "reading": job["source"]["reading"],
        "knowledge": job.get("knowledge"),
        "remembered": [],
        "memory": bool(job.get("memory")),
        "training": job.get("wishes", {}),
    }
    return {"request": request, "source": job["source"], "traceparent": job["traceparent"]}


@dataclass(frozen=True)
class _Pinned(Learnt):
    journal: StoredJournal

    def get(self, subject: str) -> str | None:
        name = hashlib.sha256(subject.encode()).hexdigest()[:16]
        return self.journal.pinned(name, functools.partial(super().get, subject))


@dataclass
class Jobs:
    analyst: Analyst
    data: Data
    telemetry: Telemetry

    def __post_init__(self) -> None:
        self.budgets = Budgets(self.analyst.settings)

    async def check(self, owner: str, run_id: str, job: Job) -> None:
        """Before a run is accepted, so that a bad question or bad files are refused."""
        with self.data.workspace(owner, job.source, run_id) as workspace:
            async with self.data.turn_to_read(workspace):
                await check_request(job.request, workspace, self.analyst.settings)

    async def check_budget(self, owner: str, job: Job) -> None:
        """An approved question passes. Should its replay not do, the meter stops it before the first model call."""
        if needs_model(job.request) and (refusal := await self.data.database.read(self.budgets.refusal, owner)):
            agreed = await self._agreed(job)
            if not (agreed and agreed.approved_for(job.request)):
                raise refusal

    async def perform(self, lease: Lease, journal: StoredJournal) -> Done:
        """What the run spends is charged to its owner, however it ends."""
        database, job = self.data.database, Job.of(lease)
        budget = await database.insist(self._begin, lease)
        meter = Meter(self.budgets, database, lease.run, lease.owner, has_budget=budget != Budget())
        try:
            done = await self._perform(lease, job, journal, meter)
        except BaseException:
            with contextlib.suppress(Unavailable):
                await database.write(meter.charge)
            raise
        await database.insist(meter.charge)
        return done

    def _begin(self, connection: Connection, lease: Lease) -> Budget:
        if lease.dataset:  # its owner may have left a group while the run was queued
            self.data.permissions.decide(connection, Caller(lease.owner), "dataset", lease.dataset)
        return self.budgets.of(connection, lease.owner)

    async def _agreed(self, job: Job) -> Agreed | None:
        return await self.data.definitions.agreed(job.source.scope) if job.source.scope else None

    async def _perform(self, lease: Lease, job: Job, journal: StoredJournal, meter: Meter) -> Done:
        request, telemetry = job.request, self.telemetry
        memory = self.data.memory(lease.owner, request.dataset) if request.dataset else None
        agreed = await self._agreed(job)
        with (
            telemetry.run(lease.run, job.traceparent) as span,
            self.data.workspace(lease.owner, job.source, lease.run) as workspace,
        ):
            workspace.source.learnt = _Pinned(workspace.source.learnt.folder, journal, person=lease.owner)
            if workspace.source.places.databases:
                journal.start_afresh()

            def listen(event: Event) -> None:
                if error := event.output.get("error"):
                    event.output["error"] = self.data.without_paths(error)
                if journal.add(event):
                    telemetry.node(span, event)

            marks = job.source.hide_columns, job.source.show_columns
            stored = Stored(lease.run, lease.owner, journal, lease.seconds, *marks, budget=[meter])
            run = await self.analyst.perform(
                request, workspace, memory=memory, agreed=agreed, listener=listen, stored=stored
            )
            telemetry.finished(span, run)
            self.data.hide_paths(run)
            saved = await save(run, workspace, job.source.reading, request.format) if run.kind == "analysis" else None
        undo = functools.partial(memory.forget, run.id) if memory else None
        return Done(run, saved.model_dump_json() if saved else None, undo)
