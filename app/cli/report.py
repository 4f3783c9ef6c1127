"""`dsstar report`: an open question becomes a cited report."""

import argparse
import asyncio
from pathlib import Path

from app.cli.inputs import RUN_FILE, question_from, read_knowledge
from app.cli.local import local_workspaces, perform_here
from app.cli.main import DONE, UNVERIFIED
from app.cli.outputs import Outputs
from app.cli.show import deliver
from app.data.workspaces import Workspaces
from app.settings import Settings


def main(args: argparse.Namespace, settings: Settings) -> int:
    outputs = Outputs(settings, *args.paths, args.knowledge, args.definitions, args.recipe)
    outputs.check(*(args.out / name for name in ("report.md", "report.html", RUN_FILE)))
    with local_workspaces(settings, long_lived=True) as workspaces:
        workspaces.start()
        status = asyncio.run(_report(args, settings, workspaces, outputs))
    return DONE if status == UNVERIFIED else status


async def _report(args: argparse.Namespace, settings: Settings, workspaces: Workspaces, outputs: Outputs) -> int:
    request = question_from(args, kind="report", knowledge=await read_knowledge(args.knowledge, workspaces, settings))
    run, workspace = await perform_here(request, args, settings, workspaces)
    outputs.protect(Path(file.path) for file in (await workspace.source.lake()).files if file.name in run.files)
    return deliver(run, workspace.runner.artifacts, args, outputs)
