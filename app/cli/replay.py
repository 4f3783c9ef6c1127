"""`dsstar replay`: a saved analysis, or a folder of them, on new data and with no model."""

import argparse

from app.cli.outputs import Outputs
from app.data.workspaces import Workspaces
from app.settings import Settings


def main(args: argparse.Namespace, settings: Settings) -> int:
    # A folder of analyses may hold its baseline, so it is their files that are kept from being written over.
    outputs = Outputs(settings, *args.paths, None if args.analysis.is_dir() else args.analysis, args.recipe)
    workspaces = Workspaces(settings)
    try:
        workspaces.scripts.start()  # it imports pandas while the rest is imported and the files are read
        from app.cli.replaying import replay

        return replay(args, workspaces, outputs)
    finally:
        workspaces.close()
        workspaces.trim()
