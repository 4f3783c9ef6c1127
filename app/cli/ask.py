"""`dsstar ask`: the main job."""

import argparse
import asyncio
import filecmp
import functools
import shutil
from pathlib import Path
from typing import TYPE_CHECKING, Any

from app.cli.outputs import check_outputs
from app.settings import Settings
from workbench.errors import InputError

if TYPE_CHECKING:
    from app.data.workspaces import Workspaces
    from executors.record import Run
    from workbench.runner.workspace import Workspace

MOST_COPIED_BYTES = 256 * 1024 * 1024  # a larger input is linked to


def main(args: argparse.Namespace, settings: Settings) -> int:
    check_outputs([args.save], [*args.paths, args.knowledge, args.script], args.out)
    if args.server is not None:
        from app.cli.remote import ask_server

        return ask_server(args, settings)

    from app.data.workspaces import Workspaces

    workspaces = Workspaces(settings)
    try:
        workspaces.scripts.start()  # it imports pandas while this process imports the framework
        return asyncio.run(_ask(args, settings, workspaces))
    finally:
        workspaces.close()
        workspaces.trim()


async def _ask(args: argparse.Namespace, settings: Settings, workspaces: "Workspaces") -> int:
    from app.cli.inputs import read_options

    workspace = workspaces.open(args.paths, read_options(args, settings))
    more: dict[str, Any] = {"format": args.format, "script": read_script(args.script), "parent": None}
    if args.parent:
        from executors.record import Parent

        before = read_parent(args.parent)
        more |= {"parent": Parent.of(before), "knowledge": before.knowledge}
    run = await run_question(args, settings, workspaces, workspace, **more)

    from app.cli.show import deliver, keep_analysis
    from app.runs.exports import exported, has_script

    lake = await workspace.source.lake()
    if args.save:
        from app.replay.needs import save
        from app.replay.saved import Reading

        keep_analysis(
            await save(run, workspace, Reading.model_validate(args, from_attributes=True), args.format), args.save
        )
    if args.out and has_script(run):
        try:
            write_exports(
                await exported(run, workspace), {file.name: Path(file.path) for file in lake.files}, run, args
            )
        except InputError as error:
            run.notes.append(f"No program or notebook was written. {error}")
    return deliver(run, workspace.runner.artifacts, args)


async def run_question(
    args: argparse.Namespace,
    settings: Settings,
    workspaces: "Workspaces",
    workspace: "Workspace",
    report: bool = False,
    **more: Any,
) -> "Run":
    """`more` are further fields of the question."""
    await workspace.source.lake()  # bad input ends here, before a model is downloaded or loaded
    if args.knowledge:
        more["knowledge"] = await read_knowledge(args.knowledge, workspaces, settings)

    from app.cli.progress import Progress
    from app.runs.analyst import Analyst, check_question
    from app.runs.budget import Budget, Budgeted
    from app.runs.memory import answer_with_memory
    from executors.record import Question
    from executors.seams import Seams

    question = Question(query=args.question, effort=args.effort, **more)
    check_question(question, settings.limits)
    analyst, budget = Analyst(settings, workspaces), Budget.within(settings)
    how: dict[str, Any] = {"seconds": budget.seconds, "mode": "report" if report else "dsstar"}
    try:
        await analyst.prepare()
        with Progress() as progress:
            seams = Seams(analyst.model, workspace, progress.show, Budgeted(budget, settings))
            answer = analyst.answer if args.no_memory else functools.partial(answer_with_memory, analyst)
            run = await answer(question, seams, **how)
    finally:
        await analyst.close_model()
    run.knowledge = question.knowledge
    return run


def write_exports(texts: dict[str, str], inputs: dict[str, Path], run: "Run", args: argparse.Namespace) -> None:
    """The program and the notebook, and under `data` the inputs that they read. No file there is replaced."""
    for name, text in texts.items():
        (args.out / name).write_text(text, "utf-8")
    for name in run.files:
        copy, given = args.out / "data" / name, inputs.get(name)
        if given is None or (copy.exists() and filecmp.cmp(copy, given, shallow=False)):
            continue
        # Inside a folder that is asked about, a copy would be read as more data the next time.
        if (
            copy.exists()
            or copy.is_symlink()
            or any(copy.resolve().is_relative_to(path.resolve()) for path in args.paths)
        ):
            run.notes.append(f"{name} was not copied to {copy}, where the program looks for it. Put it there.")
            continue
        copy.parent.mkdir(parents=True, exist_ok=True)
        if given.stat().st_size > MOST_COPIED_BYTES:
            copy.symlink_to(given.resolve())
        else:
            shutil.copyfile(given, copy)


def read_parent(path: Path) -> "Run":
    from pydantic import ValidationError

    from app.runs.exports import has_script
    from executors.record import Run

    try:
        run = Run.model_validate_json((path / "run.json" if path.is_dir() else path).read_bytes())
    except ValidationError:
        raise InputError(f"{path} is not a run. Give --parent what `dsstar ask` wrote with --out or --json.") from None
    if not has_script(run):
        raise InputError(f"The run in {path} has no answer to follow up. Ask the whole question.")
    return run


def read_script(path: Path | None) -> str | None:
    try:
        return path.read_text("utf-8-sig") if path else None
    except UnicodeError:
        raise InputError(f"{path} is not UTF-8 text. Save it so.") from None


async def read_knowledge(path: Path, workspaces: "Workspaces", settings: Settings) -> str:
    """The text of a document as the catalog reads it, so that Word and PDF work too; else the file as text."""
    if path.is_dir():
        raise InputError(f"--knowledge takes one file, and {path} is a folder.")
    file, *_ = await workspaces.open([]).source.catalog.read([path], settings.read_options())
    if file.error:
        raise InputError(f"{file.name}: {file.error}")
    if file.text_path:
        return Path(file.text_path).read_text("utf-8")
    try:
        return path.read_text("utf-8-sig")
    except UnicodeError:
        raise InputError(f"{path} is not a document. Save it as UTF-8 text, or give it as one of the files.") from None
