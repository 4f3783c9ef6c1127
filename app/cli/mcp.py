"""`dsstar mcp`: the tools over standard streams, on the given data alone."""

import argparse
import contextlib

from app.cli.main import DONE
from app.mcp.paths import Paths
from app.settings import Settings
from dsstar.engine import Engine
from dsstar.session import Session


def main(args: argparse.Namespace, settings: Settings) -> int:
    with contextlib.closing(Engine()) as engine:
        paths = Paths(Session(engine), args.paths)
        from app.mcp.tools import mcp_server

        mcp_server(lambda call: paths).run("stdio")
    return DONE
