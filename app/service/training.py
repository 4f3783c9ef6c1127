"""The kind of run that builds a prediction model. The model is that run's artifacts."""

from typing import Any

import msgspec

from app.service.jobs import Job, Jobs
from app.service.journal import StoredJournal
from app.service.worker import Done
from app.store.runs import Lease
from executors.record import Run
from executors.seams import Seams
from workbench.modeling.records import TrainingOptions
from workflows.modeling import run_training


class Training(Job):
    wishes: dict[str, Any]


async def train(jobs: Jobs, lease: Lease, journal: StoredJournal) -> Done:
    job = Training.model_validate_json(lease.job)
    wishes = msgspec.convert(job.wishes, TrainingOptions)

    async def graph(seams: Seams, seconds: float) -> Run:
        async with jobs.analyst.workspaces.training:
            return await run_training(wishes, seams, seconds=seconds)

    run, _ = await jobs.perform(lease, journal, job, graph, llm=wishes.llm)
    return Done(run)
