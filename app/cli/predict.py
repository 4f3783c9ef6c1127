"""`dsstar predict`: a model's predictions for the rows of a file."""

import argparse
import asyncio
import json
import shutil
import sys

from app.cli.inputs import read_options
from app.cli.main import DONE
from app.cli.outputs import check_outputs
from app.cli.terminal import printable
from app.data.workspaces import Workspaces
from app.settings import Settings
from workbench.modeling.client import predictions, read_heading, reading_for
from workbench.sandbox.client import Sandbox


def main(args: argparse.Namespace, settings: Settings) -> int:
    files = {path.name: path for path in args.model.iterdir() if path.is_file()}
    heading = read_heading(files)
    own = [path for name, path in files.items() if not name.lower().endswith(".csv")]
    check_outputs([args.out], [*args.paths, *own], None)
    workspaces = Workspaces(settings)
    # Unlike the trainers' sandbox, this one imports only the libraries that this model needs.
    sandbox = Sandbox(["workbench.modeling.jobs"], workspaces.trainers.confined)

    async def predict() -> tuple[int, list[str]]:
        workspace = workspaces.open(args.paths, reading_for(heading, read_options(args, settings)))
        async with predictions(workspace, sandbox, files, heading, args.table) as (path, rows, notes):
            shutil.copyfile(path, args.out)
            return rows, notes

    try:
        sandbox.start()
        rows, notes = asyncio.run(predict())
    finally:
        sandbox.close()
        workspaces.close()
        workspaces.trim()
    if args.json:
        print(json.dumps({"rows": rows, "out": str(args.out), "notes": notes}, ensure_ascii=False))
    else:
        print(printable("".join(f"Note: {note}\n" for note in notes)), end="", file=sys.stderr)
        print(printable(f"{rows:,} predictions of {heading.target} are in {args.out}"))
    return DONE
