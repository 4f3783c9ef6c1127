"""`dsstar ask`: the main job."""

import argparse
import asyncio
from pathlib import Path
from typing import TYPE_CHECKING

from app.benches import Benches
from app.cli.inputs import read_options
from app.settings import Settings
from workbench.errors import InputError
from workbench.workspace import Workspace

if TYPE_CHECKING:
    from executors.record import Run


def main(args: argparse.Namespace, settings: Settings) -> int:
    benches = Benches(settings)
    benches.scripts.start()  # it imports pandas while this process imports the framework
    try:
        if args.out:
            args.out.mkdir(parents=True, exist_ok=True)
        run = asyncio.run(_ask(args, settings, benches))
    finally:
        benches.close()
    from app.cli.show import deliver

    return deliver(run, benches.of().artifacts, out=args.out, as_json=args.json)


async def _ask(args: argparse.Namespace, settings: Settings, benches: Benches) -> "Run":
    options = read_options(args, settings)
    # Bad input ends here, before a model is downloaded or loaded.
    await Workspace(benches.of(), args.paths, options).lake()
    knowledge = await _knowledge(args.knowledge, benches, settings) if args.knowledge else None

    from app.analyst import Analyst, check_question
    from app.cli.progress import Progress
    from executors.record import Question

    question = Question(query=args.question, effort=args.effort, format=args.format, knowledge=knowledge)
    check_question(question, settings.limits)
    analyst = Analyst(settings, benches)
    try:
        await analyst.prepare()
        with Progress() as progress:
            return await analyst.ask(question, args.paths, options, listener=progress.show)
    finally:
        await analyst.close()


async def _knowledge(path: Path, benches: Benches, settings: Settings) -> str:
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
