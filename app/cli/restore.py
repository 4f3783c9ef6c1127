"""`dsstar restore`: a backup in place of the store."""

import argparse
import asyncio
import json
from contextlib import closing

from app.cli.main import DONE
from app.cli.terminal import voice_of
from app.settings import Settings
from app.store.backup.format import read_manifest
from app.store.backup.restoring import restore
from app.store.database import Database, explained
from app.store.home import make_home


def main(args: argparse.Namespace, settings: Settings) -> int:
    read_manifest(args.file)  # before a store is made for it
    with closing(Database(settings)) as database, explained():
        restored = restore(database, make_home(settings), args.file, replace=args.replace)
        asyncio.run(database.scrub())
    told = restored._asdict() | {"created": restored.created.isoformat()}
    print(json.dumps(told) if args.json else voice_of(args)("backup-restored", **told))
    return DONE
