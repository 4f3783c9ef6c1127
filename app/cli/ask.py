"""`dsstar ask`: the main job."""

import argparse
import asyncio
from pathlib import Path
from typing import TYPE_CHECKING

from app.cli.inputs import parent_file, question_from, read_knowledge, read_parent, read_script
from app.cli.outputs import Outputs
from app.settings import Settings
from executors.record import Request
from workbench.errors import InputError

if TYPE_CHECKING:
    from app.data.workspaces import Workspaces


def main(args: argparse.Namespace, settings: Settings) -> int:
    args.parent = parent_file(args.parent)
    outputs = Outputs(settings, *args.paths, args.knowledge, args.definitions, args.script, args.parent, args.recipe)
    outputs.check(args.save, folder=args.out)
    request = question_from(args, format=args.format, script=read_script(args.script))
    if args.server is not None:
        if args.definitions:
            raise InputError("cli-definitions-on-server")
        from app.cli.remote import ask_server

        return ask_server(request, args, settings, outputs)

    from app.cli.local import local_workspaces

    with local_workspaces(settings) as workspaces:
        return asyncio.run(_ask(request, args, settings, workspaces, outputs))


async def _ask(
    request: Request, args: argparse.Namespace, settings: Settings, workspaces: "Workspaces", outputs: Outputs
) -> int:
    from app.cli.local import perform_here
    from app.cli.show import deliver, keep_analysis, note_no_exports, write_exports
    from app.runs.exports import exported, has_script

    if args.knowledge:
        request.knowledge = await read_knowledge(args.knowledge, workspaces, settings)
    if args.parent:
        request = _following(args.parent, request)
    run, workspace = await perform_here(request, args, settings, workspaces)

    inputs = {file.name: Path(file.path) for file in (await workspace.source.lake()).files if not file.product}
    outputs.protect(inputs[name] for name in run.files if name in inputs)
    if args.save:
        from app.replay.needs import save
        from app.replay.relied import with_facts

        saved = await save(run, workspace, request.whole_reading, request.format)
        keep_analysis(saved and await with_facts(saved, workspace), run, args.save, outputs)
    if args.out and has_script(run):
        try:
            write_exports(await exported(run, workspace), inputs, run, args, outputs)
        except InputError as error:
            note_no_exports(run, error)
    return deliver(run, workspace.runner.artifacts, args, outputs)


def _following(path: Path, request: Request) -> Request:
    from app.runs.request import can_follow, following

    parent = read_parent(path)
    if not can_follow(parent, request.script):
        raise InputError("cli-parent-no-answer", path=str(path))
    return following(parent, request)
