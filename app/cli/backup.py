"""`dsstar backup`: the whole store as one file."""

import argparse
import json
import os
from contextlib import closing

from app.cli.main import DONE, FAILED
from app.cli.terminal import complain, printable, voice_of
from app.settings import Settings
from app.store.backup.format import read_manifest
from app.store.backup.saving import save
from app.store.database import Database, explained
from workbench.errors import InputError
from workbench.limits import MB


def main(args: argparse.Namespace, settings: Settings) -> int:
    path, voice = args.file, voice_of(args)
    if path.is_dir() or not path.parent.is_dir():
        raise InputError("backup-no-place", path=str(path))
    if os.path.lexists(path):
        try:
            read_manifest(path)
        except InputError:
            raise InputError("backup-other-file", path=str(path)) from None
    if not (settings.home / "owners").is_dir():
        raise InputError("backup-no-store", home=str(settings.home))
    # As it is: the step before an upgrade must not migrate the store under the servers that still run.
    with closing(Database(settings, upgrade=False)) as database, explained():
        saved = save(database, settings.home, path)
    if saved.lost:
        complain(voice("backup-lost", count=saved.lost))
    if args.json:
        print(json.dumps({"file": str(path), "bytes": path.stat().st_size, **saved._asdict()}))
    else:
        size = f"{path.stat().st_size / MB:,.1f}"
        print(printable(voice("backup-done", path=str(path), size=size, runs=saved.runs, datasets=saved.datasets)))
    return FAILED if saved.lost else DONE
