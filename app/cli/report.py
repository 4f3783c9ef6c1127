"""`dsstar report`: an open question becomes a cited report."""

import argparse
import asyncio

from app.cli.ask import run_question
from app.cli.inputs import read_options
from app.cli.main import DONE, UNVERIFIED
from app.cli.outputs import check_outputs
from app.data.workspaces import Workspaces
from app.settings import Settings


def main(args: argparse.Namespace, settings: Settings) -> int:
    names = ("report.md", "report.html", "run.json")
    check_outputs([args.out / name for name in names], [*args.paths, args.knowledge], args.out)
    workspaces = Workspaces(settings, long_lived=True)
    try:
        workspaces.start()
        workspace = workspaces.open(args.paths, read_options(args, settings))
        run = asyncio.run(run_question(args, settings, workspaces, workspace, report=True))
        from app.cli.show import deliver

        status = deliver(run, workspaces.open([]).runner.artifacts, args)
        return DONE if status == UNVERIFIED else status
    finally:
        workspaces.close()
        workspaces.trim()
