"""Has a program written for each task, or takes a given one, and scores it as the benchmark does."""

import asyncio
import contextlib
import shutil
import tempfile
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from pathlib import Path

from agent_framework import ChatContext, ChatMiddleware

from app.evaluation.results import Program, Scored
from app.evaluation.science.judging import Judge
from app.evaluation.science.layout import DATASETS, ScienceTask
from app.evaluation.science.similarity import Similarity
from app.evaluation.science.trial import Verdict, try_program
from app.evaluation.scoring import Stage, failed_stage
from app.evaluation.waits import waits, waits_to_answer
from app.runs.analyst import Analyst
from app.runs.exports import program_of
from executors.model import Model
from executors.record import Effort, Request, Run, Usage
from workbench.checks.outputs import named_outputs
from workbench.errors import InputError, SettingsError
from workbench.messages.message import verbatim
from workbench.messages.voice import Voice
from workflows.run import Mode

TEMPERATURE = 0.6  # of the embedded model after the first attempt; it would otherwise write the same again


class _Sampling(ChatMiddleware):
    """A model that samples with a seed, where it can be steered."""

    def __init__(self, model: Model, seed: int) -> None:
        self.profile, self.client = model.profile, model.client
        self._model, self._seed = model, seed

    def middleware(self, role: str) -> list[ChatMiddleware]:
        return [self, *self._model.middleware(role)]

    async def process(self, context: ChatContext, call_next: Callable[[], Awaitable[None]]) -> None:
        steering = context.messages[-1].additional_properties.setdefault("steering", {})
        steering.update(temperature=TEMPERATURE, seed=self._seed)
        await call_next()


@dataclass
class ScienceHarness:
    analyst: Analyst
    root: Path
    mode: Mode
    effort: Effort
    seconds: float | None
    knowledge: bool
    attempts: int
    given: Path | None  # a folder of programs to score, in place of writing any
    written: Path  # where ours go
    judge: Judge | None  # of figures
    grader: Judge | None  # of rubrics
    similarity: Similarity | None
    voice: Voice

    async def score(self, task: ScienceTask) -> Scored:
        """The best of the attempts: by success, then valid execution, then similarity, then cost."""
        tried = [await self._attempt(task, number) for number in range(1 if self.given else self.attempts)]

        def merit(scored: Scored) -> tuple[float, ...]:
            usage, similarity = scored.usage, scored.program and scored.program.similarity
            return scored.right, scored.ran, similarity or 0, -(usage.cost or usage.input_tokens + usage.output_tokens)

        best = max(tried, key=merit)
        assert best.program
        best.program.attempts = [scored.right for scored in tried]
        if not self.given:
            self.written.mkdir(parents=True, exist_ok=True)
            (self.written / f"pred_{task.gold_program_name}").write_text(best.code, "utf-8")
        rubric = self.root / "benchmark/scoring_rubrics" / f"{Path(task.gold_program_name).stem}_rubric.json"
        if self.grader and rubric.exists():
            best.program.rubric = await self.grader.rubric(rubric, task.task_inst, best.code)
        return best

    async def _attempt(self, task: ScienceTask, number: int) -> Scored:
        with tempfile.TemporaryDirectory(prefix="dsstar-") as folder:
            program = Path(folder, f"pred_{Path(task.gold_program_name).name}")
            run = self._take(task, program) if self.given else await self._write(task, number, program)
            verdict = await try_program(self.analyst.workspaces.open([]).runner, self.root, task, program, self.judge)
            code = program.read_text("utf-8", "replace")
        similarity = None
        if self.similarity:
            gold = (self.root / "benchmark/gold_programs" / task.gold_program_name).read_text("utf-8")
            similarity = (
                1.0 if verdict.success else await asyncio.to_thread(self.similarity, task.task_inst, code, gold)
            )
        return Scored(
            id=task.id,
            question=task.task_inst,
            expected=task.output_fname,
            given=self.voice.say(verdict.log),
            right=bool(verdict.success),
            status=run.status,
            ran=verdict.ran,
            stage=_stage(verdict, run.model_copy(update={"code": code})),
            reasons=run.reasons,
            code=code,
            usage=run.usage,
            waits_to_answer=waits_to_answer(run.trace),
            waits_to_verdict=waits(run.trace),
            assumptions=run.assumptions,
            program=Program(scored=verdict.success is not None, domain=task.domain, similarity=similarity),
        )

    def _take(self, task: ScienceTask, program: Path) -> Run:
        assert self.given
        names = (f"pred_{task.gold_program_name}", task.gold_program_name)
        found = next((path for name in names if (path := self.given / name).is_file()), None)
        shutil.copyfile(found, program) if found else program.touch()
        reasons = [] if found else [self.voice("eval-no-program", name=names[0])]
        return Run(query=task.task_inst, status="unverified", reasons=reasons, usage=Usage())

    async def _write(self, task: ScienceTask, number: int, program: Path) -> Run:
        query, folder = task.task_inst, f"{DATASETS}/{task.files[0]}"
        if task.output_fname not in named_outputs(query):
            query += f' Save the result as "{task.output_fname}".'
        knowledge = task.domain_knowledge if self.knowledge else None
        request = Request(query=query, effort=self.effort, knowledge=knowledge, memory=False, max_seconds=self.seconds)
        workspace = self.analyst.workspaces.open([self.root / folder])
        model = _Sampling(self.analyst.model, number) if number else None
        run = await self.analyst.perform(request, workspace, mode=self.mode, model=model)
        if run.fault == "settings":
            raise SettingsError(verbatim(run.reasons[0]))
        text = run.code
        with contextlib.suppress(InputError, SyntaxError):  # the script as it is then fails, and is scored so
            if run.status == "failed":  # it should fail as a program for the same reason
                lake = await workspace.source.lake()
                run.tables = [name for name in lake.tables if name in run.code or name == lake.main_table]
            text = (await program_of(run, workspace, folder)).text()
        program.write_text(text, "utf-8")
        return run


def _stage(verdict: Verdict, run: Run) -> Stage | None:
    if verdict.environment:
        return "environment"
    if verdict.success is not False:
        return None
    if verdict.unwritten and not run.fault:
        return "formatting"
    return failed_stage({}, run.model_copy(update={"reasons": run.reasons or [str(verdict.log)]}), lambda *_: False)
