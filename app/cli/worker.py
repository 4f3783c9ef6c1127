"""`dsstar worker`: does runs from the queue in PostgreSQL, on a further machine."""

import argparse
import asyncio
import contextlib

from app.benches import Benches
from app.cli.main import DONE
from app.cli.serve import warm_benches
from app.settings import Settings
from workbench.errors import SettingsError


def main(args: argparse.Namespace, settings: Settings) -> int:
    if not settings.dsstar_database_url:
        raise SettingsError(
            "A worker takes runs from PostgreSQL. Set DSSTAR_DATABASE_URL and DSSTAR_HOME as the server has them. "
            "On one machine, `dsstar serve` does the runs itself."
        )
    with contextlib.closing(warm_benches(settings)) as benches:
        asyncio.run(_work(settings, benches))
    return DONE


async def _work(settings: Settings, benches: Benches) -> None:
    from app.service.logs import start_logging
    from app.service.service import Service, stop_signal

    start_logging(settings)
    service, stop = Service(settings, benches), stop_signal()
    async with service.running():
        await stop.wait()
