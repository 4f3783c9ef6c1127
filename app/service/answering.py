"""The kinds of run that start from a question: an answer, and a report."""

import functools

from pydantic import Field

from app.replay.needs import save
from app.service.jobs import Job, Jobs
from app.service.journal import StoredJournal
from app.service.worker import Done
from app.store.runs import Lease
from executors.record import Question, Run
from executors.seams import Seams
from workflows.report import run_report
from workflows.run import run_analysis


class Asking(Job):
    question: Question
    knowledge: str | None = None  # the caller's own, without the data set's notes
    memory: str | None = None  # the data set whose memory it uses and adds to
    notes: list[str] = Field(default=[])  # what it was given from there


async def prepare(jobs: Jobs, owner: str, run_id: str, job: Asking) -> None:
    lake = await jobs.read(owner, run_id, job.source)
    if job.memory:
        job.question, job.notes = jobs.data.memory(owner, job.memory).recall(job.question, lake)


async def answer(jobs: Jobs, lease: Lease, journal: StoredJournal) -> Done:
    job = Asking.model_validate_json(lease.job)

    async def graph(seams: Seams, seconds: float) -> Run:
        return await run_analysis(job.question, seams, seconds=seconds)

    run, workspace = await jobs.perform(lease, journal, job, graph)
    run.notes, run.knowledge = run.notes + job.notes, job.knowledge
    saved = await save(run, workspace, job.source.reading, job.question.format)
    done = Done(run, saved.model_dump_json() if saved else None)
    if job.memory:
        memory = jobs.data.memory(lease.owner, job.memory)
        memory.remember(run, await workspace.source.lake())
        done.undo = lambda: memory.forget(run.id)
    return done


async def report(jobs: Jobs, lease: Lease, journal: StoredJournal) -> Done:
    job = Asking.model_validate_json(lease.job)
    run, _ = await jobs.perform(lease, journal, job, functools.partial(run_report, job.question))
    run.notes += job.notes
    return Done(run)
