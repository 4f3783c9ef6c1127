"""The product behind every way in: a model and the workspaces, ready to answer questions."""

import inspect
import uuid
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from app.data.workspaces import Workspaces
from app.models.choice import choose_model
from app.models.embedded import EmbeddedModel
from app.settings import Settings
from executors.record import Question, Run
from executors.seams import Seams
from workbench.errors import InputError
from workbench.limits import Limits
from workflows.report import run_report
from workflows.run import Mode, run_analysis


class Analyst:
    def __init__(self, settings: Settings, workspaces: Workspaces) -> None:
        self.settings = settings
        self.workspaces = workspaces
        self.model = choose_model(settings)

    async def prepare(self) -> None:
        """Download and load the embedded model, if that is the model. The first question does so otherwise."""
        if isinstance(self.model, EmbeddedModel):
            await self.model.load()

    async def ask(
        self, question: Question, paths: Sequence[Path], mode: Mode = "dsstar", seconds: float | None = None
    ) -> Run:
        """Raises `InputError` for a question that cannot be asked. Any later error is in the run, as its `fault`."""
        check_question(question, self.settings.limits)
        return await self.answer(question, self.seams(paths), mode, seconds)

    def seams(self, paths: Sequence[Path]) -> Seams:
        return Seams(self.model, self.workspaces.open(paths))

    async def answer(
        self, question: Question, seams: Seams, mode: Mode | Literal["report"] = "dsstar", seconds: float | None = None
    ) -> Run:
        """`ask`, for a caller that has checked the question and brings seams of its own."""
        if mode == "report":
            run = await run_report(question, seams, seconds)
        else:
            run = await run_analysis(question, seams, mode, seconds)
        run.id, run.usage.cost = uuid.uuid4().hex, self.settings.cost(run.usage.input_tokens, run.usage.output_tokens)
        return run

    async def close(self) -> None:
        self.workspaces.close()
        await self.close_model()

    async def close_model(self) -> None:
        if inspect.isawaitable(closing := self.model.close()):
            await closing


def check_question(question: Question, limits: Limits) -> None:
    if not question.query.strip():
        raise InputError("The question is empty. Say what you want to know about the files.")
    if question.script is not None and not question.script.strip():
        raise InputError("The script is empty. Write one that sets `result`, or leave it out.")
    for name, text, most in (
        ("question", question.asked, limits.max_question_chars),
        ("script", question.script or "", limits.max_knowledge_chars),
        ("format", question.format or "", limits.max_question_chars),
        ("knowledge", question.knowledge or "", limits.max_knowledge_chars),
    ):
        if len(text) > most:
            raise InputError(f"The {name} is over {most:,} characters. Give long text as one of the files.")
        if "\0" in text or text != text.encode(errors="replace").decode():
            raise InputError(f"The {name} is not valid text. Send it as UTF-8, with no NUL characters.")
