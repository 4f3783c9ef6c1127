"""`dsstar train`: from a table to a model's folder, with its report."""

import argparse
import asyncio
import re
from pathlib import Path

import msgspec

from app.cli.inputs import RUN_FILE, request_from
from app.cli.local import local_workspaces, perform_here
from app.cli.main import DONE, UNVERIFIED
from app.cli.outputs import Outputs
from app.cli.show import deliver
from app.cli.terminal import locale_language
from app.settings import Settings
from workbench.errors import InputError
from workbench.modeling.client import check_options
from workbench.modeling.records import MODEL_FILE, REPORT_FILE, TrainingOptions


def main(args: argparse.Namespace, settings: Settings) -> int:
    options = msgspec.convert(args, TrainingOptions, from_attributes=True)
    if not options.language and not options.goal and locale_language() == "ja":
        options.language = "ja"
    check_options(options, settings.limits)
    outputs, earlier = Outputs(settings, *args.paths, args.recipe), _members(args.out)
    outputs.check(*(args.out / name for name in (MODEL_FILE, REPORT_FILE, RUN_FILE)), *earlier)
    if (args.out / MODEL_FILE).exists() and not earlier:
        raise InputError("cli-foreign-model", folder=str(args.out), file=MODEL_FILE)
    with local_workspaces(settings) as workspaces:
        workspaces.trainers.start()  # it imports its libraries while this process imports the framework
        from executors.training import title

        request = request_from(args, kind="model", query=title(options), training=msgspec.to_builtins(options))
        run, workspace = asyncio.run(perform_here(request, args, settings, workspaces))
        status = deliver(run, workspace.runner.artifacts, args, outputs)
    written = {artifact.name for artifact in run.artifacts}
    for member in earlier:
        if MODEL_FILE in written and member.name not in written:
            member.unlink()
    return DONE if status == UNVERIFIED else status


def _members(folder: Path) -> list[Path]:
    return [path for path in folder.glob("member-*") if re.fullmatch(r"member-\d+\.(npz|skops|txt|ubj)", path.name)]
