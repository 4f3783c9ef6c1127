"""Serves the application until it is told to stop."""

import asyncio
import contextlib
import logging
import socket
from collections.abc import Generator

import uvicorn

from app.http.access import Access
from app.http.api import application
from app.service.service import Service

CLOSING_SECONDS = 2  # for the last responses, once the runs have had their time
KEEP_ALIVE_SECONDS = 75  # longer than load balancers keep an idle connection

log = logging.getLogger(__name__)


class _Server(uvicorn.Server):
    @contextlib.contextmanager
    def capture_signals(self) -> Generator[None]:
        yield  # they are the service's, which goes on answering while its runs finish


async def serve(service: Service, access: Access, listener: socket.socket, stop: asyncio.Event) -> None:
    config = uvicorn.Config(
        application(service, access),
        http="httptools",
        ws="none",
        lifespan="off",
        log_config=None,
        access_log=False,
        server_header=False,
        timeout_keep_alive=KEEP_ALIVE_SECONDS,
        timeout_graceful_shutdown=CLOSING_SECONDS,
    )
    server = _Server(config)
    serving = asyncio.create_task(server.serve([listener]))
    serving.add_done_callback(lambda _: stop.set())
    host, port = listener.getsockname()[:2]
    log.info("Serving on http://%s:%d", f"[{host}]" if ":" in host else host, port)
    await stop.wait()
    await service.drain()
    server.should_exit = True
    await serving
