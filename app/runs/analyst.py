"""The one way to perform a run. The command line, the service's workers and evaluation all hand a request to it."""

import asyncio
import contextlib
import functools
import inspect
import json
from collections.abc import AsyncIterator, Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol

from app.data.masks import mask_for
from app.data.workspaces import LOCAL, Workspaces
from app.definitions.using import Agreed
from app.models.choice import choose_model, profile_of
from app.models.embedded import EmbeddedModel
from app.runs.budget import Budget
from app.runs.memory import Memory
from app.runs.request import check_request, needs_model, notes_on, training_options
from app.settings import Settings
from app.store import ids
from executors.model import Model, NoModel
from executors.record import Event, Question, Request, Run
from executors.seams import Journal, Seams
from workbench.address import Place
from workbench.errors import SettingsError
from workbench.lake.lake import Lake
from workbench.runner.workspace import Workspace

if TYPE_CHECKING:
    from agent_framework import ChatMiddleware

    from app.models.hosted import HostedModel
    from workflows.run import Mode


class DurableJournal(Journal, Protocol):
    def pinned(self, subject: str, look_up: Callable[[], str | None]) -> str | None:
        """What `look_up` gave when the run first came here."""

    def waiting(self) -> contextlib.AbstractContextManager[object]:
        """Time that is not charged to the run."""


@dataclass(frozen=True)
class Stored:
    """A run of the service, which an earlier worker may have begun."""

    id: str
    owner: str
    journal: DurableJournal
    seconds: float  # that earlier workers spent on it
    hide_columns: Sequence[str]  # the marks of its data set
    show_columns: Sequence[str]
    budget: Sequence["ChatMiddleware"] = ()  # its owner's, beside the run's own


class Analyst:
    def __init__(self, settings: Settings, workspaces: Workspaces) -> None:
        self.settings = settings
        self.workspaces = workspaces

    @functools.cached_property
    def model(self) -> "HostedModel | EmbeddedModel":
        return choose_model(self.settings)

    async def prepare(self) -> None:
        """Download and load the embedded model, if that is the model."""
        if isinstance(self.model, EmbeddedModel):
            await self.model.load()

    async def preload(self) -> None:
        """Load the embedded model if that needs no download. `prepare` reports whatever goes wrong."""
        with contextlib.suppress(SettingsError):
            if profile_of(self.settings).small and isinstance(self.model, EmbeddedModel) and self.model.ready():
                await self.model.load()

    def local_memory(self, paths: Sequence[Place]) -> Memory:
        return Memory.of_paths(self.workspaces.folder(LOCAL), paths, self.settings.limits)

    async def perform(
        self,
        request: Request,
        workspace: Workspace,
        *,
        memory: Memory | None = None,
        agreed: Agreed | None = None,
        listener: Callable[[Event], None] | None = None,
        stored: Stored | None = None,
        mode: "Mode" = "dsstar",
        model: Model | None = None,
    ) -> Run:
        """Raises `InputError` for what cannot be asked or read. Any later error is in the run, as its `fault`.

        `memory` is the asker's own, and is used if the request allows it; what the team has `agreed` always is. For
        evaluation, `mode` chooses a baseline, and `model` takes the place of the one in the settings.
        """
        settings, journal = self.settings, stored.journal if stored else None
        lake = await check_request(request, workspace, settings)
        if agreed and (approved := await agreed.replayed(request, workspace)):
            return _named(approved, request, stored)
        memory = memory if request.memory and request.kind != "model" else None
        question, recalled = await asyncio.to_thread(_question, request, lake, memory, agreed, journal)
        budget = Budget.within(settings, request.max_seconds, request.max_tokens, request.max_cost)
        seconds = round(max(budget.seconds - (stored.seconds if stored else 0), 0.001), 3)
        async with self._turn(request, stored.owner if stored else LOCAL, journal):
            from app.runs.spending import Spending  # with the framework, which is imported while the model loads

            model = (model or self.model) if needs_model(request) else NoModel()
            typed = question.model_dump_json(exclude_defaults=True)
            mask = mask_for(settings, workspace, *_marks(request, stored), typed) if needs_model(request) else None
            budgets = [Spending(budget, settings), *(stored.budget if stored else ())]
            # A database's snapshot ends with its worker, so a recovered run on one makes its calls afresh.
            calls = None if workspace.source.places.databases else journal
            seams = Seams(model, workspace, listener, calls, budgets, mask=mask)
            run = await _run_graph(request, question, seams, mode, seconds)
        _named(run, request, stored)
        run.as_of = workspace.source.as_of
        run.usage.cost = settings.cost(run.usage.input_tokens, run.usage.output_tokens)
        run.notes = [*map(request.voice.say, notes_on(request)), *run.notes, *recalled]
        if memory:
            memory.remember(run, lake)
        return run

    async def close(self) -> None:
        self.workspaces.close()
        await self.close_model()

    async def close_model(self) -> None:
        if "model" in vars(self) and inspect.isawaitable(closing := self.model.close()):
            await closing

    @contextlib.asynccontextmanager
    async def _turn(self, request: Request, owner: str, journal: DurableJournal | None) -> AsyncIterator[None]:
        """Wait for the model to load, and for other trainings to end. Neither counts against the run's time."""
        async with contextlib.AsyncExitStack() as turn:
            with journal.waiting() if journal else contextlib.nullcontext():
                if needs_model(request):
                    await self.prepare()
                if request.kind == "model":
                    await turn.enter_async_context(self.workspaces.trainings.of(owner))
            yield


def _named(run: Run, request: Request, stored: Stored | None) -> Run:
    run.id = stored.id if stored else ids.new_id()
    run.name_request(request)
    return run


def _marks(request: Request, stored: Stored | None) -> tuple[list[str], list[str]]:
    """The columns to hide from a hosted model, and those to show it."""
    if stored is None:
        return request.hide_columns, request.show_columns
    return [*request.hide_columns, *stored.hide_columns], [*request.show_columns, *stored.show_columns]


def _question(
    request: Request, lake: Lake, memory: Memory | None, agreed: Agreed | None, journal: DurableJournal | None
) -> tuple[Question, list[str]]:
    """With what is agreed and remembered, and notes on that. A recovered run gets the same, whatever has changed."""
    question = Question(**{name: getattr(request, name) for name in Question.model_fields})
    if memory is None and agreed is None:
        return question, []

    def recall() -> str:
        informed, notes = agreed.inform(question) if agreed else (question, [])
        informed, remembered = memory.recall(informed, lake) if memory else (informed, [])
        return json.dumps([informed.model_dump(mode="json"), [*notes, *remembered]])

    informed, notes = json.loads(str(journal.pinned("memory", recall)) if journal else recall())
    return Question.model_validate(informed), notes


async def _run_graph(request: Request, question: Question, seams: Seams, mode: "Mode", seconds: float) -> Run:
    # Imported here, so that the files are read and the model is loaded while the framework is.
    if request.kind == "model":
        from workflows.modeling import run_training

        return await run_training(question, training_options(request), seams, seconds)
    if request.forecast:
        from workflows.forecasting import run_forecast

        return await run_forecast(request, seams, seconds)
    if request.kind == "report":
        from workflows.report import run_report

        return await run_report(question, seams, seconds)
    from workflows.run import run_analysis

    return await run_analysis(question, seams, mode, seconds)
