"""`dsstar report`: an open question becomes a cited report."""

import argparse
import asyncio

from app.benches import Benches
from app.cli.ask import run_question
from app.cli.inputs import read_options
from app.cli.main import DONE, UNVERIFIED
from app.cli.outputs import check_outputs
from app.settings import Settings
from workbench.workspace import Workspace


def main(args: argparse.Namespace, settings: Settings) -> int:
    names = ("report.md", "report.html", "run.json")
    check_outputs([args.out / name for name in names], [*args.paths, args.knowledge], args.out)
    benches = Benches(settings, long_lived=True)
    try:
        benches.start()
        workspace = Workspace(benches.of(), args.paths, read_options(args, settings))
        run = asyncio.run(run_question(args, settings, benches, workspace, report=True))
        from app.cli.show import deliver

        status = deliver(run, benches.of().artifacts, args)
        return DONE if status == UNVERIFIED else status
    finally:
        benches.close()
        benches.trim()
