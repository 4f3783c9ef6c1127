"""`dsstar ask --server`: the same job, done by a server. It needs neither a model nor a sandbox here."""

import argparse
import asyncio
import contextlib
import json
import tempfile
from pathlib import Path
from typing import Any

from app.cli.client import Client
from app.cli.inputs import read_knowledge, read_parent
from app.cli.outputs import Outputs
from app.cli.progress import Progress
from app.cli.show import deliver, keep_analysis, note_no_exports, write_exports
from app.cli.terminal import voice_of
from app.replay.saved import parse_saved
from app.runs.exports import NOTEBOOK_FILE, PROGRAM_FILE, has_script
from app.settings import Settings, reveal
from app.store import ids
from executors.record import Request
from workbench.catalog.inputs import gather
from workbench.errors import InputError


def ask_server(request: Request, args: argparse.Namespace, settings: Settings, outputs: Outputs) -> int:
    # A name with a folder in it tells the server that an unreadable file is only to be reported, as in any folder.
    mark = "./" if any(path.is_dir() for path in args.paths) else ""
    inputs, voice = gather(args.paths, settings.limits), voice_of(args)
    fields = request.model_dump(exclude={"files", "reading"}, exclude_unset=True)
    fields |= request.reading.model_dump(mode="json")
    fields["knowledge"] = args.knowledge and _knowledge(args.knowledge, settings)
    if args.parent:
        fields["parent"] = str(args.parent) if ids.is_id(str(args.parent)) else read_parent(args.parent).id
    with contextlib.closing(Client(args.server, reveal(settings.dsstar_api_key), voice)) as client:
        client.check()
        run_id = client.submit(_as_form(fields), [(mark + found.name, found.path) for found in inputs])
        try:
            with Progress(voice) as progress:
                run = client.follow(run_id, progress.show)
        except KeyboardInterrupt:
            client.cancel(run_id)
            raise
        run.notes += [voice.say(note.message) for found in inputs for note in found.notes]
        paths = {found.name: found.path for found in inputs}
        outputs.protect(paths[name] for name in run.files if name in paths)
        if args.save:
            saved = parse_saved(client.export(run_id, "analysis"), args.server) if has_script(run) else None
            keep_analysis(saved, run, args.save, outputs)
        if args.out and has_script(run):
            try:
                names = (PROGRAM_FILE, NOTEBOOK_FILE)
                texts = {name: client.export(run_id, Path(name).stem).decode() for name in names}
                write_exports(texts, paths, run, args, outputs)
            except InputError as error:
                note_no_exports(run, error)
        with tempfile.TemporaryDirectory(prefix="dsstar-") as store:
            for artifact in run.artifacts if args.out or not args.json else []:
                client.download(run_id, artifact, Path(store))
            return deliver(run, Path(store), args, outputs)


def _as_form(fields: dict[str, Any]) -> list[tuple[str, str]]:
    """A list is a field that is repeated, and what is not text is written as JSON."""
    form = []
    for name, value in fields.items():
        for item in value if isinstance(value, list) else [value]:
            if item is not None:
                form.append((name, item if isinstance(item, str) else json.dumps(item)))
    return form


def _knowledge(path: Path, settings: Settings) -> str | None:
    """Plain text is sent as it is. Only a document has to be read here, in the sandbox."""
    if path.suffix.lower() in (".txt", ".md", "") and path.is_file():
        with contextlib.suppress(UnicodeError):
            return path.read_text("utf-8-sig")
    from app.cli.local import local_workspaces

    with local_workspaces(settings) as workspaces:
        return asyncio.run(read_knowledge(path, workspaces, settings))
