"""Puts each task of a suite to the product, and scores the run."""

import contextlib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from app.evaluation.results import Scored
from app.evaluation.rows import DECLINED, Rows, plain
from app.evaluation.scoring import Scorer, failed_stage
from app.evaluation.suite import ROWS, Task
from app.evaluation.waits import waits, waits_to_answer
from app.runs.analyst import Analyst
from app.runs.memory import Memory
from executors.record import Effort, Request, Run
from workbench.address import Address, Place
from workbench.errors import InputError, SettingsError
from workbench.messages.message import verbatim
from workbench.runner.workspace import Workspace
from workflows.run import Mode

GIVEN_CHARS = 2_000  # of an answer that is kept in the result file


@dataclass
class Harness:
    analyst: Analyst
    folder: Path  # the suite's
    scorer: Scorer
    mode: Mode
    effort: Effort
    seconds: float | None  # allowed for one task
    memory: bool
    databases: Mapping[str, Address]

    async def score(self, task: Task) -> Scored:
        """Raises `SettingsError` where no task could run, such as for a wrong key."""
        places: list[Place] = [self.folder / name for name in task.files]
        places += [self.databases[task.database]] if task.database else []
        workspace = self.analyst.workspaces.open(places)
        with contextlib.closing(workspace.source):
            if task.type == ROWS:
                task = task.model_copy(update={"answer": await _references(task, workspace)})
            run = await self._run(task, workspace, self.analyst.local_memory(places))
        if run.fault == "settings":
            raise SettingsError(verbatim(run.reasons[0]))
        fields, given = task.model_dump(), run.answer if task.format else run.value
        if task.type == ROWS and run.voice("run-declined", reason="").strip() in run.answer:
            given = DECLINED
        right = run.status != "failed" and bool(self.scorer(fields, given))
        others = [each.otherwise for each in run.assumptions if each.otherwise is not None]
        return Scored(
            id=task.id,
            question=task.question,
            expected=task.answer,
            given=given if len(str(given)) <= GIVEN_CHARS else str(given)[:GIVEN_CHARS],
            right=right,
            status=run.status,
            ran=run.status != "failed",
            stage=None if right else failed_stage(fields, run, self.scorer),
            reasons=run.reasons,
            code=run.code,
            usage=run.usage,
            waits_to_answer=waits_to_answer(run.trace),
            waits_to_verdict=waits(run.trace),
            assumptions=run.assumptions,
            right_otherwise=any(self.scorer(fields, other) for other in others),
        )

    async def _run(self, task: Task, workspace: Workspace, memory: Memory) -> Run:
        request = Request(
            query=task.question,
            format=task.format,
            knowledge=task.knowledge or None,
            effort=self.effort,
            memory=self.memory,
            max_seconds=self.seconds,
        )
        try:
            return await self.analyst.perform(request, workspace, memory=memory, mode=self.mode)
        except InputError as error:
            return Run(query=task.question, status="failed", fault="input", reasons=[request.voice.say(error.message)])


async def _references(task: Task, workspace: Workspace) -> list[Rows]:
    """In the snapshot that the run will see, since a reference may depend on the time."""
    await workspace.source.lake()
    assert workspace.source.places.databases
    references = []
    for statement in task.queries or []:
        try:
            rows = (await workspace.source.places.databases.sessions[0].query(statement)).rows
        except InputError as error:
            raise InputError("eval-bad-reference", id=task.id, cause=error.message) from None
        references.append([list(map(plain, row.values())) for row in rows.to_pylist()])
    return references
