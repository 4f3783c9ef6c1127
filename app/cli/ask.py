"""`dsstar ask`: the main job."""

import argparse
import asyncio
import functools
from pathlib import Path
from typing import TYPE_CHECKING

from app.cli.outputs import check_outputs
from app.settings import Settings
from workbench.errors import InputError

if TYPE_CHECKING:
    from app.benches import Benches
    from app.replay.saved import Saved
    from executors.record import Run


def main(args: argparse.Namespace, settings: Settings) -> int:
    check_outputs([args.save], [*args.paths, args.knowledge], args.out)
    if args.server is not None:
        from app.cli.remote import ask_server

        return ask_server(args, settings)

    from app.benches import Benches

    benches = Benches(settings)
    try:
        benches.scripts.start()  # it imports pandas while this process imports the framework
        run, saved = asyncio.run(_ask(args, settings, benches))
        from app.cli.show import deliver, keep_analysis

        if args.save:
            keep_analysis(saved, args.save)
        return deliver(run, benches.of().artifacts, out=args.out, as_json=args.json)
    finally:
        benches.close()
        benches.trim()


async def _ask(args: argparse.Namespace, settings: Settings, benches: "Benches") -> "tuple[Run, Saved | None]":
    from app.cli.inputs import read_options
    from workbench.workspace import Workspace

    workspace = Workspace(benches.of(), args.paths, read_options(args, settings))
    lake = await workspace.lake()  # bad input ends here, before a model is downloaded or loaded
    knowledge = await read_knowledge(args.knowledge, benches, settings) if args.knowledge else None

    from app.analyst import Analyst, check_question
    from app.budget import Budget, Budgeted
    from app.cli.progress import Progress
    from app.memory import ask_with_memory
    from executors.record import Question

    question = Question(query=args.question, effort=args.effort, format=args.format, knowledge=knowledge)
    check_question(question, settings.limits)
    analyst, budget = Analyst(settings, benches), Budget.within(settings)
    ask = analyst.ask if args.no_memory else functools.partial(ask_with_memory, analyst)
    try:
        await analyst.prepare()
        with Progress() as progress:
            journal = Budgeted(budget, settings)
            run = await ask(
                question, args.paths, workspace.options, listener=progress.show, journal=journal, seconds=budget.seconds
            )
    finally:
        await analyst.close_model()
    if not args.save:
        return run, None

    from app.replay.needs import save
    from app.replay.saved import Reading

    return run, save(run, lake, Reading.model_validate(args, from_attributes=True), args.format)


async def read_knowledge(path: Path, benches: "Benches", settings: Settings) -> str:
    """The text of a document as the catalog reads it, so that Word and PDF work too; else the file as text."""
    if path.is_dir():
        raise InputError(f"--knowledge takes one file, and {path} is a folder.")
    file, *_ = await benches.of().catalog.read([path], settings.read_options())
    if file.error:
        raise InputError(f"{file.name}: {file.error}")
    if file.text_path:
        return Path(file.text_path).read_text("utf-8")
    try:
        return path.read_text("utf-8-sig")
    except UnicodeError:
        raise InputError(f"{path} is not a document. Save it as UTF-8 text, or give it as one of the files.") from None
