"""Stands between a peer and its model, on loopback: it counts what a task uses, and keeps the key from the peer."""

import asyncio
import itertools
import socket
import time
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass, field

import uvicorn
from fastapi import FastAPI
from fastapi.responses import JSONResponse

from executors.record import Usage


@dataclass
class Meter:
    url: str
    limits: dict  # fields that replace those of each request
    usage: Usage = field(default_factory=Usage)
    times: list = field(default_factory=list)  # when each call started and ended
    calls: set = field(default_factory=set)  # that are under way
    refusal: str | None = None  # why the last call failed


class Shim:
    def __init__(self, complete):
        """`complete` takes the body of a Chat Completions request, and returns that of its response."""
        self._complete = complete
        self._meters = {}
        self._numbers = itertools.count()

    @asynccontextmanager
    async def serving(self):
        app = FastAPI()
        app.post("/{number}/v1/chat/completions")(self._answer)
        server = uvicorn.Server(uvicorn.Config(app, log_level="error"))
        with socket.create_server(("127.0.0.1", 0)) as listener:
            self._port = listener.getsockname()[1]
            task = asyncio.create_task(server.serve([listener]))
            try:
                yield self
            finally:
                server.should_exit = True
                await task

    @contextmanager
    def meter(self, **limits):
        """An address for one task. Leaving stops its unfinished calls, and refuses more."""
        number = next(self._numbers)
        meter = self._meters[number] = Meter(f"http://127.0.0.1:{self._port}/{number}/v1", limits)
        try:
            yield meter
        finally:
            del self._meters[number]
            for call in meter.calls:
                call.cancel()

    async def _answer(self, number: int, body: dict):
        if (meter := self._meters.get(number)) is None or body.get("stream"):
            return refusal("The task is over, or the request asks for a stream.")
        started = time.monotonic()
        meter.usage.calls += 1
        call = asyncio.create_task(self._complete(body | meter.limits))
        meter.calls.add(call)
        try:
            response, meter.refusal = await call, None
        except asyncio.CancelledError:
            return refusal("The task is over.")
        except Exception as error:
            meter.refusal = f"{type(error).__name__}: {error}"
            return refusal(meter.refusal)
        finally:
            meter.calls.discard(call)
            meter.times.append((started, time.monotonic()))
        meter.usage.input_tokens += response["usage"]["prompt_tokens"]
        meter.usage.output_tokens += response["usage"]["completion_tokens"]
        return response


def refusal(message):
    return JSONResponse({"error": {"message": message}}, 400)
