"""Puts each task of a suite to the product, and scores the run."""

from dataclasses import dataclass
from pathlib import Path

from app.evaluation.results import Scored
from app.evaluation.scoring import Scorer, failed_stage
from app.evaluation.suite import Task
from app.evaluation.waits import waits, waits_to_answer
from app.runs.analyst import Analyst
from executors.record import Effort, Request, Run
from workbench.errors import InputError, SettingsError
from workbench.messages.message import verbatim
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

    async def score(self, task: Task) -> Scored:
        """Raises `SettingsError` where no task could run, such as for a wrong key."""
        run = await self._run(task)
        if run.fault == "settings":
            raise SettingsError(verbatim(run.reasons[0]))
        fields, given = task.model_dump(), run.answer if task.format else run.value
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

    async def _run(self, task: Task) -> Run:
        request = Request(
            query=task.question, format=task.format, effort=self.effort, memory=self.memory, max_seconds=self.seconds
        )
        paths = [self.folder / name for name in task.files]
        workspace, memory = self.analyst.workspaces.open(paths), self.analyst.local_memory(paths)
        try:
            return await self.analyst.perform(request, workspace, memory=memory, mode=self.mode)
        except InputError as error:
            return Run(query=task.question, status="failed", fault="input", reasons=[request.voice.say(error.message)])
