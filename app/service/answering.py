"""The kind of run that answers a question: what is settled when it is accepted, and how a worker then does it."""

import functools
from typing import Literal

from pydantic import BaseModel

from app.analyst import Analyst
from app.budget import Budget, Budgeted
from app.replay.needs import save
from app.service.data import Data, Source
from app.service.journal import StoredJournal
from app.service.telemetry import Telemetry
from app.service.worker import Done
from app.store.runs import Lease
from executors.record import Event, Question
from executors.seams import Seams
from workbench.workspace import Workspace

KIND = "analysis"


class Job(BaseModel):
    """All that steers the run. A recovery must take the same path, whatever has been remembered since."""

    version: Literal[1] = 1
    question: Question
    source: Source
    budget: Budget
    memory: str | None = None  # the data set whose memory it uses and adds to
    notes: list[str] = []  # what it was given from there
    traceparent: str | None = None


class _Journaled(Workspace):
    def __init__(self, given: Workspace, journal: StoredJournal) -> None:
        super().__init__(given.bench, given.paths, given.options)
        self._journal = journal

    def kept_analysis(self, subject: str) -> str | None:
        return self._journal.pinned(functools.partial(super().kept_analysis, subject))


class Answering:
    def __init__(self, analyst: Analyst, data: Data, telemetry: Telemetry) -> None:
        self._analyst, self._data, self._telemetry = analyst, data, telemetry

    async def prepare(self, owner: str, run_id: str, job: Job) -> None:
        """Read the files, so that bad ones are refused before the run is accepted, and complete the job."""
        with self._data.workspace(owner, job.source, run_id) as workspace:
            async with self._data.turn_to_read(workspace):
                lake = await workspace.lake()
        if job.memory:
            job.question, job.notes = self._data.memory(owner, job.memory).recall(job.question, lake)

    async def perform(self, lease: Lease, journal: StoredJournal) -> Done:
        job, analyst, telemetry = Job.model_validate_json(lease.job), self._analyst, self._telemetry
        await analyst.prepare()
        with (
            telemetry.run(lease.run, job.traceparent) as span,
            self._data.workspace(lease.owner, job.source, lease.run) as given,
        ):
            workspace = _Journaled(given, journal)
            lake = await workspace.lake()

            def listen(event: Event) -> None:
                if error := event.output.get("error"):
                    event.output["error"] = self._data.without_paths(error)
                if journal.add(event):
                    telemetry.node(span, event)

            seams = Seams(analyst.model, workspace, listen, Budgeted(job.budget, analyst.settings, journal))
            seconds = round(max(job.budget.seconds - lease.seconds, 0.001), 3)
            run = await analyst.answer(job.question, seams, lease.run, seconds=seconds)
            telemetry.finished(span, run)
        self._data.hide_paths(run)
        run.notes += job.notes
        saved = save(run, lake, job.source.reading, job.question.format)
        done = Done(run, saved.model_dump_json() if saved else None)
        if job.memory:
            memory = self._data.memory(lease.owner, job.memory)
            memory.remember(run, lake)
            done.undo = lambda: memory.forget(run.id)
        return done
