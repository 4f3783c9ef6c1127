"""`dsstar train`: from a table to a model's folder, with its report."""

import argparse
import asyncio
import os
import re
import time
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from app.cli.inputs import read_options
from app.cli.main import DONE, UNVERIFIED
from app.cli.outputs import check_outputs
from app.data.workspaces import Workspaces
from app.settings import Settings
from workbench.errors import InputError
from workbench.modeling.client import check_options, source_of
from workbench.modeling.records import MODEL_FILE, REPORT_FILE, TrainingOptions

if TYPE_CHECKING:
    from executors.record import Run

CLOSING_SECONDS = 0.4  # for the report, the folder and the exit


def main(args: argparse.Namespace, settings: Settings) -> int:
    started = time.monotonic() - time.process_time()
    wishes = msgspec.convert(args, TrainingOptions, from_attributes=True)
    check_options(wishes, settings.limits)
    check_outputs([args.out / name for name in (MODEL_FILE, REPORT_FILE, "run.json")], args.paths, args.out)
    if (args.out / MODEL_FILE).exists() and not any(args.out.glob("member-*")):
        raise InputError(f"{args.out} has a {MODEL_FILE} that dsstar did not write. Name another folder.")
    workspaces = Workspaces(settings)
    try:
        workspaces.trainers.start()  # it imports its libraries while the file is read
        run = asyncio.run(_train(args, wishes, settings, workspaces, started))
        from app.cli.show import deliver

        status = deliver(run, workspaces.open([]).runner.artifacts, args)
        _drop_earlier_members(args.out, run)
        return DONE if status == UNVERIFIED else status
    finally:
        workspaces.close()
        workspaces.trim()


async def _train(
    args: argparse.Namespace, wishes: TrainingOptions, settings: Settings, workspaces: Workspaces, started: float
) -> "Run":
    workspace = workspaces.open(args.paths, read_options(args, settings))
    source_of(
        await workspace.source.lake(), wishes, settings.limits
    )  # a wrong name ends here, before a model is loaded

    from app.cli.progress import TrainingProgress
    from app.runs.analyst import Analyst
    from app.store import ids
    from executors.model import NoModel
    from executors.seams import Seams
    from workflows.modeling import run_training

    spent = time.monotonic() - started + CLOSING_SECONDS
    analyst = Analyst(settings, workspaces) if wishes.llm else None
    try:
        if analyst:
            await analyst.prepare()
        with TrainingProgress(wishes.budget, spent) as progress:
            run = await run_training(
                wishes, Seams(analyst.model if analyst else NoModel(), workspace, progress.show), spent
            )
    finally:
        if analyst:
            await analyst.close_model()
    run.id, run.usage.cost = ids.new_id(), settings.cost(run.usage.input_tokens, run.usage.output_tokens)
    return run


def _drop_earlier_members(folder: Path, run: "Run") -> None:
    written = {artifact.name for artifact in run.artifacts}
    for name in os.listdir(folder) if written else []:
        if re.fullmatch(r"member-\d+\.(npz|skops|txt|ubj)", name) and name not in written:
            (folder / name).unlink()
