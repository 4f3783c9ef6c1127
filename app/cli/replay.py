"""`dsstar replay`: a saved analysis on new data, with no model."""

import argparse
import asyncio

from app.cli.inputs import reading_of
from app.cli.outputs import Outputs
from app.data.workspaces import Workspaces
from app.settings import Settings
from executors.record import Check, Run
from workbench.errors import InputError
from workbench.messages.voice import Voice


def main(args: argparse.Namespace, settings: Settings) -> int:
    outputs = Outputs(settings, *args.paths, args.analysis, args.recipe)
    outputs.check(args.junit, args.markdown, folder=args.out)
    workspaces = Workspaces(settings)
    try:
        workspaces.scripts.start()  # it imports pandas while the files are read
        from app.cli.show import deliver
        from app.replay import expectations
        from app.replay.run import replay
        from app.replay.saved import read_saved

        conditions, saved = expectations.compiled(args.expect), read_saved(args.analysis)
        workspace = workspaces.open(args.paths)
        try:
            run = asyncio.run(replay(saved, workspace, reading_of(args), "cli"))
        except InputError as error:
            # CI shows the summaries, and must not show the last good one.
            reason = Voice.of(saved.question, "cli").say(error.message)
            unfit = Check(name="inputs", passed=False, detail=reason)
            _summarise(Run(query=saved.question, status="failed", checks=[unfit], reasons=[reason]), args, outputs)
            raise
        expectations.expect(run, conditions)
        _summarise(run, args, outputs)
        return deliver(run, workspace.runner.artifacts, args, outputs)
    finally:
        workspaces.close()
        workspaces.trim()


def _summarise(run: Run, args: argparse.Namespace, outputs: Outputs) -> None:
    from app.replay import summaries

    for path, summary in ((args.junit, summaries.junit), (args.markdown, summaries.markdown)):
        if path:
            outputs.write(path, summary(run))
