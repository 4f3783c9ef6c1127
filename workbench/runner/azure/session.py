"""The server in the pool's image. It asks for no key, since only the pool can reach it: never run it elsewhere."""

import argparse
import contextlib
import ctypes
from collections.abc import AsyncIterator

import msgspec
import uvicorn
from fastapi import FastAPI, Request, Response

from workbench.catalog.catalog import READER_PRELOAD
from workbench.runner import folders
from workbench.runner.azure import wire
from workbench.runner.azure.jobs import Jobs
from workbench.runner.local import SCRIPT_PRELOAD

PR_SET_DUMPABLE = 4


@contextlib.asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    with folders.empty(None) as folder, contextlib.closing(Jobs(folder)) as jobs:
        app.state.jobs = jobs
        for preload in (READER_PRELOAD, SCRIPT_PRELOAD):  # while the session waits in the pool
            jobs.sandbox(preload).start()
        yield


async def _respond(request: Request) -> Response:
    """To a host of another edition, only our own."""
    body, edition = await request.body(), wire.edition()
    if not body.startswith(edition):
        return Response(edition)
    asked = msgspec.msgpack.decode(memoryview(body)[len(edition) :], type=wire.Request)
    return Response(edition + msgspec.msgpack.encode(await request.app.state.jobs.reply(asked)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--host", default="127.0.0.1")
    parser.add_argument("--port", type=int, default=8000)
    args = parser.parse_args()
    ctypes.CDLL(None).prctl(PR_SET_DUMPABLE, 0, 0, 0, 0)  # the pool may pass the host's token on; no script may read it
    app = FastAPI(lifespan=_lifespan, openapi_url=None)
    app.add_api_route(wire.PATH, _respond, methods=["POST"])
    app.add_api_route("/healthz", lambda: "ok")
    uvicorn.run(app, host=args.host, port=args.port, access_log=False, timeout_graceful_shutdown=1)
