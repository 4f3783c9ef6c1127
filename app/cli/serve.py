"""`dsstar serve`: the HTTP API, and a worker for its runs."""

import argparse
import asyncio
import contextlib
import socket
from typing import TYPE_CHECKING

from app.cli.main import DONE
from app.data.workspaces import Workspaces
from app.settings import Settings
from workbench.errors import SettingsError

if TYPE_CHECKING:
    from app.http.access import Access


def main(args: argparse.Namespace, settings: Settings) -> int:
    if args.api_only and not settings.dsstar_database_url:
        raise SettingsError("cli-api-only-needs-database")
    with contextlib.closing(warm_workspaces(settings)) as workspaces:
        from app.http.access import Access

        access = Access(settings)
        access.check_binding(args.host)
        with _listening(args.host, args.port) as listener:
            asyncio.run(_serve(args, settings, workspaces, access, listener))
    return DONE


def warm_workspaces(settings: Settings) -> Workspaces:
    """The fork servers import their libraries while this process imports its own."""
    workspaces = Workspaces(settings, long_lived=True)
    workspaces.start(libraries=False)
    return workspaces


def _listening(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except (OSError, OverflowError) as error:
        raise SettingsError("cli-port", port=str(port), host=host, error=str(error)) from None
    # Connections inherit this. Without it, a response's body waits 40 ms for the caller to acknowledge its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


async def _serve(
    args: argparse.Namespace, settings: Settings, workspaces: Workspaces, access: "Access", listener: socket.socket
) -> None:
    from app.http.server import serve
    from app.service.logs import start_logging
    from app.service.service import Service, stop_signal

    start_logging(settings)
    service, stop = Service(settings, workspaces), stop_signal()
    async with service.running(takes_runs=not args.api_only):
        await serve(service, access, listener, stop)
