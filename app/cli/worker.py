"""`dsstar worker`: does runs from the queue in PostgreSQL, on a further machine."""

import argparse
import asyncio
import contextlib

from app.cli.main import DONE
from app.cli.serve import warm_workspaces
from app.data.workspaces import Workspaces
from app.settings import Settings
from workbench.errors import SettingsError


def main(args: argparse.Namespace, settings: Settings) -> int:
    if not settings.dsstar_database_url:
        raise SettingsError("cli-worker-needs-database")
    with contextlib.closing(warm_workspaces(settings)) as workspaces:
        asyncio.run(_work(settings, workspaces))
    return DONE


async def _work(settings: Settings, workspaces: Workspaces) -> None:
    from app.service.logs import start_logging
    from app.service.service import Service, stop_signal

    start_logging(settings)
    service, stop = Service(settings, workspaces), stop_signal()
    async with service.running():
        await stop.wait()
