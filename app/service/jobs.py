"""What runs of every kind share: what is settled when one is accepted, and the seams that a worker gives its graph."""

import functools
import hashlib
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Literal

from pydantic import BaseModel

from app.runs.analyst import Analyst
from app.runs.budget import Budget, Budgeted
from app.service.data import Data, DataVersion
from app.service.journal import StoredJournal
from app.service.telemetry import Telemetry
from app.store.runs import Lease
from executors.model import NoModel
from executors.record import Event, Run
from executors.seams import Seams
from workbench.lake.lake import Lake
from workbench.runner.workspace import Workspace
from workbench.source.learnt import Learnt


class Job(BaseModel):
    """All that steers the run. A recovery must take the same path, whatever has been remembered since."""

    version: Literal[1] = 1
    source: DataVersion
    budget: Budget
    traceparent: str | None = None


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

    async def read(self, owner: str, run_id: str, source: DataVersion) -> Lake:
        """Before a run is accepted, so that bad files are refused."""
        with self.data.workspace(owner, source, run_id) as workspace:
            async with self.data.turn_to_read(workspace):
                return await workspace.source.lake()

    async def perform(
        self,
        lease: Lease,
        journal: StoredJournal,
        job: Job,
        graph: Callable[[Seams, float], Awaitable[Run]],
        *,
        llm: bool = True,
    ) -> tuple[Run, Workspace]:
        """`graph` is given the seconds that the run has left."""
        analyst, telemetry = self.analyst, self.telemetry
        if llm:
            await analyst.prepare()
        with (
            telemetry.run(lease.run, job.traceparent) as span,
            self.data.workspace(lease.owner, job.source, lease.run) as workspace,
        ):
            workspace.source.learnt = _Pinned(workspace.source.learnt.folder, journal)
            await workspace.source.lake()

            def listen(event: Event) -> None:
                if error := event.output.get("error"):
                    event.output["error"] = self.data.without_paths(error)
                if journal.add(event):
                    telemetry.node(span, event)

            budgeted = Budgeted(job.budget, analyst.settings, journal)
            seams = Seams(analyst.model if llm else NoModel(), workspace, listen, budgeted)
            run = await graph(seams, round(max(job.budget.seconds - lease.seconds, 0.001), 3))
            run.id, run.usage.cost = lease.run, analyst.settings.cost(run.usage.input_tokens, run.usage.output_tokens)
            telemetry.finished(span, run)
        self.data.hide_paths(run)
        return run, workspace
