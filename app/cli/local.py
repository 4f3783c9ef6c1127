"""Performing a request in this process, as `ask`, `report` and `train` do."""

import argparse
import asyncio
import contextlib
import importlib
from collections.abc import Iterator
from typing import TYPE_CHECKING

from app.cli.inputs import options_for
from app.cli.terminal import voice_of
from app.data.workspaces import Workspaces
from app.models.choice import profile_of
from app.settings import Settings
from executors.record import Request, Run
from workbench.address import paths_among

if TYPE_CHECKING:
    from workbench.runner.workspace import Workspace


@contextlib.contextmanager
def local_workspaces(settings: Settings, *, long_lived: bool = False) -> Iterator[Workspaces]:
    workspaces = Workspaces(settings, long_lived=long_lived)
    try:
        yield workspaces
    finally:
        workspaces.close()
        workspaces.trim()


async def perform_here(
    request: Request, args: argparse.Namespace, settings: Settings, workspaces: Workspaces
) -> tuple[Run, "Workspace"]:
    from app.cli.progress import Progress, TrainingProgress
    from app.definitions import file
    from app.runs.analyst import Analyst
    from app.runs.request import check_request, needs_model

    analyst, voice = Analyst(settings, workspaces), voice_of(args)
    agreed = file.read(args.definitions, settings.limits) if vars(args).get("definitions") else None
    workspace = workspaces.open(args.paths, options_for(request.whole_reading, settings))
    worth_loading = needs_model(request) and all(path.exists() for path in paths_among(args.paths))
    loading = asyncio.create_task(analyst.preload()) if worth_loading else None
    importing = asyncio.create_task(asyncio.to_thread(_import_framework, settings)) if worth_loading else None
    try:
        await check_request(request, workspace, settings)  # bad input ends here, before a model is downloaded
        if request.kind == "analysis":
            workspaces.scripts.start()  # no sooner, since importing pandas would take a core from the reader
        if importing:
            await importing
        if needs_model(request):
            await analyst.prepare()  # a download has a display of its own
        with TrainingProgress(voice, args.budget) if request.kind == "model" else Progress(voice) as progress:
            memory = analyst.local_memory(args.paths)
            run = await analyst.perform(request, workspace, memory=memory, agreed=agreed, listener=progress.show)
            return run, workspace
    finally:
        for task in filter(None, (loading, importing)):
            task.cancel()
        await analyst.close_model()


def _import_framework(settings: Settings) -> None:
    """This takes as long as reading tens of megabytes, so it is done meanwhile."""
    importlib.import_module("workflows.run")
    if not profile_of(settings).small:
        importlib.import_module("app.models.hosted")
