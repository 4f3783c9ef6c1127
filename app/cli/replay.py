"""`dsstar replay`: a saved analysis on new data, with no model."""

import argparse
import asyncio

from app.cli.outputs import check_outputs
from app.data.workspaces import Workspaces
from app.settings import Settings
from executors.record import Check, Run
from workbench.errors import InputError


def main(args: argparse.Namespace, settings: Settings) -> int:
    check_outputs([args.junit, args.markdown], [args.analysis, *args.paths], args.out)
    workspaces = Workspaces(settings)
    try:
        workspaces.scripts.start()  # it imports pandas while the files are read
        from app.cli.show import deliver
        from app.replay import expectations
        from app.replay.run import replay
        from app.replay.saved import Reading, read_saved

        conditions, saved = expectations.compiled(args.expect), read_saved(args.analysis)
        reading = Reading.model_validate(args, from_attributes=True)
        try:
            run = asyncio.run(replay(saved, workspaces.open(args.paths), reading, "cli"))
        except InputError as error:
            # CI shows the summaries, and must not show the last good one.
            unfit = Check(name="inputs", passed=False, detail=str(error))
            _summarise(Run(query=saved.question, status="failed", checks=[unfit], reasons=[str(error)]), args)
            raise
        expectations.expect(run, conditions)
        _summarise(run, args)
        return deliver(run, workspaces.open([]).runner.artifacts, args)
    finally:
        workspaces.close()
        workspaces.trim()


def _summarise(run: Run, args: argparse.Namespace) -> None:
    from app.replay import summaries

    for path, summary in ((args.junit, summaries.junit), (args.markdown, summaries.markdown)):
        if path:
            path.write_text(summary(run), "utf-8")
