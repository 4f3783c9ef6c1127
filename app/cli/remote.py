"""`dsstar ask --server`: the same job, done by a server. It needs neither a model nor a sandbox here."""

import argparse
import asyncio
import contextlib
import tempfile
from pathlib import Path

from app.cli.ask import read_knowledge
from app.cli.progress import Progress
from app.cli.show import deliver, keep_analysis
from app.client import Client
from app.replay.saved import parse_saved
from app.settings import Settings, reveal
from workbench.catalog.inputs import gather


def ask_server(args: argparse.Namespace, settings: Settings) -> int:
    # A name with a folder in it tells the server that an unreadable file is only to be reported, as in any folder.
    mark = "./" if any(path.is_dir() for path in args.paths) else ""
    inputs = gather(args.paths, settings.limits)
    fields = {name: getattr(args, name) for name in ("effort", "format", "encoding", "date_order", "decimal")}
    fields["knowledge"] = args.knowledge and _knowledge(args.knowledge, settings)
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
        run.notes += [note for found in inputs for note in found.notes]
        if args.save:
            answered = run.status in ("verified", "unverified")
            keep_analysis(parse_saved(client.analysis(run_id), "The server's file") if answered else None, args.save)
        with tempfile.TemporaryDirectory(prefix="dsstar-") as store:
            for artifact in run.artifacts if args.out or not args.json else []:
                client.download(run_id, artifact, Path(store))
            return deliver(run, Path(store), out=args.out, as_json=args.json)


def _knowledge(path: Path, settings: Settings) -> str:
    """Plain text is sent as it is. Only a document has to be read here, in the sandbox."""
    if path.suffix.lower() in (".txt", ".md", "") and path.is_file():
        with contextlib.suppress(UnicodeError):
            return path.read_text("utf-8-sig")
    from app.benches import Benches

    with contextlib.closing(Benches(settings)) as benches:
        return asyncio.run(read_knowledge(path, benches, settings))
