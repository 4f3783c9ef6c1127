"""`dsstar ask --server`: the same job, done by a server. It needs neither a model nor a sandbox here."""

import argparse
import asyncio
import contextlib
import re
import sys
import tempfile
from pathlib import Path
from typing import Any

from pydantic import ValidationError

import dsstar
from app.cli.inputs import read_knowledge, read_parent
from app.cli.outputs import Outputs
from app.cli.progress import Progress
from app.cli.show import deliver, keep_analysis, note_no_exports, write_exports
from app.cli.terminal import voice_of
from app.replay.saved import parse_saved
from app.settings import Settings, reveal
from app.store import ids
from dsstar import words
from dsstar.blocking import wait_for
from dsstar.data import Input
from executors.record import Event, Request, Run
from workbench.address import paths_among
from workbench.catalog.inputs import gather
from workbench.errors import DSStarError, InputError, SettingsError
from workbench.messages.message import verbatim

ERRORS = {dsstar.InputError: InputError, dsstar.SettingsError: SettingsError}


def ask_server(request: Request, args: argparse.Namespace, settings: Settings, outputs: Outputs) -> int:
    try:
        with words.speaking(words.Voice(voice_of(args).language, "cli")):
            return _ask(request, args, settings, outputs)
    except dsstar.DSStarError as error:
        raise ERRORS.get(type(error), DSStarError)(verbatim(str(error))) from None


def _ask(request: Request, args: argparse.Namespace, settings: Settings, outputs: Outputs) -> int:
    client, voice = dsstar.Client(args.server, reveal(settings.dsstar_api_key)), voice_of(args)
    if paths_among(args.paths) != args.paths:
        raise InputError("python-address-to-server")
    # A name with a folder in it tells the server that an unreadable file is only to be reported, as in any folder.
    mark = "./" if any(path.is_dir() for path in args.paths) else ""
    inputs, options = gather(args.paths, settings.limits), _options(request, args, settings)
    data = [Input(found.path, mark + found.name) for found in inputs]
    try:
        with Progress(voice) as progress:
            result = client.ask(
                request.query, data, progress=lambda event: progress.show(Event.model_validate(event)), **options
            )
    except dsstar.DSStarError as error:
        if error.result is None:
            raise
        result = error.result  # a run that failed is shown as any other
    run = _run_of(result)
    run.notes += [voice.say(note.message) for found in inputs for note in found.notes]
    paths, has_script = {found.name: found.path for found in inputs}, run.status in ("verified", "unverified")
    outputs.protect(paths[name] for name in run.files if name in paths)
    if args.save:
        saved = parse_saved(result.export("analysis").encode(), args.server) if has_script else None
        keep_analysis(saved, run, args.save, outputs)
    if args.out and has_script:
        try:
            texts = {"program.py": result.export("program"), "notebook.ipynb": result.export("notebook")}
            write_exports(texts, paths, run, args, outputs)
        except dsstar.InputError as error:
            note_no_exports(run, InputError(verbatim(str(error))))
    with tempfile.TemporaryDirectory(prefix="dsstar-") as store:
        for artifact in result.artifacts if args.out or not args.json else []:
            wait_for(result.finished.fetch(artifact, Path(store, artifact["digest"])))
        return deliver(run, Path(store), args, outputs)


def _options(request: Request, args: argparse.Namespace, settings: Settings) -> dict[str, Any]:
    options = request.model_dump(exclude={"query", "files", "reading"}, exclude_unset=True)
    options |= request.reading.model_dump(mode="json")
    options["knowledge"] = args.knowledge and _knowledge(args.knowledge, settings)
    if args.parent:
        options["parent"] = str(args.parent) if ids.is_id(str(args.parent)) else read_parent(args.parent).id
    return options


def _run_of(result: dsstar.Result) -> Run:
    try:
        run = Run.model_validate(result.to_dict())
    except ValidationError:
        raise SettingsError("python-server-not-a-run") from None
    for artifact in run.artifacts:
        if not re.fullmatch(r"[0-9a-f]{64}", artifact.digest) or {"", ".", ".."} & set(artifact.name.split("/")):
            raise DSStarError("python-server-odd-file")
    return run


def _knowledge(path: Path, settings: Settings) -> str | None:
    """Plain text is sent as it is. Only a document has to be read here, in the sandbox."""
    if path.suffix.lower() in (".txt", ".md", "") and path.is_file():
        with contextlib.suppress(UnicodeError):
            return path.read_text("utf-8-sig")
    if sys.platform != "linux":
        raise SettingsError("python-needs-linux")
    from app.cli.local import local_workspaces

    with local_workspaces(settings) as workspaces:
        return asyncio.run(read_knowledge(path, workspaces, settings))
