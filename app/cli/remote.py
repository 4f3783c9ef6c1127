"""`dsstar ask --server`: the same job, done by a server. It needs neither a model nor a sandbox here."""

import argparse
import asyncio
import contextlib
import tempfile
from pathlib import Path

from app.cli.ask import read_knowledge, read_parent, read_script, write_exports
from app.cli.client import Client
from app.cli.progress import Progress
from app.cli.show import deliver, keep_analysis
from app.replay.saved import parse_saved
from app.runs.exports import NOTEBOOK_FILE, PROGRAM_FILE, has_script
from app.settings import Settings, reveal
from app.store import ids
from workbench.catalog.inputs import gather
from workbench.errors import InputError


def ask_server(args: argparse.Namespace, settings: Settings) -> int:
    # A name with a folder in it tells the server that an unreadable file is only to be reported, as in any folder.
    mark = "./" if any(path.is_dir() for path in args.paths) else ""
    inputs = gather(args.paths, settings.limits)
    fields = {name: getattr(args, name) for name in ("effort", "format", "encoding", "date_order", "decimal")}
    fields["knowledge"] = args.knowledge and _knowledge(args.knowledge, settings)
    fields["script"] = read_script(args.script)
    if args.parent:
        fields["parent"] = str(args.parent) if ids.is_id(str(args.parent)) else read_parent(args.parent).id
    fields = {"query": args.question, **{name: text for name, text in fields.items() if text}}
    with contextlib.closing(Client(args.server, reveal(settings.dsstar_api_key))) as client:
        client.check()
        run_id = client.submit(fields, [(mark + found.name, found.path) for found in inputs])
        try:
            with Progress() as progress:
                run = client.follow(run_id, progress.show)
        except KeyboardInterrupt:
            client.cancel(run_id)
            raise
        run.notes += [str(note) for found in inputs for note in found.notes]
        if args.save:
            saved = parse_saved(client.export(run_id, "analysis"), "The server's file") if has_script(run) else None
            keep_analysis(saved, args.save)
        if args.out and has_script(run):
            try:
                texts = {
                    name: client.export(run_id, Path(name).stem).decode() for name in (PROGRAM_FILE, NOTEBOOK_FILE)
                }
                write_exports(texts, {found.name: found.path for found in inputs}, run, args)
            except InputError as error:
                run.notes.append(f"No program or notebook was written. {error}")
        with tempfile.TemporaryDirectory(prefix="dsstar-") as store:
            for artifact in run.artifacts if args.out or not args.json else []:
                client.download(run_id, artifact, Path(store))
            return deliver(run, Path(store), args)


def _knowledge(path: Path, settings: Settings) -> str:
    """Plain text is sent as it is. Only a document has to be read here, in the sandbox."""
    if path.suffix.lower() in (".txt", ".md", "") and path.is_file():
        with contextlib.suppress(UnicodeError):
            return path.read_text("utf-8-sig")
    from app.data.workspaces import Workspaces

    with contextlib.closing(Workspaces(settings)) as workspaces:
        return asyncio.run(read_knowledge(path, workspaces, settings))
